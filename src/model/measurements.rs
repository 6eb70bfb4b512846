//! All that one command has measured or read.

use super::{
    Backup, Benchmark, CommitTest, Conditions, Difference, Explanation, Incident, Moment, Origin,
    Pairing, Probe, Remark, Restore,
};
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Measurements {
    pub created: Option<Moment>,
    pub host: Option<String>,
    pub backups: Vec<Backup>,
    pub restores: Vec<Restore>,
    pub probes: Vec<Probe>,
    pub commits: Vec<CommitTest>,
    pub benchmarks: Vec<Benchmark>,
    pub pairings: Vec<Pairing>,
    pub differences: Vec<Difference>,
    pub conditions: Vec<Conditions>,
    pub incidents: Vec<Incident>,
    pub explanations: Vec<Explanation>,
}

impl Measurements {
    pub fn is_empty(&self) -> bool {
        self.has_nothing_to_rate() && self.restores.is_empty()
    }

    pub fn has_nothing_to_rate(&self) -> bool {
        self.backups.is_empty()
            && self.probes.is_empty()
            && self.commits.is_empty()
            && self.benchmarks.is_empty()
            && self.pairings.is_empty()
    }

    pub fn has_unreadable_input(&self) -> bool {
        self.incidents.iter().any(Incident::is_unreadable)
    }

    pub fn has_failed_backup(&self) -> bool {
        self.backups.iter().any(|backup| !backup.finished())
    }

    /// Notes that all its records were read back from a report of that name.
    pub fn mark_as_saved_in(&mut self, name: &str) {
        let name: Arc<str> = name.into();
        for backup in &mut self.backups {
            backup.saved_in = Some(name.clone());
        }
        for restore in &mut self.restores {
            restore.saved_in = Some(name.clone());
        }
    }

    /// Those of records that were filtered out.
    pub fn forget_needless_explanations(&mut self) {
        if self.explanations.is_empty() {
            return;
        }
        let mut origins: HashSet<&Origin> = self
            .restores
            .iter()
            .map(|restore| &restore.origin)
            .collect();
        for backup in &self.backups {
            origins.insert(&backup.origin);
            for remark in &backup.remarks {
                if let Remark::AlsoRecorded(Some(other)) = remark {
                    origins.insert(other);
                }
            }
        }
        self.explanations
            .retain(|explanation| origins.contains(&explanation.origin));
    }

    /// Takes over the other's records.
    pub fn absorb(&mut self, other: Self) {
        // A long history is moved, not copied.
        if self.backups.is_empty() {
            self.backups = other.backups;
        } else {
            self.backups.extend(other.backups);
        }
        self.restores.extend(other.restores);
        self.probes.extend(other.probes);
        self.commits.extend(other.commits);
        self.benchmarks.extend(other.benchmarks);
        self.pairings.extend(other.pairings);
        self.differences.extend(other.differences);
        self.conditions.extend(other.conditions);
        self.incidents.extend(other.incidents);
        self.explanations.extend(other.explanations);
    }
}
