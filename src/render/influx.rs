//! InfluxDB's line protocol, with each record at its own time.

use super::plain;
use crate::model::{Moment, Report};
use std::collections::HashMap;
use std::io::{self, Write};

enum Field<'a> {
    Number(Option<f64>),
    Count(Option<u64>),
    Text(Option<&'a str>),
}
use Field::{Count, Number, Text};

struct Lines<W> {
    out: W,
    /// Points of one series at one time would replace each other, so each gains a nanosecond.
    taken: HashMap<(String, i64), i64>,
}

/// A backslash before a separator, or at the end, cannot be written in a tag.
fn tag(value: &str) -> String {
    let (value, mut escaped) = (plain(value), String::new());
    let mut letters = value.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            ',' | '=' | ' ' => escaped.extend(['\\', letter]),
            '\\' if letters.peek().is_none_or(|next| ",= ".contains(*next)) => escaped.push('/'),
            _ => escaped.push(letter),
        }
    }
    escaped
}

impl<W: Write> Lines<W> {
    fn point(
        &mut self,
        name: &str,
        tags: &[(&str, Option<&str>)],
        fields: &[(&str, Field<'_>)],
        at: Option<Moment>,
    ) -> io::Result<()> {
        let Some(at) = at else { return Ok(()) };
        let tags = tags.iter().filter_map(|(name, value)| {
            Some(format!(",{name}={}", tag(value.filter(|value| !value.is_empty())?)))
        });
        let series = format!("gbakmeter_{name}{}", tags.collect::<String>());
        let field = |(name, field): &(&str, Field<'_>)| match field {
            Number(value) => value.filter(|value| value.is_finite()).map(|value| format!("{name}={value}")),
            Count(value) => {
                value.and_then(|value| i64::try_from(value).ok()).map(|value| format!("{name}={value}i"))
            }
            Text(value) => value.map(|value| {
                format!("{name}=\"{}\"", plain(value).replace('\\', "\\\\").replace('"', "\\\""))
            }),
        };
        let (fields, seconds) =
            (fields.iter().filter_map(field).collect::<Vec<_>>().join(","), at.unix_time());
        write!(self.out, "{series} {fields} ")?;
        let earlier = self.taken.entry((series, seconds)).and_modify(|count| *count += 1).or_default();
        writeln!(self.out, "{}", seconds.saturating_mul(1_000_000_000).saturating_add(*earlier))
    }
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let mut lines = Lines { out, taken: HashMap::new() };
    let (host, now) = (("host", report.host.as_deref()), report.created);
    // A history's undated backups have no place on a time axis.
    let undated =
        report.backups.iter().filter(|backup| backup.started.is_none() && report.backups.len() > 1).count();
    for history in &report.databases {
        for backup in history.rows.iter().map(|&row| &report.backups[row]) {
            let tags = [
                ("database", history.database.as_deref()),
                ("host", backup.host.as_deref().or(host.1)),
                ("tool", Some(backup.tool.name())),
            ];
            let fields = [
                ("status", Text(Some(backup.status.name()))),
                ("bytes", Count(backup.bytes.map(|bytes| bytes.0))),
                ("seconds", Number(backup.seconds.map(|time| time.0))),
                ("mb_per_s", Number(backup.mb_per_s.map(|speed| speed.0))),
                ("at_least_mb_per_s", Number(backup.at_least_mb_per_s.map(|speed| speed.0))),
                ("band", Text(backup.band.map(|band| band.name()))),
                ("limited_by", Text(Some(backup.limited_by.name()))),
                ("disk", Text(Some(backup.disk.name()))),
            ];
            lines.point("backup", &tags, &fields, backup.started.or(now.filter(|_| undated == 0)))?;
        }
    }
    for probe in &report.probes {
        let tags = [
            ("engine", Some(probe.engine.name())),
            host,
            ("pattern", Some(probe.pattern.name())),
            ("target", probe.target.as_deref()),
        ];
        let fields = [
            ("mb_per_s", Number(Some(probe.mb_per_s.0))),
            ("iops", Number(probe.iops)),
            ("block_bytes", Count(probe.block_bytes.map(|bytes| bytes.0))),
            ("depth", Count(probe.depth.map(u64::from))),
            ("mean_latency_us", Number(probe.mean_latency_us.map(|latency| latency.0))),
            ("p99_latency_us", Number(probe.p99_latency_us.map(|latency| latency.0))),
        ];
        lines.point("probe", &tags, &fields, probe.started.or(now))?;
    }
    for (run, reading) in
        report.benchmarks.iter().flat_map(|run| run.readings.iter().map(move |reading| (run, reading)))
    {
        let tags = [host, ("metric", Some(reading.metric.as_str())), ("tool", Some(&run.tool))];
        lines.point("benchmark", &tags, &[("value", Number(Some(reading.value)))], run.started.or(now))?;
    }
    for comparison in &report.comparisons {
        let tags = [("database", comparison.database.as_deref()), host, ("metric", Some(&comparison.metric))];
        let fields = [
            ("before", Number(Some(comparison.before))),
            ("after", Number(Some(comparison.after))),
            ("percent", Number(Some(comparison.percent.0))),
            ("verdict", Text(Some(comparison.verdict.name()))),
        ];
        lines.point("comparison", &tags, &fields, now)?;
    }
    let counts = [
        ("backups", Count(Some(report.backups.len() as u64))),
        ("undated_backups", Count(Some(undated as u64))),
    ];
    lines.point("report", &[host], &counts, now)
}
