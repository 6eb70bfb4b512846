//! Our standard streams, and ways to learn what a child writes to them without standing in between.

use crate::model::Answer;
use crate::os::{Spool, Standard};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Resource, getrlimit};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};

/// The same open file, past the standard library's buffers. None if we were started without it.
pub fn duplicate(stream: Standard) -> Option<File> {
    let (number, copy) = match stream {
        Standard::Input => (libc::STDIN_FILENO, io::stdin().as_fd().try_clone_to_owned()),
        Standard::Output => (
            libc::STDOUT_FILENO,
            io::stdout().as_fd().try_clone_to_owned(),
        ),
        Standard::Error => (
            libc::STDERR_FILENO,
            io::stderr().as_fd().try_clone_to_owned(),
        ),
    };
    if super::was_closed_at_start(number) {
        None
    } else {
        copy.ok().map(File::from)
    }
}

/// A regular file once more, for reading and with a position of its own.
pub fn reopen(file: &File) -> io::Result<File> {
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

/// Whether standard output and standard error lead to the same place.
pub fn streams_are_joined() -> Answer {
    let identity = |stream| {
        duplicate(stream)?
            .metadata()
            .ok()
            .map(|file| (file.dev(), file.ino()))
    };
    (identity(Standard::Output) == identity(Standard::Error)).into()
}

/// Whether a stream that is no file takes what is written: a terminal, /dev/null, or a pipe or
/// socket whose reader is still there.
pub fn takes_writes(stream: &File) -> bool {
    let Ok(metadata) = stream.metadata() else {
        return false;
    };
    let is_null = std::fs::metadata("/dev/null").is_ok_and(|null| null.rdev() == metadata.rdev());
    let kind = metadata.file_type();
    let mut asked = [PollFd::new(stream, PollFlags::OUT)];
    let is_ready = rustix::event::poll(&mut asked, Some(&Timespec::default())).is_ok();
    (is_null || kind.is_fifo() || kind.is_socket() || stream.is_terminal())
        && is_ready
        && asked[0].revents() == PollFlags::OUT
}

impl Spool {
    pub fn new() -> io::Result<Self> {
        // A limit on the size of files would kill a writer that a pipe lets be.
        if getrlimit(Resource::Fsize)
            .current
            .is_some_and(|limit| limit < crate::model::MB)
        {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let writer = File::from(rustix::fs::memfd_create(
            "messages",
            rustix::fs::MemfdFlags::CLOEXEC,
        )?);
        // The lock lasts until the last copy of this end is closed, in whichever process.
        writer.lock()?;
        Ok(Self {
            reader: reopen(&writer)?,
            writer,
        })
    }

    pub fn is_being_written(reader: &File) -> bool {
        reader.try_lock_shared().is_err()
    }
}
