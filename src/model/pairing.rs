//! The runs of one metric before a change, and after it.

use super::{Named, Percent, Share, statements};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pairing {
    /// Such as `random_read_iops`.
    pub metric: String,
    /// The database, where several are compared.
    pub database: Option<String>,
    /// Its server, where the databases are on several.
    pub server: Option<String>,
    /// Only primary metrics decide the outcome.
    pub primary: bool,
    pub tolerance: Percent,
    pub before_runs: Vec<f64>,
    pub after_runs: Vec<f64>,
    /// Standard deviation between days, beyond that between runs, as a share of the mean.
    pub day_noise: Option<Share>,
    /// The share of the later backups that failed, where failures have become common.
    pub failing: Option<Share>,
    pub mismatch: Option<Mismatch>,
}

statements! {
    /// Why the two sides are not the same measurement.
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Mismatch {
        OtherDatabase,
        Stopped,
        LatestLost,
        Differs { aspect: Aspect, before: String, after: String },
        BusyOnOneSide { was_busy_before: bool },
        /// From a saved report, known only by its text.
        Stored { text: String },
    }
}

/// What must be equal for two runs to be the same measurement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Aspect {
    Switches,
    Route,
    Cache,
    Extent,
    BlockSize,
    QueueDepth,
    Engine,
    CacheBypass,
    TestedFile,
    Parameters,
}
impl Named for Aspect {}

/// Latency is the one kind of metric for which less is better.
pub fn is_latency(metric: &str) -> bool {
    metric.contains("latency")
}
