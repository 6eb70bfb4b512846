//! Whether a pipeline may go on.

use crate::model::{Backup, Outcome, Report, Speed};

/// In rising order of severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Passed,
    Undecided,
    Failed,
}

impl Gate {
    pub fn of_backup(backup: &Backup, floor: Speed) -> Self {
        match backup.mb_per_s {
            _ if !backup.status.finished() => Self::Failed,
            Some(speed) if speed < floor => Self::Failed,
            Some(_) => Self::Passed,
            None if backup.at_least_mb_per_s >= Some(floor) => Self::Passed,
            None => Self::Undecided,
        }
    }
}

/// `compared` is whether the comparisons were asked for, and not merely shown.
pub fn gate(report: &Report, floor: Option<Speed>, compared: bool) -> Gate {
    let speed = floor.map_or(Gate::Passed, |floor| {
        let backups = report.latest_backups().map(|(_, backup)| Gate::of_backup(backup, floor)).max();
        let probes = || {
            let highest = report.cross_check.as_ref()?.highest_mb_per_s?;
            Some(if highest < floor { Gate::Failed } else { Gate::Passed })
        };
        backups.or_else(probes).unwrap_or(Gate::Undecided)
    });
    speed.max(match report.conclusion.outcome.filter(|_| compared) {
        Some(Outcome::Worse) => Gate::Failed,
        Some(Outcome::Inconclusive) => Gate::Undecided,
        _ => Gate::Passed,
    })
}
