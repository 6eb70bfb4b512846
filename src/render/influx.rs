//! InfluxDB's line protocol, with each record at its own time.

use super::plain;
use crate::model::{
    Bytes, Micros, Moment, Named, Percent, Probe, Quantity, Restore, Seconds, Speed,
};
use crate::verdict::{Comparison, Judged, Rated};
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
    taken: HashMap<String, HashMap<i64, i64>>,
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

impl Field<'_> {
    /// None if it is unknown, or past what the protocol holds.
    fn written(&self) -> Option<String> {
        match *self {
            Number(value) => value
                .filter(|value| value.is_finite())
                .map(|value| value.to_string()),
            Count(value) => Some(format!("{}i", i64::try_from(value?).ok()?)),
            Text(value) => Some(format!(
                "\"{}\"",
                plain(value?).replace('\\', "\\\\").replace('"', "\\\"")
            )),
        }
    }
}

impl<W: Write> Lines<W> {
    /// A point with no time is left out.
    fn point(
        &mut self,
        name: &str,
        tags: &[(&str, Option<&str>)],
        fields: &[(&str, Field<'_>)],
        at: Option<Moment>,
    ) -> io::Result<()> {
        let Some(seconds) = at.map(Moment::unix_time) else {
            return Ok(());
        };
        let mut series = format!("gbakmeter_{name}");
        for (name, value) in tags {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                series.extend([",", name, "=", &tag(value)]);
            }
        }
        write!(self.out, "{series}")?;
        let mut separator = ' ';
        for (name, field) in fields {
            if let Some(value) = field.written() {
                write!(self.out, "{separator}{name}={value}")?;
                separator = ',';
            }
        }
        let earlier = self
            .taken
            .entry(series)
            .or_default()
            .entry(seconds)
            .and_modify(|count| *count += 1)
            .or_default();
        writeln!(
            self.out,
            " {}",
            seconds
                .saturating_mul(1_000_000_000)
                .saturating_add(*earlier)
        )
    }

    fn backup(
        &mut self,
        backup: &Rated<'_>,
        database: Option<&str>,
        host: Option<&str>,
        at: Option<Moment>,
    ) -> io::Result<()> {
        let tags = [
            ("database", database),
            ("host", backup.host().or(host)),
            ("server", backup.server.as_deref()),
            ("tool", Some(backup.tool.name())),
        ];
        let fields = [
            ("status", Text(Some(backup.status().name()))),
            ("bytes", Count(backup.size().map(|Bytes(count)| count))),
            ("seconds", Number(backup.seconds().map(Seconds::value))),
            ("mb_per_s", Number(backup.speed().map(Speed::value))),
            (
                "at_least_mb_per_s",
                Number(backup.outcome.least_speed().map(Speed::value)),
            ),
            ("band", Text(backup.band().map(Named::name))),
            ("limited_by", Text(Some(backup.limit.name()))),
            ("disk", Text(Some(backup.disk.name()))),
        ];
        self.point("backup", &tags, &fields, at)
    }

    fn restore(&mut self, restore: &Restore, database: &str, host: Option<&str>) -> io::Result<()> {
        let tags = [
            ("database", Some(database)),
            ("host", restore.host.as_deref().or(host)),
            ("server", restore.server.as_deref()),
        ];
        let fields = [
            ("status", Text(Some(restore.outcome.status().name()))),
            ("seconds", Number(restore.seconds().map(Seconds::value))),
            (
                "data_seconds",
                Number(restore.data_time().map(Seconds::value)),
            ),
            (
                "index_seconds",
                Number(restore.index_time.map(Seconds::value)),
            ),
        ];
        self.point("restore", &tags, &fields, restore.started)
    }

    fn probe(&mut self, probe: &Probe, host: Option<&str>, now: Option<Moment>) -> io::Result<()> {
        let tags = [
            ("engine", Some(probe.engine.name())),
            ("host", host),
            ("pattern", Some(probe.pattern.name())),
            ("target", probe.target.as_deref()),
        ];
        let fields = [
            ("mb_per_s", Number(Some(probe.mb_per_s.value()))),
            ("iops", Number(probe.iops)),
            (
                "block_bytes",
                Count(probe.block_bytes.map(|Bytes(count)| count)),
            ),
            ("depth", Count(probe.depth.map(u64::from))),
            (
                "mean_latency_us",
                Number(probe.mean_latency_us.map(Micros::value)),
            ),
            (
                "p99_latency_us",
                Number(probe.p99_latency_us.map(Micros::value)),
            ),
        ];
        self.point("probe", &tags, &fields, probe.started.or(now))
    }

    fn comparison(
        &mut self,
        comparison: &Comparison<'_>,
        host: Option<&str>,
        now: Option<Moment>,
    ) -> io::Result<()> {
        let tags = [
            ("database", comparison.database.as_deref()),
            ("host", host),
            ("metric", Some(&comparison.metric)),
            ("server", comparison.server.as_deref()),
        ];
        let fields = [
            ("before", Number(comparison.before)),
            ("after", Number(comparison.after)),
            ("percent", Number(comparison.change.map(Percent::value))),
            ("verdict", Text(Some(comparison.verdict.name()))),
        ];
        self.point("comparison", &tags, &fields, now)
    }
}

pub fn write(judged: &Judged<'_>, out: &mut impl Write) -> io::Result<()> {
    let measured = judged.measured;
    let mut lines = Lines {
        out,
        taken: HashMap::new(),
    };
    let host = measured.host.as_deref();
    let now = measured.created;
    // A history's undated backups have no place on a time axis. A lone one is of now.
    let is_lone = judged.backups.len() == 1;
    for history in &judged.databases {
        for backup in judged.backups_of(history) {
            let at = if is_lone {
                backup.started.or(now)
            } else {
                backup.started
            };
            lines.backup(backup, history.database.as_deref(), host, at)?;
        }
    }
    let attached = judged
        .databases
        .iter()
        .filter_map(|history| Some((history.recovery.as_ref()?, history.database.as_deref())));
    for (recovery, database) in
        attached.chain(judged.stray_recoveries.iter().map(|stray| (stray, None)))
    {
        for &row in &recovery.rows {
            lines.restore(
                &measured.restores[row],
                database.unwrap_or(recovery.name.label()),
                host,
            )?;
        }
    }
    for probe in &measured.probes {
        lines.probe(probe, host, now)?;
    }
    for test in &measured.commits {
        let tags = [("database", test.database.as_deref()), ("host", host)];
        let fields = [("latency_us", Number(Some(test.latency_us.value())))];
        lines.point("commits", &tags, &fields, test.started.or(now))?;
    }
    for run in &measured.benchmarks {
        for reading in &run.readings {
            let tags = [
                ("host", host),
                ("metric", Some(&reading.metric)),
                ("tool", Some(&run.tool)),
            ];
            lines.point(
                "benchmark",
                &tags,
                &[("value", Number(Some(reading.value)))],
                run.started.or(now),
            )?;
        }
    }
    for comparison in &judged.comparisons {
        lines.comparison(comparison, host, now)?;
    }
    let undated = if is_lone {
        0
    } else {
        measured
            .backups
            .iter()
            .filter(|backup| backup.started.is_none())
            .count()
    };
    let counts = [
        ("backups", Count(Some(judged.backups.len() as u64))),
        ("undated_backups", Count(Some(undated as u64))),
    ];
    lines.point("report", &[("host", host)], &counts, now)
}
