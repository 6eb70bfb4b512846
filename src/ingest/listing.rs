//! A file and its size, from `ls -l`, `dir`, `du` or a script's own words.

use super::date::moment_in_name;
use super::found::Found;
use super::quantity::{Context, parse_size};
use super::sentence::{Class, Sentence, has_extension};
use super::stamp::Stamp;
use crate::model::{
    Backup, Basis, Bytes, Figures, Origin, Outcome, Rule, Seconds, Status, Time, file_name,
};
use std::sync::Arc;

pub const BACKUP_EXTENSIONS: [&str; 2] = ["fbk", "gbk"];
/// A file that was changed later than this after the time in its name is a copy.
const LATEST_CHANGE: Seconds = Seconds(20.0 * 3600.0);
/// `du` counts blocks of a size that depends on its options, but never this many digits of them.
const DIGITS_OF_BYTES: usize = 10;

#[derive(Debug, Clone)]
pub struct Listing {
    pub name: String,
    pub size: Bytes,
    pub is_rounded: bool,
    pub modified: Option<Stamp>,
}

impl Listing {
    pub fn stated(path: &str, size: Bytes, is_rounded: bool) -> Self {
        Self {
            name: file_name(path).to_owned(),
            size,
            is_rounded,
            modified: None,
        }
    }

    /// A row of `ls -l`, `dir` or `du`. Its date is the file's, and not the log's.
    pub fn in_columns(sentence: &Sentence<'_>) -> Option<Self> {
        // `stat -c '%n %s'`
        if let [name, size] = &sentence.tokens[..]
            && (name.class, size.class) == (Class::Path, Class::Number)
        {
            let size = sentence.text_of(size).parse().ok().map(Bytes)?;
            return Some(Self::stated(sentence.text_of(name), size, false));
        }
        let name = sentence
            .tokens
            .last()
            .filter(|token| token.class == Class::Path)?;
        let before_name = &sentence.text[..name.range.start];
        let words: Vec<&str> = before_name
            .split([' ', '\t'])
            .filter(|word| !word.is_empty())
            .collect();
        let (size, dated) = match (words.iter().position(|word| is_mode(word)), &words[..]) {
            (Some(mode), _) => (
                (*words.get(mode + 4)?).to_owned(),
                words[mode + 5..].join(" "),
            ),
            (None, [size])
                if size.ends_with(char::is_alphabetic) || size.len() >= DIGITS_OF_BYTES =>
            {
                ((*size).to_owned(), String::new())
            }
            (None, _) => row_of_dir(&words)?,
        };
        let bytes = if size == "0" {
            Bytes(0)
        } else {
            parse_size(&size, Context::PLAIN).ok()?
        };
        Some(Self {
            modified: Stamp::find(&dated),
            ..Self::stated(
                sentence.text_of(name),
                bytes,
                size.ends_with(char::is_alphabetic),
            )
        })
    }
}

fn is_mode(word: &str) -> bool {
    (10..=11).contains(&word.len())
        && word.contains('r')
        && word.bytes().all(|byte| b"-rwxs.+@".contains(&byte))
}

/// The size and the stamp in a row of cmd's `dir` or PowerShell's.
fn row_of_dir(words: &[&str]) -> Option<(String, String)> {
    let clock = words
        .iter()
        .take(3)
        .position(|word| word.matches(':').count() == 1)
        .filter(|&clock| clock > 0)?;
    let has_half = words
        .get(clock + 1)
        .is_some_and(|word| ["AM", "PM"].contains(word));
    let (stamp, size) = words.split_at(clock + 1 + usize::from(has_half));
    let is_figure = |word: &&str| {
        word.starts_with(|letter: char| letter.is_ascii_digit())
            && word.ends_with(|letter: char| letter.is_ascii_digit())
    };
    // Digits are grouped by the locale's mark, which an unknown code page may have turned into anything.
    let digits = size.concat().chars().filter(char::is_ascii_digit).collect();
    (!size.is_empty() && size.iter().all(is_figure)).then(|| (digits, stamp.join(" ")))
}

/// A listing with no log. A name such as `erp_20250318_2200.fbk` holds the start, and the file's date is the end.
pub fn read(lines: &[(usize, String)], name: &Arc<str>, explains: bool, found: &mut Found) {
    for (number, text) in lines {
        let Some(listing) =
            Listing::in_columns(&Sentence::new(text.trim_start_matches(['>', ' '])))
        else {
            continue;
        };
        let Some((start, time)) = start_and_time(&listing) else {
            continue;
        };
        let mut figures = Figures::new(
            Some(listing.size),
            // A listing's times are cut to the minute.
            Time::AtMost(time + Seconds::MINUTE, Basis::FileTimes),
        );
        figures.doubts.is_rounded = listing.is_rounded;
        let origin = Origin::line(name, *number);
        if explains {
            found.explain(
                &origin,
                [Rule::NameAndListing; 3],
                [(*number, text.as_str())],
            );
        }
        let backup = Backup {
            file: Some(listing.name.into()),
            ..Backup::new(origin, Outcome::new(Status::Unconfirmed, figures, None))
        };
        found.add_hearsay(backup, Some(start));
    }
}

fn start_and_time(listing: &Listing) -> Option<(Stamp, Seconds)> {
    let (date, time) = moment_in_name(&listing.name)?;
    let start = Stamp::at(date.and_time(time?));
    let time = start.until(listing.modified?)?.seconds;
    // A name that was given at the end has the time of the last change.
    let is_backup = has_extension(&listing.name, &BACKUP_EXTENSIONS) && listing.size > Bytes(0);
    (is_backup && (Seconds::MINUTE..LATEST_CHANGE).contains(&time)).then_some((start, time))
}
