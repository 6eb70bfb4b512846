//! Our own lines in a user's log, from `gbakmeter run`.
//!
//! The wrapper starts each line with our name. A whole text report runs from its headline to its next step.

use super::event::Names;
use crate::ingest::own_words::{self, OwnWords};
use crate::ingest::sentence::Subject;
use crate::model::{Figures, Status};

const OUR_NAME: &str = "gbakmeter: ";
/// No report is longer, so one that was cut off ends here.
const LONGEST_REPORT: usize = 80;

#[derive(Debug)]
pub struct Rated {
    /// A backup or a restore.
    pub work: Subject,
    pub names: Names,
    pub status: Status,
    pub figures: Figures,
}

pub enum Reading {
    NotOurs,
    /// Ours, with nothing more to tell.
    Ours,
    /// With the line of its headline.
    Rated(usize, Rated),
}

#[derive(Default)]
pub struct OwnLines {
    report: Option<Report>,
}

struct Report {
    words: &'static OwnWords,
    first_line: usize,
    /// It may be wrapped over two lines.
    headline: String,
    names: Names,
    /// It is a report of `analyze`, about a backup that is recorded elsewhere.
    has_source: bool,
    is_in_next_step: bool,
}

impl OwnLines {
    pub fn read(&mut self, number: usize, text: &str) -> Reading {
        if let Some(report) = &mut self.report
            && number < report.first_line + LONGEST_REPORT
        {
            let is_last = report.add(number, text.trim());
            return self
                .report
                .take_if(|_| is_last)
                .and_then(Report::into_reading)
                .unwrap_or(Reading::Ours);
        }
        // Each of our lines has a colon and a blank, and few of a script's do.
        if !text.contains(": ") {
            return Reading::NotOurs;
        }
        if let Some((_, line)) = text.split_once(OUR_NAME) {
            // A logger may tag the line with our name once more.
            let line = line.trim_prefix(OUR_NAME);
            return rating_in(line).map_or(Reading::Ours, |rated| Reading::Rated(number, rated));
        }
        let Some(words) = own_words::of_headline(text) else {
            return Reading::NotOurs;
        };
        self.report = Some(Report {
            words,
            first_line: number,
            headline: text.trim().to_owned(),
            names: Names::default(),
            has_source: false,
            is_in_next_step: false,
        });
        Reading::Ours
    }
}

impl Report {
    /// Returns whether the line was the report's last.
    fn add(&mut self, number: usize, line: &str) -> bool {
        if number == self.first_line + 1
            && self.headline.contains('(')
            && !self.headline.ends_with(')')
        {
            self.headline = format!("{} {line}", self.headline);
        }
        let row = |label: &str| Some(line.split_once(label)?.1.trim().to_owned());
        self.names.fill_from(&Names {
            database: row(&self.words.database_row),
            file: row(&self.words.file_row),
        });
        self.has_source |= line.contains(&self.words.source_row);
        self.is_in_next_step |= line.contains(&self.words.next_step);
        self.is_in_next_step && line.ends_with('.')
    }

    /// Only a report that names the file is of a whole backup that was made here.
    fn into_reading(self) -> Option<Reading> {
        let mut rated = rating_in(&self.headline)?;
        // A logger's stamp may stand before the headline.
        let last_word = |name: String| Some(name.rsplit(' ').next()?.to_owned());
        rated.names.database = rated.names.database.and_then(last_word);
        let mut names = self.names;
        names.fill_from(&rated.names);
        rated.names = names;
        (rated.names.file.is_some() && !self.has_source)
            .then_some(Reading::Rated(self.first_line, rated))
    }
}

/// Such as `erp.fdb: 9.8 MB/s, VERY SLOW (172.3 MB in 17.6 s)`.
fn rating_in(headline: &str) -> Option<Rated> {
    let (name, result) = headline.trim().rsplit_once(": ")?;
    let (work, status, figures) = own_words::result_in(result)?;
    Some(Rated {
        work,
        names: Names {
            database: Some(name.to_owned()),
            file: None,
        },
        status,
        figures,
    })
}
