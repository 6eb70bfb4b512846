//! Temporary names that go away however we end, even by kill -9.

use crate::os;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

const PREFIX: &str = ".gbakmeter-";
/// The hidden command that runs `sweep`.
pub const SWEEPER_COMMAND: &str = "sweep-litter";

/// A fresh name in a folder. Whatever has that name is removed when this is dropped, or, if we
/// are killed first, by a second process that waits for just that.
pub struct Litter {
    path: PathBuf,
    sweeper: Option<Child>,
}

impl Litter {
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let path = std::path::absolute(folder)?.join(format!("{PREFIX}{:032x}", fastrand::u128(..)));
        let spawn = |program| {
            let mut command = Command::new(program);
            command
                .arg(SWEEPER_COMMAND)
                .arg(&path)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            os::spawn_detached(&mut command)
        };
        Ok(Self { sweeper: std::env::current_exe().and_then(spawn).ok(), path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        remove(&self.path);
        if let Some(sweeper) = &mut self.sweeper {
            sweeper.kill().and_then(|()| sweeper.wait()).ok();
        }
    }
}

fn remove(path: &Path) {
    std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path)).ok();
}

/// Waits until our parent is gone, which closes standard input, and removes its litter.
pub fn sweep(path: &Path) {
    if !path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX)) {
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
            return Ok(Self { path, _keeper: Ok(file) });
        }
        let litter = Litter::in_folder(folder)?;
        os::create_private(litter.path())?;
        Ok(Self { path: litter.path().to_owned(), _keeper: Err(litter) })
    }
}
