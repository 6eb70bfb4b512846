//! What held a backup back, from the evidence sampled while it ran.

use crate::model::{Backup, Bytes, Cache, Evidence, Limit, Route, Seconds, Share};

const FEWEST_SAMPLES: u64 = 15;
const SHORTEST_LOOK: Seconds = Seconds(0.5);
/// A cause must account for this much of the time.
const MOST: f64 = 0.5;
/// One disk is named when this much of the waiting on disks was for it.
const CLEARLY: f64 = 0.65;
/// Rows travel in batches, tens of round trips per MB; each blob takes several of its own.
const CHATTY_WAKEUPS_PER_MB: f64 = 300.0;

pub fn has_enough_samples(evidence: &Evidence) -> bool {
    evidence.samples >= FEWEST_SAMPLES && evidence.observed >= SHORTEST_LOOK
}

/// The share of the time spent waiting on any disk.
pub fn disk_wait(evidence: &Evidence) -> Share {
    let time = evidence.time;
    Share(time.read_wait.0 + time.write_wait.0 + time.database_write_wait.0 + time.disk_wait.0)
}

pub fn wakeups_per_mb(backup: &Backup) -> Option<f64> {
    let evidence = backup.evidence.as_ref()?;
    Some(evidence.wakeups? as f64 / (evidence.observed.0 * backup.mb_per_s?.0))
}

pub fn is_chatty(backup: &Backup) -> bool {
    wakeups_per_mb(backup).is_some_and(|wakeups| wakeups >= CHATTY_WAKEUPS_PER_MB)
}

pub fn limit(backup: &Backup) -> Limit {
    let evidence = backup.evidence.as_deref().filter(|evidence| has_enough_samples(evidence));
    let (Some(evidence), Some(_)) = (evidence, backup.mb_per_s) else { return Limit::Unknown };
    let time = evidence.time;
    if disk_wait(evidence).0 >= MOST {
        return disk_limit(backup, evidence);
    }
    if time.cpu_wait.0 >= MOST {
        return Limit::Cpu;
    }
    // The service manager hands `stdout` over in small pieces, one request each.
    let over_the_wire = backup.route == Some(Route::LocalServer)
        || (backup.route == Some(Route::LocalService) && backup.mode.piped);
    if over_the_wire && is_chatty(backup) {
        let waited_little = disk_wait(evidence).0 + time.mixed.0 < MOST;
        return if evidence.engine_seen && waited_little { Limit::Connection } else { Limit::Unknown };
    }
    if time.running.0 + time.cpu_wait.0 >= MOST { Limit::Cpu } else { Limit::Unknown }
}

fn disk_limit(backup: &Backup, evidence: &Evidence) -> Limit {
    let (time, waited) = (evidence.time, disk_wait(evidence).0);
    if time.database_write_wait.0 >= waited * (1.0 - CLEARLY) {
        // Other users write to the database too, and nothing tells their writes from gbak's.
        let alone = !super::caveats::server_was_shared(backup);
        let collected = backup.mode.collects_garbage == Some(true);
        return if alone && collected { Limit::GarbageCollection } else { Limit::Unknown };
    }
    if time.read_wait.0 + time.database_write_wait.0 >= waited * CLEARLY {
        Limit::DatabaseDisk
    } else if time.write_wait.0 >= waited * CLEARLY {
        Limit::BackupDisk
    } else {
        Limit::Disk
    }
}

/// The least that a backup must read in the time observed: indexes and free space are not read.
pub fn needed_bytes(backup: &Backup) -> Option<Bytes> {
    let observed = backup.evidence.as_ref()?.observed.0 / backup.seconds?.0;
    let whole = backup.bytes?.min(backup.database_bytes().unwrap_or(Bytes(u64::MAX)));
    Some(whole.times(observed.min(1.0)))
}

pub fn cache(backup: &Backup) -> Option<Cache> {
    let evidence = backup.evidence.as_ref()?;
    let volume = evidence.database_volume.as_ref().filter(|used| used.volume.device.is_some())?;
    let read = evidence.engine_read.into_iter().chain(volume.read).min()?;
    let share = read.share_of(needed_bytes(backup)?)?.0;
    // Counters that include other readers set an upper bound: they can prove a cache, but not its absence.
    let own = evidence.engine_read.is_some() && !super::caveats::server_was_shared(backup);
    let others_read = super::caveats::other_load(backup) || super::caveats::server_was_shared(backup);
    match share {
        _ if share < 0.2 => Some(Cache::Warm),
        _ if share < 0.7 => Some(Cache::Partly),
        _ => (own || !others_read).then_some(Cache::Cold),
    }
}
