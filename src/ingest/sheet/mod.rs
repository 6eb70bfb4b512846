//! Sheets kept by hand, and the product's own CSV.

mod columns;
mod own;
mod servers;
mod status;

pub use columns::{Kind, Layout};

use super::Options;
use super::found::Found;
use super::quantity::{self, Context, QuantityError};
use super::sentence::{Sentence, Subject};
use super::stamp::{Span, Stamp};
use crate::model::{
    Backup, Basis, Bytes, Doubts, Figures, Incident, Origin, Outcome, Quantity, Restore, Rule,
    Seconds, SharedNames, Status, Time,
};
use crate::reference::{METHOD, WORDS, words_of};
use crate::words::Trouble;
use anyhow::{Result, anyhow, ensure};
use chrono::Timelike;
use csv::StringRecord;
use servers::ServerColumn;
use std::sync::Arc;

/// Below this, a size with no unit anywhere could be in KB or MB.
const SURELY_BYTES: Bytes = Bytes(100_000_000);

/// Jobs start within this many seconds of a quarter of an hour; they do not all last whole quarters.
const SCHEDULE_SLACK: u32 = 15;
const QUARTER_HOUR: u32 = 900;

struct Sheet<'a> {
    text: &'a str,
    layout: &'a Layout,
    size: Option<Figure>,
    duration: Option<Figure>,
    is_database_size: bool,
}

/// A column of numbers, and what they mean.
#[derive(Clone, Copy)]
struct Figure {
    position: usize,
    context: Context,
}

/// `text` starts with the headings.
pub fn read(
    text: &str,
    name: &str,
    lines_before: usize,
    layout: &Layout,
    options: &Options,
) -> Result<Found> {
    let sheet = Sheet::new(text, layout, options);
    sheet.refuse_a_time_of_day()?;
    let mut found = Found::default();
    for (_, other) in layout.all(Kind::Size).skip(1) {
        let detail = Some(format!("{name}: {}", other.heading));
        found
            .measured
            .incidents
            .push(Incident::SecondSizeColumn { detail });
    }
    let name = Arc::from(name);
    let mut names = SharedNames::default();
    let mut servers = ServerColumn::default();
    for row in sheet.rows() {
        let row = row?;
        let server = servers.next(sheet.name_in(&row, Kind::Server));
        let origin = Origin::line(&name, lines_before + line_of(text, &row) as usize);
        let known = found.measured.backups.len() + found.measured.restores.len();
        if let Err(error) = sheet.add(&row, origin.clone(), server, &mut found) {
            found.measured.incidents.push(Incident::UnreadableRow {
                detail: Some(format!("{origin}: {error}")),
            });
        }
        if let Some(latest) = found.measured.backups.last_mut() {
            names.share_in(latest);
        }
        if options.explains && found.measured.backups.len() + found.measured.restores.len() > known
        {
            let cells: Vec<&str> = row.iter().collect();
            found.explain(
                &origin,
                [Rule::SheetRow; 3],
                origin.line_number().zip(Some(cells.join(" | ").as_str())),
            );
        }
    }
    if layout.is_ours {
        found.measured.mark_as_saved_in(&name);
    }
    Ok(found)
}

/// The reader notes a record's position before it skips line ends.
fn line_of(text: &str, row: &StringRecord) -> u64 {
    let Some(position) = row.position() else {
        return 0;
    };
    let skipped = text
        .as_bytes()
        .iter()
        .skip(position.byte() as usize)
        .take_while(|byte| b"\r\n".contains(byte));
    position.line() + skipped.filter(|&&byte| byte == b'\n').count() as u64
}

impl<'a> Sheet<'a> {
    fn new(text: &'a str, layout: &'a Layout, options: &Options) -> Self {
        let mut sheet = Self {
            text,
            layout,
            size: None,
            duration: None,
            is_database_size: false,
        };
        if let Some((position, column)) = layout.first(Kind::Duration) {
            let unit = options.duration_unit.or(column.unit(quantity::time_unit));
            let clock_unit = options.duration_unit.or(column.clock_unit()).or(unit);
            let decimal_mark = sheet.decimal_mark_in(position);
            sheet.duration = Some(Figure {
                position,
                context: Context {
                    unit,
                    clock_unit,
                    decimal_mark,
                },
            });
        }
        if let Some((position, column)) = layout
            .first(Kind::Size)
            .or(layout.first(Kind::DatabaseSize))
        {
            let unit = options.size_unit.or(column.unit(quantity::size_unit));
            let of_durations = sheet
                .duration
                .and_then(|duration| duration.context.decimal_mark);
            let decimal_mark = sheet.decimal_mark_in(position).or(of_durations);
            sheet.size = Some(Figure {
                position,
                context: Context {
                    unit,
                    clock_unit: None,
                    decimal_mark,
                },
            });
            sheet.is_database_size = column.kind == Some(Kind::DatabaseSize);
        }
        sheet
    }

