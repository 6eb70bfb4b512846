//! The parts of the names of databases, backups and logs.

use super::{Backup, Origin};
use regex::Regex;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

/// Stores each name once, since a history has the same few night after night.
#[derive(Default)]
pub struct SharedNames(FxHashSet<Arc<str>>);

impl SharedNames {
    pub fn share_in(&mut self, backup: &mut Backup) {
        let input = match &mut backup.origin {
            Origin::Input {
                name,
                line: Some(_),
            } => Some(name),
            _ => None,
        };
        let host = backup.live.as_mut().and_then(|live| live.host.as_mut());
        let names = [
            backup.database.as_mut(),
            backup.server.as_mut(),
            host,
            input,
        ];
        for name in names.into_iter().flatten() {
            match self.0.get(name) {
                Some(known) => *name = known.clone(),
                None => drop(self.0.insert(name.clone())),
            }
        }
    }
}

/// The last part of a path or connection string, whichever system wrote it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\', ':'])
        .find(|part| !part.is_empty())
        .unwrap_or(path)
}

/// Whether it has no host and no folder.
pub fn is_bare(name: &str) -> bool {
    file_name(name) == name
}

/// One spelling for a database however a source names it.
pub fn identity(database: &str) -> String {
    let lower = database.to_lowercase();
    without_local_host(&lower)
        .unwrap_or(&lower)
        .replace('\\', "/")
}

fn without_local_host(name: &str) -> Option<&str> {
    let openings = ["inet://localhost/", "xnet://", r"\\.\", r"\\localhost\"];
    if let Some(path) = openings
        .iter()
        .find_map(|opening| name.strip_prefix(opening))
    {
        return Some(path);
    }
    let after_host = name
        .strip_prefix("localhost")
        .or(name.strip_prefix("127.0.0.1"))?;
    let after_port = match after_host.strip_prefix('/') {
        Some(port) => port.trim_start_matches(|letter: char| letter.is_ascii_digit()),
        None => after_host,
    };
    after_port.strip_prefix(':')
}

/// A name without the date and the time of day in it. It is borrowed if it has none.
pub fn without_date(name: &str) -> Cow<'_, str> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let year_first = "20[0-9]{2}[-_.]?[01][0-9][-_.]?[0-3][0-9]";
        let day_first = "[0-3][0-9][-_.]?[0-3][0-9][-_.]?20[0-9]{2}";
        let time = "[-_.T ]?[0-9]{2}(?:[-_.:h]?[0-9]{2}){0,2}";
        Regex::new(&format!("[-_. ]?(?:{year_first}|{day_first})(?:{time})?"))
            .expect("the tests compile every pattern")
    });
    // Most runs never need the pattern, which takes a while to compile.
    if !name.contains("20") {
        return name.into();
    }
    DATE.replace(name, "")
}

/// What the files of one job share, night after night: `erp` of `/backup/erp_20250318.fbk.gz`.
pub fn series_of_file(path: &str) -> String {
    let undated = without_date(file_name(path));
    let mut stem = undated.as_ref();
    // Rotation and packing add endings, as in `erp.log.2.gz`. A host's name has dots too.
    while let Some((rest, ending)) = stem.rsplit_once('.') {
        stem = rest;
        let is_a_rotation = ending.bytes().all(|byte| byte.is_ascii_digit());
        if !is_a_rotation && !["gz", "zip"].contains(&ending) {
            break;
        }
    }
    stem.trim_start_matches(['-', '_', '.', ' ']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_series_keeps_the_digits_that_are_no_date() {
        for (path, series) in [
            ("/backup/erp_20250318.fbk.gz", "erp"),
            (r"E:\b\srv01_2025-03-18_0200.log", "srv01"),
            ("18.03.2025 02-00-15 erp.fbk", "erp"),
            ("erp.log.2.gz", "erp"),
            ("erp.log-20250318", "erp"),
            ("db1.example.log", "db1.example"),
            ("client2047.log", "client2047"),
            ("2025-03-18.log", ""),
        ] {
            assert_eq!(series_of_file(path), series, "{path}");
        }
    }
}
