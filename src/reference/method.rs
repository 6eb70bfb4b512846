//! The published bands and cases.

use crate::model::{Bytes, GB, Micros, Named, Percent, Seconds, Share, Speed};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use strum::{IntoStaticStr, VariantArray};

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
    bands: Vec<BandTop>,
    pub reference: Case,
    pub cases: Vec<Case>,
    pub rules: Rules,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Band {
    VerySlow,
    Slow,
    Medium,
    VeryFast,
}
impl Named for Band {}

#[derive(Deserialize)]
struct BandTop {
    band: Band,
    up_to: Speed,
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
    pub slow_latency_us: Micros,
    pub suspect_latency_us: Micros,
    pub latency_floor_us: Micros,
    pub starved_share: Share,
    pub impossible_latency_us: Micros,
    pub shortest_backup_seconds: Seconds,
    pub burst_seconds: Seconds,
    pub shortest_benchmark_seconds: Seconds,
    pub tolerance_percent: Percent,
    pub latency_tolerance_percent: Percent,
    pub roll_back_percent: Percent,
    pub lasting_fall: Share,
    pub recent_days: i64,
    pub shrunk_share: Share,
    pub window_notice_days: i64,
    pub retired_days: i64,
}

impl Method {
    /// A boundary belongs to the band below it.
    pub fn band_of(&self, speed: Speed) -> Band {
        self.bands
            .iter()
            .find(|top| speed <= top.up_to)
            .map_or(Band::VeryFast, |top| top.band)
    }

    /// Each band with the speeds at which it starts and ends, as far as they lie under `top`.
    pub fn bands_up_to(&self, top: Speed) -> Vec<(Band, Speed, Speed)> {
        let mut ranges = Vec::new();
        let mut from = Speed(0.0);
        for known in self.bands.iter().take_while(|known| known.up_to < top) {
            ranges.push((known.band, from, known.up_to));
            from = known.up_to;
        }
        ranges.push((self.band_of(top), from, top));
        ranges
    }

    /// Where the top band begins.
    pub fn very_fast_mb_per_s(&self) -> Speed {
        self.bands
            .last()
            .map_or(self.concern_mb_per_s, |band| band.up_to)
    }

    /// The top of the lowest band.
    pub fn very_slow_mb_per_s(&self) -> Speed {
        self.bands[0].up_to
    }

    pub fn survey_smallest(&self) -> Bytes {
        Bytes(GB).times(self.survey_smallest_gb)
    }
}

impl Case {
    pub fn size(&self) -> Bytes {
        Bytes(GB).times(self.gb)
    }

    pub fn time(&self) -> Seconds {
        Seconds(self.minutes * 60.0)
    }

    pub fn speed(&self) -> Speed {
        Speed(self.size().megabytes() / self.time().0)
    }
}

/// Whether it is at or under the published line.
pub fn is_concerning(speed: Speed) -> bool {
    speed <= METHOD.concern_mb_per_s
}

/// Whether one small request takes long enough to make a disk suspect.
pub fn is_late(latency: Micros) -> bool {
    latency >= METHOD.rules.suspect_latency_us
}

/// A throttled volume lets a few seconds' worth through at once, which lifts a short transfer over the line.
pub fn outlasts_a_burst(size: Bytes, time: Seconds) -> bool {
    let without_burst = size.per(time + METHOD.rules.burst_seconds);
    without_burst.is_some_and(|speed| !is_concerning(speed))
}
