//! The backup speeds that probed disks allow, and whether a backup agrees.

use super::cause::Limit;
use super::disk::DiskVerdict;
use super::parts::{Duty, Part, Parts, typical};
use super::rated::{Rated, gbak_speed};
use crate::model::{
    Backup, CommitTest, Incident, Measurements, Micros, Moment, Named, Pattern, Probe, Quantity,
    Speed,
};
use crate::reference::METHOD;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use strum::{IntoStaticStr, VariantArray};

/// A backup this far outside the range still agrees: both measurements are noisy.
const SLACK: f64 = 1.25;

/// How a backup's speed stands to what the probes allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Agreement {
    Agrees,
    Faster,
    Slower,
}
impl Named for Agreement {}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CrossCheck {
    pub lowest_mb_per_s: Option<Speed>,
    pub highest_mb_per_s: Option<Speed>,
    pub backup_mb_per_s: Option<Speed>,
    pub backup: Option<Agreement>,
    pub disk: DiskVerdict,
    /// The disk that cannot deliver, or that is suspect.
    pub weakest: Limit,
    pub device: Option<String>,
    pub random_read_latency_us: Option<Micros>,
    /// Of a small write that waits for the disk, as a commit does.
    pub write_latency_us: Option<Micros>,
    pub reads_tested: bool,
    pub writes_tested: bool,
    /// The conclusion has them, with what a backup adds.
    #[serde(skip)]
    pub parts: Parts,
}

/// One for each session that has tests.
pub struct CrossChecks<'a> {
    by_session: HashMap<Option<&'a str>, CrossCheck>,
    latest_session: Option<&'a str>,
}

impl<'a> CrossChecks<'a> {
    pub fn of(measured: &'a Measurements) -> Self {
        let mut sessions: HashMap<Option<&str>, Tests<'_>> = HashMap::new();
        for probe in &measured.probes {
            sessions
                .entry(probe.session.as_deref())
                .or_default()
                .probes
                .push(probe);
        }
        for test in &measured.commits {
            sessions
                .entry(test.session.as_deref())
                .or_default()
                .commits
                .push(test);
        }
        let last_probe = measured
            .probes
            .last()
            .map(|probe| (probe.started, &probe.session));
        let last_commits = measured
            .commits
            .last()
            .map(|test| (test.started, &test.session));
        let latest = [last_commits, last_probe].into_iter().flatten();
        let latest = latest.max_by_key(|(started, _)| started.map_or(i64::MAX, Moment::unix_time));
        let latest_session = latest.and_then(|(_, session)| session.as_deref());
        // An incident does not say which session it is from.
        let incidents = if sessions.len() == 1 {
            &measured.incidents[..]
        } else {
            &[]
        };
        let checks = sessions
            .into_iter()
            .map(|(session, tests)| (session, tests.cross_check(incidents)));
        Self {
            by_session: checks.collect(),
            latest_session,
        }
    }

    pub fn for_backup<'b>(&'b self, backup: &'b Backup, is_latest: bool) -> Option<&'b CrossCheck> {
        let by_session: &HashMap<Option<&str>, _> = &self.by_session;
        if backup.session().is_some()
            && let Some(own) = by_session.get(&backup.session())
        {
            return Some(own);
        }
        if is_latest {
            by_session.get(&None)
        } else {
            None
        }
    }

    /// Those that go with the report's one backup, or with the worst database's latest; else the latest.
    pub fn shown(&self, backup: Option<&Rated<'_>>) -> Option<CrossCheck> {
        let Some(check) = backup.and_then(|backup| self.for_backup(backup, true)) else {
            return self.by_session.get(&self.latest_session).cloned();
        };
        let check = check.clone();
        let speed = backup.and_then(|backup| gbak_speed(backup));
        let agreement = speed.and_then(|speed| agreement(&check, speed));
        Some(CrossCheck {
            backup_mb_per_s: speed,
            backup: agreement,
            ..check
        })
    }
}

#[derive(Default)]
struct Tests<'a> {
    probes: Vec<&'a Probe>,
    commits: Vec<&'a CommitTest>,
}

