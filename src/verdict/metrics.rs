//! A report's measurements as named series of runs.

use super::stats::{mean, t_95, variance};
use crate::model::*;
use crate::reference::METHOD;
use std::collections::BTreeSet;

/// Every run of one metric.
#[derive(Debug, Clone)]
pub struct Series {
    pub metric: String,
    /// Set for backups.
    pub database: Option<String>,
    pub host: Option<String>,
    /// The name to show, where several databases are compared.
    pub label: Option<String>,
    /// Whether it may decide a comparison.
    pub can_gate: bool,
    pub values: Vec<f64>,
    /// The share of runs that failed, and so have no value.
    pub failed: Share,
    pub latest_failed: bool,
    /// Whether the database was still being backed up towards the report's end.
    pub is_current: bool,
    /// What must be equal for two series to be the same measurement: a subject, and its values.
    pub likeness: Vec<(&'static str, BTreeSet<String>)>,
}

pub const BACKUP_METRIC: &str = "backup_mb_per_s";
/// Metrics of other tools that may decide a comparison. wrk's latencies include its own noise.
const GATING: [&str; 5] =
    ["requests_per_s", "events_per_s", "memory_mb_per_s", "transactions_per_s", "oltp_p95_latency_ms"];

/// A database whose latest backup is this much older than the report's may have been retired.
const RETIRED_AFTER_DAYS: i64 = 8;

/// Every database has one, even with no speed to its name: its failures count too.
fn of_database(report: &Report, history: &History, last_night: Option<chrono::NaiveDate>) -> Series {
    let latest = &report.backups[history.latest];
    let age = last_night.zip(latest.started).map(|(last, own)| (last - own.date()).num_days());
    let mut series = Series {
        database: history.database.clone(),
        host: latest.host.clone(),
        label: Some(history.label.clone()),
        failed: Share(history.failed as f64 / history.backups as f64),
        latest_failed: !latest.status.finished() && !history.is_past,
        is_current: age.is_none_or(|days| days < RETIRED_AFTER_DAYS),
        ..Series::new(BACKUP_METRIC, true)
    };
    for backup in history.rows.iter().map(|&row| &report.backups[row]) {
        if backup.band.is_some() && !matches!(backup.trial, Some(Trial::WarmUp | Trial::Stream)) {
            series.add(backup.mb_per_s.unwrap_or_default().0, &backup_likeness(backup));
        }
    }
    series
}

impl Series {
    pub fn new(metric: &str, can_gate: bool) -> Self {
        Self {
            metric: metric.to_owned(),
            database: None,
            host: None,
            label: None,
            can_gate,
            values: Vec::new(),
            failed: Share(0.0),
            latest_failed: false,
            is_current: true,
            likeness: Vec::new(),
        }
    }

