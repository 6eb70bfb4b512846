//! One row for each record. The first column names its kind; a kind's columns appear only if it does.

use super::plain;
use crate::model::{Benchmark, Bytes, CommitTest, Named, Outcome, Probe, Reading, Restore};
use crate::store::wire::{self, BenchmarkRecord, ComparisonRecord, ProbeRecord, RestoreRecord};
use crate::verdict::{Comparison, Judged, Rated};
use crate::words::Words;
use std::io::{self, Write};

/// The first heading, and the last. `details` has, as JSON, what the verdicts need beyond the columns.
const RECORD: &str = "record";
const DETAILS: &str = "details";
/// It appears only where records have one.
const SERVER: &str = "server";
/// A spreadsheet breaks a longer cell over several rows.
const LONGEST_CELL: usize = 32_000;

const BACKUP: [&str; 18] = [
    "source",
    "tool",
    "status",
    "basis",
    "database",
    "started",
    "bytes",
    "seconds",
    "mb_per_s",
    "at_most_seconds",
    "at_least_mb_per_s",
    "band",
    "limited_by",
    "disk",
    "host",
    "notes",
    "error",
    SERVER,
];
const RESTORE: [&str; 12] = [
    "source",
    "status",
    "basis",
    "database",
    "started",
    "seconds",
    "at_most_seconds",
    "error",
    SERVER,
    "backup_of",
    "data_seconds",
    "index_seconds",
];
const PROBE: [&str; 12] = [
    "source",
    "started",
    "engine",
    "target",
    "pattern",
    "block_bytes",
    "depth",
    "mb_per_s",
    "iops",
    "mean_latency_us",
    "p95_latency_us",
    "p99_latency_us",
];
const COMMITS: [&str; 4] = ["database", "started", "count", "latency_us"];
const READING: [&str; 4] = ["source", "tool", "metric", "value"];
const COMPARISON: [&str; 10] = [
    "metric",
    "database",
    "before",
    "after",
    "percent",
    "interval_low",
    "interval_high",
    "verdict",
    "primary",
    SERVER,
];

fn backup_cells(backup: &Rated<'_>, words: &Words) -> [String; BACKUP.len()] {
    let time = backup.figures().time;
    let codes: Vec<&str> = backup
        .caveats
        .iter()
        .map(|caveat| (&caveat.statement).into())
        .collect();
    [
        text(&backup.origin.to_string()),
        name(Some(backup.tool)),
        name(Some(backup.status())),
        name(time.basis()),
        text(backup.database.as_deref().unwrap_or_default()),
        shown(backup.started),
        whole_bytes(backup.size()),
        rounded(time.exact()),
        rounded(backup.speed()),
        rounded(time.upper_bound()),
        rounded(backup.outcome.least_speed()),
        name(backup.band()),
        name(Some(backup.limit)),
        name(Some(backup.disk)),
        text(backup.host().unwrap_or_default()),
        codes.join(" "),
        error(&backup.outcome, words),
        text(backup.server.as_deref().unwrap_or_default()),
    ]
}

fn restore_cells(restore: &Restore, words: &Words) -> [String; RESTORE.len()] {
    let time = restore.outcome.figures().time;
    [
        text(&restore.origin.to_string()),
        name(Some(restore.outcome.status())),
        name(time.basis()),
        text(restore.database.as_deref().unwrap_or_default()),
        shown(restore.started),
        rounded(time.exact()),
        rounded(time.upper_bound()),
        error(&restore.outcome, words),
        text(restore.server.as_deref().unwrap_or_default()),
        text(restore.backup_of.as_deref().unwrap_or_default()),
        rounded(restore.data_time()),
        rounded(restore.index_time),
    ]
}

fn probe_cells(probe: &Probe) -> [String; PROBE.len()] {
    [
        text(&probe.origin.to_string()),
        shown(probe.started),
        name(Some(probe.engine)),
        text(probe.target.as_deref().unwrap_or_default()),
        name(Some(probe.pattern)),
        whole_bytes(probe.block_bytes),
        shown(probe.depth),
        rounded(Some(probe.mb_per_s)),
        rounded(probe.iops),
        rounded(probe.mean_latency_us),
        rounded(probe.p95_latency_us),
        rounded(probe.p99_latency_us),
    ]
}

fn commit_cells(test: &CommitTest) -> [String; COMMITS.len()] {
    [
        text(test.database.as_deref().unwrap_or_default()),
        shown(test.started),
        test.count.to_string(),
        rounded(Some(test.latency_us)),
    ]
}

fn reading_cells(run: &Benchmark, reading: &Reading) -> [String; READING.len()] {
    [
        text(&run.origin.to_string()),
        text(&run.tool),
        text(&reading.metric),
        rounded(Some(reading.value)),
    ]
}

fn comparison_cells(comparison: &Comparison<'_>) -> [String; COMPARISON.len()] {
    [
        text(&comparison.metric),
        text(comparison.database.as_deref().unwrap_or_default()),
        rounded(comparison.before),
        rounded(comparison.after),
        rounded(comparison.change),
        rounded(comparison.interval().map(|[low, _]| low)),
        rounded(comparison.interval().map(|[_, high]| high)),
        name(Some(comparison.verdict)),
        comparison.primary.to_string(),
        text(comparison.server.as_deref().unwrap_or_default()),
    ]
}

/// A spreadsheet would run a cell that starts like a formula; the apostrophe keeps it text.
fn text(value: &str) -> String {
    let value = plain(value);
    if value.trim_start().starts_with(['=', '+', '-', '@', '\'']) {
        format!("'{value}")
    } else {
        value
    }
}

