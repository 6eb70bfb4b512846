//! The backup speeds that probed disks allow, and whether a backup agrees.

use super::band::is_concerning;
use super::cause::Limit;
use super::disk::DiskVerdict;
use super::rated::{Rated, gbak_speed};
use crate::model::{Backup, Bytes, KB, Micros, Named, Pattern, Probe, Quantity, Speed};
use crate::reference::METHOD;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use strum::{IntoStaticStr, VariantArray};

/// A backup this far outside the range still agrees: both measurements are noisy.
const SLACK: f64 = 1.25;
const LARGEST_PAGE: Bytes = Bytes(32 * KB);
/// With smaller blocks, a sequential test measures latency and not throughput.
const SMALLEST_SEQUENTIAL_BLOCK: Bytes = Bytes(64 * KB);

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
}

/// One for each session that has probes.
pub struct CrossChecks<'a> {
    by_session: HashMap<Option<&'a str>, CrossCheck>,
    latest_session: Option<&'a str>,
}

impl<'a> CrossChecks<'a> {
    pub fn of(probes: &'a [Probe]) -> Self {
        let mut sessions: HashMap<Option<&str>, Vec<&Probe>> = HashMap::new();
        for probe in probes {
            sessions
                .entry(probe.session.as_deref())
                .or_default()
                .push(probe);
        }
        let mut by_session = HashMap::new();
        for (session, probes) in sessions {
            if let Some(check) = Tests::among(&probes).cross_check() {
                by_session.insert(session, check);
            }
        }
        Self {
            by_session,
            latest_session: probes.last().and_then(|probe| probe.session.as_deref()),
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

    /// The latest one, beside the report's one backup; or, if it was pasted, beside the worst database's.
    pub fn latest(
        &self,
        subject: Option<&Rated<'_>>,
        worst: Option<&Rated<'_>>,
    ) -> Option<CrossCheck> {
        let check = self.by_session.get(&self.latest_session)?.clone();
        let backup = if self.latest_session.is_none() {
            subject.or(worst)
        } else {
            subject
        };
        let speed = backup.and_then(|backup| gbak_speed(backup));
        let agreement = speed.and_then(|speed| agreement(&check, speed));
        Some(CrossCheck {
            backup_mb_per_s: speed,
            backup: agreement,
            ..check
        })
    }
}

/// The typical run of each test that resembles a backup's work.
struct Tests<'a> {
    random: Option<&'a Probe>,
    sequential: Option<&'a Probe>,
    write: Option<&'a Probe>,
    write_latency: Option<Micros>,
    any_reached_only_memory: bool,
    any_was_paced: bool,
}

impl<'a> Tests<'a> {
    fn among(probes: &[&'a Probe]) -> Self {
        Self {
            random: typical(probes, Pattern::RandomRead),
            sequential: typical(probes, Pattern::SequentialRead),
            write: typical(probes, Pattern::SequentialWrite),
            write_latency: typical_write_latency(probes),
            any_reached_only_memory: probes.iter().any(|probe| probe.reached_only_memory()),
            any_was_paced: probes.iter().any(|probe| probe.paced),
        }
    }

    fn cross_check(&self) -> Option<CrossCheck> {
        if self.random.or(self.sequential).or(self.write).is_none() && self.write_latency.is_none()
        {
            return None;
        }
        let (disk, weakest) = self.verdict();
        let culprit = match (disk, weakest) {
            (DiskVerdict::Slow, Limit::BackupDisk) => self.write,
            (DiskVerdict::Slow, _) => self.sequential.or(self.random),
            (DiskVerdict::Suspect, _) => self.random,
            _ => None,
        };
        Some(CrossCheck {
            lowest_mb_per_s: self.lowest(),
            highest_mb_per_s: self.highest(),
            backup_mb_per_s: None,
            backup: None,
            disk,
            weakest,
            device: culprit.and_then(|probe| probe.volume.as_ref()?.device.clone()),
            random_read_latency_us: self.latency(),
            write_latency_us: self.write_latency,
            reads_tested: self.random.or(self.sequential).is_some(),
            writes_tested: self.write.is_some(),
        })
    }

    fn latency(&self) -> Option<Micros> {
        self.random?.mean_latency_us
    }

    /// At best the file is read ahead while the writes overlap.
    fn highest(&self) -> Option<Speed> {
        let tests = [self.sequential, self.write].into_iter().flatten();
        tests.map(|probe| probe.mb_per_s).reduce(Quantity::min)
    }

    /// At worst each page is a random read, and reading and writing take turns.
    fn lowest(&self) -> Option<Speed> {
        let read = self.random?.mb_per_s.min(self.highest()?);
        let as_backup = read * METHOD.backup_share_of_database.value();
        let seconds_per_mb = 1.0 / as_backup.value() + 1.0 / self.write?.mb_per_s.value();
        Some(Speed(1.0 / seconds_per_mb))
    }

    fn verdict(&self) -> (DiskVerdict, Limit) {
        let is_slow =
            |probe: Option<&Probe>| probe.is_some_and(|probe| is_concerning(probe.mb_per_s));
        match (is_slow(self.sequential), is_slow(self.write)) {
            (true, true) => return (DiskVerdict::Slow, Limit::Disk),
            (true, false) => return (DiskVerdict::Slow, Limit::DatabaseDisk),
            (false, true) => return (DiskVerdict::Slow, Limit::BackupDisk),
            (false, false) => {}
        }
        let slowest_request = self
            .latency()
            .into_iter()
            .chain(self.write_latency)
            .reduce(Quantity::max);
        if slowest_request >= Some(METHOD.rules.slow_latency_us) {
            return (DiskVerdict::Slow, Limit::DatabaseDisk);
        }
        if slowest_request >= Some(METHOD.rules.suspect_latency_us) {
            return (DiskVerdict::Suspect, Limit::DatabaseDisk);
        }
        // Fast reads say nothing about the backup disk.
        if self.any_reached_only_memory || self.latency().is_none() || self.write.is_none() {
            return (DiskVerdict::Unproven, Limit::Unknown);
        }
        // A paced test can miss a cap, and a host's cache can hold a scratch file.
        let read_the_database = self.random.is_some_and(|probe| probe.on_database_file);
        let is_proof = read_the_database && !self.any_was_paced && !is_slow(self.random);
        (
            if is_proof {
                DiskVerdict::Ok
            } else {
                DiskVerdict::LikelyOk
            },
            Limit::Unknown,
        )
    }
}

/// gbak reads one page at a time, and writes in large blocks.
fn is_like_gbak(probe: &Probe) -> bool {
    match probe.pattern {
        Pattern::RandomRead => probe.depth == Some(1) && probe.block_bytes <= Some(LARGEST_PAGE),
        _ => probe
            .block_bytes
            .is_none_or(|block| block >= SMALLEST_SEQUENTIAL_BLOCK),
    }
}

/// Of pages written one at a time. fio's own latency leaves out the flush after each, and its IOPS do not.
fn typical_write_latency(probes: &[&Probe]) -> Option<Micros> {
    let is_like_a_commit = |probe: &&&Probe| {
        matches!(
            probe.pattern,
            Pattern::RandomWrite | Pattern::SequentialWrite
        ) && probe.depth == Some(1)
            && probe.block_bytes.is_some_and(|block| block <= LARGEST_PAGE)
            && probe.direct != Some(false)
    };
    let by_iops = |probe: &&Probe| Some(Micros(1e6 / probe.iops.filter(|iops| *iops > 0.0)?));
    let mut latencies: Vec<Micros> = probes
        .iter()
        .filter(is_like_a_commit)
        .filter_map(by_iops)
        .collect();
    latencies.sort_by(Quantity::order);
    latencies.get(latencies.len() / 2).copied()
}

/// The middle one by speed, among those with the shallowest queue.
fn typical<'a>(probes: &[&'a Probe], pattern: Pattern) -> Option<&'a Probe> {
    let mut usable = probes.to_vec();
    usable.retain(|probe| {
        probe.pattern == pattern && probe.direct != Some(false) && is_like_gbak(probe)
    });
    let shallowest = usable.iter().map(|probe| probe.depth).min()?;
    usable.retain(|probe| probe.depth == shallowest);
    usable.sort_by(|a, b| a.mb_per_s.order(&b.mb_per_s));
    usable.get(usable.len() / 2).copied()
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
    use crate::model::MB;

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
        Tests::among(&probes.each_ref()).cross_check().unwrap()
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
