//! The backup speeds that probed disks allow, and whether a backup agrees.

use super::band::is_concerning;
use crate::model::{
    Agreement, Bytes, Code, CrossCheck, DiskVerdict, KB, Limit, Pattern, Probe, Report, Speed,
};
use crate::reference::METHOD;
use std::collections::BTreeMap;

/// A backup this far outside the range still agrees: both measurements are noisy.
const SLACK: f64 = 1.25;

/// Lets probes decide the `disk` of the backups taken with them, and returns the latest cross-check.
/// Pasted probes belong to no session, and go with each database's latest backup.
pub fn apply(report: &mut Report) -> Option<CrossCheck> {
    let mut sessions: BTreeMap<Option<&str>, Vec<&Probe>> = BTreeMap::new();
    for probe in &report.probes {
        sessions.entry(probe.session.as_deref()).or_default().push(probe);
    }
    let checks: BTreeMap<_, _> =
        sessions.iter().filter_map(|(&session, probes)| Some((session, of_probes(probes)?))).collect();
    let shown_session = report.probes.last()?.session.as_deref();
    let mut shown = checks.get(&shown_session).cloned();

    let subject = report.subject().and_then(|subject| subject.mb_per_s.filter(|_| subject.band.is_some()));
    let latest = report.latest_backups().next().filter(|_| shown_session.is_none());
    let speed = subject.or(latest.and_then(|(_, backup)| backup.mb_per_s));
    if let (Some(check), Some(speed)) = (&mut shown, speed) {
        (check.backup_mb_per_s, check.backup) = (Some(speed), agreement(check, speed));
    }

    for (index, backup) in report.backups.iter_mut().enumerate() {
        let own = backup.session.as_deref().and_then(|session| checks.get(&Some(session)));
        let is_latest = || report.databases.iter().any(|history| history.latest == index);
        if let Some(check) = own.or(checks.get(&None).filter(|_| is_latest())) {
            backup.disk = super::disk::verdict(backup, Some(check.disk));
        }
    }
    shown
}

/// gbak reads one page at a time, and writes in large blocks.
fn is_like_gbak(probe: &Probe) -> bool {
    match probe.pattern {
        Pattern::RandomRead => probe.depth == Some(1) && probe.block_bytes <= Some(Bytes(32 * KB)),
        _ => probe.block_bytes.is_none_or(|block| block >= Bytes(64 * KB)),
    }
}

fn of_probes(probes: &[&Probe]) -> Option<CrossCheck> {
    let middle = |pattern: Pattern| {
        let usable =
            |probe: &&Probe| probe.pattern == pattern && probe.direct != Some(false) && is_like_gbak(probe);
        let mut matching: Vec<&Probe> = probes.iter().copied().filter(usable).collect();
        let shallowest = matching.iter().map(|probe| probe.depth).min()?;
        matching.retain(|probe| probe.depth == shallowest);
        matching.sort_by(|a, b| a.mb_per_s.0.total_cmp(&b.mb_per_s.0));
        matching.get(matching.len() / 2).copied()
    };
    let [random, sequential, write] =
        [Pattern::RandomRead, Pattern::SequentialRead, Pattern::SequentialWrite].map(middle);
    random.or(sequential).or(write)?;

    // At best the file is read ahead while writes overlap; at worst each page is a random read.
    let narrowest = sequential.into_iter().chain(write).min_by(|a, b| a.mb_per_s.0.total_cmp(&b.mb_per_s.0));
    let highest = narrowest.map(|probe| probe.mb_per_s);
    let lowest = random.zip(write).map(|(random, write)| {
        let read = random.mb_per_s.0.min(highest.map_or(f64::MAX, |speed| speed.0));
        Speed(1.0 / (1.0 / (read * METHOD.backup_share_of_database.0) + 1.0 / write.mb_per_s.0))
    });
    let latency = random.and_then(|probe| probe.mean_latency_us);
    let is_fast = |probe: Option<&Probe>| probe.is_some_and(|probe| !is_concerning(probe.mb_per_s));
    let is_slow = |probe: Option<&Probe>| probe.is_some_and(|probe| is_concerning(probe.mb_per_s));
    let cached = probes.iter().any(|probe| probe.notes.iter().any(|note| note.code == Code::NotDirect));
    // A paced test can show that a disk is slow, but not that it has no cap.
    let paced = probes.iter().any(|probe| probe.notes.iter().any(|note| note.code == Code::Paced));

    let (disk, weakest, culprit) = match (is_slow(sequential), is_slow(write)) {
        (true, true) => (DiskVerdict::Slow, Limit::Disk, sequential),
        (true, false) => (DiskVerdict::Slow, Limit::DatabaseDisk, sequential),
        (false, true) => (DiskVerdict::Slow, Limit::BackupDisk, write),
        _ if latency >= Some(METHOD.rules.suspect_latency_us) => {
            (DiskVerdict::Suspect, Limit::DatabaseDisk, random)
        }
        // Fast reads say nothing about the backup disk.
        _ if cached || latency.is_none() || write.is_none() => (DiskVerdict::Unproven, Limit::Unknown, None),
        _ if is_fast(random)
            && is_fast(write)
            && !paced
            && random.is_some_and(|probe| probe.on_database_file) =>
        {
            (DiskVerdict::Ok, Limit::Unknown, None)
        }
        _ => (DiskVerdict::LikelyOk, Limit::Unknown, None),
    };
    Some(CrossCheck {
        lowest_mb_per_s: lowest,
        highest_mb_per_s: highest,
        backup_mb_per_s: None,
        backup: None,
        disk,
        weakest,
        device: culprit.and_then(|probe| probe.volume.as_ref()?.device.clone()),
        random_read_latency_us: latency,
    })
}

fn agreement(check: &CrossCheck, speed: Speed) -> Option<Agreement> {
    if check.highest_mb_per_s.is_some_and(|highest| speed.0 > highest.0 * SLACK) {
        return Some(Agreement::Faster);
    }
    Some(if speed.0 * SLACK < check.lowest_mb_per_s?.0 { Agreement::Slower } else { Agreement::Agrees })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{MB, Micros};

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
        of_probes(&probes.each_ref()).unwrap()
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
        assert_eq!(places, [Agreement::Slower, Agreement::Agrees, Agreement::Faster]);
    }
}
