//! Every process and thread with its processor time, which any account may read.

use crate::os::{Process, Thread, ThreadState};
use std::time::{Duration, SystemTime};
use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

/// Windows counts its time from 1601.
const UNTIL_1970: Duration = Duration::from_secs(11_644_473_600);
/// The first holds some 5,000 threads.
const BUFFER_SIZES: [usize; 4] = [1 << 19, 1 << 21, 1 << 23, 1 << 26];

/// It takes a millisecond or more.
pub fn census() -> Option<Vec<(Process, Vec<Thread>)>> {
    let buffer = listing()?;
    let mut found = Vec::new();
    let mut offset = 0;
    loop {
        let entry: SYSTEM_PROCESS_INFORMATION = record_at(&buffer, offset)?;
        let first_thread = offset + size_of_val(&entry);
        let threads: Option<Vec<Thread>> = (0..entry.NumberOfThreads as usize)
            .map(|place| first_thread + place * size_of::<SYSTEM_THREAD_INFORMATION>())
            .map(|offset| record_at(&buffer, offset).map(thread))
            .collect();
        let threads = threads?;
        // One that has ended is listed for as long as anybody holds it open.
        if !threads.is_empty() {
            found.push((process(&entry, &threads, &buffer), threads));
        }
        if entry.NextEntryOffset == 0 {
            return Some(found);
        }
        offset += entry.NextEntryOffset as usize;
    }
}

/// Words, since the records must be aligned.
fn listing() -> Option<Vec<u64>> {
    for size in BUFFER_SIZES {
        let mut buffer = vec![0u64; size / size_of::<u64>()];
        // SAFETY: the buffer goes with its size in bytes, and the length used may be left out.
        let status = unsafe {
            NtQuerySystemInformation(
                SystemProcessInformation,
                buffer.as_mut_ptr().cast(),
                size as u32,
                std::ptr::null_mut(),
            )
        };
        if status != STATUS_INFO_LENGTH_MISMATCH {
            return (status >= 0).then_some(buffer);
        }
    }
    None
}

/// `T` must be a plain C structure or a number, for which any bytes are valid.
fn record_at<T: Copy>(buffer: &[u64], offset: usize) -> Option<T> {
    let is_inside = offset.checked_add(size_of::<T>())? <= size_of_val(buffer);
    // SAFETY: all of the record lies in the buffer, and this file asks for no other kind of `T`.
    is_inside.then(|| unsafe {
        buffer
            .as_ptr()
            .byte_add(offset)
            .cast::<T>()
            .read_unaligned()
    })
}

fn process(entry: &SYSTEM_PROCESS_INFORMATION, threads: &[Thread], buffer: &[u64]) -> Process {
    // The name lies in the buffer too.
    let start = entry
        .ImageName
        .Buffer
        .addr()
        .wrapping_sub(buffer.as_ptr().addr());
    let name: Vec<u16> = (0..usize::from(entry.ImageName.Length))
        .step_by(size_of::<u16>())
        .map_while(|offset| record_at::<u16>(buffer, start.checked_add(offset)?))
        .collect();
    let born = threads.iter().map(|thread| thread.born).min();
    Process {
        id: entry.UniqueProcessId.addr() as u32,
        // Microsoft documents this field as `InheritedFromUniqueProcessId`.
        parent: entry.Reserved2.addr() as u32,
        name: super::narrow(&name)
            .to_lowercase()
            .trim_end_matches(".exe")
            .to_owned(),
        arguments: Vec::new(),
        started: born
            .and_then(|born| SystemTime::UNIX_EPOCH.checked_add(born.checked_sub(UNTIL_1970)?)),
    }
}

/// Its state is no guide: Firebird 4 and 5 wait for a disk in the same way as for a client.
fn thread(entry: SYSTEM_THREAD_INFORMATION) -> Thread {
    let [kernel, user, born] = entry
        .Reserved1
        .map(|ticks| Duration::from_micros(ticks.max(0) as u64 / 10));
    Thread {
        id: entry.ClientId.UniqueThread.addr() as u32,
        state: ThreadState::Hidden,
        cpu: kernel + user,
        born,
    }
}
