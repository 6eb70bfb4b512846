//! Direct tests of a disk, and runs of other benchmarks.

use super::{Bytes, DiskVerdict, Micros, Moment, Note, Seconds, Speed, Volume, named_enum};
use serde::{Deserialize, Serialize};

named_enum! {
    #[derive(Default)]
    Pattern {
        RandomRead = "random_read",
        SequentialRead = "sequential_read",
        SequentialWrite = "sequential_write",
        RandomWrite = "random_write",
        #[default]
        Unknown = "unknown",
    }
}

named_enum! {
    #[derive(Default)]
    Engine {
        #[default]
        Builtin = "builtin",
        Fio = "fio",
        CrystalDiskMark = "crystaldiskmark",
        Diskspd = "diskspd",
        Dd = "dd",
    }
}

named_enum! {
    /// How a backup's speed stands to what the probes allow.
    Agreement {
        Agrees = "agrees",
        Faster = "faster",
        Slower = "slower",
    }
}

impl Pattern {
    pub fn of(random: bool, write: bool) -> Self {
        match (random, write) {
            (true, false) => Self::RandomRead,
            (false, false) => Self::SequentialRead,
            (true, true) => Self::RandomWrite,
            (false, true) => Self::SequentialWrite,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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
    pub volume: Option<Volume>,
    pub source: String,
    pub started: Option<Moment>,
    pub session: Option<String>,
    pub notes: Vec<Note>,
}

impl Probe {
    /// Such as "random read, 8 KB, depth 1".
    pub fn profile(&self) -> String {
        let block =
            self.block_bytes.map(|block| format!(", {block}").replace(".0 ", " ")).unwrap_or_default();
        let depth = self.depth.map(|depth| format!(", depth {depth}")).unwrap_or_default();
        format!("{}{block}{depth}", self.pattern)
    }
}

/// The backup speeds that the probed disks allow.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CrossCheck {
    pub lowest_mb_per_s: Option<Speed>,
    pub highest_mb_per_s: Option<Speed>,
    pub backup_mb_per_s: Option<Speed>,
    pub backup: Option<Agreement>,
    pub disk: DiskVerdict,
    /// The disk that cannot deliver, or that is suspect.
    pub weakest: super::Limit,
    pub device: Option<String>,
    pub random_read_latency_us: Option<Micros>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub metric: String,
    pub value: f64,
}

/// One run of sysbench or wrk.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Benchmark {
    /// Such as "wrk" or "sysbench cpu".
    pub tool: String,
    /// Runs are comparable only where this is equal.
    pub parameters: String,
    pub seconds: Option<Seconds>,
    pub readings: Vec<Reading>,
    pub source: String,
    pub started: Option<Moment>,
    pub session: Option<String>,
    pub notes: Vec<Note>,
}
