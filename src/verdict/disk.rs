//! The answer to "is the disk slow?", claiming no more than the evidence.

use super::cache::{Cache, is_cached, needed_bytes, used_memory_volume};
use super::cause::Limit;
use super::load;
use super::parts::Parts;
use super::rated::{gbak_speed, is_fast, is_slow, is_smaller_than_surveyed, is_too_short};
use crate::model::{Backup, Named, Remark, Speed};
use crate::reference::{is_concerning, outlasts_a_burst};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// The backup counts as written to its device if the device took this part of it.
const MOSTLY: f64 = 0.7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum DiskVerdict {
    Slow,
    Suspect,
    Unproven,
    LikelyOk,
    Ok,
}
impl Named for DiskVerdict {}

/// `tested` is what tests of the same disks showed.
pub fn verdict(
    backup: &Backup,
    cache: Option<Cache>,
    limit: Limit,
    tested: Option<&Parts>,
) -> DiskVerdict {
    let alone = of_backup_alone(backup, cache, limit);
    let Some(tested) = tested else {
        return alone;
    };
    let parts = tested.with_backup(backup, cache, limit);
    if let Some((_, worst)) = parts.weak().first() {
        return worst.disk;
    }
    // Quick commits take nothing from what a backup shows, and add nothing to it.
    if !tested.reading.was_tried() && !tested.writing.was_tried() {
        return alone;
    }
    match parts.verdict() {
        DiskVerdict::Unproven if parts.committing.was_tried() => alone.min(DiskVerdict::Unproven),
        DiskVerdict::Unproven => alone,
        verdict => verdict,
    }
}

/// The first rule that fits decides.
fn of_backup_alone(backup: &Backup, cache: Option<Cache>, limit: Limit) -> DiskVerdict {
    if is_held_back(backup, limit) {
        let crowding = match limit {
            Limit::DatabaseDisk => load::on_database_disk(backup),
            Limit::BackupDisk => load::on_backup_disk(backup),
            _ => load::on_database_disk(backup).or(load::on_backup_disk(backup)),
        };
        return if crowding.is_some() {
            DiskVerdict::Suspect
        } else {
            DiskVerdict::Slow
        };
    }
    if outlasted_a_burst(backup) && cache == Some(Cache::Cold) && wrote_to_a_device(backup) {
        return DiskVerdict::Ok;
    }
    let says_nothing_of_disks = !is_plain(backup)
        || backup.mode.piped
        || is_cached(cache)
        || used_memory_volume(backup)
        || backup.figures().doubts.clock_is_assumed;
    if says_nothing_of_disks {
        DiskVerdict::Unproven
    } else if is_slow(backup) && limit == Limit::Unknown {
        DiskVerdict::Suspect
    } else if is_fast(backup) && !is_smaller_than_surveyed(backup) && !backup.mode.is_parallel() {
        DiskVerdict::LikelyOk
    } else {
        DiskVerdict::Unproven
    }
}

fn is_plain(backup: &Backup) -> bool {
    !backup.mode.compressed && !backup.mode.partial && !is_too_short(backup)
}

pub fn steady_speed(backup: &Backup) -> Option<Speed> {
    let whole = gbak_speed(backup)?;
    let steady = backup
        .experiments()
        .and_then(|experiments| experiments.steady_mb_per_s);
    Some(steady.unwrap_or(whole))
}

/// Whether a disk kept the backup at or below the line.
pub fn is_held_back(backup: &Backup, limit: Limit) -> bool {
    limit.is_disk() && is_plain(backup) && steady_speed(backup).is_some_and(is_concerning)
}

fn outlasted_a_burst(backup: &Backup) -> bool {
    let (Some(size), Some(time)) = (backup.size(), backup.seconds()) else {
        return false;
    };
    is_fast(backup) && !is_too_short(backup) && outlasts_a_burst(size, time)
}

pub fn wrote_to_a_device(backup: &Backup) -> bool {
    let (Some(evidence), Some(needed)) = (backup.evidence(), needed_bytes(backup)) else {
        return false;
    };
    let Some(used) = &evidence.backup_volume else {
        return false;
    };
    // What passes through us is flushed as it comes, which needs no counters to show.
    let has_arrived =
        backup.remarks.contains(&Remark::Relayed) || used.written >= Some(needed.times(MOSTLY));
    has_arrived && !used_memory_volume(backup)
}
