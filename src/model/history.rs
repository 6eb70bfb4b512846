//! What many backups of one database show together.

use super::{Band, Bytes, Percent, Seconds, Speed, named_enum};
use chrono::NaiveDate;
use serde::Serialize;
use std::collections::BTreeMap;

named_enum! {
    ChangeKind {
        Step = "step",
        Drift = "drift",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    pub database: Option<String>,
    pub kind: ChangeKind,
    /// The first night at the new speed, or the start of the drift.
    pub date: Option<NaiveDate>,
    pub percent: Percent,
    pub before_mb_per_s: Speed,
    pub after_mb_per_s: Speed,
    pub source: String,
    /// Index into the report's backups.
    #[serde(skip)]
    pub backup: usize,
}

/// The latest backups against the earliest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Growth {
    pub size_percent: Percent,
    pub duration_percent: Percent,
    pub speed_percent: Percent,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct History {
    pub database: Option<String>,
    /// A name that no other database in the report has.
    pub label: String,
    pub backups: usize,
    pub failed: usize,
    /// Index into the report's backups.
    pub latest: usize,
    pub median_mb_per_s: Option<Speed>,
    pub min_mb_per_s: Option<Speed>,
    pub max_mb_per_s: Option<Speed>,
    pub median_bytes: Option<Bytes>,
    pub median_seconds: Option<Seconds>,
    pub bands: BTreeMap<Band, usize>,
    pub missing_nights: Vec<NaiveDate>,
    pub growth: Option<Growth>,
    /// Backups that never named their database, with named ones after them: no cause for an alert now.
    #[serde(skip)]
    pub is_past: bool,
    /// Indexes into the report's backups, oldest first.
    #[serde(skip)]
    pub rows: Vec<usize>,
    #[serde(skip)]
    pub changes: Vec<Change>,
}
