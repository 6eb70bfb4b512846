//! All that one command has measured or read.

use super::{Backup, Benchmark, Conditions, Difference, Incident, Moment, Pairing, Probe};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Measurements {
    pub created: Option<Moment>,
    pub host: Option<String>,
    pub backups: Vec<Backup>,
    pub probes: Vec<Probe>,
    pub benchmarks: Vec<Benchmark>,
    pub pairings: Vec<Pairing>,
    pub differences: Vec<Difference>,
    pub conditions: Vec<Conditions>,
    pub incidents: Vec<Incident>,
}

impl Measurements {
    pub fn is_empty(&self) -> bool {
        self.backups.is_empty()
            && self.probes.is_empty()
            && self.benchmarks.is_empty()
            && self.pairings.is_empty()
    }

    pub fn has_unreadable_input(&self) -> bool {
        self.incidents.iter().any(Incident::is_unreadable)
    }

    pub fn has_failed_backup(&self) -> bool {
        self.backups.iter().any(|backup| !backup.finished())
    }

    /// Takes over the other's records.
    pub fn absorb(&mut self, other: Self) {
        // A long history is moved, not copied.
        if self.backups.is_empty() {
            self.backups = other.backups;
        } else {
            self.backups.extend(other.backups);
        }
        self.probes.extend(other.probes);
        self.benchmarks.extend(other.benchmarks);
        self.pairings.extend(other.pairings);
        self.differences.extend(other.differences);
        self.conditions.extend(other.conditions);
        self.incidents.extend(other.incidents);
    }
}
