//! Sheets kept by hand, and the product's own CSV.

mod columns;

pub use columns::{Kind, Layout};

use super::Options;
use super::found::Found;
use super::quantity::{self, Context, QuantityError};
use super::stamp::Stamp;
use crate::model::{Backup, Basis, Bytes, Code, Note, Seconds, Status, Tool};
use crate::reference::{METHOD, WORDS, words_of};
use anyhow::{Result, anyhow, bail, ensure};
use chrono::Timelike;
use csv::StringRecord;

/// Below this, a size with no unit anywhere could be in KB or MB.
const SURELY_BYTES: Bytes = Bytes(100_000_000);

struct Sheet<'a> {
    layout: &'a Layout,
    size: (usize, Context),
    duration: Option<(usize, Context)>,
    is_database_size: bool,
}

pub fn read(text: &str, source: &str, layout: &Layout, options: &Options) -> Result<Found> {
    let rows = || columns::records(text, layout.separator).skip(layout.heading_row + 1);
    // One clear number, such as 12,45, settles what the mark means in 1,024.
    let mark_in =
        |position: usize| rows().flatten().find_map(|row| quantity::decimal_mark_of(row.get(position)?));
    let Some((size_at, size_column)) = layout.first(Kind::Size).or(layout.first(Kind::DatabaseSize)) else {
        bail!("no size column")
    };
    let duration = layout.first(Kind::Duration).map(|(position, column)| {
        let unit = options.duration_unit.or(column.unit(quantity::time_unit));
        let clock_unit = options.duration_unit.or(column.clock_unit()).or(unit);
        (position, Context { unit, clock_unit, decimal_mark: mark_in(position) })
    });
    let unit = options.size_unit.or(size_column.unit(quantity::size_unit));
    let decimal_mark = mark_in(size_at).or(duration.and_then(|(_, context)| context.decimal_mark));
    let size = (size_at, Context { unit, clock_unit: None, decimal_mark });
    let sheet =
        Sheet { layout, size, duration, is_database_size: size_column.kind == Some(Kind::DatabaseSize) };

    if let Some((position, _)) = duration.filter(|_| layout.duration_is_guessed) {
        // Jobs start on the quarter of an hour; they do not all last whole quarters.
        let mut clocks = rows().flatten().filter_map(|row| Stamp::find(row.get(position)?)?.time).peekable();
        let is_schedule =
            clocks.peek().is_some() && clocks.all(|clock| clock.num_seconds_from_midnight() % 900 < 15);
        let heading = &layout.columns[position].heading;
        ensure!(
            !is_schedule,
            "the column `{heading}` looks like a time of day; if it is the duration, say so with --column \"duration={heading}\""
        );
    }
    let mut found = Found::default();
    for (_, other) in layout.all(Kind::Size).skip(1) {
        let message =
            "The sheet has more than one size column, and only the first was read; choose with --column.";
        found
            .report
            .notes
            .push(Note::new(Code::Skipped, message).with_detail(format!("{source}: {}", other.heading)));
    }
    for row in rows() {
        let row = row?;
        let place = format!("{source}:{}", line_of(text, &row));
        if sheet.is_backup(&row)
            && let Err(error) = sheet.add(&row, &place, &mut found)
        {
            found.report.notes.push(
                Note::new(Code::Unreadable, "A row was skipped.").with_detail(format!("{place}: {error}")),
            );
        }
    }
    Ok(found)
}

/// The reader notes a record's position before it skips line ends.
fn line_of(text: &str, row: &StringRecord) -> u64 {
    let Some(position) = row.position() else { return 0 };
    let skipped =
        text.as_bytes().iter().skip(position.byte() as usize).take_while(|byte| b"\r\n".contains(byte));
    position.line() + skipped.filter(|&&byte| byte == b'\n').count() as u64
}

