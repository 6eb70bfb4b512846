//! Temporary names that go away however we end, even by kill -9.

use super::helper::Helper;
use crate::os;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

const PREFIX: &str = ".gbakmeter-";
/// The name of the pipe in a litter folder that holds one.
pub const PIPE_NAME: &str = "pipe";
/// For a writer that had found the pipe just before its folder was renamed.
const TIME_TO_OPEN: Duration = Duration::from_millis(20);

/// A fresh name in a folder. Whatever has that name is removed when this is dropped, or, if we
/// are killed first, by a second process that waits for just that.
pub struct Litter {
    path: PathBuf,
    sweeper: Child,
    is_kept: bool,
}

impl Litter {
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let path =
            std::path::absolute(folder)?.join(format!("{PREFIX}{:032x}", fastrand::u128(..)));
        let mut command = Helper::Sweeper.command()?;
        command
            .arg(&path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok(Self {
            sweeper: os::spawn_detached(&mut command)?,
            path,
            is_kept: false,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Lets the file stay.
    pub fn keep(mut self) -> PathBuf {
        self.is_kept = true;
        self.path.clone()
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        if !self.is_kept {
            remove(&self.path);
        }
        self.sweeper.kill().and_then(|()| self.sweeper.wait()).ok();
    }
}

fn remove(path: &Path) {
    if std::fs::remove_file(path).is_ok() {
        return;
    }
    // A folder goes in one step: were it emptied first, a server could make a file where its pipe was.
    let doomed = path.with_extension("gone");
    std::fs::rename(path, &doomed).ok();
    // A server that waits for the pipe's reader would wait for ever once the pipe has no name.
    if let Ok(_reader) = os::open_fifo(&doomed.join(PIPE_NAME)) {
        std::thread::sleep(TIME_TO_OPEN);
    }
    std::fs::remove_dir_all(doomed).ok();
}

/// Waits until our parent is gone, which closes standard input, and removes its litter.
pub fn sweep(path: &Path) {
    if !path
        .file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(PREFIX))
    {
        return;
    }
    io::stdin().read_to_end(&mut Vec::new()).ok();
    // The parent's other children take a moment to die, and may hold the file or make it anew.
    for _ in 0..5 {
        remove(path);
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// An empty private file that a child can open by `path`, and that does not outlive us.
pub struct ChildFile {
    pub path: PathBuf,
    _keeper: Result<std::fs::File, Litter>,
}

impl ChildFile {
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        if let Some((file, path)) = os::nameless_file_in(folder) {
            return Ok(Self {
                path,
                _keeper: Ok(file),
            });
        }
        let litter = Litter::in_folder(folder)?;
        os::create_private(litter.path())?;
        Ok(Self {
            path: litter.path().to_owned(),
            _keeper: Err(litter),
        })
    }
}
