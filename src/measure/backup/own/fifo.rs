//! A pipe for a server to write its backup to. `gbak -se … stdout` is many times slower.
//!
//! A server that finds no pipe at the path it was given makes a file there, which we could not
//! remove. So the pipe lies in a folder of its own. A server that does not see that folder, or that
//! comes after it is gone, fails at once. It also keeps `fs.protected_fifos` from applying.

use crate::measure::litter::{Litter, PIPE_NAME};
use crate::os;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub struct Fifo {
    pub reader: File,
    pub folder: Litter,
}

impl Fifo {
    pub fn in_folder(place: &Path) -> io::Result<Self> {
        let folder = Litter::in_folder(place)?;
        os::create_passage(folder.path())?;
        Ok(Self {
            reader: os::create_fifo(&folder.path().join(PIPE_NAME))?,
            folder,
        })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join(PIPE_NAME)
    }

    /// The folders to try in turn. Only the server can show which of them it reaches.
    pub fn places(backup_folder: &Path) -> Vec<PathBuf> {
        [
            vec![backup_folder.to_owned()],
            os::folders_shared_with_servers(),
        ]
        .concat()
    }
}

/// The pipe could not be made there, or the server could not open it. Another place may do.
#[derive(Debug, thiserror::Error)]
#[error(
    "the server cannot reach any folder in which this account can make a pipe; it may run in a container. \
     Give a backup folder that both can use, or leave out --service"
)]
pub struct Unreachable;
