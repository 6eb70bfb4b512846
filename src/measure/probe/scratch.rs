//! Finds a folder on a database's volume in which this account may write.

use crate::model::Volume;
use crate::os::{self, DirectFile};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The search below the top of the volume goes this deep, and looks at this many names.
const DEEPEST: usize = 2;
const MOST_NAMES: usize = 500;

/// Whether two paths lie on one file system, also through another mount of it.
pub fn are_one(a: &Volume, b: &Volume) -> bool {
    a.mount == b.mount || (a.device.is_some() && a.device == b.device)
}

/// `source` is a database's file or a folder. `offered` are tried before any search.
pub fn folder_beside(source: &Path, offered: &[&Path]) -> Option<PathBuf> {
    let own = if source.is_dir() {
        source
    } else {
        source.parent()?
    };
    let own = std::path::absolute(own.join(".")).ok()?;
    let Some(volume) = os::volume_of(source) else {
        return is_writable(&own).then_some(own);
    };
    let usual = [
        Some(std::env::temp_dir()),
        Some(PathBuf::from("/var/tmp")),
        std::env::current_dir().ok(),
        std::env::home_dir(),
    ];
    // Where the volume is the system's own, the usual folders are the only fit ones.
    let is_system =
        os::volume_of(&std::env::temp_dir()).is_some_and(|temporary| are_one(&temporary, &volume));
    let below_the_top = WalkDir::new(&volume.mount)
        .max_depth(DEEPEST)
        .same_file_system(true)
        .into_iter()
        .flatten()
        .take(if is_system { 0 } else { MOST_NAMES })
        .filter(|entry| entry.file_type().is_dir())
        .map(walkdir::DirEntry::into_path);
    let is_fit = |folder: &PathBuf| {
        os::volume_of(folder).is_some_and(|other| are_one(&other, &volume)) && is_writable(folder)
    };
    let offered = offered.iter().map(|folder| folder.to_path_buf());
    offered
        .chain([own])
        .chain(usual.into_iter().flatten())
        .chain(below_the_top)
        .find(is_fit)
}

fn is_writable(folder: &Path) -> bool {
    DirectFile::scratch_in(folder).is_ok()
}