impl Sheet<'_> {
    /// The cells of all the columns of one kind.
    fn cells(&self, row: &StringRecord, kinds: &[Kind]) -> String {
        let positions = kinds.iter().flat_map(|&kind| self.layout.all(kind));
        positions.filter_map(|(position, _)| row.get(position)).collect::<Vec<_>>().join(" ")
    }

    fn stamp(&self, row: &StringRecord, kinds: &[Kind]) -> Option<Stamp> {
        let cells = self.cells(row, kinds);
        let spelled = cells.split(' ').map(|word| date_of_serial(word).unwrap_or_else(|| word.to_owned()));
        Stamp::find(&spelled.collect::<Vec<_>>().join(" "))
    }

    /// A column that only the product's own CSV has, without the mark that keeps it text.
    fn own<'r>(&self, row: &'r StringRecord, heading: &str) -> Option<&'r str> {
        self.layout.position_of("basis")?;
        row.get(self.layout.position_of(heading)?).filter(|cell| !cell.is_empty()).map(unguarded)
    }

    fn is_backup(&self, row: &StringRecord) -> bool {
        let first = row.iter().find(|cell| !cell.is_empty()).unwrap_or_default().to_lowercase();
        let is_summary = !first.contains('.')
            && words_of(&first).next().is_some_and(|word| WORDS.sheet.summary_row.has(word));
        let operation = self.cells(row, &[Kind::Operation]).to_lowercase();
        let is_other_work = WORDS.script.restore.occurs_in(&operation)
            || (WORDS.script.other_work.occurs_in(&operation) && !WORDS.script.backup.occurs_in(&operation));
        row.len() > 1
            && !is_summary
            && !is_other_work
            && self.own(row, "record").is_none_or(|record| record == "backup")
    }

    /// A row with figures and no word against it is a success; an unknown word leaves that open.
    fn status(&self, row: &StringRecord) -> Status {
        let (script, sheet) = (&WORDS.script, &WORDS.sheet);
        let says_failed = |text: &str| {
            let is_denied = script.negation.occurs_in(text) && !text.contains('0');
            if script.failure.occurs_in(text) {
                !script.negation.occurs_in(text)
            } else {
                is_denied && script.end.occurs_in(text)
            }
        };
        let is_name =
            |at: usize| self.layout.columns.get(at).is_some_and(|column| column.kind == Some(Kind::Database));
        let column = self.layout.first(Kind::Status);
        let verdict = column.and_then(|(at, _)| row.get(at)).unwrap_or_default().to_lowercase();
        let is_flag = column.is_some_and(|(_, column)| script.end.occurs_in(&column.heading));
        match (self.own(row, "status").and_then(Status::from_name), verdict.parse::<i64>()) {
            (Some(status), _) => status,
            // "Success: 1" and "Exit code: 0" both mean success.
            (_, Ok(number)) if (number != 0) == is_flag => Status::Ok,
            (_, Ok(_)) => Status::Failed,
            _ if says_failed(&verdict) || sheet.no.has(&verdict) || script.negation.has(&verdict) => {
                Status::Failed
            }
            _ if script.end.occurs_in(&verdict) || sheet.yes.has(&verdict) => Status::Ok,
            _ if row
                .iter()
                .enumerate()
                .any(|(at, cell)| !is_name(at) && says_failed(&cell.to_lowercase())) =>
            {
                Status::Failed
            }
            _ if verdict.is_empty() => Status::Ok,
            _ => Status::Unconfirmed,
        }
    }

    fn add(&self, row: &StringRecord, place: &str, found: &mut Found) -> Result<()> {
        let figure = |position: usize| {
            row.get(position)
                .map(unguarded)
                .filter(|cell| cell.contains(|letter: char| letter.is_numeric() && letter != '0'))
                .map(without_exponent)
        };
        let bytes = figure(self.size.0).map(|cell| {
            let is_large = quantity::parse_size(&cell, Context::PLAIN).is_ok_and(|size| size >= SURELY_BYTES);
            let unit = self.size.1.unit.or(is_large.then_some(1.0));
            quantity::parse_size(&cell, Context { unit, ..self.size.1 })
                .map_err(|error| advised(error, "--size-unit GB"))
        });
        let stated = self.duration.and_then(|(position, context)| {
            Some(
                quantity::parse_duration(&figure(position)?, context)
                    .map_err(|error| advised(error, "--duration-unit min")),
            )
        });
        let (bytes, stated) = (bytes.transpose()?, stated.transpose()?);
        let start = self.stamp(row, &[Kind::Date, Kind::Start]);
        let span = start.zip(self.stamp(row, &[Kind::End])).and_then(|(start, end)| start.until(end));
        let span = span.filter(|span| span.seconds > Seconds(0.0) && stated.is_none());
        let status = self.status(row);
        if status != Status::Failed
            && self.own(row, "status").is_none()
            && bytes.is_none()
            && stated.is_none()
            && span.is_none()
        {
            return Ok(());
        }
        let seconds = stated.or(span.filter(|span| !span.may_be_shorter).map(|span| span.seconds));
        let mut backup = Backup {
            source: self.own(row, "source").unwrap_or(place).to_owned(),
            tool: self.own(row, "tool").and_then(Tool::from_name).unwrap_or_default(),
            status,
            basis: self.own(row, "basis").and_then(Basis::from_name).or(seconds.map(|_| Basis::Stated)),
            database: self
                .layout
                .first(Kind::Database)
                .and_then(|(at, _)| row.get(at))
                .filter(|name| !name.is_empty())
                .map(|name| unguarded(name).to_owned()),
            bytes,
            seconds,
            at_most_seconds: self
                .own(row, "at_most_seconds")
                .and_then(|cell| cell.parse().ok().map(Seconds))
                .or(span.filter(|span| span.may_be_shorter).map(|span| span.seconds)),
            ..Backup::default()
        };
        let notes = self.own(row, "notes").unwrap_or_default();
        (backup.mode.compressed, backup.mode.piped, backup.mode.partial) =
            ["compressed", "piped", "partial"].map(|code| notes.contains(code)).into();
        if self.is_database_size {
            estimate_from_database(&mut backup);
        }
        found.evidence.add(start.and_then(|stamp| stamp.date?.proves()).or(span.and_then(|span| span.order)));
        found.add(backup, start);
        Ok(())
    }
}

