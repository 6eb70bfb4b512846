//! `gbakmeter analyze`

use super::output::{Ending, Output, warn};
use super::progress::ProgressLine;
use super::values;
use crate::ingest::{self, ColumnKind, DateOrder, Options, Patterns};
use crate::model::{Backup, Code, Moment, Note, Report, file_name};
use anyhow::Result;
use chrono::{FixedOffset, NaiveDate};
use regex::Regex;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  gbakmeter analyze /var/log/backup /backup         logs and .fbk files together
  gbakmeter analyze ticket.zip -o reply.md
  journalctl -u fb-backup | gbakmeter analyze -";

/// Read logs, .fbk files, sheets, archives, saved reports and benchmark output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders or wildcards; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

/// How inputs are read and which of their backups are kept.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// Only backups from this date on, such as 2025-03-18
    #[arg(long, value_name = "DATE", value_parser = values::date)]
    since: Option<NaiveDate>,
    /// Only this database, by its file's name, alias or whole path
    #[arg(long, value_name = "NAME")]
    database: Option<String>,
    /// The order of day and month, where the input does not show it
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<DateOrder>,
    /// The time zone in which .fbk files were made, such as +01:00 [default: this machine's]
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true, value_parser = values::utc_offset)]
    utc_offset: Option<FixedOffset>,
    /// For a log with none of gbak's lines: matches the stamped line at a backup's start
    #[arg(long, value_name = "REGEX", requires = "end_pattern")]
    start_pattern: Option<Regex>,
    /// Matches the stamped line at its end
    #[arg(long, value_name = "REGEX", requires = "start_pattern")]
    end_pattern: Option<Regex>,
    /// Matches the line with its size, which the first group holds
    #[arg(long, value_name = "REGEX", requires = "start_pattern")]
    size_pattern: Option<Regex>,
    /// Name a sheet's column, such as size=Volume; may be repeated
    #[arg(long, value_name = "KIND=HEADING", value_parser = values::column)]
    column: Vec<(ColumnKind, String)>,
    /// The unit of sizes that have none, such as GB
    #[arg(long, value_name = "UNIT", value_parser = values::size_unit)]
    size_unit: Option<f64>,
    /// The unit of durations that have none, such as min; for 1:50, that of the first half
    #[arg(long, value_name = "UNIT", value_parser = values::duration_unit)]
    duration_unit: Option<f64>,
}

impl Reading {
    pub fn read(&self, paths: &[PathBuf]) -> Result<Report> {
        let patterns = self.start_pattern.clone().zip(self.end_pattern.clone());
        let options = Options {
            date_order: self.date_order,
            zone: self.utc_offset,
            patterns: patterns.map(|(start, end)| Patterns { start, end, size: self.size_pattern.clone() }),
            columns: self.column.clone(),
            size_unit: self.size_unit,
            duration_unit: self.duration_unit,
        };
        let line = ProgressLine::new();
        let mut report =
            ingest::read(paths, &options, |done, all| line.show(&format!("reading: {done} of {all} files")))?;
        drop(line);
        report
            .notes
            .iter()
            .filter(|note| note.code == Code::Unreadable)
            .take(20)
            .for_each(|note| warn(&note.to_string()));
        self.filter(&mut report);
        Ok(report)
    }

    fn filter(&self, report: &mut Report) {
        let found = report.backups.len();
        if let Some(wanted) = self.database.as_deref().map(str::to_lowercase) {
            let is_named = |name: String| {
                let short = file_name(&name);
                name == wanted
                    || short == file_name(&wanted) && name.ends_with(&wanted)
                    || short.rsplit_once('.').is_some_and(|(stem, _)| stem == wanted)
            };
            report
                .backups
                .retain(|backup| backup.database.as_deref().map(str::to_lowercase).is_some_and(is_named));
        }
        if self.since.is_some() {
            let is_undated = |backup: &Backup| backup.started.is_none();
            let undated = report.backups.iter().filter(|backup| is_undated(backup)).count();
            report.backups.retain(|backup| backup.started.map(Moment::date) >= self.since);
            report
                .probes
                .retain(|probe| probe.started.is_none_or(|started| Some(started.date()) >= self.since));
            report.notes.extend((undated > 0).then(|| {
                Note::new(Code::Skipped, format!("--since left out {undated} backups that have no date."))
            }));
        }
        if found > 0 && report.backups.is_empty() {
            report.notes.push(Note::new(
                Code::Skipped,
                format!("None of the {found} backups found passes --database and --since."),
            ));
        }
    }
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let report = args.reading.read(&args.paths)?;
    let is_partial = report.has_note(Code::Unreadable);
    output.finish(report, if is_partial { Ending::Failed } else { Ending::Done })
}
