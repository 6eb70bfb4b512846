//! Gauges in base units, for node_exporter's textfile collector.

mod databases;
mod gauges;

use crate::model::{MB, Micros, Named, Probe, Quantity};
use crate::verdict::{Comparison, Judged, Summary};
use gauges::Gauges;
use std::io::{self, Write};

pub fn write(judged: &Judged<'_>, out: &mut impl Write) -> io::Result<()> {
    let mut gauges = Gauges::default();
    let incidents = judged.measured.incidents.iter();
    let unreadable = incidents
        .filter(|incident| incident.is_unreadable() || incident.may_hide_the_latest())
        .count();
    let mut report = gauges.labelled(&[]);
    report.set(
        "report_timestamp_seconds",
        "When the report was made.",
        Some(judged.limits.now as f64),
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
    databases::add(&mut gauges, judged);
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
    gauges.write(out)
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
        ("server", comparison.server.as_deref().unwrap_or_default()),
        ("verdict", comparison.verdict.name()),
    ]);
    gauges.set(
        "comparison_change_ratio",
        "After over before, less one.",
        comparison.change.map(|change| change.value() / 100.0),
    );
}
