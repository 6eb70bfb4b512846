//! The entries in `probes`, `benchmarks` and `comparisons`.

use super::note::{NoteRecord, if_known};
use crate::model::{Benchmark, Mismatch, Pairing, Percent, Probe, Share};
use crate::verdict::{Comparison, Verdict, benchmark_caveats, probe_caveats};
use crate::words::Words;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct ProbeRecord {
    #[serde(flatten)]
    probe: Probe,
    #[serde(default)]
    notes: Vec<NoteRecord>,
}

impl ProbeRecord {
    pub fn of(probe: &Probe, words: &Words) -> Self {
        Self {
            probe: probe.clone(),
            notes: NoteRecord::of_caveats(&probe_caveats(probe, None), words),
        }
    }
}

impl From<ProbeRecord> for Probe {
    /// The first release stored these two facts only as notes.
    fn from(ProbeRecord { mut probe, notes }: ProbeRecord) -> Self {
        probe.paced |= notes.iter().any(|note| note.code == "paced");
        probe.replaces_fio |= notes.iter().any(|note| note.code == "skipped");
        probe
    }
}

#[derive(Serialize, Deserialize)]
pub struct BenchmarkRecord {
    #[serde(flatten)]
    benchmark: Benchmark,
    #[serde(skip_deserializing)]
    notes: Vec<NoteRecord>,
}

impl BenchmarkRecord {
    pub fn of(benchmark: &Benchmark, words: &Words) -> Self {
        Self {
            benchmark: benchmark.clone(),
            notes: NoteRecord::of_caveats(&benchmark_caveats(benchmark), words),
        }
    }
}

impl From<BenchmarkRecord> for Benchmark {
    fn from(record: BenchmarkRecord) -> Self {
        record.benchmark
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ComparisonRecord {
    metric: String,
    #[serde(skip_deserializing)]
    before: Option<f64>,
    #[serde(skip_deserializing)]
    after: Option<f64>,
    #[serde(skip_deserializing)]
    percent: Option<Percent>,
    #[serde(skip_deserializing)]
    interval: Option<[Percent; 2]>,
    #[serde(skip_deserializing)]
    verdict: Option<Verdict>,
    #[serde(skip_deserializing)]
    more_runs: Option<usize>,
    database: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<String>,
    primary: bool,
    tolerance: Percent,
    before_runs: Vec<f64>,
    after_runs: Vec<f64>,
    day_noise: Option<Share>,
    failing: Option<Share>,
    unlike: Option<String>,
    /// What `unlike` says, as data.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_known")]
    mismatch: Option<Mismatch>,
}

impl ComparisonRecord {
    pub fn of(comparison: &Comparison<'_>, words: &Words) -> Self {
        let pairing = comparison.pairing.clone();
        let (unlike, mismatch) = match pairing.mismatch {
            Some(Mismatch::Stored { text }) => (Some(text), None),
            Some(mismatch) => (Some(words.say(&mismatch)), Some(mismatch)),
            None => (None, None),
        };
        Self {
            metric: pairing.metric,
            before: comparison.before,
            after: comparison.after,
            percent: comparison.change,
            interval: comparison.interval(),
            verdict: Some(comparison.verdict),
            more_runs: comparison.more_runs,
            database: pairing.database,
            server: pairing.server,
            primary: pairing.primary,
            tolerance: pairing.tolerance,
            before_runs: pairing.before_runs,
            after_runs: pairing.after_runs,
            day_noise: pairing.day_noise,
            failing: pairing.failing,
            unlike,
            mismatch,
        }
    }
}

impl From<ComparisonRecord> for Pairing {
    fn from(record: ComparisonRecord) -> Self {
        Self {
            metric: record.metric,
            database: record.database,
            server: record.server,
            primary: record.primary,
            tolerance: record.tolerance,
            before_runs: record.before_runs,
            after_runs: record.after_runs,
            day_noise: record.day_noise,
            failing: record.failing,
            mismatch: record
                .mismatch
                .or(record.unlike.map(|text| Mismatch::Stored { text })),
        }
    }
}
