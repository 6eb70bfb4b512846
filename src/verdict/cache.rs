//! Whether a backup's pages came from a disk or from memory.

use super::load::{bytes_moved, had_other_load, server_was_shared};
use crate::model::{Backup, Bytes, Named, Quantity, Share};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// The database was cached if less than this of what the backup needed came from its device.
const WARM_BELOW: Share = Share(0.2);
const PARTLY_WARM_BELOW: Share = Share(0.7);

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

pub fn is_cached(cache: Option<Cache>) -> bool {
    matches!(cache, Some(Cache::Warm | Cache::Partly))
}

/// The least that a backup must read in the time observed: indexes and free space are not read.
pub fn needed_bytes(backup: &Backup) -> Option<Bytes> {
    let observed = backup.evidence()?.observed.over(backup.seconds()?);
    let size = bytes_moved(backup)?;
    let whole = backup
        .database_bytes()
        .map_or(size, |database| size.min(database));
    Some(whole.times(observed.min(1.0)))
}

pub fn cache_of(backup: &Backup) -> Option<Cache> {
    let evidence = backup.evidence()?;
    let used = evidence.database_volume.as_ref()?;
    used.volume.device.as_ref()?;
    // Only the first file's device is watched.
    let has_one_file = backup
        .facts()
        .is_none_or(|facts| facts.more_files.is_empty());
    let read = [evidence.engine_read, used.read.filter(|_| has_one_file)]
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

pub fn used_memory_volume(backup: &Backup) -> bool {
    backup
        .evidence()
        .is_some_and(|evidence| evidence.volumes().any(|used| used.volume.is_memory()))
}

/// With this many page buffers, Firebird by default reads past the system's cache, and so without read-ahead.
pub fn may_bypass_the_cache(backup: &Backup) -> bool {
    const FILE_SYSTEM_CACHE_THRESHOLD: u32 = 65_536;
    backup.facts().and_then(|facts| facts.page_buffers) >= Some(FILE_SYSTEM_CACHE_THRESHOLD)
}
