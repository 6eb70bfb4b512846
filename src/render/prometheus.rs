//! Gauges in base units, for node_exporter's textfile collector.

use super::plain;
use crate::model::{Bytes, MB, Micros, Moment, Named, Probe, Quantity, Seconds, Speed};
use crate::verdict::{Comparison, History, Judged, Rated, Summary};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

pub fn write(judged: &Judged<'_>, now: i64, out: &mut impl Write) -> io::Result<()> {
    let mut gauges = Gauges::default();
    let incidents = judged.measured.incidents.iter();
    let unreadable = incidents
        .filter(|incident| incident.is_unreadable() || incident.may_hide_the_latest())
        .count();
    let mut report = gauges.labelled(&[]);
    report.set(
        "report_timestamp_seconds",
        "When the report was made.",
        Some(now as f64),
    );
    report.set(
        "backups_found",
        "Backups in the input.",
        Some(judged.backups.len() as f64),
    );
    report.set(
        "unreadable_inputs",
        "Inputs that could not be read.",
        Some(unreadable as f64),
    );
    add_databases(&mut gauges, judged);
    for probe in &judged.measured.probes {
        add_probe(&mut gauges, probe);
    }
    for test in &judged.measured.commits {
        let database = test.database.as_deref().unwrap_or("unnamed");
        gauges.labelled(&[("database", database)]).set(
            "commit_latency_seconds",
            "The typical time of an empty commit.",
            Some(test.latency_us.seconds()),
        );
    }
    for summary in &judged.summaries {
        add_summary(&mut gauges, summary);
    }
    for comparison in &judged.comparisons {
        add_comparison(&mut gauges, comparison);
    }
    for (name, gauge) in gauges.0 {
        writeln!(
            out,
            "# HELP gbakmeter_{name} {}\n# TYPE gbakmeter_{name} gauge",
            gauge.help
        )?;
        for (labels, value) in gauge.samples {
            writeln!(out, "gbakmeter_{name}{labels} {value}")?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Gauges(BTreeMap<&'static str, Gauge>);

struct Gauge {
    help: &'static str,
    /// By labels. A later sample replaces an earlier one.
    samples: BTreeMap<String, f64>,
}

struct Labelled<'a> {
    gauges: &'a mut Gauges,
    labels: String,
}

impl Gauges {
    /// A label with an empty value is left out.
    fn labelled(&mut self, labels: &[(&str, &str)]) -> Labelled<'_> {
        let mut pairs = Vec::new();
        for (name, value) in labels.iter().filter(|(_, value)| !value.is_empty()) {
            pairs.push(format!(
                "{name}=\"{}\"",
                plain(value).replace('\\', "\\\\").replace('"', "\\\"")
            ));
        }
        let labels = if pairs.is_empty() {
            String::new()
        } else {
            format!("{{{}}}", pairs.join(","))
        };
        Labelled {
            gauges: self,
            labels,
        }
    }
}

impl Labelled<'_> {
    fn set(&mut self, name: &'static str, help: &'static str, value: Option<f64>) {
        let Some(value) = value.filter(|value| value.is_finite()) else {
            return;
        };
        let gauge = self.gauges.0.entry(name).or_insert(Gauge {
            help,
            samples: BTreeMap::new(),
        });
        gauge.samples.insert(self.labels.clone(), value);
    }
}

fn add_databases(gauges: &mut Gauges, judged: &Judged<'_>) {
    let mut histories_named: HashMap<Option<&str>, usize> = HashMap::new();
    for history in &judged.databases {
        *histories_named
            .entry(history.database.as_deref())
            .or_default() += 1;
    }
    for (history, latest) in judged.latest_backups() {
        let name = history.database.as_deref();
        let host = if histories_named[&name] > 1 {
            latest.host()
        } else {
            None
        };
        let labels = [
            ("database", name.unwrap_or("unnamed")),
            ("tool", latest.tool.name()),
            ("host", host.unwrap_or_default()),
        ];
        add_history(&mut gauges.labelled(&labels), judged, history, latest);
        let verdicts = [
            ("disk", latest.disk.name()),
            ("limited_by", latest.limit.name()),
            ("band", latest.band().map_or("", Named::name)),
        ];
        gauges.labelled(&[labels, verdicts].concat()).set(
            "backup_info",
            "The latest backup's verdicts.",
            Some(1.0),
        );
    }
}

fn add_history(
    gauges: &mut Labelled<'_>,
    judged: &Judged<'_>,
    history: &History,
    latest: &Rated<'_>,
) {
    let unix_time = |moment: Moment| moment.unix_time() as f64;
    let last_good = judged.backups_of(history).rfind(|backup| backup.finished());
    gauges.set(
        "backup_success",
        "1 unless the latest backup failed or is incomplete.",
        Some(f64::from(latest.finished())),
    );
    gauges.set(
        "backup_start_timestamp_seconds",
        "When the latest backup started.",
        latest.started.map(unix_time),
    );
    gauges.set(
        "backup_last_success_timestamp_seconds",
        "When the latest finished backup started.",
        last_good.and_then(|backup| backup.started).map(unix_time),
    );
    gauges.set(
        "backup_size_bytes",
        "The latest backup's size.",
        latest.size().map(Bytes::value),
    );
    gauges.set(
        "backup_duration_seconds",
        "The latest backup's duration.",
        latest.seconds().map(Seconds::value),
    );
    gauges.set(
        "backup_bytes_per_second",
        "The latest backup's speed.",
        latest.speed().map(Speed::bytes_per_second),
    );
    gauges.set(
        "backup_median_bytes_per_second",
        "The median speed of the backups in the input.",
        history.median_mb_per_s.map(Speed::bytes_per_second),
    );
    gauges.set(
        "backups_failed",
        "Failed or incomplete backups in the input.",
        Some(history.failed as f64),
    );
    gauges.set(
        "backups_missing",
        "Nights in the input with no backup.",
        Some(history.missing_nights.len() as f64),
    );
}

fn add_probe(gauges: &mut Gauges, probe: &Probe) {
    let mut gauges = gauges.labelled(&[
        ("target", probe.target.as_deref().unwrap_or_default()),
        ("pattern", probe.pattern.name()),
        (
            "block",
            &probe.block_bytes.unwrap_or_default().value().to_string(),
        ),
        ("depth", &probe.depth.unwrap_or(0).to_string()),
    ]);
    gauges.set(
        "probe_bytes_per_second",
        "A disk test's throughput.",
        Some(probe.mb_per_s.bytes_per_second()),
    );
    gauges.set(
        "probe_operations_per_second",
        "A disk test's requests per second.",
        probe.iops,
    );
    gauges.set(
        "probe_mean_latency_seconds",
        "A disk test's mean latency.",
        probe.mean_latency_us.map(Micros::seconds),
    );
    gauges.set(
        "probe_p99_latency_seconds",
        "A disk test's 99th percentile of latency.",
        probe.p99_latency_us.map(Micros::seconds),
    );
}

fn add_summary(gauges: &mut Gauges, summary: &Summary) {
    const BASE_UNITS: [(&str, &str, f64); 3] = [
        ("mb_per_s", "bytes_per_second", MB as f64),
        ("_us", "_seconds", 1e-6),
        ("_ms", "_seconds", 1e-3),
    ];
    let mut metric = summary.metric.clone();
    let mut mean = summary.mean;
    for (unit, base, factor) in BASE_UNITS {
        if let Some(stem) = summary.metric.strip_suffix(unit) {
            metric = format!("{stem}{base}");
            mean *= factor;
        }
    }
    gauges.labelled(&[("metric", &metric)]).set(
        "run_mean",
        "The mean of repeated runs.",
        Some(mean),
    );
}

fn add_comparison(gauges: &mut Gauges, comparison: &Comparison<'_>) {
    let mut gauges = gauges.labelled(&[
        ("metric", &comparison.metric),
        (
            "database",
            comparison.database.as_deref().unwrap_or_default(),
        ),
        ("verdict", comparison.verdict.name()),
    ]);
    gauges.set(
        "comparison_change_ratio",
        "After over before, less one.",
        comparison.change.map(|change| change.value() / 100.0),
    );
}
