//! Finds a sheet's separator, its heading row and what each column holds.

use crate::ingest::benchmark;
use crate::ingest::quantity::{size_unit, time_unit};
use crate::ingest::sentence::{Sentence, Subject};
use crate::ingest::text::tables::extent_of_sheet;
use crate::reference::{WORDS, words_of};
use std::ops::Range;

const SEPARATORS: [u8; 4] = *b";,\t|";
/// Titles and empty rows may stand above the headings.
const DEEPEST_HEADING: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Size,
    DatabaseSize,
    Duration,
    Start,
    End,
    Date,
    Database,
    Server,
    Status,
    Operation,
    Remark,
    /// A start or a duration, depending on the other columns.
    #[value(skip)]
    Time,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub heading: String,
    pub kind: Option<Kind>,
}

pub struct Layout {
    pub separator: u8,
    /// Counted in records.
    heading_row: usize,
    pub columns: Vec<Column>,
    /// The duration's heading only says "time", which could also be a time of day.
    pub duration_is_guessed: bool,
    /// It is a CSV report of ours.
    pub is_ours: bool,
}

pub fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    builder.from_reader(text.as_bytes()).into_records()
}

impl Column {
    fn new(heading: &str, named: &[(Kind, String)]) -> Self {
        // "StartTime" is two words.
        let mut spaced = String::new();
        for (before, letter) in " ".chars().chain(heading.chars()).zip(heading.chars()) {
            spaced.extend(
                (before.is_lowercase() && letter.is_uppercase() && !"iB".contains(before))
                    .then_some(' '),
            );
            spaced.push(letter);
        }
        let given = named
            .iter()
            .find(|(_, name)| name.to_lowercase() == heading.to_lowercase());
        let guessed = || {
            kind_of(&spaced.to_lowercase())
                .filter(|kind| named.iter().all(|(taken, _)| taken != kind))
        };
        Self {
            kind: given.map(|(kind, _)| *kind).or_else(guessed),
            heading: spaced.to_lowercase(),
        }
    }

    pub fn unit(&self, of_word: fn(&str) -> Option<f64>) -> Option<f64> {
        words_of(&self.heading).filter_map(of_word).last()
    }

    /// What the first half of `1:50` is worth, where the heading says.
    pub fn clock_unit(&self) -> Option<f64> {
        let (large, _) = self.heading.split_once(':')?;
        time_unit(&words_of(large).last()?.chars().take(1).collect::<String>())
    }
}

/// A figure, or a part of a sentence that has commas in it.
fn is_no_heading(cell: &str) -> bool {
    const MOST_WORDS_BESIDE_A_FIGURE: usize = 4;
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_wordy = cell.split(' ').count() > MOST_WORDS_BESIDE_A_FIGURE;
    cell.starts_with(is_digit)
        || (is_wordy && cell.split(' ').any(|word| word.starts_with(is_digit)))
}

fn kind_of(heading: &str) -> Option<Kind> {
    let words = &WORDS.sheet;
    let is_rate = heading.contains("/s") || heading.contains("/с") || heading.contains("per_s");
    let sentence = Sentence::new(heading);
    // A backup is also called a copy.
    let is_other_work = sentence.names(Subject::Restore)
        || (sentence.names(Subject::OtherWork) && !heading.contains("cop"));
    if is_rate || is_other_work || words.ignored.occurs_in(heading) || heading.len() > 80 {
        return None;
    }
    let has_unit = |of_word: fn(&str) -> Option<f64>| {
        words_of(heading).any(|word| word.len() > 1 && of_word(word).is_some())
    };
    if words.size.occurs_in(heading) || has_unit(size_unit) {
        let is_databases = words.database.occurs_in(heading) && !sentence.names(Subject::Backup);
        return Some(if is_databases {
            Kind::DatabaseSize
        } else {
            Kind::Size
        });
    }
    let lists = [
        (&words.end, Kind::End),
        (&words.start, Kind::Start),
        (&words.duration, Kind::Duration),
        (&words.date, Kind::Date),
        (&words.time, Kind::Time),
        (&words.operation, Kind::Operation),
        (&words.status, Kind::Status),
        (&words.remark, Kind::Remark),
        (&words.database, Kind::Database),
        (&words.server, Kind::Server),
    ];
    let kind = lists
        .into_iter()
        .find(|(list, _)| list.occurs_in(heading))
        .map(|(_, kind)| kind);
    let is_clock_word = words_of(heading).count() == 1 && kind == Some(Kind::Time);
    if matches!(kind, None | Some(Kind::Time)) && has_unit(time_unit) && !is_clock_word {
        Some(Kind::Duration)
    } else {
        kind
    }
}

