//! What the lines of one gbak run add up to.

use super::output::{Columns, Line, Message};
use crate::model::{Bytes, DatabaseFacts, Details, Mode, Seconds, Status, TableTime};

const SLOWEST_TABLES: usize = 10;
const LONGEST_ERROR: usize = 2000;

#[derive(Debug, Clone, Default)]
pub struct Transcript {
    pub database: Option<String>,
    pub files: Vec<String>,
    pub bytes: Option<Bytes>,
    pub closed: bool,
    pub error: Option<String>,
    /// Whether lines were skipped, so that nothing may be added up from them.
    pub has_gaps: bool,
    last_words: Option<String>,
    columns: Option<Columns>,
    page_bytes: Option<Bytes>,
    workers: Option<u32>,
    clock: Clock,
    indexes_began: Option<Seconds>,
    pages_read: Option<u64>,
    page_sum: Option<u64>,
    table: Option<(TableTime, Option<Seconds>)>,
    tables: Vec<TableTime>,
}

#[derive(Debug, Clone, Default)]
struct Clock {
    now: Option<Seconds>,
    /// The first column on the line before.
    before: Option<Seconds>,
    two_columns: bool,
}

impl Transcript {
    /// Takes any line that a running command prints.
    pub fn push_text(&mut self, text: &str, clock: Option<Seconds>) {
        match Line::parse(text) {
            // A loader's complaint has gbak's name in it too.
            Some(line) if line.message != Message::Other || line.times[0].is_some() => {
                self.push(&line, clock)
            }
            _ if text.trim().is_empty() => {}
            _ => self.last_words = Some(text.trim().chars().take(LONGEST_ERROR).collect()),
        }
    }

    /// Why it failed: gbak's own error, or else the last thing that anyone said.
    pub fn cause_of_failure(&self) -> Option<String> {
        self.error.clone().or(self.last_words.clone())
    }

    /// `clock` times the tables where gbak prints no statistics.
    pub fn push(&mut self, line: &Line<'_>, clock: Option<Seconds>) {
        self.advance(line);
        let now = self.elapsed().or(clock);
        match line.message {
            Message::Header(columns) => self.columns = Some(columns),
            Message::Readied(database) => self.database = database.map(str::to_owned),
            Message::Creating(file) | Message::Opened(file) => self.files.push(file.to_owned()),
            Message::CreatedDatabase(database) => self.database = Some(database.to_owned()),
            Message::CreatingIndexes => self.indexes_began = self.elapsed(),
            Message::GoingHome => self.closed = true,
            Message::Workers(workers) => self.workers = Some(workers),
            Message::PageSize(database, size) => {
                self.database.get_or_insert_with(|| database.to_owned());
                self.page_bytes = Some(size);
            }
            Message::TableData(name) => {
                self.end_table();
                self.table = Some((
                    TableTime {
                        name: name.to_owned(),
                        seconds: Seconds(0.0),
                        records: None,
                    },
                    now,
                ));
            }
            Message::Records(records) => {
                if let Some((table, began)) = &mut self.table {
                    table.records = Some(records);
                    table.seconds = began
                        .zip(now)
                        .map_or(Seconds::ZERO, |(began, now)| now - began);
                }
            }
            Message::Closing(bytes) => {
                self.end_table();
                self.closed = true;
                self.bytes = bytes;
            }
            Message::Error(text) => self.add_error(text),
            Message::Exiting if self.error.is_none() => {
                self.add_error("Exiting before completion due to errors")
            }
            _ => {}
        }
    }

    pub fn add_error(&mut self, text: &str) {
        let error = self.error.get_or_insert_default();
        if error.len() < LONGEST_ERROR && !error.contains(text) {
            error.push_str(if error.is_empty() { "" } else { "; " });
            error.push_str(text);
        }
    }

