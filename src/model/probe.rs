//! Direct tests of a disk, and runs of other benchmarks.

use super::{Bytes, Micros, Moment, Named, Origin, Seconds, Share, Speed, Volume};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Pattern {
    RandomRead,
    SequentialRead,
    SequentialWrite,
    RandomWrite,
    Unknown,
}
impl Named for Pattern {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Engine {
    Builtin,
    Fio,
    #[serde(rename = "crystaldiskmark")]
    #[strum(serialize = "crystaldiskmark")]
    CrystalDiskMark,
    Diskspd,
    Dd,
    Hdparm,
    Winsat,
    Ioping,
    Sysbench,
    /// The database server, asked to read pages.
    Server,
}
impl Named for Engine {}

impl Pattern {
    pub fn of(random: bool, write: bool) -> Self {
        match (random, write) {
            (true, false) => Self::RandomRead,
            (false, false) => Self::SequentialRead,
            (true, true) => Self::RandomWrite,
            (false, true) => Self::SequentialWrite,
        }
    }

    pub fn is_random(self) -> bool {
        matches!(self, Self::RandomRead | Self::RandomWrite)
    }

    pub fn is_read(self) -> bool {
        matches!(self, Self::RandomRead | Self::SequentialRead)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Probe {
    pub engine: Engine,
    pub target: Option<String>,
    pub pattern: Pattern,
    pub block_bytes: Option<Bytes>,
    /// Requests in flight, over all jobs.
    pub depth: Option<u32>,
    pub mb_per_s: Speed,
    pub iops: Option<f64>,
    pub mean_latency_us: Option<Micros>,
    pub p95_latency_us: Option<Micros>,
    pub p99_latency_us: Option<Micros>,
    pub bytes: Option<Bytes>,
    pub seconds: Option<Seconds>,
    /// Whether the cache was bypassed, or the writes flushed.
    pub direct: Option<bool>,
    pub on_database_file: bool,
    pub volume: Option<Arc<Volume>>,
    #[serde(rename = "source")]
    pub origin: Origin,
    pub started: Option<Moment>,
    pub session: Option<String>,
    /// It paused often, for the sake of others who may write to the disk.
    pub paced: bool,
    /// fio was asked for, and cannot pause.
    pub replaces_fio: bool,
    /// What the disk moved for everyone meanwhile, where that can be seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivered_mb_per_s: Option<Speed>,
    /// Of one core, what a busy thread got. Measured only where it could explain a poor result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processor_share: Option<Share>,
}

impl Default for Probe {
    fn default() -> Self {
        Self {
            engine: Engine::Builtin,
            target: None,
            pattern: Pattern::Unknown,
            block_bytes: None,
            depth: None,
            mb_per_s: Speed::default(),
            iops: None,
            mean_latency_us: None,
            p95_latency_us: None,
            p99_latency_us: None,
            bytes: None,
            seconds: None,
            direct: None,
            on_database_file: false,
            volume: None,
            origin: Origin::Probe,
            started: None,
            session: None,
            paced: false,
            replaces_fio: false,
            delivered_mb_per_s: None,
            processor_share: None,
        }
    }
}

impl Probe {
    /// Equal for repeats of one test.
    pub fn profile(&self) -> (Pattern, Option<u32>, Option<Bytes>) {
        (self.pattern, self.depth, self.block_bytes)
    }

    /// The time from one request to the next. Unlike fio's own latency, it includes a flush after each.
    pub fn time_per_request(&self) -> Option<Micros> {
        let iops = self.iops.filter(|iops| *iops > 0.0)?;
        Some(Micros(1e6 * f64::from(self.depth?) / iops))
    }

    pub fn is_ours(&self) -> bool {
        self.origin == Origin::Probe
    }

    /// Whether a test of ours found that memory answered it.
    pub fn reached_only_memory(&self) -> bool {
        self.is_ours() && self.direct == Some(false)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub metric: String,
    pub value: f64,
}

/// One run of sysbench or wrk.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Benchmark {
    /// Such as "wrk" or "sysbench cpu".
    pub tool: String,
    /// Runs are comparable only where this is equal.
    pub parameters: String,
    pub seconds: Option<Seconds>,
    pub readings: Vec<Reading>,
    #[serde(rename = "source")]
    pub origin: Origin,
    pub started: Option<Moment>,
    pub session: Option<String>,
}
