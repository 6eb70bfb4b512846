//! Repeated measurements, and one set of them against another.

use super::{Percent, Share, Speed, named_enum};
use serde::{Deserialize, Serialize};

named_enum! {
    #[derive(Default)]
    Outcome {
        Better = "better",
        Same = "same",
        #[default]
        Inconclusive = "inconclusive",
        Worse = "worse",
    }
}

named_enum! {
    Recommendation {
        Keep = "keep",
        Rerun = "rerun",
        Investigate = "investigate",
        RollBack = "roll_back",
    }
}

/// A metric's name as prose: `random_read_mean_latency_us` is "random read mean latency, µs".
pub fn metric_label(metric: &str) -> String {
    let units =
        [("_mb_per_s", " MB/s"), ("_per_s", "/s"), ("_iops", " IOPS"), ("_us", ", µs"), ("_ms", ", ms")];
    let with_unit =
        units.iter().find_map(|(ending, unit)| Some(format!("{}{unit}", metric.strip_suffix(ending)?)));
    with_unit.as_deref().unwrap_or(metric).replace('_', " ")
}

/// The runs of one metric.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    pub metric: String,
    pub runs: usize,
    pub mean: f64,
    pub min: f64,
    pub max: f64,
    /// Standard deviation over mean.
    pub spread: Option<Share>,
    /// 95% confidence interval of the mean.
    pub interval: Option<[f64; 2]>,
}

/// The concurrency test: one backup alone, then several at once.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Streams {
    pub count: usize,
    pub alone_mb_per_s: Speed,
    pub each_mb_per_s: Speed,
    pub loss: Share,
    pub published_loss: Share,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    pub metric: String,
    #[serde(skip_deserializing)]
    pub before: f64,
    #[serde(skip_deserializing)]
    pub after: f64,
    #[serde(skip_deserializing)]
    pub percent: Percent,
    #[serde(skip_deserializing)]
    pub interval: Option<[Percent; 2]>,
    #[serde(skip_deserializing)]
    pub verdict: Outcome,
    /// Further runs on each side that would probably settle an inconclusive result.
    #[serde(skip_deserializing)]
    pub more_runs: Option<usize>,
    /// The database, where several are compared.
    pub database: Option<String>,
    /// Only primary metrics decide the outcome.
    pub primary: bool,
    pub tolerance: Percent,
    pub before_runs: Vec<f64>,
    pub after_runs: Vec<f64>,
    /// Standard deviation between days, beyond that between runs, as a share of the mean.
    pub day_noise: Option<Share>,
    /// The share of the later backups that failed, where failures have become common.
    pub failing: Option<Share>,
    /// Why the two sides are not the same measurement.
    pub unlike: Option<String>,
}

impl Comparison {
    pub fn label(&self) -> String {
        self.database
            .as_ref()
            .map_or_else(|| metric_label(&self.metric), |database| format!("{database} MB/s"))
    }

    /// Latency is the one kind of metric for which less is better.
    pub fn is_latency(&self) -> bool {
        self.metric.contains("latency")
    }

    /// The change, signed so that more is worse.
    pub fn worsening(&self) -> Percent {
        Percent(if self.is_latency() { self.percent.0 } else { -self.percent.0 })
    }
}

/// A condition that is not the same before and after.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub condition: String,
    pub before: Option<String>,
    pub after: Option<String>,
}
