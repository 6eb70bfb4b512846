//! The published bands and cases.

use crate::model::{Band, Bytes, GB, Micros, Percent, Seconds, Share, Speed};
use serde::Deserialize;
use std::sync::LazyLock;

pub static METHOD: LazyLock<Method> =
    LazyLock::new(|| super::compiled_in(include_str!("../../reference-data/method.toml")));

#[derive(Deserialize)]
pub struct Method {
    pub source: String,
    pub concern_mb_per_s: Speed,
    pub survey_top_mb_per_s: Speed,
    survey_smallest_gb: f64,
    pub backup_share_of_database: Share,
    pub two_stream_loss: Share,
    pub bands: Vec<BandTop>,
    pub reference: Case,
    pub cases: Vec<Case>,
    pub rules: Rules,
}

#[derive(Deserialize)]
pub struct BandTop {
    pub band: Band,
    pub up_to: Speed,
}

#[derive(Deserialize)]
pub struct Case {
    pub label: String,
    gb: f64,
    minutes: f64,
    pub band: Band,
}

#[derive(Deserialize)]
pub struct Rules {
    pub suspect_latency_us: Micros,
    pub impossible_latency_us: Micros,
    pub shortest_backup_seconds: Seconds,
    pub burst_seconds: Seconds,
    pub shortest_benchmark_seconds: Seconds,
    pub tolerance_percent: Percent,
    pub latency_tolerance_percent: Percent,
    pub roll_back_percent: Percent,
}

impl Method {
    pub fn survey_smallest(&self) -> Bytes {
        Bytes(GB).times(self.survey_smallest_gb)
    }
}

impl Case {
    pub fn speed(&self) -> Speed {
        Speed(self.gb * 1024.0 / (self.minutes * 60.0))
    }
}