impl Tests<'_> {
    fn cross_check(&self, incidents: &[Incident]) -> CrossCheck {
        let parts = Parts::of_tests(&self.probes, &self.commits, incidents);
        let weak = parts.weak();
        let is_slow = |part: &Part| part.disk == DiskVerdict::Slow;
        let weakest = match weak.first() {
            _ if is_slow(&parts.reading) && is_slow(&parts.writing) => Limit::Disk,
            Some((Duty::Writing, _)) => Limit::BackupDisk,
            Some(_) => Limit::DatabaseDisk,
            None => Limit::Unknown,
        };
        // At best the file is read ahead while the writes overlap.
        let speeds = [parts.reading.mb_per_s, parts.writing.mb_per_s];
        let highest = speeds.into_iter().flatten().reduce(Quantity::min);
        CrossCheck {
            lowest_mb_per_s: self.lowest(highest, &parts),
            highest_mb_per_s: highest,
            backup_mb_per_s: None,
            backup: None,
            disk: parts.verdict(),
            weakest,
            device: weak.first().and_then(|(_, part)| part.device()),
            random_read_latency_us: parts.reading.latency_us,
            write_latency_us: parts.committing.latency_us,
            reads_tested: parts.reading.latency_us.is_some() || parts.reading.mb_per_s.is_some(),
            writes_tested: parts.writing.mb_per_s.is_some(),
            parts,
        }
    }

    /// At worst each page is a random read, and reading and writing take turns.
    fn lowest(&self, highest: Option<Speed>, parts: &Parts) -> Option<Speed> {
        let read = typical(&self.probes, Pattern::RandomRead)?
            .mb_per_s
            .min(highest?);
        let as_backup = read * METHOD.backup_share_of_database.value();
        let seconds_per_mb = 1.0 / as_backup.value() + 1.0 / parts.writing.mb_per_s?.value();
        Some(Speed(1.0 / seconds_per_mb))
    }
}

fn agreement(check: &CrossCheck, speed: Speed) -> Option<Agreement> {
    if check
        .highest_mb_per_s
        .is_some_and(|highest| speed > highest * SLACK)
    {
        return Some(Agreement::Faster);
    }
    let is_slower = speed * SLACK < check.lowest_mb_per_s?;
    Some(if is_slower {
        Agreement::Slower
    } else {
        Agreement::Agrees
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Bytes, KB, MB};

    fn check(random: f64, sequential: f64, write: f64, on_database_file: bool) -> CrossCheck {
        let probe = |pattern, block, speed: f64| Probe {
            pattern,
            block_bytes: Some(Bytes(block)),
            depth: Some(1),
            mb_per_s: Speed(speed),
            mean_latency_us: Some(Micros(block as f64 / MB as f64 / speed * 1e6)),
            on_database_file,
            ..Probe::default()
        };
        let probes = [
            probe(Pattern::RandomRead, 8 * KB, random),
            probe(Pattern::SequentialRead, MB, sequential),
            probe(Pattern::SequentialWrite, MB, write),
        ];
        let commits = CommitTest {
            latency_us: Micros(300.0),
            ..CommitTest::default()
        };
        let tests = Tests {
            probes: probes.iter().collect(),
            commits: vec![&commits],
        };
        tests.cross_check(&[])
    }

    #[test]
    fn probes_claim_no_more_than_they_show() {
        assert_eq!(check(15.0, 15.0, 500.0, true).weakest, Limit::DatabaseDisk);
        assert_eq!(check(80.0, 500.0, 15.0, true).weakest, Limit::BackupDisk);
        assert_eq!(check(1.8, 100.0, 100.0, true).disk, DiskVerdict::Suspect);
        assert_eq!(check(10.0, 100.0, 100.0, true).disk, DiskVerdict::LikelyOk);
        assert_eq!(check(80.0, 500.0, 500.0, true).disk, DiskVerdict::Ok);
        assert_eq!(check(80.0, 500.0, 500.0, false).disk, DiskVerdict::LikelyOk);
    }

    #[test]
    fn a_backup_is_placed_against_the_range() {
        let disks = check(80.0, 200.0, 200.0, true);
        let places = [12.0, 100.0, 400.0].map(|speed| agreement(&disks, Speed(speed)).unwrap());
        assert_eq!(
            places,
            [Agreement::Slower, Agreement::Agrees, Agreement::Faster]
        );
    }
}