    fn rows(&self) -> impl Iterator<Item = csv::Result<StringRecord>> {
        columns::records(self.text, self.layout.separator).skip(1)
    }

    /// One clear number, such as 12,45, settles what the mark means in 1,024.
    fn decimal_mark_in(&self, position: usize) -> Option<char> {
        self.rows()
            .flatten()
            .find_map(|row| quantity::decimal_mark_of(row.get(position)?))
    }

    fn refuse_a_time_of_day(&self) -> Result<()> {
        let (true, Some(Figure { position, .. })) =
            (self.layout.duration_is_guessed, self.duration)
        else {
            return Ok(());
        };
        let mut clocks = self
            .rows()
            .flatten()
            .filter_map(|row| Stamp::find(row.get(position)?)?.time)
            .peekable();
        let is_schedule = clocks.peek().is_some()
            && clocks
                .all(|clock| clock.num_seconds_from_midnight() % QUARTER_HOUR < SCHEDULE_SLACK);
        let heading = &self.layout.columns[position].heading;
        ensure!(
            !is_schedule,
            Trouble::TimeOfDay {
                heading: heading.clone()
            }
        );
        Ok(())
    }

    /// The cells of all the columns of one kind.
    fn cells(&self, row: &StringRecord, kinds: &[Kind]) -> String {
        let positions = kinds.iter().flat_map(|&kind| self.layout.all(kind));
        positions
            .filter_map(|(position, _)| row.get(position))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn stamp(&self, row: &StringRecord, kinds: &[Kind]) -> Option<Stamp> {
        let cells = self.cells(row, kinds);
        let spelled = cells
            .split(' ')
            .map(|word| date_of_serial(word).unwrap_or_else(|| word.to_owned()));
        Stamp::find(&spelled.collect::<Vec<_>>().join(" "))
    }

    /// What a row is about. None for a total, or a line that is no row.
    fn subject_of(&self, row: &StringRecord) -> Option<Subject> {
        let first = row.iter().position(|cell| !cell.is_empty())?;
        let is_label = |(at, cell): (usize, &str)| {
            // A remark on one night may start with "average" too, but that row has a date.
            let is_in_place = at == first || self.stamp(row, &[Kind::Date, Kind::Start]).is_none();
            let is_a_name = cell.contains('.') && !cell.ends_with('.');
            let opening = words_of(cell)
                .next()
                .filter(|word| word.starts_with(char::is_alphabetic));
            opening.is_some_and(|word| WORDS.sheet.summary_row.has(&word.to_lowercase()))
                && !is_a_name
                && is_in_place
        };
        if row.len() < 2 || row.iter().enumerate().any(is_label) {
            return None;
        }
        let operation = self.cells(row, &[Kind::Operation]);
        let operation = Sentence::new(&operation);
        let named = [Subject::Restore, Subject::Backup, Subject::OtherWork]
            .into_iter()
            .find(|subject| operation.names(*subject));
        Some(named.unwrap_or(Subject::Backup))
    }

    fn add(
        &self,
        row: &StringRecord,
        origin: Origin,
        server: Option<Arc<str>>,
        found: &mut Found,
    ) -> Result<()> {
        let own = own::Row {
            layout: self.layout,
            cells: row,
        };
        if self.layout.is_ours && !own.is_backup() {
            return own.add_other_record(&mut found.measured);
        }
        let subject = if self.layout.is_ours {
            Some(Subject::Backup)
        } else {
            self.subject_of(row)
        };
        if !matches!(subject, Some(Subject::Backup | Subject::Restore)) {
            return Ok(());
        }
        let start = self.stamp(row, &[Kind::Date, Kind::Start]);
        let size = self.size(row)?;
        let stated = self.stated_time(row)?;
        let span = if stated.is_none() {
            self.span(row, start)
        } else {
            None
        };
        let time = match (stated, span) {
            (Some(time), _) => Time::Exact(time, Basis::Stated),
            (None, Some(span)) => span.time(Basis::Stated),
            (None, None) => Time::Unknown,
        };
        let mut figures = Figures::new(size, time);
        let status = status::of_row(self.layout, row);
        if figures == Figures::default() && status != Status::Failed && !self.layout.is_ours {
            return Ok(());
        }
        found.evidence.add(
            start
                .and_then(|stamp| stamp.date?.proves())
                .or(span.and_then(|span| span.order)),
        );
        if subject == Some(Subject::Restore) {
            let outcome = Outcome::new(status, Figures::new(None, time), None);
            let restore = Restore {
                server,
                database: self.name_in(row, Kind::Database).map(Into::into),
                ..Restore::new(origin, outcome)
            };
            found.add_restore(restore, start);
            return Ok(());
        }
        if self.is_database_size {
            figures = estimated_from_database(figures);
        }
        let mut backup = Backup {
            server,
            database: self.name_in(row, Kind::Database).map(Into::into),
            ..Backup::new(origin, Outcome::new(status, figures, None))
        };
        if self.layout.is_ours {
            backup = own.backup(backup)?;
        }
        found.add(backup, start);
        Ok(())
    }

    fn name_in<'r>(&self, row: &'r StringRecord, kind: Kind) -> Option<&'r str> {
        let (position, _) = self.layout.first(kind)?;
        let name = row.get(position)?;
        if name.is_empty() {
            None
        } else {
            Some(unguarded(name).trim_matches(['`', '*']))
        }
    }

    fn size(&self, row: &StringRecord) -> Result<Option<Bytes>> {
        let Some((cell, mut context)) = figure_in(row, self.size) else {
            return Ok(None);
        };
        if context.unit.is_none()
            && quantity::parse_size(&cell, Context::PLAIN).is_ok_and(|size| size >= SURELY_BYTES)
        {
            context.unit = Context::PLAIN.unit;
        }
        quantity::parse_size(&cell, context)
            .map(Some)
            .map_err(|error| advised(error, "--size-unit GB"))
    }

    fn stated_time(&self, row: &StringRecord) -> Result<Option<Seconds>> {
        let Some((cell, context)) = figure_in(row, self.duration) else {
            return Ok(None);
        };
        quantity::parse_duration(&cell, context)
            .map(Some)
            .map_err(|error| advised(error, "--duration-unit min"))
    }

    fn span(&self, row: &StringRecord, start: Option<Stamp>) -> Option<Span> {
        let span = start?.until(self.stamp(row, &[Kind::End])?)?;
        (span.seconds > Seconds::ZERO).then_some(span)
    }
}

