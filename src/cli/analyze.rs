//! `gbakmeter analyze`

use super::filter;
use super::output::{Ending, Output, warn};
use super::progress::ProgressLine;
use super::values;
use crate::ingest::{self, ColumnKind, DateOrder, Options, Patterns};
use crate::model::{Incident, Measurements, Moment};
use crate::store::saved::Keep;
use crate::words::Words;
use anyhow::Result;
use chrono::{FixedOffset, NaiveDate};
use regex::Regex;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  gbakmeter analyze /var/log/backup /backup         logs and .fbk files together
  gbakmeter analyze customers --fleet -o fleet.html
  gbakmeter analyze /var/log/backup --window 6h     when will it no longer fit?
  gbakmeter analyze ticket.zip -o reply.md
  journalctl -u fb-backup | gbakmeter analyze -";

const MOST_WARNINGS: usize = 20;

/// Read logs, .fbk files, sheets, archives, saved reports and benchmark output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Files, folders or wildcards; - is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Show the rule and the lines behind each status, size and time
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    reading: Reading,
}

/// How inputs are read and which of their backups are kept.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Reading {
    /// Each folder directly under the input is one server
    #[arg(long)]
    fleet: bool,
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
    pub fn read(&self, paths: &[PathBuf], keep: Keep) -> Result<Measurements> {
        self.read_with(paths, self.options(keep))
    }

    fn options(&self, keep: Keep) -> Options {
        let patterns = self.start_pattern.clone().zip(self.end_pattern.clone());
        Options {
            date_order: self.date_order,
            zone: self.utc_offset,
            patterns: patterns.map(|(start, end)| Patterns {
                start,
                end,
                size: self.size_pattern.clone(),
            }),
            columns: self.column.clone(),
            size_unit: self.size_unit,
            duration_unit: self.duration_unit,
            keep,
            is_a_fleet: self.fleet,
            ..Options::default()
        }
    }

    fn read_with(&self, paths: &[PathBuf], options: Options) -> Result<Measurements> {
        let line = ProgressLine::new();
        let mut measured = ingest::read(paths, &options, |done, all| {
            line.show(&format!("reading: {done} of {all} files"))
        })?;
        drop(line);
        for incident in measured
            .incidents
            .iter()
            .filter(|incident| incident.is_unreadable())
            .take(MOST_WARNINGS)
        {
            warn(&Words::english().say_with_detail(incident));
        }
        self.filter(&mut measured);
        Ok(measured)
    }

    fn filter(&self, measured: &mut Measurements) {
        let found = measured.backups.len();
        if let Some(wanted) = &self.database {
            filter::keep_only(wanted, measured);
        }
        if let Some(since) = self.since {
            let count = measured
                .backups
                .iter()
                .filter(|backup| backup.started.is_none())
                .count();
            if count > 0 {
                measured.incidents.push(Incident::UndatedLeftOut { count });
            }
            let is_recent = |started: Moment| started.date() >= since;
            measured
                .backups
                .retain(|backup| backup.started.is_some_and(is_recent));
            measured
                .restores
                .retain(|restore| restore.started.is_some_and(is_recent));
            measured
                .probes
                .retain(|probe| probe.started.is_none_or(is_recent));
            measured
                .commits
                .retain(|test| test.started.is_none_or(is_recent));
        }
        if found > 0 && measured.backups.is_empty() {
            measured
                .incidents
                .push(Incident::NonePassesFilter { count: found });
        }
    }
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let options = Options {
        explains: args.explain,
        ..args.reading.options(output.keep())
    };
    let mut measured = args.reading.read_with(&args.paths, options)?;
    measured.forget_needless_explanations();
    let ending = if measured.has_unreadable_input() {
        Ending::Failed
    } else {
        Ending::Done
    };
    output.finish(measured, ending)
}
