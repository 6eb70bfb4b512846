//! Writes a report to a file without harming anything else of that name.

use crate::measure::litter::Litter;
use crate::render;
use crate::store::history;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| *folder != Path::new(""))
        .unwrap_or(Path::new("."))
}

/// Whether two paths name one file, which need not exist yet.
pub fn is_same_name(first: &Path, second: &Path) -> bool {
    let whole = |path: &Path| Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    first == second || whole(first).is_some_and(|first| Some(first) == whole(second))
}

/// /dev/stdout may lead to a regular file, but is not one to replace.
pub fn is_plain_file(path: &Path) -> bool {
    path.is_file() && !path.starts_with("/dev/fd") && path.parent() != Some(Path::new("/dev"))
}

pub fn check_history(path: &Path) -> Result<()> {
    history::check(path).with_context(|| format!("will not append to {}", path.display()))
}

pub fn check_replaceable(path: &Path) -> Result<()> {
    let is_ours = !is_plain_file(path)
        || is_replaceable(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        is_ours,
        "will not replace {}: it is not a gbakmeter report; choose another name",
        path.display()
    );
    Ok(())
}

fn is_replaceable(path: &Path) -> io::Result<bool> {
    // A text or Markdown report is never longer, and is checked whole.
    const LOOK: u64 = 16 << 20;
    let mut file = File::open(path)?;
    let (length, mut ends) = (file.metadata()?.len(), [Vec::new(), Vec::new()]);
    for (end, offset) in ends.iter_mut().zip([0, length.saturating_sub(LOOK)]) {
        file.seek(SeekFrom::Start(offset))?;
        (&file).take(LOOK).read_to_end(end)?;
    }
    Ok(length == 0
        || render::is_report(
            &String::from_utf8_lossy(&ends[0]),
            &String::from_utf8_lossy(&ends[1]),
        ))
}

/// A reader such as node_exporter sees the old file or the new, never a part.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    if path.exists() && !is_plain_file(path) {
        if crate::os::can_hold_a_database(&path.metadata()?) && !path.is_file() && cfg!(unix) {
            return Err(io::Error::other("it is a disk"));
        }
        return write(&mut File::options().append(true).open(path)?);
    }
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let draft = Litter::in_folder(folder_of(&path))?;
    let mut file = File::create_new(draft.path())?;
    if let Ok(old) = path.metadata() {
        file.set_permissions(old.permissions())?;
    }
    write(&mut file)?;
    drop(file);
    std::fs::rename(draft.path(), path)
}
