//! Direct I/O, nameless files and pipes.

use rustix::fs::{Advice, CWD, Mode, OFlags};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Whether a file can be held open without getting in the way of its writer or of a rename.
pub const CAN_HOLD_FILES: bool = true;
/// Whether a server can be given a pipe as its backup file.
pub const HAS_FIFOS: bool = true;
pub const CAN_FLUSH_BESIDE_WRITES: bool = true;
pub const FIO_QUEUE_ENGINE: &str = "libaio";

/// A file, and whether it bypasses the cache.
pub struct DirectFile {
    pub file: File,
    pub direct: bool,
}

impl DirectFile {
    /// Read-only, and without a lock.
    pub fn open(path: &Path) -> io::Result<Self> {
        File::open(path).map(Self::bypassing_cache)
    }

    pub fn open_scratch(path: &Path) -> io::Result<Self> {
        File::options()
            .read(true)
            .write(true)
            .open(path)
            .map(Self::bypassing_cache)
    }

    /// A private file with no name, which the system removes however we end.
    pub fn scratch_in(folder: &Path) -> io::Result<Self> {
        tempfile::tempfile_in(folder).map(Self::bypassing_cache)
    }

    fn bypassing_cache(file: File) -> Self {
        Self {
            direct: rustix::fs::fcntl_setfl(&file, OFlags::DIRECT).is_ok(),
            file,
        }
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        self.file.read_exact_at(buffer, offset)
    }

    pub fn write_at(&self, buffer: &[u8], offset: u64) -> io::Result<()> {
        self.file.write_all_at(buffer, offset)
    }
}

/// A file with no name, and a path by which our children can open it.
pub fn nameless_file_in(folder: &Path) -> Option<(File, PathBuf)> {
    let file = tempfile::tempfile_in(folder).ok()?;
    file.set_permissions(PermissionsExt::from_mode(0o600))
        .ok()?;
    let path = PathBuf::from(format!(
        "/proc/{}/fd/{}",
        std::process::id(),
        file.as_raw_fd()
    ));
    let reopened = File::options()
        .write(true)
        .open(&path)
        .ok()?
        .metadata()
        .ok()?;
    (reopened.ino() == file.metadata().ok()?.ino()).then_some((file, path))
}

/// A new file that only this account can read.
pub fn create_private(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create_new(true)
        .mode(0o600)
        .open(path)
}

/// A new folder that other accounts can pass through, but neither list nor write.
pub fn create_passage(path: &Path) -> io::Result<()> {
    std::fs::DirBuilder::new().mode(0o700).create(path)?;
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o711))
}

/// Folders that a server on this machine may see as we do. A service can have a /tmp of its own.
pub fn folders_shared_with_servers() -> Vec<PathBuf> {
    vec!["/dev/shm".into(), std::env::temp_dir()]
}

/// Opening a pipe's reading end wakes a writer that waits for one, even if it is closed again at once.
pub fn open_fifo(path: &Path) -> io::Result<File> {
    // It would wait for the other end itself unless told not to.
    File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW)
        .open(path)
}

/// Makes a pipe that a server under another account can write and only we can read.
pub fn create_fifo(path: &Path) -> io::Result<File> {
    rustix::fs::mkfifoat(CWD, path, Mode::from_raw_mode(0o600))?;
    let pipe = open_fifo(path)?;
    rustix::fs::fcntl_setfl(&pipe, OFlags::empty())?;
    pipe.set_permissions(PermissionsExt::from_mode(0o602))?;
    Ok(pipe)
}

/// Lets gbak hand over a whole block at once.
pub fn widen_pipe(pipe: &File) {
    rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20).ok();
}

/// Whether a read would return now. A pipe that has never had a writer is not ready.
pub fn is_readable_within(pipe: &File, patience: Duration) -> bool {
    let mut wanted = [rustix::event::PollFd::new(
        pipe,
        rustix::event::PollFlags::IN,
    )];
    rustix::event::poll(&mut wanted, patience.try_into().ok().as_ref()).is_ok_and(|ready| ready > 0)
}

pub fn into_file(pipe: impl Into<std::os::fd::OwnedFd>) -> File {
    File::from(pipe.into())
}

pub fn drop_from_cache(path: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    // Pages that wait to be written are not dropped.
    file.sync_data()?;
    Ok(rustix::fs::fadvise(&file, 0, None, Advice::DontNeed)?)
}

/// What stays the same when a file is renamed.
pub fn file_identity(metadata: &std::fs::Metadata) -> u64 {
    metadata.ino()
}

/// A writer never keeps readers out.
pub fn is_held_by_writer(_error: &io::Error) -> bool {
    false
}

pub fn can_hold_a_database(metadata: &std::fs::Metadata) -> bool {
    metadata.is_file() || std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type())
}
