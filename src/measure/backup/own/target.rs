//! What the user asked a backup to be written to, and whether it may be.

use crate::firebird::fbk::Header;
use crate::firebird::fdb;
use crate::model::{Route, file_name};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone)]
pub enum Target {
    /// A backup in this folder that is not kept.
    Throwaway(PathBuf),
    Kept {
        file: PathBuf,
        overwrite: bool,
    },
    /// A file that a server on another machine writes.
    OnServer(PathBuf),
}

impl Target {
    pub fn resolve(given: &Path, overwrite: bool, route: Route) -> Result<Self> {
        let shown = given.display();
        if route == Route::RemoteService {
            let name = given.to_string_lossy();
            ensure!(
                file_name(&name).trim_matches('.').contains('.')
                    && !name.starts_with('-')
                    && !name.ends_with(['/', '\\']),
                "a throwaway backup on a remote server could not be removed. Name a file on the server to keep, \
                 or leave out --service"
            );
            return Ok(Self::OnServer(given.to_owned()));
        }
        if given.is_dir() {
            return Ok(Self::Throwaway(std::path::absolute(given)?));
        }
        let file = given
            .canonicalize()
            .or_else(|_| std::path::absolute(given))?;
        let is_folder_name = given
            .to_string_lossy()
            .ends_with(['/', std::path::MAIN_SEPARATOR]);
        ensure!(
            !is_folder_name && file.parent().is_some_and(Path::is_dir),
            "there is no folder for {shown}; make it first"
        );
        if file.symlink_metadata().is_ok() {
            require_a_backup(&file)?;
            ensure!(
                overwrite,
                "{shown} exists; add --overwrite to replace it, or choose another name"
            );
        }
        Ok(Self::Kept { file, overwrite })
    }

    pub fn path(&self) -> &Path {
        let (Self::Throwaway(path) | Self::Kept { file: path, .. } | Self::OnServer(path)) = self;
        path
    }

    /// The folder on this machine that is written to.
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Throwaway(folder) => Some(folder),
            Self::Kept { file, .. } => file.parent(),
            Self::OnServer(_) => None,
        }
    }

    /// Whether whatever has the name right now may be replaced.
    pub fn may_replace(&self) -> bool {
        matches!(self, Self::Kept { file, overwrite: true } if require_a_backup(file).is_ok())
    }
}

/// Only a gbak backup is ever replaced. A database has other files than those with its header:
/// without its `.delta`, for one, it is corrupt.
fn require_a_backup(path: &Path) -> Result<()> {
    let shown = path.display();
    ensure!(
        path.is_file(),
        "{shown} is not a regular file; give a folder or a new file's name"
    );
    let unreadable = || format!("{shown} exists and could be a database");
    ensure!(
        fdb::read(path).with_context(unreadable)?.is_none(),
        "{shown} is a database and will not be overwritten; the database comes first, then the target"
    );
    let is_backup = Header::read(&mut File::open(path)?)?.is_some();
    let is_placeholder = path.metadata()?.len() == 0 && !fdb::is_delta(path);
    ensure!(
        is_backup || is_placeholder,
        "{shown} is not a gbak backup and will not be overwritten; choose another name, or remove it yourself"
    );
    Ok(())
}
