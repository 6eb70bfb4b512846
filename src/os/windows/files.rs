//! Direct I/O, self-deleting files and pipes.

use super::wide;
use std::fs::File;
use std::io;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::OwnedHandle;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::Duration;
use windows_sys::Win32::Foundation::{ERROR_SHARING_VIOLATION, GENERIC_WRITE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::SECURITY_ATTRIBUTES;
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_FLAG_DELETE_ON_CLOSE,
    FILE_FLAG_NO_BUFFERING,
};

/// An open handle would make gbak's own exclusive open fail.
pub const CAN_HOLD_FILES: bool = false;
/// Calls on one handle wait for one another.
pub const CAN_FLUSH_BESIDE_WRITES: bool = false;
pub const HAS_FIFOS: bool = false;
pub const FIO_QUEUE_ENGINE: &str = "windowsaio";

/// A file, and whether it bypasses the cache.
pub struct DirectFile {
    pub file: File,
    pub direct: bool,
}

impl DirectFile {
    /// Read-only, sharing everything.
    pub fn open(path: &Path) -> io::Result<Self> {
        File::options()
            .read(true)
            .custom_flags(FILE_FLAG_NO_BUFFERING)
            .open(path)
            .map(|file| Self { file, direct: true })
    }

    pub fn open_scratch(path: &Path) -> io::Result<Self> {
        let file = File::options()
            .read(true)
            .write(true)
            .custom_flags(FILE_FLAG_NO_BUFFERING)
            .open(path)?;
        Ok(Self { file, direct: true })
    }

    /// A file that nobody else can open, which the system removes however we end.
    pub fn scratch_in(folder: &Path) -> io::Result<Self> {
        let path = folder.join(format!("gbakmeter-{:016x}.tmp", fastrand::u64(..)));
        let mut options = File::options();
        options
            .read(true)
            .write(true)
            .create_new(true)
            .share_mode(0);
        options
            .custom_flags(FILE_FLAG_NO_BUFFERING | FILE_FLAG_DELETE_ON_CLOSE)
            .open(path)
            .map(|file| Self { file, direct: true })
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        whole(self.file.seek_read(buffer, offset)?, buffer.len())
    }

    pub fn write_at(&self, buffer: &[u8], offset: u64) -> io::Result<()> {
        whole(self.file.seek_write(buffer, offset)?, buffer.len())
    }
}

fn whole(done: usize, wanted: usize) -> io::Result<()> {
    if done == wanted {
        Ok(())
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

/// Every file has a name, and gbak shares it with nobody.
pub fn nameless_file_in(_folder: &Path) -> Option<(File, PathBuf)> {
    None
}

/// A new file that only its owner, the system and administrators can read.
pub fn create_private(path: &Path) -> io::Result<File> {
    let (rights, path) = (wide("D:P(A;;FA;;;OW)(A;;FA;;;SY)(A;;FA;;;BA)"), wide(path));
    let mut attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        ..Default::default()
    };
    // SAFETY: the strings end in zero; the descriptor is freed after its one use; the new handle is ours.
    unsafe {
        let descriptor = &raw mut attributes.lpSecurityDescriptor;
        if ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rights.as_ptr(),
            SDDL_REVISION_1,
            descriptor,
            null_mut(),
        ) == 0
        {
            return Err(io::Error::last_os_error());
        }
        let handle = CreateFileW(
            path.as_ptr(),
            GENERIC_WRITE,
            0,
            &raw const attributes,
            CREATE_NEW,
            FILE_ATTRIBUTE_NORMAL,
            null_mut(),
        );
        let file = super::owned(handle)
            .map(File::from)
            .ok_or_else(io::Error::last_os_error);
        LocalFree(attributes.lpSecurityDescriptor);
        file
    }
}

/// Any account may pass through any folder.
pub fn create_passage(path: &Path) -> io::Result<()> {
    std::fs::create_dir(path)
}

pub fn folders_shared_with_servers() -> Vec<PathBuf> {
    Vec::new()
}

pub fn open_fifo(_path: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn create_fifo(_path: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The size of a pipe is fixed when it is made.
pub fn widen_pipe(_pipe: &File) {}

/// A pipe from a child ends with the child, so a read cannot wait for ever.
pub fn is_readable_within(_pipe: &File, _patience: Duration) -> bool {
    true
}

pub fn into_file(pipe: impl Into<OwnedHandle>) -> File {
    File::from(pipe.into())
}

pub fn drop_from_cache(_path: &Path) -> io::Result<()> {
    Err(io::Error::new(
        io::ErrorKind::Unsupported,
        "--cold works on Linux only",
    ))
}

/// What stays the same when a file is renamed.
pub fn file_identity(metadata: &std::fs::Metadata) -> u64 {
    std::os::windows::fs::MetadataExt::creation_time(metadata)
}

pub fn is_held_by_writer(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed())
}

pub fn can_hold_a_database(metadata: &std::fs::Metadata) -> bool {
    !metadata.is_dir()
}
