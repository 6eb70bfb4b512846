//! What stays the same in the names of one server's files and folders.

use super::WORDS;
use crate::model::{Restore, series_of_file, without_date};

/// A job runs on at least this many nights. Fewer may be backups by hand.
pub const A_SCHEDULE: usize = 3;

const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];

fn without_words(name: &str, is_left_out: impl Fn(&str) -> bool) -> String {
    let is_kept = |piece: &&str| !is_left_out(&piece.trim_end_matches(SEPARATORS).to_lowercase());
    let kept: String = name.split_inclusive(SEPARATORS).filter(is_kept).collect();
    kept.trim_matches(SEPARATORS).to_owned()
}

/// `erp` of `erp-weekly`.
pub fn without_job(name: &str) -> String {
    without_words(name, |word| WORDS.names.jobs.has(word))
}

/// In lower case, and without what changes from one run to the next: a job's word, a weekday or a month.
fn steady_part(name: &str) -> String {
    let calendar = &WORDS.calendar;
    let is_of_the_calendar = |word: &str| {
        let letters = word.trim_matches(|letter: char| letter.is_ascii_digit());
        let is_a_date = letters != word && calendar.months.iter().any(|month| month.has(letters));
        is_a_date || calendar.weekdays.iter().any(|day| day.has(word))
    };
    without_words(&without_job(name), is_of_the_calendar).to_lowercase()
}

/// What all the backups of one database may share: `erp` of `ERP_Mon_09Nov2026.fbk`. None if nothing is left.
pub fn family_of_backup(path: &str) -> Option<String> {
    let family = steady_part(&series_of_file(path));
    (!["", "stdin"].contains(&family.as_str())).then_some(family)
}

/// `acme` of `/backup/Acme/daily/base.fbk`. Where each company has a folder of its own, this tells
/// files of one name apart, even after they were copied elsewhere.
pub fn folder_name(path: &str) -> Option<String> {
    let folders = path.rsplit(['/', '\\']).skip(1);
    let mut names = folders.map(|folder| steady_part(&without_date(folder)));
    names.find(|name| !name.is_empty() && !name.ends_with(':') && !is_a_year_or_a_month(name))
}

/// Such as `2025` or `2025-03`.
fn is_a_year_or_a_month(name: &str) -> bool {
    name.len() >= 4 && name.starts_with("20") && !name.contains(char::is_alphabetic)
}

/// The folder and the file that a job writes to, without what changes from run to run.
#[derive(PartialEq, Eq, Hash)]
pub struct Destination([Option<String>; 2]);

impl Destination {
    pub fn of(file: &str) -> Self {
        // Digits may be the hour of a run, or its place in a rotation.
        let letters = |name: String| name.replace(|letter: char| !letter.is_alphabetic(), "");
        Self([folder_name(file), family_of_backup(file)].map(|name| name.map(letters)))
    }
}

/// That of the backup which it read. Where that name says nothing, that of the database which it made.
pub fn family_of_restore(restore: &Restore) -> Option<String> {
    let mut names = [&restore.file, &restore.database].into_iter().flatten();
    names.find_map(|name| family_of_backup(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_named_by_what_stays_from_run_to_run() {
        for path in [
            "/bk/acme/a.fbk",
            r"E:\Acme\2025-03-18\a.fbk",
            "acme_20250318/./a.fbk",
            "/bk/acme/daily/Mon/a.fbk",
            "/bk/acme/2025/2025-03/a.fbk",
        ] {
            assert_eq!(folder_name(path).as_deref(), Some("acme"), "{path}");
        }
        for path in ["a.fbk", "/a.fbk", "../a.fbk", r"Z:\a.fbk"] {
            assert_eq!(folder_name(path), None, "{path}");
        }
    }
}
