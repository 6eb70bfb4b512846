//! Single lines of gbak's output.

use crate::model::{Bytes, Seconds};

/// The columns that `-st` adds, as its header names them.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Columns {
    pub time: bool,
    pub delta: bool,
    pub reads: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Message<'a> {
    Header(Columns),
    Version,
    Readied(Option<&'a str>),
    Creating(&'a str),
    Workers(u32),
    PageSize(&'a str, Bytes),
    TableData(&'a str),
    Records(u64),
    /// Any other step of a backup.
    Writing,
    Closing(Option<Bytes>),
    Total,
    Error(&'a str),
    Exiting,
    FileIsOk,
    /// A restore's first line, with the backup that it reads.
    Opened(&'a str),
    CreatedDatabase(&'a str),
    /// A restore has loaded its last row.
    CreatingIndexes,
    /// Any other step of a restore.
    Restoring,
    /// A restore's closing line.
    GoingHome,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line<'a> {
    /// What a logger put before gbak's own text.
    pub prefix: &'a str,
    /// The time and delta columns, as many as there are.
    pub times: [Option<Seconds>; 2],
    /// The first column that counts pages.
    pub pages: Option<u64>,
    pub message: Message<'a>,
}

const RESTORE_OPENINGS: [&str; 9] = [
    "restoring ",
    "records restored",
    "transportable backup",
    "backup file is",
    "backup version",
    "started transaction",
    "committing ",
    "activating ",
    "fixing ",
];

/// gbak prints these without `ERROR:`. Only 2.5 does so with the last.
const UNTAGGED_ERRORS: [&str; 3] = [
    "cannot open ",
    "Database is not online",
    "unknown switch \"",
];

/// Our words for gbak's request for another file.
const NO_NEXT_VOLUME: &str = "Backup incomplete";
/// What gbak says when that request gets no answer. It prints no line end after it.
pub const UNENDED_LINE: &str = "ERROR: Backup incomplete";

/// Whether whatever is printed after this error lands on gbak's own line.
pub fn leaves_its_line_open(error: &str) -> bool {
    error.contains(NO_NEXT_VOLUME)
}

/// A restore makes that request when its file has run out.
pub fn error_of_a_restore(error: &str) -> String {
    error.replace(NO_NEXT_VOLUME, "Backup incomplete: the file ends too early")
}

/// Where gbak's own text starts and its tag ends. The last tag counts: a line that was cut short
/// can have the next night's first line glued to it.
fn find_tag(text: &str) -> Option<(usize, usize)> {
    let bytes = text.as_bytes();
    memchr::memrchr_iter(b':', bytes).find_map(|colon| {
        let end = if bytes[..colon].ends_with(b" ") {
            colon - 1
        } else {
            colon
        };
        let start = end.checked_sub(4)?;
        bytes[start..end]
            .eq_ignore_ascii_case(b"gbak")
            .then_some((start, colon + 1))
    })
}

impl<'a> Line<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let Some((start, end)) = find_tag(text) else {
            // The disk-full prompt has no tag.
            let prompt = ["Done with volume #", UNENDED_LINE]
                .into_iter()
                .find(|prompt| text.contains(prompt))?;
            let start = text.find(prompt)?;
            let message = Message::Error(NO_NEXT_VOLUME);
            return Some(Self {
                prefix: &text[..start],
                times: [None; 2],
                pages: None,
                message,
            });
        };
        let (mut rest, mut times, mut numbers) = (text[end..].trim(), [None; 2], Vec::new());
        for time in &mut times {
            let Some((word, after)) = rest.split_once(' ') else {
                break;
            };
            *time = word
                .contains('.')
                .then(|| digits(word))
                .flatten()
                .map(Seconds);
            rest = if time.is_some() {
                after.trim_start()
            } else {
                break;
            };
        }
        while let Some((number, after)) = rest
            .split_once(' ')
            .and_then(|(word, after)| Some((digits(word)?, after)))
        {
            numbers.push(number);
            rest = after.trim_start();
        }
        let records = if rest.starts_with("records written") {
            numbers.pop()
        } else {
            None
        };
        let message = records.map_or_else(|| Message::parse(rest), Message::Records);
        Some(Self {
            prefix: &text[..start],
            times,
            pages: numbers.first().copied(),
            message,
        })
    }
}

fn digits<T: std::str::FromStr>(word: &str) -> Option<T> {
    word.bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'.')
        .then(|| word.parse().ok())
        .flatten()
}

impl<'a> Message<'a> {
    pub fn is_of_a_restore(self) -> bool {
        matches!(
            self,
            Self::Opened(_)
                | Self::CreatedDatabase(_)
                | Self::CreatingIndexes
                | Self::Restoring
                | Self::GoingHome
        )
    }

    fn parse(text: &'a str) -> Self {
        let after = |opening: &str| text.strip_prefix(opening).map(str::trim);
        let first_number = |text: &str| digits(text.split(' ').next()?);
        if let Some(table) = after("writing data for table") {
            Self::TableData(table)
        } else if text.starts_with("writing ") || text.starts_with("starting transaction") {
            Self::Writing
        } else if let Some(rest) = after("readied database") {
            Self::Readied(rest.strip_suffix("for backup").map(str::trim))
        } else if let Some(file) = after("creating file") {
            Self::Creating(file)
        } else if ["closing file", "Dateischlie", "Fermeture de fichier"]
            .iter()
            .any(|&o| text.starts_with(o))
        {
            Self::Closing(bytes_written(text))
        } else if text.starts_with("total statistics") {
            Self::Total
        } else if let Some((database, size)) =
            after("database ").and_then(|r| r.split_once(" has a page size of "))
        {
            first_number(size).map_or(Self::Writing, |size| Self::PageSize(database, Bytes(size)))
        } else if let Some(workers) = after("use up to").and_then(first_number) {
            Self::Workers(u32::try_from(workers).unwrap_or(u32::MAX))
        } else if let Some(error) = after("ERROR:")
            .or_else(|| after("FEHLER:"))
            .or_else(|| after("ERREUR :"))
        {
            Self::Error(error)
        } else if UNTAGGED_ERRORS.iter().any(|&o| text.starts_with(o)) {
            Self::Error(text)
        } else if text.starts_with("Exiting before completion") {
            Self::Exiting
        } else if text.contains("backup file is OK") {
            Self::FileIsOk
        } else if text.starts_with("gbak version") {
            Self::Version
        } else if let Some(file) = after("opened file") {
            Self::Opened(file)
        } else if let Some(rest) = after("created database") {
            Self::CreatedDatabase(
                rest.split_once(", page_size")
                    .map_or(rest, |(database, _)| database),
            )
        } else if text.starts_with("creating indexes") {
            Self::CreatingIndexes
        } else if text.starts_with("finishing, closing") {
            Self::GoingHome
        } else if RESTORE_OPENINGS
            .iter()
            .any(|&opening| text.starts_with(opening))
        {
            Self::Restoring
        } else if !text.is_empty()
            && text
                .split_whitespace()
                .all(|w| ["time", "delta", "reads", "writes"].contains(&w))
        {
            let [time, delta, reads] =
                ["time", "delta", "reads"].map(|column| text.contains(column));
            Self::Header(Columns { time, delta, reads })
        } else {
            Self::Other
        }
    }
}

/// The number counts only with its unit after it: a log can stop in the middle of the digits.
fn bytes_written(text: &str) -> Option<Bytes> {
    let words = text.split_ascii_whitespace();
    let is_unit = |word: &str| {
        ["bytes", "Bytes", "octets"]
            .iter()
            .any(|unit| word.starts_with(unit))
    };
    let (number, _) = words
        .clone()
        .zip(words.skip(1))
        .find(|(_, next)| is_unit(next))?;
    digits(number).map(Bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_told_from_a_count_of_records() {
        let line =
            Line::parse("gbak:   66.986 66.893 155560      0 5120 records written ").unwrap();
        assert_eq!(line.times, [Some(Seconds(66.986)), Some(Seconds(66.893))]);
        assert_eq!(
            (line.pages, line.message),
            (Some(155_560), Message::Records(5120))
        );
        assert_eq!(Line::parse("gbak:300 records written").unwrap().pages, None);
    }

    #[test]
    fn the_closing_line_is_read_in_each_language_and_never_in_part() {
        for (text, bytes) in [
            (
                "gbak:closing file, committing, and finishing. 13312 bytes written",
                Some(13312),
            ),
            (
                "GBAK:Dateischließung, 'COMMIT', Abmeldung. 13312 Bytes geschrieben",
                Some(13312),
            ),
            (
                "gbak :Fermeture de fichier, validation, fin.  13312 octets écrits.",
                Some(13312),
            ),
            ("gbak:closing file, committing, and finishing. 133", None),
        ] {
            assert_eq!(
                Line::parse(text).unwrap().message,
                Message::Closing(bytes.map(Bytes))
            );
        }
    }
}