/// A leading apostrophe tells a spreadsheet that a cell is text.
fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').unwrap_or(cell)
}

/// Spreadsheets save a long number as 1,33E+10. The added zeros keep a mark from looking like a grouping.
fn without_exponent(cell: &str) -> String {
    let Some((digits, power)) = cell.split_once(['e', 'E']) else { return cell.to_owned() };
    let number = format!("{}e{power}", digits.replace(',', ".")).parse::<f64>();
    number.map_or_else(|_| cell.to_owned(), |number| format!("{number:.6}"))
}

/// An unformatted date is the days since 30 December 1899, with the time as a fraction.
fn date_of_serial(word: &str) -> Option<String> {
    let days =
        word.replace(',', ".").parse::<f64>().ok().filter(|days| (36_526.0..73_051.0).contains(days))?;
    let at = chrono::DateTime::from_timestamp(((days - 25_569.0) * 86_400.0).round() as i64, 0)?.naive_utc();
    Some(if days.fract() == 0.0 { at.date().to_string() } else { at.to_string() })
}

fn advised(error: QuantityError, option: &str) -> anyhow::Error {
    anyhow!("{error}; a unit can also go in the heading, or in an option such as {option}")
}

/// Turns a database's size, held in `bytes`, into its backup's likely size.
pub fn estimate_from_database(backup: &mut Backup) {
    let share = METHOD.backup_share_of_database;
    backup.bytes = backup.bytes.map(|database| database.times(share.0));
    backup.note(
        Code::EstimatedSize,
        format!(
            "The backup's size is estimated as {share} of the database's; the real one may differ widely."
        ),
    );
}
