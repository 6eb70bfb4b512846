//! Other processes. An ordinary user may open only their own, and sees no waits.

use super::{owned, ticks};
use crate::model::Bytes;
use crate::os::{Process, Socket, Thread, ThreadState};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::time::Duration;
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::NetworkManagement::IpHelper::{
    GetExtendedTcpTable, TCP_TABLE_OWNER_PID_ALL,
};
use windows_sys::Win32::System::Threading::{
    GetProcessIoCounters, GetProcessTimes, IO_COUNTERS, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION,
};

pub fn processes_named(names: &[&str]) -> Vec<Process> {
    processes()
        .into_iter()
        .filter(|process| names.contains(&process.name.as_str()))
        .collect()
}

pub fn name_of_process(id: u32) -> Option<String> {
    processes()
        .into_iter()
        .find(|process| process.id == id)
        .map(|process| process.name)
}

/// Any account may list them all, so only a list that failed is incomplete.
pub fn sees_every_process() -> bool {
    !processes().is_empty()
}

fn processes() -> Vec<Process> {
    let all = super::census().unwrap_or_default();
    all.into_iter().map(|(process, _)| process).collect()
}

pub(super) fn open_process(process: u32, access: u32) -> Option<OwnedHandle> {
    // SAFETY: the new handle is ours to close.
    unsafe { owned(OpenProcess(access, 0, process)) }
}

/// The whole process, as one thread.
pub fn threads(process: u32) -> Vec<Thread> {
    let Some(handle) = open_process(process, PROCESS_QUERY_LIMITED_INFORMATION) else {
        return Vec::new();
    };
    let [mut born, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the handle is open, and the pointers are to live structures.
    let known = unsafe {
        GetProcessTimes(
            handle.as_raw_handle(),
            &raw mut born,
            &raw mut ended,
            &raw mut kernel,
            &raw mut user,
        )
    };
    let time = |ticks: u64| Duration::from_micros(ticks / 10);
    let whole = Thread {
        id: process,
        state: ThreadState::Hidden,
        cpu: time(ticks(kernel) + ticks(user)),
        born: time(ticks(born)),
    };
    (known != 0 && ticks(ended) == 0)
        .then_some(whole)
        .into_iter()
        .collect()
}

/// A process's I/O counters include reads from the cache.
pub fn bytes_read(_process: u32) -> Option<Bytes> {
    None
}

/// What a process has written to files and pipes alike.
pub fn bytes_written(process: u32) -> Option<Bytes> {
    let handle = open_process(process, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let mut counters = IO_COUNTERS::default();
    // SAFETY: the handle is open, and the pointer is to a live structure.
    let known = unsafe { GetProcessIoCounters(handle.as_raw_handle(), &raw mut counters) } != 0;
    // Wine leaves the counters at zero.
    (known && counters.WriteTransferCount > 0).then_some(Bytes(counters.WriteTransferCount))
}

pub fn wakeups(_process: u32) -> Option<u64> {
    None
}

pub fn working_folder(_process: u32) -> Option<PathBuf> {
    None
}

/// Windows does not show an ordinary user who has a file open.
pub fn lock_holders(_file: &Path) -> Option<Vec<u32>> {
    None
}

pub fn lock_holders_near(_volume: &crate::model::Volume) -> Option<Vec<u32>> {
    None
}

/// Sockets with their owners. Each layout gives the address family, the 32-bit words in a row
/// (`MIB_TCPROW_OWNER_PID`, `MIB_TCP6ROW_OWNER_PID`), and which of them hold state and local port.
fn tcp_table() -> Vec<(u32, Socket)> {
    const LAYOUTS: [(u32, usize, usize, usize); 2] = [(2, 6, 0, 2), (23, 14, 12, 5)];
    const LISTEN: u32 = 2;
    const ESTABLISHED: u32 = 5;
    let mut sockets = Vec::new();
    for (family, width, state, port) in LAYOUTS {
        let mut table = vec![0u32; 1 << 20];
        let mut size = size_of_val(&table[..]) as u32;
        // SAFETY: the buffer is aligned for the table's words and goes with its size.
        if unsafe {
            GetExtendedTcpTable(
                table.as_mut_ptr().cast(),
                &raw mut size,
                0,
                family,
                TCP_TABLE_OWNER_PID_ALL,
                0,
            )
        } == 0
        {
            let rows = table[1..].chunks_exact(width).take(table[0] as usize);
            let socket = |row: &[u32]| Socket {
                local_port: u16::from_be(row[port] as u16),
                listening: row[state] == LISTEN,
            };
            sockets.extend(
                rows.filter(|row| [LISTEN, ESTABLISHED].contains(&row[state]))
                    .map(|row| (row[width - 1], socket(row))),
            );
        }
    }
    sockets
}

pub fn sockets() -> Vec<Socket> {
    tcp_table().into_iter().map(|(_, socket)| socket).collect()
}

pub fn sockets_of(process: u32) -> Vec<Socket> {
    tcp_table()
        .into_iter()
        .filter(|(owner, _)| *owner == process)
        .map(|(_, socket)| socket)
        .collect()
}

/// Thread times advance in steps of 16 ms, too coarse to pace by.
pub fn own_cpu_time() -> Option<Duration> {
    None
}

pub fn own_cpu_wait() -> Option<Duration> {
    None
}