fn error(outcome: &Outcome, words: &Words) -> String {
    outcome
        .cause()
        .map_or_default(|cause| text(&words.say(cause)))
}

fn name(value: Option<impl Named>) -> String {
    shown(value.map(Named::name))
}

fn shown(value: Option<impl ToString>) -> String {
    value.map_or_default(|value| value.to_string())
}

fn whole_bytes(size: Option<Bytes>) -> String {
    shown(size.map(|Bytes(count)| count))
}

fn rounded(value: Option<impl Into<f64>>) -> String {
    match value.map(Into::into) {
        Some(value) if value.is_finite() => ((value * 1e6).round() / 1e6).to_string(),
        _ => String::new(),
    }
}

/// Whether a line is the first of a CSV report: the main columns of one kind of record, and none but ours.
pub fn is_heading(line: &str) -> bool {
    const MAIN_COLUMNS: usize = 4;
    let kinds: [&[&str]; 6] = [&BACKUP, &RESTORE, &PROBE, &COMMITS, &READING, &COMPARISON];
    let headings: Vec<&str> = line.split(',').collect();
    let [RECORD, columns @ ..] = &headings[..] else {
        return false;
    };
    let is_ours =
        |column: &&str| *column == DETAILS || kinds.iter().any(|kind| kind.contains(column));
    kinds
        .iter()
        .any(|kind| columns.starts_with(&kind[..MAIN_COLUMNS]))
        && columns.iter().all(is_ours)
}

struct Sheet<W: Write> {
    writer: csv::Writer<W>,
    /// Between `record` and `details`.
    headings: Vec<&'static str>,
}

impl<W: Write> Sheet<W> {
    fn row(
        &mut self,
        kind: &str,
        columns: &[&str],
        cells: &[String],
        details: &str,
    ) -> csv::Result<()> {
        self.writer.write_field(kind)?;
        for (place, heading) in self.headings.iter().enumerate() {
            // The first kind's columns stand in its own order.
            let own = if columns.get(place) == Some(heading) {
                Some(place)
            } else {
                columns.iter().position(|column| column == heading)
            };
            self.writer.write_field(own.map_or("", |own| &cells[own]))?;
        }
        self.writer.write_record([if details.len() <= LONGEST_CELL {
            plain(details)
        } else {
            String::new()
        }])
    }

    fn rows(&mut self, judged: &Judged<'_>, words: &Words) -> csv::Result<()> {
        self.writer
            .write_record([&[RECORD], &self.headings[..], &[DETAILS]].concat())?;
        for backup in &judged.backups {
            self.row(
                "backup",
                &BACKUP,
                &backup_cells(backup, words),
                &wire::details_of_backup(backup),
            )?;
        }
        for restore in &judged.measured.restores {
            let details = wire::details(&RestoreRecord::of(restore, words));
            self.row(
                "restore",
                &RESTORE,
                &restore_cells(restore, words),
                &details,
            )?;
        }
        for probe in &judged.measured.probes {
            self.row(
                "probe",
                &PROBE,
                &probe_cells(probe),
                &wire::details(&ProbeRecord::of(probe, words)),
            )?;
        }
        for test in &judged.measured.commits {
            self.row(
                "commits",
                &COMMITS,
                &commit_cells(test),
                &wire::details(test),
            )?;
        }
        for run in &judged.measured.benchmarks {
            // The first reading's row holds the whole run.
            let mut details = wire::details(&BenchmarkRecord::of(run, words));
            for reading in &run.readings {
                self.row(
                    "benchmark",
                    &READING,
                    &reading_cells(run, reading),
                    &std::mem::take(&mut details),
                )?;
            }
        }
        for comparison in &judged.comparisons {
            let details = wire::details(&ComparisonRecord::of(comparison, words));
            self.row(
                "comparison",
                &COMPARISON,
                &comparison_cells(comparison),
                &details,
            )?;
        }
        Ok(())
    }
}

pub fn write(judged: &Judged<'_>, words: &Words, out: &mut impl Write) -> io::Result<()> {
    let measured = judged.measured;
    let kinds: [(&[&str], bool); 6] = [
        (
            &BACKUP,
            !measured.backups.is_empty() || measured.has_nothing_to_rate(),
        ),
        (&RESTORE, !measured.restores.is_empty()),
        (&PROBE, !measured.probes.is_empty()),
        (&READING, !measured.benchmarks.is_empty()),
        (&COMPARISON, !measured.pairings.is_empty()),
        (&COMMITS, !measured.commits.is_empty()),
    ];
    let mut headings = Vec::new();
    for (columns, is_present) in kinds {
        for column in columns {
            if is_present && !headings.contains(column) {
                headings.push(*column);
            }
        }
    }
    let has_servers = measured
        .backups
        .iter()
        .any(|backup| backup.server.is_some())
        || measured
            .restores
            .iter()
            .any(|restore| restore.server.is_some())
        || measured
            .pairings
            .iter()
            .any(|pairing| pairing.server.is_some());
    headings.retain(|&heading| heading != SERVER || has_servers);
    let mut sheet = Sheet {
        writer: csv::Writer::from_writer(out),
        headings,
    };
    match sheet.rows(judged, words).map_err(csv::Error::into_kind) {
        Ok(()) => sheet.writer.flush(),
        Err(csv::ErrorKind::Io(error)) => Err(error),
        Err(other) => Err(io::Error::other(format!("{other:?}"))),
    }
}
