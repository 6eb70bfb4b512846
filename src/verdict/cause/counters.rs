//! The limit by the thread states and device counters that were sampled while a backup ran.

use super::Limit;
use crate::model::{Backup, Evidence, Quantity, Remark, Route, Seconds, Share, VolumeUse};
use crate::verdict::load::server_was_shared;

const FEWEST_SAMPLES: u64 = 15;
const SHORTEST_LOOK: Seconds = Seconds(0.5);
/// A cause must account for this much of the time.
const MOST: Share = Share(0.5);
/// A backup that waited this much for disks may have been held back by them, so nothing else is named.
const MUCH: Share = Share(0.3);
/// Read-ahead lets a backup compute while its disk works. So it is the limit if it is this busy,
/// though the backup waits for it only a part of the time.
const SATURATED: Share = Share(0.75);
/// Waiting this much makes a disk the limit however busy it was.
const FAR_MOST: Share = Share(0.65);
/// `time` and Windows must show this much computing to clear the disks, since they cannot show what the rest was.
const NEARLY_ALL: Share = Share(0.75);
/// One disk is named when this part of the waiting on disks was for it.
const CLEARLY: f64 = 0.65;
/// Rows travel in batches, tens of round trips per MB; each blob takes several of its own.
const CHATTY_ROUND_TRIPS_PER_MB: f64 = 300.0;

pub fn has_enough_samples(evidence: &Evidence) -> bool {
    evidence.samples >= FEWEST_SAMPLES && evidence.observed >= SHORTEST_LOOK
}

/// gbak wakes once for each answer from the server.
pub fn round_trips_per_mb(backup: &Backup) -> Option<f64> {
    let evidence = backup.evidence()?;
    let megabytes = backup.speed()?.value() * evidence.observed.value();
    Some(evidence.wakeups? as f64 / megabytes)
}

pub fn is_chatty(backup: &Backup) -> bool {
    round_trips_per_mb(backup) >= Some(CHATTY_ROUND_TRIPS_PER_MB)
}

/// By the output of `time` in a paste. It counts gbak alone, and no server.
pub fn share_of_computing(backup: &Backup) -> Option<Share> {
    if backup.mode.is_parallel() || backup.mode.piped {
        return None;
    }
    Some(Share(
        backup.processor_time()?.over(backup.seconds()?).min(1.0),
    ))
}

pub fn limit_of(backup: &Backup) -> Limit {
    let Some(evidence) = backup.evidence() else {
        return if share_of_computing(backup) >= Some(NEARLY_ALL) {
            Limit::Cpu
        } else {
            Limit::Unknown
        };
    };
    if !has_enough_samples(evidence) || backup.speed().is_none() {
        return Limit::Unknown;
    }
    let time = evidence.time;
    let waited = time.on_any_disk();
    if time.cpu_wait >= MOST {
        return Limit::Cpu;
    }
    if waited >= MUCH {
        // A starved processor also delays the drivers, and whatever stands in for a virtual disk.
        let is_saturated = waited > time.mixed
            && time.cpu_wait < MUCH
            && waited_for_a_saturated_disk(backup, evidence);
        return if waited >= FAR_MOST || is_saturated {
            disk_limit(backup, evidence)
        } else {
            Limit::Unknown
        };
    }
    if passes_through_a_local_connection(backup) && is_chatty(backup) {
        // Only a server that is seen not to wait for its disk leaves the connection as the cause.
        let waited_little = waited + time.mixed < MOST;
        return if evidence.engine_seen && waited_little {
            Limit::Connection
        } else {
            Limit::Unknown
        };
    }
    let enough = if evidence.waits_are_hidden {
        NEARLY_ALL
    } else {
        MOST
    };
    if time.running + time.cpu_wait >= enough {
        Limit::Cpu
    } else {
        Limit::Unknown
    }
}

fn waited_for_a_saturated_disk(backup: &Backup, evidence: &Evidence) -> bool {
    let time = evidence.time;
    let is_saturated = |used: &Option<VolumeUse>| {
        used.as_ref()
            .is_some_and(|used| used.busy >= Some(SATURATED))
    };
    if time.on_database_disk() > time.write_wait {
        return is_saturated(&evidence.database_volume);
    }
    // We wait for the disk ourselves only while all our blocks are queued for it.
    is_saturated(&evidence.backup_volume) || backup.remarks.contains(&Remark::Relayed)
}

fn passes_through_a_local_connection(backup: &Backup) -> bool {
    match backup.route() {
        Some(Route::LocalServer) => true,
        // The service manager hands `stdout` over in small pieces, one request each.
        Some(Route::LocalService) => backup.mode.piped,
        _ => false,
    }
}

fn disk_limit(backup: &Backup, evidence: &Evidence) -> Limit {
    let time = evidence.time;
    let waited = time.on_any_disk();
    if time.database_write_wait >= waited * (1.0 - CLEARLY) {
        // Other users write to the database too, and nothing tells their writes from gbak's.
        let collected_alone =
            backup.mode.collects_garbage == Some(true) && !server_was_shared(backup);
        return if collected_alone {
            Limit::GarbageCollection
        } else {
            Limit::Unknown
        };
    }
    if time.on_database_disk() >= waited * CLEARLY {
        Limit::DatabaseDisk
    } else if time.write_wait >= waited * CLEARLY {
        Limit::BackupDisk
    } else {
        Limit::Disk
    }
}