/// A cell that is empty, a dash or zero holds no figure.
fn figure_in(row: &StringRecord, column: Option<Figure>) -> Option<(String, Context)> {
    let Figure { position, context } = column?;
    let cell = unguarded(row.get(position)?).trim_matches(['~', '≈', '*', '`', ' ']);
    let has_a_figure = cell.contains(|letter: char| letter.is_numeric() && letter != '0');
    has_a_figure.then(|| (without_exponent(cell), context))
}

/// A leading apostrophe tells a spreadsheet that a cell is text.
fn unguarded(cell: &str) -> &str {
    cell.trim_prefix('\'')
}

/// Spreadsheets save a long number as 1,33E+10. The added zeros keep a mark from looking like a grouping.
fn without_exponent(cell: &str) -> String {
    let Some((digits, power)) = cell.split_once(['e', 'E']) else {
        return cell.to_owned();
    };
    let number = format!("{}e{power}", digits.replace(',', ".")).parse::<f64>();
    number.map_or_else(|_| cell.to_owned(), |number| format!("{number:.6}"))
}

/// An unformatted date is the days since 30 December 1899, with the time as a fraction.
fn date_of_serial(word: &str) -> Option<String> {
    let days = word
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|days| (36_526.0..73_051.0).contains(days))?;
    let at = chrono::DateTime::from_timestamp(((days - 25_569.0) * 86_400.0).round() as i64, 0)?
        .naive_utc();
    Some(if days.fract() == 0.0 {
        at.date().to_string()
    } else {
        at.to_string()
    })
}

fn advised(error: QuantityError, option: &str) -> anyhow::Error {
    anyhow!(Trouble::NeedsAUnit {
        cause: error.to_string(),
        option: option.to_owned()
    })
}

/// Turns a database's size into its backup's likely size.
pub fn estimated_from_database(figures: Figures) -> Figures {
    Figures {
        size: figures
            .size
            .map(|database| database.times(METHOD.backup_share_of_database.value())),
        doubts: Doubts {
            size_is_estimated: true,
            ..figures.doubts
        },
        ..figures
    }
}