impl Layout {
    /// `named` are the columns that the user has named.
    pub fn find(head: &str, named: &[(Kind, String)]) -> Option<Self> {
        let known = |layout: &Self| {
            layout
                .columns
                .iter()
                .filter(|column| column.kind.is_some())
                .count()
        };
        let separators = SEPARATORS
            .into_iter()
            .filter(|separator| head.as_bytes().contains(separator));
        separators
            .filter_map(|separator| Self::with_separator(head, separator, named))
            .max_by_key(|layout| (layout.is_ours, known(layout)))
    }

    /// `table` is one of Markdown's, with a bar at each end of a row.
    pub fn of_markdown(table: &str, named: &[(Kind, String)]) -> Option<Self> {
        Self::with_separator(table.lines().next()?, b'|', named)
    }

    /// The part of a text that is the sheet, from its headings on.
    pub fn extent_in(&self, text: &str) -> Range<usize> {
        let headings = records(text, self.separator)
            .nth(self.heading_row)
            .and_then(Result::ok);
        let start = headings
            .and_then(|row| Some(row.position()?.byte()))
            .unwrap_or(0);
        extent_of_sheet(
            text,
            text.floor_char_boundary(start as usize),
            self.separator,
            self.columns.len(),
        )
    }

    fn with_separator(head: &str, separator: u8, named: &[(Kind, String)]) -> Option<Self> {
        for (heading_row, cells) in records(head, separator).take(DEEPEST_HEADING).enumerate() {
            let Ok(cells) = cells else { continue };
            let has_a_figure = cells.iter().any(is_no_heading);
            let is_benchmarks = cells.iter().any(benchmark::owns);
            // A table of Markdown's counts only where its end is known too.
            let is_within_markdown =
                separator == b'|' && cells[0].is_empty() && head.contains('\n');
            if cells.len() < 2 || has_a_figure || is_benchmarks || is_within_markdown {
                continue;
            }
            let columns = cells.iter().map(|cell| Column::new(cell, named)).collect();
            let layout = Self {
                separator,
                heading_row,
                columns,
                duration_is_guessed: false,
                is_ours: false,
            };
            let has = |heading| layout.position_of(heading).is_some();
            if has("record")
                && (has("basis") || (has("details") && (has("engine") || has("metric"))))
            {
                return Some(layout.into_ours());
            }
            if let Some(layout) = layout.completed() {
                return Some(layout);
            }
        }
        None
    }

    /// Nothing is guessed from our own headings: `block_bytes` is no backup's size.
    fn into_ours(mut self) -> Self {
        for column in &mut self.columns {
            column.kind = match column.heading.as_str() {
                "bytes" => Some(Kind::Size),
                "seconds" => Some(Kind::Duration),
                "started" => Some(Kind::Start),
                "database" => Some(Kind::Database),
                "status" => Some(Kind::Status),
                _ => None,
            };
        }
        Self {
            is_ours: true,
            ..self
        }
    }

    /// Settles what a bare "time" means, and requires a size and a way to the duration.
    fn completed(mut self) -> Option<Self> {
        let is_timed = self
            .first(Kind::Duration)
            .or(self.first(Kind::End))
            .is_some();
        if let Some((position, _)) = self.first(Kind::Time) {
            let kind = match (is_timed, self.first(Kind::Start)) {
                (false, _) => Some(Kind::Duration),
                (true, None) => Some(Kind::Start),
                (true, Some(_)) => None,
            };
            self.columns[position].kind = kind;
            self.duration_is_guessed = !is_timed && self.columns[position].clock_unit().is_none();
        }
        let start = self.first(Kind::Start).or(self.first(Kind::Date));
        self.first(Kind::Duration)
            .or(start.and(self.first(Kind::End)))?;
        self.first(Kind::Size).or(self.first(Kind::DatabaseSize))?;
        Some(self)
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (usize, &Column)> {
        self.columns
            .iter()
            .enumerate()
            .filter(move |(_, column)| column.kind == Some(kind))
    }

    pub fn first(&self, kind: Kind) -> Option<(usize, &Column)> {
        self.all(kind).next()
    }

    pub fn position_of(&self, heading: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|column| column.heading == heading)
    }
}
