//! Measurements as series of runs, one for each metric and database.

use super::history::{FullName, History};
use super::metric::{BACKUP_METRIC, COMMIT_METRIC, PAGE_WRITE_METRIC, key_of_probe};
use super::rated::{Rated, gbak_speed};
use crate::model::{
    Aspect, Measurements, Micros, Moment, Named, Pattern, Probe, Quantity, Share, Trial,
};
use chrono::NaiveDate;
use std::collections::{BTreeSet, HashMap};

/// Metrics of other tools that may decide a comparison. wrk's latencies include its own noise.
const GATING: [&str; 5] = [
    "requests_per_s",
    "events_per_s",
    "memory_mb_per_s",
    "transactions_per_s",
    "oltp_p95_latency_ms",
];
/// A database whose latest backup is this much older than the report's may have been retired.
const RETIRED_AFTER_DAYS: i64 = 8;

/// Every run of one metric.
#[derive(Debug, Clone, Default)]
pub struct Series {
    pub metric: String,
    /// Whether it may decide a comparison.
    pub can_gate: bool,
    pub values: Vec<f64>,
    /// The values that each aspect had, over all the runs.
    pub likeness: Vec<(Aspect, BTreeSet<String>)>,

    // For backups only.
    pub database: Option<String>,
    pub server: Option<String>,
    pub name: Option<FullName>,
    /// The share of runs that failed, and so have no value.
    pub failed: Share,
    pub latest_failed: bool,
    pub is_retired: bool,
}

type Likeness<'a> = &'a [(Aspect, Option<String>)];

impl Series {
    pub fn is_of_backups(&self) -> bool {
        self.metric == BACKUP_METRIC
    }

    /// A mean over a cold and a warm run, or over two block sizes, describes neither.
    pub fn is_uniform(&self) -> bool {
        self.likeness.iter().all(|(_, values)| values.len() <= 1)
    }

    fn add(&mut self, value: f64, likeness: Likeness<'_>) {
        if self.values.is_empty() {
            self.likeness = likeness
                .iter()
                .map(|(aspect, _)| (*aspect, BTreeSet::new()))
                .collect();
        }
        self.values.push(value);
        for ((_, seen), (_, now)) in self.likeness.iter_mut().zip(likeness) {
            seen.extend(now.clone());
        }
    }
}