    fn advance(&mut self, line: &Line<'_>) {
        let is_total = line.message == Message::Total;
        // The first row also counts what the server read before this backup.
        if self.columns.is_some_and(|columns| columns.reads)
            && !is_total
            && let Some(pages) = line.pages
        {
            // After a table's last row, gbak can print its count as a negative number near 2^64,
            // and add it back on the next row.
            let sum = self.page_sum.map_or(0, |sum| sum.wrapping_add(pages));
            self.page_sum = Some(sum);
            if sum < 1 << 48 {
                self.pages_read = self.pages_read.max(Some(sum));
            }
        }
        let Some(first) = line.times[0] else { return };
        let sums_deltas = self.sums_deltas();
        let clock = &mut self.clock;
        clock.two_columns |= line.times[1].is_some();
        clock.before = clock.now;
        clock.now = Some(if sums_deltas {
            clock.now.unwrap_or_default() + first
        } else {
            first
        });
    }

    /// With `-st D` alone, the total is the sum of the column.
    pub fn sums_deltas(&self) -> bool {
        self.columns
            .is_some_and(|columns| columns.delta && !columns.time)
    }

    /// gbak's own time so far.
    pub fn elapsed(&self) -> Option<Seconds> {
        let Clock {
            now,
            before,
            two_columns,
        } = self.clock;
        let is_time = match self.columns {
            Some(columns) => columns.time || (columns.delta && !self.has_gaps),
            // In a fragment, a lone column could hold deltas, but those of the last lines are tiny.
            None => two_columns || (before >= Some(Seconds(1.0)) && now >= before),
        };
        if is_time { now } else { None }
    }

    pub fn current_table(&self) -> Option<&str> {
        self.table.as_ref().map(|(table, _)| table.name.as_str())
    }

    pub fn pages_read(&self) -> Option<u64> {
        if self.has_gaps { None } else { self.pages_read }
    }

    fn end_table(&mut self) {
        let Some((table, _)) = self.table.take() else {
            return;
        };
        if table.seconds > Seconds::ZERO {
            let place = self
                .tables
                .partition_point(|slower| slower.seconds >= table.seconds);
            self.tables.insert(place, table);
            self.tables.truncate(SLOWEST_TABLES);
        }
    }

    /// Only the closing line proves success.
    pub fn status(&self) -> Status {
        match (self.closed, &self.error) {
            (true, _) => Status::Ok,
            (false, Some(_)) => Status::Failed,
            (false, None) => Status::Incomplete,
        }
    }

    /// By gbak's own statistics.
    pub fn total_time(&self) -> Option<Seconds> {
        if self.closed {
            self.elapsed().filter(|time| *time > Seconds::ZERO)
        } else {
            None
        }
    }

    /// Of a restore that has ended, by gbak's own statistics.
    pub fn index_time(&self) -> Option<Seconds> {
        Some(self.total_time()? - self.indexes_began?)
    }

    pub fn mode(&self) -> Mode {
        let piped = self
            .files
            .iter()
            .any(|file| super::command::is_not_a_file(file));
        Mode {
            piped,
            workers: self.workers,
            ..Mode::default()
        }
    }

    pub fn details(&self) -> Details {
        let mut tables = Vec::new();
        if !self.has_gaps && (self.table.is_some() || !self.tables.is_empty()) {
            // A sample ends in the middle of a table.
            let mut ended = self.clone();
            ended.end_table();
            tables = ended.tables;
        }
        Details {
            switches: Vec::new(),
            processor_time: None,
            pages_read: self.pages_read(),
            tables,
            facts: self.page_bytes.map(|size| DatabaseFacts {
                page_bytes: Some(size),
                ..DatabaseFacts::default()
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_that_gbak_takes_back_and_adds_again_count_once() {
        let mut transcript = Transcript::default();
        for line in [
            "gbak: time     delta  reads  writes ",
            "gbak:    0.010  0.010     84      0 readied database erp for backup",
            "gbak:    1.954  0.073  51500      0 360000 records written",
            "gbak:    1.954  0.000 18446744073709500032 18446744073709551615 360000 records written",
            "gbak:    1.955  0.000  51590      1 writing triggers",
        ] {
            transcript.push_text(line, None);
        }
        assert_eq!(transcript.pages_read(), Some(51506));
    }
}
