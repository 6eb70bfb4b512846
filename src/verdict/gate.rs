//! Whether a pipeline may go on.

use super::{Judged, Verdict};
use crate::model::{Backup, Incident, Seconds, Speed};

/// In seconds; also more than any two time zones differ by.
const DAY: i64 = 86_400;

/// In rising order of severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Passed,
    Undecided,
    Failed,
}

/// What the user requires of each database's latest backup.
#[derive(Debug, Clone, Copy, Default)]
pub struct Limits {
    pub floor: Option<Speed>,
    pub max_age: Option<Seconds>,
    /// Seconds since 1970.
    pub now: i64,
}

impl Limits {
    pub fn age_of(self, backup: &Backup) -> Option<Seconds> {
        let started = backup.started?;
        // A bare date may mean the end of that day.
        let latest = started.unix_time() + if started.has_time() { 0 } else { DAY };
        Some(Seconds((self.now - latest).max(0) as f64))
    }

    pub fn freshness(self, backup: &Backup) -> Gate {
        let Some(oldest) = self.max_age else {
            return Gate::Passed;
        };
        let Some(started) = backup.started else {
            return Gate::Undecided;
        };
        // A wrong clock or a misread date would pass for fresh until that day comes.
        if started.unix_time() > self.now + DAY {
            Gate::Undecided
        } else if self.age_of(backup) > Some(oldest) {
            Gate::Failed
        } else {
            Gate::Passed
        }
    }

    pub fn speed(self, backup: &Backup) -> Gate {
        let Some(floor) = self.floor else {
            return Gate::Passed;
        };
        match backup.speed() {
            Some(speed) if speed < floor => Gate::Failed,
            None if backup.outcome.least_speed() < Some(floor) => Gate::Undecided,
            _ => Gate::Passed,
        }
    }

    pub fn of_report(self, judged: &Judged<'_>) -> Gate {
        if self.floor.is_none() && self.max_age.is_none() {
            return Gate::Passed;
        }
        let worst = judged
            .latest_backups()
            .map(|(_, backup)| self.of_backup(backup))
            .max();
        let gate = worst.unwrap_or_else(|| self.of_probes(judged));
        if judged
            .measured
            .incidents
            .iter()
            .any(Incident::may_hide_the_latest)
        {
            return gate.max(Gate::Undecided);
        }
        gate
    }

    fn of_backup(self, backup: &Backup) -> Gate {
        if !backup.finished() {
            return Gate::Failed;
        }
        self.speed(backup).max(self.freshness(backup))
    }

    fn of_probes(self, judged: &Judged<'_>) -> Gate {
        let highest = judged
            .cross_check
            .as_ref()
            .and_then(|check| check.highest_mb_per_s);
        match highest.zip(self.floor) {
            Some((highest, floor)) if highest < floor => Gate::Failed,
            Some(_) => Gate::Passed,
            None => Gate::Undecided,
        }
    }
}

impl From<Verdict> for Gate {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Worse => Self::Failed,
            Verdict::Inconclusive => Self::Undecided,
            Verdict::Better | Verdict::Same => Self::Passed,
        }
    }
}
