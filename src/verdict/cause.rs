//! What held a backup back, from the evidence sampled while it ran.

use crate::model::{Backup, Bytes, Evidence, MB, Named, Quantity, Route, Seconds, Share};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

const FEWEST_SAMPLES: u64 = 15;
const SHORTEST_LOOK: Seconds = Seconds(0.5);
/// A cause must account for this much of the time.
const MOST: Share = Share(0.5);
/// A backup that waited this much for disks may have been held back by them, so nothing else is named.
const MUCH: Share = Share(0.3);
/// `time` must show this much computing to clear the disks, since it cannot show what the rest was.
const NEARLY_ALL: Share = Share(0.75);
/// One disk is named when this part of the waiting on disks was for it.
const CLEARLY: f64 = 0.65;
/// Rows travel in batches, tens of round trips per MB; each blob takes several of its own.
const CHATTY_ROUND_TRIPS_PER_MB: f64 = 300.0;
/// The database was cached if less than this of what the backup needed came from its device.
const WARM_BELOW: Share = Share(0.2);
const PARTLY_WARM_BELOW: Share = Share(0.7);
/// Read-ahead and a file system's journal add to a backup's own traffic, by this factor and this much.
const OVERHEAD_FACTOR: f64 = 1.5;
const OVERHEAD: Bytes = Bytes(32 * MB);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Limit {
    DatabaseDisk,
    BackupDisk,
    Disk,
    Cpu,
    Connection,
    GarbageCollection,
    Unknown,
}
impl Named for Limit {}

/// Where the database's pages came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Cache {
    Cold,
    Partly,
    Warm,
}
impl Named for Cache {}

impl Limit {
    pub fn is_disk(self) -> bool {
        matches!(self, Self::DatabaseDisk | Self::BackupDisk | Self::Disk)
    }

    pub fn is_other_than_a_disk(self) -> bool {
        matches!(self, Self::Cpu | Self::Connection | Self::GarbageCollection)
    }
}

pub fn is_cached(cache: Option<Cache>) -> bool {
    matches!(cache, Some(Cache::Warm | Cache::Partly))
}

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
    if time.on_any_disk() >= MOST {
        return disk_limit(backup, evidence);
    }
    if time.cpu_wait >= MOST {
        return Limit::Cpu;
    }
    if time.on_any_disk() >= MUCH {
        return Limit::Unknown;
    }
    if passes_through_a_local_connection(backup) && is_chatty(backup) {
        // Only a server that is seen not to wait for its disk leaves the connection as the cause.
        let waited_little = time.on_any_disk() + time.mixed < MOST;
        return if evidence.engine_seen && waited_little {
            Limit::Connection
        } else {
            Limit::Unknown
        };
    }
    if time.running + time.cpu_wait >= MOST {
        Limit::Cpu
    } else {
        Limit::Unknown
    }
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

/// The least that a backup must read in the time observed: indexes and free space are not read.
pub fn needed_bytes(backup: &Backup) -> Option<Bytes> {
    let observed = backup.evidence()?.observed.over(backup.seconds()?);
    let size = backup.size()?;
    let whole = backup
        .database_bytes()
        .map_or(size, |database| size.min(database));
    Some(whole.times(observed.min(1.0)))
}

pub fn cache_of(backup: &Backup) -> Option<Cache> {
    let evidence = backup.evidence()?;
    let used = evidence.database_volume.as_ref()?;
    used.volume.device.as_ref()?;
    let read = [evidence.engine_read, used.read]
        .into_iter()
        .flatten()
        .min()?;
    let from_device = read.share_of(needed_bytes(backup)?)?;
    if from_device < WARM_BELOW {
        return Some(Cache::Warm);
    }
    if from_device < PARTLY_WARM_BELOW {
        return Some(Cache::Partly);
    }
    // Counters that include other readers set an upper bound: they can prove a cache, but not its absence.
    let includes_others =
        server_was_shared(backup) || (evidence.engine_read.is_none() && had_other_load(backup));
    if includes_others {
        None
    } else {
        Some(Cache::Cold)
    }
}

pub fn server_was_shared(backup: &Backup) -> bool {
    let attachments = backup.facts().and_then(|facts| facts.other_attachments);
    let clients = backup
        .evidence()
        .and_then(|evidence| evidence.other_clients);
    attachments > Some(0) || clients == Some(true)
}

pub fn used_memory_volume(backup: &Backup) -> bool {
    backup
        .evidence()
        .is_some_and(|evidence| evidence.volumes().any(|used| used.volume.is_memory()))
}

/// Whether the devices moved clearly more than this backup can account for.
pub fn had_other_load(backup: &Backup) -> bool {
    let (Some(evidence), Some(size)) = (backup.evidence(), backup.size()) else {
        return false;
    };
    let exceeds =
        |seen: Option<Bytes>, own: Bytes| seen > Some(own.times(OVERHEAD_FACTOR) + OVERHEAD);
    if let Some(used) = &evidence.database_volume {
        let own_reads = evidence.engine_read.or(backup.database_bytes());
        if used.read_before == Some(true) || own_reads.is_some_and(|own| exceeds(used.read, own)) {
            return true;
        }
    }
    // On one disk, collecting garbage adds writes of an unknown amount.
    let own_writes_are_known =
        backup.mode.collects_garbage == Some(false) || !evidence.on_one_disk();
    own_writes_are_known
        && evidence
            .backup_volume
            .as_ref()
            .is_some_and(|used| exceeds(used.written, size))
}