pub fn series_of(
    measured: &Measurements,
    backups: &[Rated<'_>],
    databases: &[History],
) -> Vec<Series> {
    let latest_starts = databases
        .iter()
        .filter_map(|history| backups[history.latest].started);
    let last_night = latest_starts.map(Moment::date).max();
    let mut all: Vec<Series> = databases
        .iter()
        .map(|history| of_database(backups, history, last_night))
        .collect();
    add_commits(&mut all, measured);
    add_probes(&mut all, &measured.probes);
    for benchmark in &measured.benchmarks {
        let likeness = [(
            Aspect::Parameters,
            Some(format!("{} {}", benchmark.tool, benchmark.parameters)),
        )];
        for reading in &benchmark.readings {
            let can_gate = GATING.contains(&reading.metric.as_str());
            add_run(
                &mut all,
                &reading.metric,
                can_gate,
                reading.value,
                &likeness,
            );
        }
    }
    all
}

/// Every database has one, even with no speed to its name: its failures count too.
fn of_database(backups: &[Rated<'_>], history: &History, last_night: Option<NaiveDate>) -> Series {
    let latest = &backups[history.latest];
    let age = last_night
        .zip(latest.started)
        .map(|(last, own)| (last - own.date()).num_days());
    let mut series = Series {
        metric: BACKUP_METRIC.to_owned(),
        can_gate: true,
        database: history.database.clone(),
        server: history
            .server
            .as_deref()
            .or(latest.host())
            .map(str::to_owned),
        name: Some(history.full_name.clone()),
        failed: Share(history.failed as f64 / history.backups as f64),
        latest_failed: !latest.finished() && !history.is_past,
        is_retired: age >= Some(RETIRED_AFTER_DAYS),
        ..Series::default()
    };
    for backup in history.rows.iter().map(|&row| &backups[row]) {
        let counts = !matches!(backup.trial(), Some(Trial::WarmUp | Trial::Stream));
        if counts && let Some(speed) = gbak_speed(backup) {
            series.add(speed.value(), &backup_likeness(backup));
        }
    }
    series
}

fn backup_likeness(backup: &Rated<'_>) -> [(Aspect, Option<String>); 5] {
    let mode = backup.mode;
    let mut effects = String::from("-b");
    for (is_set, switch) in [
        (mode.compressed, " -zip"),
        (mode.is_parallel(), " -par"),
        (mode.partial, " -skip_data"),
        (mode.piped, " stdout"),
    ] {
        if is_set {
            effects.push_str(switch);
        }
    }
    // A log may show a command line on some nights only.
    let knows_all_switches = backup.session().is_some() && !backup.switches().is_empty();
    let extent = if backup.is_sample() {
        "sampled"
    } else {
        "full"
    };
    [
        (Aspect::Switches, Some(effects)),
        (
            Aspect::Switches,
            knows_all_switches.then(|| backup.switches().join(" ")),
        ),
        (
            Aspect::Route,
            backup.route().map(|route| route.name().to_owned()),
        ),
        (
            Aspect::Cache,
            backup.cache.map(|cache| cache.name().to_owned()),
        ),
        (Aspect::Extent, Some(extent.to_owned())),
    ]
}

/// Before the other tests, so that it is always among the metrics that decide.
fn add_commits(all: &mut Vec<Series>, measured: &Measurements) {
    for test in &measured.commits {
        add_run(all, COMMIT_METRIC, true, test.latency_us.value(), &[]);
    }
    for probe in measured.probes.iter().filter(|probe| is_page_write(probe)) {
        if let Some(latency) = probe.time_per_request() {
            let likeness = [(Aspect::Engine, Some(probe.engine.name().to_owned()))];
            add_run(all, PAGE_WRITE_METRIC, true, latency.value(), &likeness);
        }
    }
}

fn is_page_write(probe: &Probe) -> bool {
    probe.is_ours() && probe.pattern == Pattern::RandomWrite
}

fn add_probes(all: &mut Vec<Series>, probes: &[Probe]) {
    let mut plainest = HashMap::new();
    for probe in probes {
        let least = plainest.entry(probe.pattern).or_insert(probe.profile());
        *least = probe.profile().min(*least);
    }
    for probe in probes.iter().filter(|probe| !is_page_write(probe)) {
        let likeness = [
            (
                Aspect::BlockSize,
                probe.block_bytes.map(|block| block.to_string()),
            ),
            (
                Aspect::QueueDepth,
                probe.depth.map(|depth| depth.to_string()),
            ),
            (Aspect::Engine, Some(probe.engine.name().to_owned())),
            (
                Aspect::CacheBypass,
                probe.direct.map(|direct| direct.to_string()),
            ),
            (Aspect::TestedFile, Some(probe.on_database_file.to_string())),
        ];
        let key = key_of_probe(probe, plainest[&probe.pattern] == probe.profile());
        let mut add = |unit: &str, can_gate: bool, value: Option<f64>| {
            if let Some(value) = value {
                add_run(all, &format!("{key}_{unit}"), can_gate, value, &likeness);
            }
        };
        add(
            "mb_per_s",
            !probe.pattern.is_random(),
            Some(probe.mb_per_s.value()),
        );
        if probe.pattern.is_random() {
            add("iops", true, probe.iops);
            add(
                "mean_latency_us",
                true,
                probe.mean_latency_us.map(Micros::value),
            );
        }
        add(
            "p99_latency_us",
            false,
            probe.p99_latency_us.map(Micros::value),
        );
    }
}

fn add_run(
    all: &mut Vec<Series>,
    metric: &str,
    can_gate: bool,
    value: f64,
    likeness: Likeness<'_>,
) {
    if value <= 0.0 || !value.is_finite() {
        return;
    }
    let position = all
        .iter()
        .rposition(|series| series.metric == metric)
        .unwrap_or(all.len());
    if position == all.len() {
        all.push(Series {
            metric: metric.to_owned(),
            can_gate,
            ..Series::default()
        });
    }
    all[position].add(value, likeness);
}
