//! From the paths that the user gave to the files to read.

use super::servers::Fleet;
use crate::store::baseline;
use crate::words::Trouble;
use anyhow::Result;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Each file in order, or the reason why a path gives none.
pub fn files_under(given: &Path) -> Vec<(PathBuf, Result<()>)> {
    if given == Path::new("-") {
        return vec![(given.to_owned(), Ok(()))];
    }
    let paths = expanded(given);
    if paths.is_empty() {
        return vec![(given.to_owned(), Err(Trouble::NothingMatches.into()))];
    }
    paths.iter().flat_map(|path| walk(path)).collect()
}

/// What cannot be listed is reported when its files are looked for.
pub fn fleet_in(given: &[PathBuf]) -> Fleet {
    let inputs: Vec<PathBuf> = given.iter().flat_map(|path| expanded(path)).collect();
    let entries = inputs
        .iter()
        .flat_map(|input| input.read_dir())
        .flatten()
        .flatten();
    let folders = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
        .collect();
    Fleet { inputs, folders }
}

/// Windows shells leave wildcards to the program.
fn expanded(given: &Path) -> Vec<PathBuf> {
    let pattern = given
        .to_str()
        .filter(|text| text.contains(['*', '?']) && !given.exists());
    let Some(pattern) = pattern else {
        return vec![given.to_owned()];
    };
    let options = glob::MatchOptions {
        case_sensitive: !cfg!(windows),
        ..glob::MatchOptions::new()
    };
    let matches = glob::glob_with(&pattern.replace('[', "[[]"), options);
    matches.into_iter().flatten().flatten().collect()
}

fn walk(root: &Path) -> Vec<(PathBuf, Result<()>)> {
    let mut files = Vec::new();
    let mut entries = WalkDir::new(root)
        .follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
        .into_iter();
    while let Some(entry) = entries.next() {
        match entry {
            // A baseline's report already holds all that its raw output does.
            Ok(entry) if entry.file_type().is_dir() && baseline::is_baseline(entry.path()) => {
                files.push((entry.path().join(baseline::REPORT_FILE), Ok(())));
                entries.skip_current_dir();
            }
            Ok(entry) if entry.file_type().is_dir() => {}
            // A pipe or a device is read only when asked for by name.
            Ok(entry) if entry.file_type().is_file() || entry.depth() == 0 => {
                files.push((entry.into_path(), Ok(())))
            }
            Err(error) if error.loop_ancestor().is_none() => {
                let path = error.path().unwrap_or(root).to_owned();
                files.push((
                    path,
                    Err(error
                        .into_io_error()
                        .map_or(Trouble::CannotBeListed.into(), Into::into)),
                ));
            }
            _ => {}
        }
    }
    files
}
