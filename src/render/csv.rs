//! One row for each record. The first column names its kind; a kind's columns appear only if it does.

use super::plain;
use crate::model::{Backup, Benchmark, Comparison, Probe, Reading, Report};
use std::io::{self, Write};

type Columns<T> = &'static [(&'static str, fn(&T) -> String)];

/// A spreadsheet would run a cell that starts like a formula; the apostrophe keeps it text.
fn text(value: Option<&str>) -> String {
    let value = plain(value.unwrap_or_default());
    if value.trim_start().starts_with(['=', '+', '-', '@', '\'']) { format!("'{value}") } else { value }
}

fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn rounded(value: Option<f64>) -> String {
    shown(value.filter(|value| value.is_finite()).map(|value| (value * 1e6).round() / 1e6))
}

const BACKUP: Columns<Backup> = &[
    ("source", |backup| text(Some(&backup.source))),
    ("tool", |backup| backup.tool.name().to_owned()),
    ("status", |backup| backup.status.name().to_owned()),
    ("basis", |backup| shown(backup.basis.map(|basis| basis.name()))),
    ("database", |backup| text(backup.database.as_deref())),
    ("started", |backup| shown(backup.started)),
    ("bytes", |backup| shown(backup.bytes.map(|bytes| bytes.0))),
    ("seconds", |backup| rounded(backup.seconds.map(|time| time.0))),
    ("mb_per_s", |backup| rounded(backup.mb_per_s.map(|speed| speed.0))),
    ("at_most_seconds", |backup| rounded(backup.at_most_seconds.map(|time| time.0))),
    ("at_least_mb_per_s", |backup| rounded(backup.at_least_mb_per_s.map(|speed| speed.0))),
    ("band", |backup| shown(backup.band.map(|band| band.name()))),
    ("limited_by", |backup| backup.limited_by.name().to_owned()),
    ("disk", |backup| backup.disk.name().to_owned()),
    ("host", |backup| text(backup.host.as_deref())),
    ("notes", |backup| backup.notes.iter().map(|note| note.code.name()).collect::<Vec<_>>().join(" ")),
    ("error", |backup| text(backup.error.as_deref())),
];

const PROBE: Columns<Probe> = &[
    ("source", |probe| text(Some(&probe.source))),
    ("started", |probe| shown(probe.started)),
    ("engine", |probe| probe.engine.name().to_owned()),
    ("target", |probe| text(probe.target.as_deref())),
    ("pattern", |probe| probe.pattern.name().to_owned()),
    ("block_bytes", |probe| shown(probe.block_bytes.map(|bytes| bytes.0))),
    ("depth", |probe| shown(probe.depth)),
    ("mb_per_s", |probe| rounded(Some(probe.mb_per_s.0))),
    ("iops", |probe| rounded(probe.iops)),
    ("mean_latency_us", |probe| rounded(probe.mean_latency_us.map(|latency| latency.0))),
    ("p95_latency_us", |probe| rounded(probe.p95_latency_us.map(|latency| latency.0))),
    ("p99_latency_us", |probe| rounded(probe.p99_latency_us.map(|latency| latency.0))),
];

const READING: Columns<(String, String, Reading)> = &[
    ("source", |(source, ..)| text(Some(source))),
    ("tool", |(_, tool, _)| text(Some(tool))),
    ("metric", |(.., reading)| text(Some(&reading.metric))),
    ("value", |(.., reading)| rounded(Some(reading.value))),
];

const COMPARISON: Columns<Comparison> = &[
    ("metric", |comparison| text(Some(&comparison.metric))),
    ("database", |comparison| text(comparison.database.as_deref())),
    ("before", |comparison| rounded(Some(comparison.before))),
    ("after", |comparison| rounded(Some(comparison.after))),
    ("percent", |comparison| rounded(Some(comparison.percent.0))),
    ("interval_low", |comparison| rounded(comparison.interval.map(|[low, _]| low.0))),
    ("interval_high", |comparison| rounded(comparison.interval.map(|[_, high]| high.0))),
    ("verdict", |comparison| comparison.verdict.name().to_owned()),
    ("primary", |comparison| comparison.primary.to_string()),
];

fn add_headings<T>(headings: &mut Vec<&'static str>, columns: Columns<T>, is_present: bool) {
    let new: Vec<&str> =
        columns.iter().map(|(name, _)| *name).filter(|name| is_present && !headings.contains(name)).collect();
    headings.extend(new);
}

/// Whether a line is the first of a CSV report: the main columns of one kind of record, and none but ours.
pub fn is_heading(line: &str) -> bool {
    fn names<T>(columns: Columns<T>) -> Vec<&'static str> {
        columns.iter().map(|(name, _)| *name).collect()
    }
    let kinds = [names(BACKUP), names(PROBE), names(READING), names(COMPARISON)];
    let Some(rest) = line.strip_prefix("record,") else { return false };
    let headings: Vec<&str> = rest.split(',').collect();
    kinds.iter().any(|kind| headings.starts_with(&kind[..4]))
        && headings.iter().all(|heading| kinds.iter().any(|kind| kind.contains(heading)))
}

fn write_rows<T>(
    writer: &mut csv::Writer<impl Write>,
    headings: &[&str],
    kind: &str,
    columns: Columns<T>,
    records: &[T],
) -> csv::Result<()> {
    let cells: Vec<_> =
        headings[1..].iter().map(|heading| columns.iter().find(|(name, _)| name == heading)).collect();
    records.iter().try_for_each(|record| {
        writer.write_field(kind)?;
        writer
            .write_record(cells.iter().map(|column| column.map(|(_, cell)| cell(record)).unwrap_or_default()))
    })
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let of_run = |run: &Benchmark| {
        run.readings
            .iter()
            .map(|reading| (run.source.clone(), run.tool.clone(), reading.clone()))
            .collect::<Vec<_>>()
    };
    let readings: Vec<_> = report.benchmarks.iter().flat_map(of_run).collect();
    let mut headings = vec!["record"];
    add_headings(&mut headings, BACKUP, !report.backups.is_empty() || report.is_empty());
    add_headings(&mut headings, PROBE, !report.probes.is_empty());
    add_headings(&mut headings, READING, !readings.is_empty());
    add_headings(&mut headings, COMPARISON, !report.comparisons.is_empty());

    let mut writer = csv::Writer::from_writer(out);
    let result = (writer.write_record(&headings))
        .and_then(|()| write_rows(&mut writer, &headings, "backup", BACKUP, &report.backups))
        .and_then(|()| write_rows(&mut writer, &headings, "probe", PROBE, &report.probes))
        .and_then(|()| write_rows(&mut writer, &headings, "benchmark", READING, &readings))
        .and_then(|()| write_rows(&mut writer, &headings, "comparison", COMPARISON, &report.comparisons));
    match result.map_err(csv::Error::into_kind) {
        Ok(()) => writer.flush(),
        Err(csv::ErrorKind::Io(error)) => Err(error),
        Err(other) => Err(io::Error::other(format!("{other:?}"))),
    }
}
