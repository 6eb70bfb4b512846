//! The one report that every command fills and every format renders.

use super::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of the saved form; the default is the one that this release writes.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Format(pub u32);

impl Default for Format {
    fn default() -> Self {
        Self(1)
    }
}

/// The level of background load that spoils a measurement.
pub const HEAVY_LOAD: &str = "heavy";

/// The state of the machine during one session of measurements.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    pub session: Option<String>,
    pub values: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Conclusion {
    pub headline: String,
    pub finding: String,
    pub confidence: String,
    pub next_step: String,
    pub disk: Option<DiskVerdict>,
    pub outcome: Option<Outcome>,
    pub recommendation: Option<Recommendation>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: Format,
    pub created: Option<Moment>,
    pub host: Option<String>,
    #[serde(skip_deserializing)]
    pub conclusion: Conclusion,
    pub backups: Vec<Backup>,
    pub probes: Vec<Probe>,
    pub benchmarks: Vec<Benchmark>,
    pub comparisons: Vec<Comparison>,
    pub differences: Vec<Difference>,
    pub conditions: Vec<Conditions>,
    pub notes: Vec<Note>,

    // Verdicts: never read back, always worked out again.
    #[serde(skip_deserializing)]
    pub changes: Vec<Change>,
    /// The worst first.
    #[serde(skip_deserializing)]
    pub databases: Vec<History>,
    #[serde(skip_deserializing)]
    pub summaries: Vec<Summary>,
    #[serde(skip_deserializing)]
    pub streams: Option<Streams>,
    #[serde(skip_deserializing)]
    pub cross_check: Option<CrossCheck>,
}

impl Report {
    pub fn is_empty(&self) -> bool {
        self.backups.is_empty()
            && self.probes.is_empty()
            && self.benchmarks.is_empty()
            && self.comparisons.is_empty()
    }

    pub fn has_note(&self, code: Code) -> bool {
        self.notes.iter().any(|note| note.code == code)
    }

    /// Takes over another report's measurements.
    pub fn absorb(&mut self, other: Self) {
        // A long history is moved, not copied.
        if self.backups.is_empty() {
            self.backups = other.backups;
        } else {
            self.backups.extend(other.backups);
        }
        self.probes.extend(other.probes);
        self.benchmarks.extend(other.benchmarks);
        self.comparisons.extend(other.comparisons);
        self.differences.extend(other.differences);
        self.conditions.extend(other.conditions);
        self.notes.extend(other.notes);
    }

    /// The backup that the report is about, unless it is about a history.
    pub fn subject(&self) -> Option<&Backup> {
        let last = self.backups.last()?;
        let one_session = last.session.is_some() && self.backups.iter().all(|b| b.session == last.session);
        if self.backups.len() > 1 && !one_session {
            return None;
        }
        let failed = self.backups.iter().find(|backup| !backup.status.finished());
        failed.or(self.backups.iter().rfind(|backup| backup.trial != Some(Trial::Stream))).or(Some(last))
    }

    /// The latest backup of each database, the worst first.
    pub fn latest_backups(&self) -> impl Iterator<Item = (&History, &Backup)> {
        self.databases
            .iter()
            .filter(|history| !history.is_past)
            .map(|history| (history, &self.backups[history.latest]))
    }
}