    fn add(&mut self, value: f64, likeness: &[(&'static str, Option<String>)]) {
        if self.values.is_empty() {
            self.likeness = likeness.iter().map(|(subject, _)| (*subject, BTreeSet::new())).collect();
        }
        self.values.push(value);
        for ((_, seen), (_, now)) in self.likeness.iter_mut().zip(likeness) {
            seen.extend(now.clone());
        }
    }
}

pub fn series_of(report: &Report) -> Vec<Series> {
    let last_night = report.latest_backups().filter_map(|(_, latest)| latest.started).map(Moment::date).max();
    let mut all: Vec<Series> =
        report.databases.iter().map(|history| of_database(report, history, last_night)).collect();
    let mut add =
        |metric: &str, can_gate, value: Option<f64>, likeness: &[(&'static str, Option<String>)]| {
            let Some(value) = value.filter(|value| *value > 0.0 && value.is_finite()) else { return };
            let position = all.iter().rposition(|series| series.metric == metric).unwrap_or_else(|| {
                all.push(Series::new(metric, can_gate));
                all.len() - 1
            });
            all[position].add(value, likeness);
        };

    let plainest_of =
        |&pattern| report.probes.iter().filter(|probe| probe.pattern == pattern).map(shape).min();
    let plainest: Vec<_> = Pattern::ALL.iter().map(plainest_of).collect();
    for probe in &report.probes {
        let likeness = [
            ("block size", probe.block_bytes.map(|block| block.to_string())),
            ("queue depth", probe.depth.map(|depth| depth.to_string())),
            ("probe engine", Some(probe.engine.to_string())),
            ("cache bypass", probe.direct.map(|direct| direct.to_string())),
            ("reading the database itself", Some(probe.on_database_file.to_string())),
        ];
        let name = probe_name(probe, plainest[probe.pattern as usize] == Some(shape(probe)));
        let random = matches!(probe.pattern, Pattern::RandomRead | Pattern::RandomWrite);
        add(&format!("{name}_mb_per_s"), !random, Some(probe.mb_per_s.0), &likeness);
        if random {
            add(&format!("{name}_iops"), true, probe.iops, &likeness);
            add(&format!("{name}_mean_latency_us"), true, probe.mean_latency_us.map(|us| us.0), &likeness);
        }
        add(&format!("{name}_p99_latency_us"), false, probe.p99_latency_us.map(|us| us.0), &likeness);
    }
    for benchmark in &report.benchmarks {
        let likeness = [("test parameters", Some(format!("{} {}", benchmark.tool, benchmark.parameters)))];
        for Reading { metric, value } in &benchmark.readings {
            add(metric, GATING.contains(&metric.as_str()), Some(*value), &likeness);
        }
    }
    all
}

fn shape(probe: &Probe) -> (Option<u32>, Option<Bytes>) {
    (probe.depth, probe.block_bytes)
}

/// The pattern, with block and depth unless it is the report's plainest profile of that pattern.
fn probe_name(probe: &Probe, is_plainest: bool) -> String {
    let (pattern, block) = (probe.pattern.name(), probe.block_bytes.unwrap_or_default().0 / KB);
    if is_plainest {
        pattern.to_owned()
    } else {
        format!("{pattern}_{block}k_depth{}", probe.depth.unwrap_or(1))
    }
}

fn backup_likeness(backup: &Backup) -> [(&'static str, Option<String>); 5] {
    let mode = backup.mode;
    let traits = [
        (mode.compressed, "-zip"),
        (mode.is_parallel(), "-par"),
        (mode.partial, "skipped data"),
        (mode.piped, "piped"),
    ];
    let switches: Vec<_> = traits.iter().filter(|(set, _)| *set).map(|(_, name)| *name).collect();
    [
        ("gbak's switches", Some(if switches.is_empty() { "plain".to_owned() } else { switches.join(" ") })),
        (
            "the command line",
            (!backup.switches.is_empty() && backup.session.is_some()).then(|| backup.switches.join(" ")),
        ),
        ("the route to the database", backup.route.map(|route| route.to_string())),
        ("the cache", backup.cache.map(|cache| cache.to_string())),
        (
            "the extent",
            Some(if backup.basis == Some(Basis::Sampled) { "sampled" } else { "full" }.to_owned()),
        ),
    ]
}

/// For runs that were repeated in one session, and for pasted benchmarks.
pub fn summaries(report: &Report) -> Vec<Summary> {
    if report.subject().is_none() && !report.backups.is_empty() {
        return Vec::new();
    }
    let summary = |series: Series| {
        let (values, mean) = (&series.values, mean(&series.values));
        let deviation = variance(values).map(f64::sqrt);
        let runs = values.len() as f64;
        let half_width = deviation.and_then(|deviation| Some(t_95(runs - 1.0)? * deviation / runs.sqrt()));
        Summary {
            runs: values.len(),
            mean,
            min: values.iter().copied().fold(f64::MAX, f64::min),
            max: values.iter().copied().fold(0.0, f64::max),
            spread: deviation.map(|deviation| Share(deviation / mean)),
            interval: half_width.map(|half| [(mean - half).max(0.0), mean + half]),
            metric: series.metric,
        }
    };
    // A mean over a cold and a warm run, or over two block sizes, describes neither.
    let is_uniform = |series: &Series| series.likeness.iter().all(|(_, values)| values.len() <= 1);
    let is_shown = |series: &Series| series.values.len() > usize::from(report.benchmarks.is_empty());
    series_of(report).into_iter().filter(is_uniform).filter(is_shown).map(summary).collect()
}

pub fn streams(backups: &[Backup]) -> Option<Streams> {
    let alone = backups.iter().rfind(|backup| backup.trial == Some(Trial::Alone))?;
    let together = backups
        .iter()
        .filter(|backup| backup.trial == Some(Trial::Stream) && backup.session == alone.session);
    let speeds: Vec<f64> = together.map(|backup| Some(backup.mb_per_s?.0)).collect::<Option<_>>()?;
    let (alone, each) = (alone.mb_per_s?, mean(&speeds));
    (!speeds.is_empty()).then(|| Streams {
        count: speeds.len(),
        alone_mb_per_s: alone,
        each_mb_per_s: Speed(each),
        loss: Share(1.0 - each / alone.0),
        published_loss: METHOD.two_stream_loss,
    })
}
