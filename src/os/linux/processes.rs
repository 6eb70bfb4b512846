//! Other processes, as far as an ordinary user may see them.
//!
//! What is read for every sample is parsed by hand, since procfs would parse whole files.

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
    // procfs refuses a command line that is not UTF-8, as a path in a legacy code page makes it.
    let line = std::fs::read(format!("/proc/{id}/cmdline"))
        .ok()
        .filter(|line| !line.is_empty())?;
    let stat = process(id)?.stat().ok()?;
    let age = since_boot().saturating_sub(from_ticks(stat.starttime));
    Some(Process {
        id,
        parent: stat.ppid.try_into().ok()?,
        name,
        arguments: String::from_utf8_lossy(&line)
            .split_terminator('\0')
            .map(str::to_owned)
            .collect(),
        started: SystemTime::now().checked_sub(age),
    })
}

/// Whether a process that is not listed does not exist. `hidepid` hides those of other accounts,
/// and a container those outside it.
pub fn sees_every_process() -> bool {
    /// The kernel's `PROC_PID_INIT_INO`.
    const OUTERMOST_NAMESPACE: u64 = 0xEFFF_FFFC;
    let namespace = Path::new("/proc/self/ns/pid").metadata();
    namespace.is_ok_and(|namespace| namespace.ino() == OUTERMOST_NAMESPACE)
        && name_of_process(1).is_some()
}

pub(super) fn process(id: u32) -> Option<procfs::process::Process> {
    procfs::process::Process::new(id.cast_signed()).ok()
}

fn from_ticks(ticks: u64) -> Duration {
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

fn since_boot() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::Boottime)
        .try_into()
        .unwrap_or_default()
}

/// Needed only where the states of threads are hidden.
pub fn census() -> Option<Vec<(Process, Vec<Thread>)>> {
    None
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
    Dir::read_from(&folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(read)
        .collect()
}

/// The fields are those of proc_pid_stat(5), counted from the state, which follows the name in brackets.
fn parse_thread(id: u32, stat: &[u8]) -> Option<Thread> {
    let after_name = &stat[memchr::memrchr(b')', stat)? + 1..];
    let mut fields = str::from_utf8(after_name).ok()?.split_ascii_whitespace();
    let state = match fields.next()? {
        "R" => ThreadState::Runnable,
        "D" => ThreadState::Blocked,
        "Z" | "X" => return None,
        _ => ThreadState::Asleep,
    };
    let mut time = |skip: usize| Some(from_ticks(fields.nth(skip)?.parse().ok()?));
    Some(Thread {
        id,
        state,
        cpu: time(10)? + time(0)?,
        born: time(6)?,
    })
}

/// Where this process's arguments lie in its memory.
pub(super) fn own_argument_area() -> Option<u64> {
    procfs::process::Process::myself()
        .ok()?
        .stat()
        .ok()?
        .arg_start
}

/// What a process has drawn from devices; open to its own account only.
pub fn bytes_read(process: u32) -> Option<Bytes> {
    number(&read_text(format!("/proc/{process}/io"))?, "read_bytes").map(Bytes)
}

/// What a process has passed to `write`, to files and pipes alike; open to its own account only.
pub fn bytes_written(id: u32) -> Option<Bytes> {
    Some(Bytes(process(id)?.io().ok()?.wchar))
}

/// How often a process's main thread has gone to sleep.
pub fn wakeups(process: u32) -> Option<u64> {
    number(
        &read_text(format!("/proc/{process}/status"))?,
        "voluntary_ctxt_switches",
    )
}

pub fn working_folder(id: u32) -> Option<PathBuf> {
    process(id)?.cwd().ok()
}

fn tcp_table() -> impl Iterator<Item = TcpNetEntry> {
    let entries = [procfs::net::tcp(), procfs::net::tcp6()]
        .into_iter()
        .flatten()
        .flatten();
    entries.filter(|entry| matches!(entry.state, TcpState::Listen | TcpState::Established))
}

fn socket(entry: TcpNetEntry) -> Socket {
    Socket {
        local_port: entry.local_address.port(),
        listening: entry.state == TcpState::Listen,
    }
}

pub fn sockets() -> Vec<Socket> {
    tcp_table().map(socket).collect()
}

/// For another account's process, which hides its files, the sockets of that account.
pub fn sockets_of(id: u32) -> Vec<Socket> {
    let Some(process) = process(id) else {
        return Vec::new();
    };
    let Ok(files) = process.fd() else {
        let account = process
            .status()
            .ok()
            .map(|status| status.euid)
            .filter(|&account| account != 0);
        return tcp_table()
            .filter(|entry| Some(entry.uid) == account)
            .map(socket)
            .collect();
    };
    let inode = |file: procfs::process::FDInfo| {
        if let FDTarget::Socket(inode) = file.target {
            Some(inode)
        } else {
            None
        }
    };
    let inodes: Vec<u64> = files.flatten().filter_map(inode).collect();
    tcp_table()
        .filter(|entry| inodes.contains(&entry.inode))
        .map(socket)
        .collect()
}

/// The processor time of the calling thread.
pub fn own_cpu_time() -> Option<Duration> {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime)
        .try_into()
        .ok()
}

/// How long the calling thread has been ready to run with no processor free.
pub fn own_cpu_wait() -> Option<Duration> {
    read_text("/proc/thread-self/schedstat")?
        .split(' ')
        .nth(1)?
        .parse()
        .ok()
        .map(Duration::from_nanos)
}
