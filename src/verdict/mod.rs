//! What the measurements mean. Every function here is pure.

mod attention;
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
mod recovery;
mod repeats;
mod series;
mod stats;

pub use attention::{Age, Concern, Count, Need};
pub use cache::{Cache, cache_of};
pub use cause::{Limit, Proof, Wanted, experiments_wanted};
pub use caveats::{
    Caveat, Weighed, of_benchmark as benchmark_caveats, of_probe as probe_caveats, weigh_incident,
};
pub use compare::{Comparison, Recommendation, Tolerances, Verdict, compare};
pub use conclusion::{
    Advice, Conclusion, DiskAnswer, Finding, Headline, RestoreResult, Tone, change_finding,
    finding_of, restore_result, window_findings,
};
pub use cross_check::{Agreement, CrossCheck};
pub use disk::DiskVerdict;
pub use faster::Faster;
pub use gate::{Gate, Limits};
pub use history::{
    Change, ChangeKind, FullName, Growth, History, Lengthening, Name, groups, is_whole,
};
pub use load::bytes_read;
pub use metric::Metric;
pub use parts::{Duty, Part, Parts, Way, Weakness, doubt_about_commits, fio_line};
pub use rated::{Rated, Rating};
pub use recovery::{Recovery, groups as restore_groups};
pub use repeats::{Streams, Summary};
pub use stats::median;

use crate::model::{Backup, Measurements, Trial};
use cross_check::CrossChecks;

/// Measurements, with every verdict that follows from them.
#[derive(Debug)]
pub struct Judged<'a> {
    pub measured: &'a Measurements,
    pub limits: Limits,
    /// In the order of the measurements.
    pub backups: Vec<Rated<'a>>,
    /// The most urgent first.
    pub databases: Vec<History>,
    /// Of backups that the report does not have, those that failed first.
    pub stray_recoveries: Vec<Recovery>,
    /// Of the latest disk tests.
    pub cross_check: Option<CrossCheck>,
    pub summaries: Vec<Summary>,
    pub streams: Option<Streams>,
    pub comparisons: Vec<Comparison<'a>>,
    pub conclusion: Conclusion,
    subject: Option<usize>,
}

pub fn judge(measured: &Measurements, limits: Limits) -> Judged<'_> {
    let mut databases = history::histories(&measured.backups, limits);
    let stray_recoveries = recovery::attach(&measured.restores, &measured.backups, &mut databases);
    let checks = CrossChecks::of(measured);
    let backups = rate_all(&measured.backups, &databases, &checks);
    let databases = attention::ranked(databases, &backups, limits);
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
    let conclusion = conclusion::conclude(&conclusion::Grounds {
        measured,
        backups: &backups,
        subject,
        databases: &databases,
        stray_recoveries: &stray_recoveries,
        limits,
        cross_check: cross_check.as_ref(),
        comparisons: &comparisons,
    });
    Judged {
        measured,
        limits,
        streams: repeats::streams(&measured.backups),
        backups,
        databases,
        stray_recoveries,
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

    /// The restores of each database, in the order of the databases, and then the others.
    pub fn recoveries(&self) -> impl Iterator<Item = &Recovery> {
        let attached = self
            .databases
            .iter()
            .filter_map(|history| history.recovery.as_ref());
        attached.chain(&self.stray_recoveries)
    }

    /// A database's backups, oldest first.
    pub fn backups_of(&self, history: &History) -> impl DoubleEndedIterator<Item = &Rated<'a>> {
        history.rows.iter().map(|&row| &self.backups[row])
    }
}
