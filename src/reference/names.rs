//! What stays the same in the names of one server's files and folders.

use super::WORDS;
use crate::model::{Restore, series_of_file};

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

/// What all the backups of one database may share: `erp` of `ERP_Mon_09Nov2026.fbk`. None if nothing is left.
pub fn family_of_backup(path: &str) -> Option<String> {
    let calendar = &WORDS.calendar;
    let is_of_the_calendar = |word: &str| {
        let letters = word.trim_matches(|letter: char| letter.is_ascii_digit());
        let is_a_date = letters != word && calendar.months.iter().any(|month| month.has(letters));
        is_a_date || calendar.weekdays.iter().any(|day| day.has(word))
    };
    let family =
        without_words(&without_job(&series_of_file(path)), is_of_the_calendar).to_lowercase();
    (!["", "stdin"].contains(&family.as_str())).then_some(family)
}

/// That of the backup which it read. Where that name says nothing, that of the database which it made.
pub fn family_of_restore(restore: &Restore) -> Option<String> {
    let mut names = [&restore.file, &restore.database].into_iter().flatten();
    names.find_map(|name| family_of_backup(name))
}
