//! What the measurements mean. Every function here is pure.

mod band;
mod cache;
mod cause;
mod caveats;
mod compare;
mod conclusion;
mod cross_check;
mod disk;
mod faster;
mod gate;
mod history;
mod load;
mod metric;
mod parts;
mod projection;
mod rated;
mod repeats;
mod series;
mod stats;

pub use band::is_concerning;
pub use cache::{Cache, cache_of};
pub use cause::{Limit, Proof, Wanted, experiments_wanted};
pub use caveats::{
    Caveat, Weighed, of_benchmark as benchmark_caveats, of_probe as probe_caveats, weigh_incident,
};
pub use compare::{Comparison, Recommendation, Tolerances, Verdict, compare};
pub use conclusion::{
    Advice, Conclusion, DiskAnswer, Finding, Headline, RestoreResult, Tone, change_finding,
    restore_result,
};
pub use cross_check::{Agreement, CrossCheck};
pub use disk::DiskVerdict;
pub use faster::Faster;
pub use gate::{Gate, Limits};
pub use history::{Change, ChangeKind, Growth, History, groups};
pub use load::bytes_read;
pub use metric::Metric;
pub use parts::{Duty, Part, Parts, Way, Weakness, doubt_about_commits, fio_line};
pub use rated::{Rated, Rating};
pub use repeats::{Streams, Summary};
pub use stats::median;

use crate::model::{Backup, Measurements, Restore, Trial};
use cross_check::CrossChecks;

/// Measurements, with every verdict that follows from them.
#[derive(Debug)]
pub struct Judged<'a> {
    pub measured: &'a Measurements,
    /// In the order of the measurements.
    pub backups: Vec<Rated<'a>>,
    /// The oldest first.
    pub restores: Vec<&'a Restore>,
    /// The worst first.
    pub databases: Vec<History>,
    /// Of the latest disk tests.
    pub cross_check: Option<CrossCheck>,
    pub summaries: Vec<Summary>,
    pub streams: Option<Streams>,
    pub comparisons: Vec<Comparison<'a>>,
    pub conclusion: Conclusion,
    subject: Option<usize>,
}

pub fn judge(measured: &Measurements) -> Judged<'_> {
    let databases = history::histories(&measured.backups);
    let checks = CrossChecks::of(measured);
    let backups = rate_all(&measured.backups, &databases, &checks);
    let subject = subject_of(&measured.backups);
    let worst = databases.first().map(|history| &backups[history.latest]);
    let cross_check = checks.shown(subject.map(|row| &backups[row]).or(worst));
    let comparisons: Vec<_> = measured.pairings.iter().map(Comparison::of).collect();
    let is_a_history = subject.is_none() && !backups.is_empty();
    let summaries = if is_a_history {
        Vec::new()
    } else {
        repeats::summaries(measured, &backups, &databases)
    };
    let restores = conclusion::restores_in_order(&measured.restores);
    let conclusion = conclusion::conclude(&conclusion::Grounds {
        measured,
        backups: &backups,
        subject,
        databases: &databases,
        latest_restore: restores.last().copied(),
        cross_check: cross_check.as_ref(),
        comparisons: &comparisons,
    });
    Judged {
        measured,
        streams: repeats::streams(&measured.backups),
        backups,
        restores,
        databases,
        cross_check,
        summaries,
        comparisons,
        conclusion,
        subject,
    }
}

/// Probes go with the backups of their session. Pasted ones have none, and go with each database's latest.
fn rate_all<'a>(
    backups: &'a [Backup],
    databases: &[History],
    checks: &CrossChecks<'_>,
) -> Vec<Rated<'a>> {
    let mut is_latest = vec![false; backups.len()];
    for history in databases {
        is_latest[history.latest] = true;
    }
    let rate = |(backup, is_latest): (&'a Backup, bool)| {
        let probed = checks.for_backup(backup, is_latest);
        Rated::of(backup, probed.map(|check| &check.parts))
    };
    backups.iter().zip(is_latest).map(rate).collect()
}

/// The one backup that a report is about: the only one, or the telling one of a single session.
fn subject_of(backups: &[Backup]) -> Option<usize> {
    let session = backups.last()?.session();
    let is_one_session =
        session.is_some() && backups.iter().all(|backup| backup.session() == session);
    if backups.len() > 1 && !is_one_session {
        return None;
    }
    let failed = backups.iter().position(|backup| !backup.finished());
    let last_alone = backups
        .iter()
        .rposition(|backup| backup.trial() != Some(Trial::Stream));
    failed.or(last_alone).or(Some(backups.len() - 1))
}

impl<'a> Judged<'a> {
    /// The backup that the report is about, unless it is about a history.
    pub fn subject(&self) -> Option<&Rated<'a>> {
        self.subject.map(|row| &self.backups[row])
    }

    /// The latest backup of each database, the worst first.
    pub fn latest_backups(&self) -> impl Iterator<Item = (&History, &Rated<'a>)> {
        let current = self.databases.iter().filter(|history| !history.is_past);
        current.map(|history| (history, &self.backups[history.latest]))
    }

    /// A database's backups, oldest first.
    pub fn backups_of(&self, history: &History) -> impl DoubleEndedIterator<Item = &Rated<'a>> {
        history.rows.iter().map(|&row| &self.backups[row])
    }
}
