//! The machine as a whole.

use super::{narrow, ticks, wide};
use crate::model::{Bytes, GB, Incident};
use crate::os::ProcessorTimes;
use std::ptr::null_mut;
use std::time::Duration;
use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};
use windows_sys::Win32::System::Threading::GetSystemTimes;

pub fn host_name() -> Option<String> {
    std::env::var("COMPUTERNAME").ok()
}

/// A Windows that is too old does not start the program.
pub fn reason_not_to_measure() -> Option<String> {
    None
}

/// Windows has only the one.
pub fn use_builtin_name_lookup() {}

pub fn processor_times() -> Option<ProcessorTimes> {
    let [mut idle, mut kernel, mut user] = [FILETIME::default(); 3];
    // SAFETY: the pointers are to live structures.
    let known = unsafe { GetSystemTimes(&raw mut idle, &raw mut kernel, &raw mut user) } != 0;
    // Kernel time includes idle time.
    known.then(|| ProcessorTimes {
        total: ticks(kernel) + ticks(user),
        idle: ticks(idle),
        stolen: None,
    })
}

pub fn throttled_time(_process: u32) -> Option<Duration> {
    None
}

pub fn writers_may_be_paused() -> Option<bool> {
    None
}

/// Its counts of reads include those that the cache answered.
pub fn machine_read() -> Option<Bytes> {
    None
}

fn registry_text(key: &str, name: &str) -> Option<String> {
    let (key, name, mut value) = (wide(key), wide(name), [0u16; 256]);
    let (buffer, mut size) = (value.as_mut_ptr().cast(), 512);
    // SAFETY: the strings end in zero, and the buffer goes with its size in bytes.
    let error = unsafe {
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            key.as_ptr(),
            name.as_ptr(),
            RRF_RT_REG_SZ,
            null_mut(),
            buffer,
            &raw mut size,
        )
    };
    (error == 0).then(|| narrow(&value).trim().to_owned())
}

pub fn machine_facts() -> Vec<(String, String)> {
    const VERSION: &str = r"SOFTWARE\Microsoft\Windows NT\CurrentVersion";
    let mut memory = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..Default::default()
    };
    // SAFETY: `memory` carries its own size.
    let has_memory = unsafe { GlobalMemoryStatusEx(&raw mut memory) } != 0;
    let facts = [
        ("operating system", registry_text(VERSION, "ProductName")),
        ("kernel", registry_text(VERSION, "CurrentBuildNumber")),
        (
            "processor",
            registry_text(
                r"HARDWARE\DESCRIPTION\System\CentralProcessor\0",
                "ProcessorNameString",
            ),
        ),
        (
            "memory",
            has_memory.then(|| Bytes(memory.ullTotalPhys.next_multiple_of(GB / 4)).to_string()),
        ),
        (
            "hypervisor or maker",
            registry_text(r"HARDWARE\DESCRIPTION\System\BIOS", "SystemProductName"),
        ),
        (
            "first disk model",
            registry_text(
                r"HARDWARE\DEVICEMAP\Scsi\Scsi Port 0\Scsi Bus 0\Target Id 0\Logical Unit Id 0",
                "Identifier",
            ),
        ),
    ];
    facts
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)))
        .collect()
}

pub fn odd_settings() -> Vec<Incident> {
    Vec::new()
}
