//! Gauges in base units, for node_exporter's textfile collector.

use super::plain;
use crate::model::{Code, Moment, Report, Speed};
use std::collections::BTreeMap;
use std::io::{self, Write};

type Labels<'a> = &'a [(&'a str, &'a str)];

/// Each metric's help, and its value for each set of labels. A later sample replaces an earlier one.
#[derive(Default)]
struct Gauges(BTreeMap<&'static str, (&'static str, BTreeMap<String, f64>)>);

impl Gauges {
    fn set(&mut self, name: &'static str, help: &'static str, labels: Labels<'_>, value: Option<f64>) {
        let pair = |(name, value): &(&str, &str)| {
            format!("{name}=\"{}\"", plain(value).replace('\\', "\\\\").replace('"', "\\\""))
        };
        let labels: Vec<String> = labels.iter().filter(|(_, value)| !value.is_empty()).map(pair).collect();
        let labels = if labels.is_empty() { String::new() } else { format!("{{{}}}", labels.join(",")) };
        if let Some(value) = value.filter(|value| value.is_finite()) {
            self.0.entry(name).or_insert((help, BTreeMap::new())).1.insert(labels, value);
        }
    }
}

fn unix_time(moment: Moment) -> f64 {
    moment.unix_time() as f64
}

pub fn write(report: &Report, now: i64, out: &mut impl Write) -> io::Result<()> {
    let mut gauges = Gauges::default();
    let unreadable = report
        .notes
        .iter()
        .filter(|note| matches!(note.code, Code::Unreadable | Code::DamagedLatest))
        .count();
    gauges.set("report_timestamp_seconds", "When the report was made.", &[], Some(now as f64));
    gauges.set("backups_found", "Backups in the input.", &[], Some(report.backups.len() as f64));
    gauges.set("unreadable_inputs", "Inputs that could not be read.", &[], Some(unreadable as f64));
    add_backups(&mut gauges, report);
    for probe in &report.probes {
        let (block, depth) =
            (probe.block_bytes.unwrap_or_default().0.to_string(), probe.depth.unwrap_or(0).to_string());
        let target = probe.target.as_deref().unwrap_or_default();
        let labels =
            [("target", target), ("pattern", probe.pattern.name()), ("block", &block), ("depth", &depth)];
        let seconds = |latency: Option<crate::model::Micros>| latency.map(|latency| latency.0 / 1e6);
        gauges.set(
            "probe_bytes_per_second",
            "A disk test's throughput.",
            &labels,
            Some(probe.mb_per_s.bytes_per_second()),
        );
        gauges.set("probe_operations_per_second", "A disk test's requests per second.", &labels, probe.iops);
        gauges.set(
            "probe_mean_latency_seconds",
            "A disk test's mean latency.",
            &labels,
            seconds(probe.mean_latency_us),
        );
        gauges.set(
            "probe_p99_latency_seconds",
            "A disk test's 99th percentile of latency.",
            &labels,
            seconds(probe.p99_latency_us),
        );
    }
    for summary in &report.summaries {
        let units = [
            ("mb_per_s", "bytes_per_second", Speed(1.0).bytes_per_second()),
            ("_us", "_seconds", 1e-6),
            ("_ms", "_seconds", 1e-3),
        ];
        let in_base = units.iter().find_map(|(unit, base, factor)| {
            Some((format!("{}{base}", summary.metric.strip_suffix(unit)?), *factor))
        });
        let (metric, factor) = in_base.unwrap_or((summary.metric.clone(), 1.0));
        gauges.set(
            "run_mean",
            "The mean of repeated runs.",
            &[("metric", &metric)],
            Some(summary.mean * factor),
        );
    }
    for comparison in &report.comparisons {
        let labels = [
            ("metric", comparison.metric.as_str()),
            ("database", comparison.database.as_deref().unwrap_or_default()),
            ("verdict", comparison.verdict.name()),
        ];
        gauges.set(
            "comparison_change_ratio",
            "After over before, less one.",
            &labels,
            Some(comparison.percent.0 / 100.0),
        );
    }
    for (name, (help, samples)) in gauges.0 {
        writeln!(out, "# HELP gbakmeter_{name} {help}\n# TYPE gbakmeter_{name} gauge")?;
        samples.iter().try_for_each(|(labels, value)| writeln!(out, "gbakmeter_{name}{labels} {value}"))?;
    }
    Ok(())
}

fn add_backups(gauges: &mut Gauges, report: &Report) {
    for (history, latest) in report.latest_backups() {
        let is_shared =
            report.databases.iter().filter(|other| other.database == history.database).count() > 1;
        let host = latest.host.as_deref().filter(|_| is_shared).unwrap_or_default();
        let labels = [
            ("database", history.database.as_deref().unwrap_or("unnamed")),
            ("tool", latest.tool.name()),
            ("host", host),
        ];
        let mut set = |name, help, value| gauges.set(name, help, &labels, value);
        let last_good =
            history.rows.iter().map(|&row| &report.backups[row]).rfind(|backup| backup.status.finished());
        set(
            "backup_success",
            "1 unless the latest backup failed or is incomplete.",
            Some(f64::from(latest.status.finished())),
        );
        set(
            "backup_start_timestamp_seconds",
            "When the latest backup started.",
            latest.started.map(unix_time),
        );
        set(
            "backup_last_success_timestamp_seconds",
            "When the latest finished backup started.",
            last_good.and_then(|backup| backup.started).map(unix_time),
        );
        set("backup_size_bytes", "The latest backup's size.", latest.bytes.map(|bytes| bytes.0 as f64));
        set("backup_duration_seconds", "The latest backup's duration.", latest.seconds.map(|time| time.0));
        set(
            "backup_bytes_per_second",
            "The latest backup's speed.",
            latest.mb_per_s.map(Speed::bytes_per_second),
        );
        set(
            "backup_median_bytes_per_second",
            "The median speed of the backups in the input.",
            history.median_mb_per_s.map(Speed::bytes_per_second),
        );
        set("backups_failed", "Failed or incomplete backups in the input.", Some(history.failed as f64));
        set(
            "backups_missing",
            "Nights in the input with no backup.",
            Some(history.missing_nights.len() as f64),
        );
        let verdicts = [
            ("disk", latest.disk.name()),
            ("limited_by", latest.limited_by.name()),
            ("band", latest.band.map_or("", |band| band.name())),
        ];
        gauges.set(
            "backup_info",
            "The latest backup's verdicts.",
            &[&labels[..], &verdicts].concat(),
            Some(1.0),
        );
    }
}
