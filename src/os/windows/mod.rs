//! Windows, through calls that need no administrator and that Server 2008 R2 has.

mod census;
mod control;
mod files;
mod machine;
mod processes;
mod streams;
mod volumes;
mod wrapped;

pub use census::*;
pub use control::*;
pub use files::*;
pub use machine::*;
pub use processes::*;
pub use streams::*;
pub use volumes::*;
pub use wrapped::*;

use std::ffi::OsStr;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, INVALID_HANDLE_VALUE};

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

fn narrow(buffer: &[u16]) -> String {
    String::from_utf16_lossy(buffer.split(|&unit| unit == 0).next().unwrap_or_default())
}

/// In units of 100 ns.
fn ticks(time: FILETIME) -> u64 {
    u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime)
}

/// # Safety
/// `handle` must be a failure value, or an open handle that nothing else will close.
unsafe fn owned(handle: HANDLE) -> Option<OwnedHandle> {
    // SAFETY: the caller's promise, with the failure values left out.
    (!handle.is_null() && handle != INVALID_HANDLE_VALUE)
        .then(|| unsafe { OwnedHandle::from_raw_handle(handle) })
}
