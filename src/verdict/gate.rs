//! Whether a pipeline may go on.

use super::{Judged, Verdict};
use crate::model::{Backup, Incident, Moment, Seconds, Speed};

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
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub floor: Option<Speed>,
    pub max_age: Option<Seconds>,
    /// The time that a backup may take.
    pub window: Option<Seconds>,
    /// Seconds since 1970.
    pub now: i64,
}

/// No requirement, as of now.
impl Default for Limits {
    fn default() -> Self {
        Self {
            floor: None,
            max_age: None,
            window: None,
            now: chrono::Utc::now().timestamp(),
        }
    }
}

impl Limits {
    pub fn age_of(self, started: Moment) -> Seconds {
        // A bare date may mean the end of that day.
        let latest = started.unix_time() + if started.has_time() { 0 } else { DAY };
        Seconds((self.now - latest).max(0) as f64)
    }

    /// By a wrong clock or a misread date. It would pass for fresh until that day comes.
    pub fn is_in_the_future(self, started: Moment) -> bool {
        started.unix_time() > self.now + DAY
    }

    pub fn freshness(self, backup: &Backup) -> Gate {
        let Some(oldest) = self.max_age else {
            return Gate::Passed;
        };
        let Some(started) = backup.started else {
            return Gate::Undecided;
        };
        if self.is_in_the_future(started) {
            Gate::Undecided
        } else if self.age_of(started) > oldest {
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

    pub fn is_a_gate(self) -> bool {
        self.floor.is_some() || self.max_age.is_some()
    }

    pub fn of_report(self, judged: &Judged<'_>) -> Gate {
        if !self.is_a_gate() {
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
