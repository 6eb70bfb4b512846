//! Whether a pipeline may go on.

use crate::model::{Backup, Code, Outcome, Report, Seconds, Speed};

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
        match (self.max_age, self.age_of(backup)) {
            (Some(_), None) => Gate::Undecided,
            // A wrong clock or a misread date would pass for fresh until that day comes.
            (Some(_), _) if backup.started.is_some_and(|started| started.unix_time() > self.now + DAY) => {
                Gate::Undecided
            }
            (Some(oldest), Some(age)) if age > oldest => Gate::Failed,
            _ => Gate::Passed,
        }
    }

    pub fn speed(self, backup: &Backup) -> Gate {
        let Some(floor) = self.floor else { return Gate::Passed };
        match backup.mb_per_s {
            Some(speed) if speed < floor => Gate::Failed,
            None if backup.at_least_mb_per_s < Some(floor) => Gate::Undecided,
            _ => Gate::Passed,
        }
    }

    pub fn of_backups(self, report: &Report) -> Gate {
        if self.floor.is_none() && self.max_age.is_none() {
            return Gate::Passed;
        }
        let judge = |backup: &Backup| {
            if backup.status.finished() {
                self.speed(backup).max(self.freshness(backup))
            } else {
                Gate::Failed
            }
        };
        let of_probes = || {
            let highest = report.cross_check.as_ref()?.highest_mb_per_s?;
            Some(if highest < self.floor? { Gate::Failed } else { Gate::Passed })
        };
        let of_input = if report.has_note(Code::DamagedLatest) { Gate::Undecided } else { Gate::Passed };
        report
            .latest_backups()
            .map(|(_, backup)| judge(backup))
            .max()
            .or_else(of_probes)
            .unwrap_or(Gate::Undecided)
            .max(of_input)
    }
}

impl From<Outcome> for Gate {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Worse => Self::Failed,
            Outcome::Inconclusive => Self::Undecided,
            Outcome::Better | Outcome::Same => Self::Passed,
        }
    }
}
