//! Other processes, as far as an ordinary user may see them.

use super::{number, read_text};
use crate::model::Bytes;
use crate::os::{Process, Socket, Thread, ThreadState};
use procfs::net::{TcpNetEntry, TcpState};
use procfs::process::FDTarget;
use rustix::fs::{Dir, Mode, OFlags};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub fn processes_named(names: &[&str]) -> Vec<Process> {
    let mut found = Vec::new();
    for id in process_ids() {
        if let Some(name) = name_of_process(id).filter(|name| names.contains(&name.as_str())) {
            found.extend(describe(id, name));
        }
    }
    found
}

pub(super) fn process_ids() -> impl Iterator<Item = u32> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub fn name_of_process(id: u32) -> Option<String> {
    read_text(format!("/proc/{id}/comm"))
}

/// None for a process that has ended.
fn describe(id: u32, name: String) -> Option<Process> {
    let line = std::fs::read(format!("/proc/{id}/cmdline")).ok().filter(|line| !line.is_empty())?;
    let stat = std::fs::read(format!("/proc/{id}/stat")).ok()?;
    let age = since_boot().saturating_sub(parse_thread(id, &stat)?.born);
    Some(Process {
        id,
        parent: stat_fields(&stat)?.nth(1)?.parse().ok()?,
        name,
        arguments: String::from_utf8_lossy(&line).split_terminator('\0').map(str::to_owned).collect(),
        started: SystemTime::now().checked_sub(age),
    })
}

/// Whether a process that is not listed does not exist. `hidepid` hides those of other accounts,
/// and a container those outside it.
pub fn sees_every_process() -> bool {
    /// The kernel's `PROC_PID_INIT_INO`.
    const OUTERMOST_NAMESPACE: u64 = 0xEFFF_FFFC;
    let namespace = Path::new("/proc/self/ns/pid").metadata();
    namespace.is_ok_and(|namespace| namespace.ino() == OUTERMOST_NAMESPACE) && name_of_process(1).is_some()
}

fn since_boot() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::Boottime).try_into().unwrap_or_default()
}

/// The living threads of a process. It opens each by a relative name, which halves the cost.
pub fn threads(process: u32) -> Vec<Thread> {
    let flags = OFlags::RDONLY | OFlags::CLOEXEC;
    let Ok(folder) = rustix::fs::open(format!("/proc/{process}/task"), flags, Mode::empty()) else {
        return Vec::new();
    };
    let read = |entry: rustix::fs::DirEntry| {
        let id: u32 = entry.file_name().to_str().ok()?.parse().ok()?;
        let file = rustix::fs::openat(&folder, format!("{id}/stat"), flags, Mode::empty()).ok()?;
        let mut buffer = [0; 512];
        let length = rustix::io::read(file, &mut buffer).ok()?;
        parse_thread(id, &buffer[..length])
    };
    Dir::read_from(&folder).into_iter().flatten().flatten().filter_map(read).collect()
}

/// The fields of proc_pid_stat(5), counted from the state, which follows the name in brackets.
fn stat_fields(stat: &[u8]) -> Option<std::str::SplitAsciiWhitespace<'_>> {
    Some(str::from_utf8(&stat[memchr::memrchr(b')', stat)? + 1..]).ok()?.split_ascii_whitespace())
}

fn parse_thread(id: u32, stat: &[u8]) -> Option<Thread> {
    let mut fields = stat_fields(stat)?;
    let state = match fields.next()? {
        "R" => ThreadState::Runnable,
        "D" => ThreadState::Blocked,
        "Z" | "X" => return None,
        _ => ThreadState::Asleep,
    };
    let mut time = |skip: usize| {
        let ticks: u64 = fields.nth(skip)?.parse().ok()?;
        Some(Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()))
    };
    Some(Thread { id, state, cpu: time(10)? + time(0)?, born: time(6)? })
}

/// Where this process's arguments lie in its memory.
pub(super) fn own_argument_area() -> Option<u64> {
    stat_fields(&std::fs::read("/proc/self/stat").ok()?)?.nth(45)?.parse().ok()
}

/// What a process has drawn from devices; open to its own account only.
pub fn bytes_read(process: u32) -> Option<Bytes> {
    number(&read_text(format!("/proc/{process}/io"))?, "read_bytes").map(Bytes)
}

/// What a process has passed to `write`, to files and pipes alike; open to its own account only.
pub fn bytes_written(process: u32) -> Option<Bytes> {
    number(&read_text(format!("/proc/{process}/io"))?, "wchar").map(Bytes)
}

/// How often a process's main thread has gone to sleep.
pub fn wakeups(process: u32) -> Option<u64> {
    number(&read_text(format!("/proc/{process}/status"))?, "voluntary_ctxt_switches")
}

pub fn working_folder(process: u32) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/{process}/cwd")).ok()
}

fn tcp_table() -> impl Iterator<Item = TcpNetEntry> {
    let entries = [procfs::net::tcp(), procfs::net::tcp6()].into_iter().flatten().flatten();
    entries.filter(|entry| matches!(entry.state, TcpState::Listen | TcpState::Established))
}

fn socket(entry: TcpNetEntry) -> Socket {
    Socket { local_port: entry.local_address.port(), listening: entry.state == TcpState::Listen }
}

pub fn sockets() -> Vec<Socket> {
    tcp_table().map(socket).collect()
}

/// For another account's process, which hides its files, the sockets of that account.
pub fn sockets_of(process: u32) -> Vec<Socket> {
    let Ok(process) = procfs::process::Process::new(process.cast_signed()) else { return Vec::new() };
    let Ok(files) = process.fd() else {
        let account = process.status().ok().map(|status| status.euid).filter(|&account| account != 0);
        return tcp_table().filter(|entry| Some(entry.uid) == account).map(socket).collect();
    };
    let inode = |file: procfs::process::FDInfo| {
        if let FDTarget::Socket(inode) = file.target { Some(inode) } else { None }
    };
    let inodes: Vec<u64> = files.flatten().filter_map(inode).collect();
    tcp_table().filter(|entry| inodes.contains(&entry.inode)).map(socket).collect()
}

/// The processor time of the calling thread.
pub fn own_cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().ok()
}

/// How long the calling thread has been ready to run with no processor free.
pub fn own_cpu_wait() -> Option<Duration> {
    read_text("/proc/thread-self/schedstat")?.split(' ').nth(1)?.parse().ok().map(Duration::from_nanos)
}
