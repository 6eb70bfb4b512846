//! Our standard streams, and ways to learn what a child writes to them without standing in between.

use super::owned;
use crate::model::Answer;
use crate::os::{Spool, Standard};
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsHandle, AsRawHandle};
use windows_sys::Win32::Foundation::GENERIC_READ;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_DELETE_ON_CLOSE, FILE_SHARE_DELETE, FILE_SHARE_READ, FILE_SHARE_WRITE,
    FILE_TYPE_CHAR, FILE_TYPE_PIPE, GetFileType, ReOpenFile,
};

/// The same open file, past the standard library's buffers. None if we were started without it.
pub fn duplicate(stream: Standard) -> Option<File> {
    let copy = match stream {
        Standard::Input => io::stdin().as_handle().try_clone_to_owned(),
        Standard::Output => io::stdout().as_handle().try_clone_to_owned(),
        Standard::Error => io::stderr().as_handle().try_clone_to_owned(),
    };
    copy.ok()
        .filter(|handle| !handle.as_raw_handle().is_null())
        .map(File::from)
}

fn reopen_sharing(file: &File, sharing: u32) -> io::Result<File> {
    // SAFETY: the old handle is open, and the new one is ours to close.
    let reopened = unsafe { owned(ReOpenFile(file.as_raw_handle(), GENERIC_READ, sharing, 0)) };
    reopened
        .map(File::from)
        .ok_or_else(io::Error::last_os_error)
}

/// A regular file once more, for reading and with a position of its own.
pub fn reopen(file: &File) -> io::Result<File> {
    reopen_sharing(file, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)
}

fn kind_of(stream: &File) -> u32 {
    // SAFETY: the handle is open.
    unsafe { GetFileType(stream.as_raw_handle()) }
}

/// Whether standard output and standard error lead to the same place. A pipe has no identity to compare.
pub fn streams_are_joined() -> Answer {
    let [output, error] = [Standard::Output, Standard::Error].map(duplicate);
    match (output, error) {
        (Some(output), Some(error)) if kind_of(&output) == kind_of(&error) => Answer::CannotTell,
        _ => Answer::No,
    }
}

/// Whether a stream is a console, NUL or a pipe. Losing its reader ends no Windows program.
pub fn takes_writes(stream: &File) -> bool {
    [FILE_TYPE_CHAR, FILE_TYPE_PIPE].contains(&kind_of(stream))
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        let path = std::env::temp_dir().join(format!("gbakmeter-{:016x}.tmp", fastrand::u64(..)));
        let writer = File::options().write(true).create_new(true).open(&path)?;
        let reader = File::options()
            .read(true)
            .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
            .open(&path)?;
        Ok(Self { writer, reader })
    }

    /// A file cannot be opened with writers shut out while it has one.
    pub fn is_being_written(reader: &File) -> bool {
        reopen_sharing(reader, FILE_SHARE_READ | FILE_SHARE_DELETE)
            .is_err_and(|error| super::is_held_by_writer(&error))
    }
}
