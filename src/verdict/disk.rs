//! The answer to "is the disk slow?", claiming no more than the evidence.

use super::band::is_concerning;
use super::cause::{Cache, Limit, is_cached, needed_bytes, used_memory_volume};
use super::rated::{is_fast, is_slow, is_smaller_than_surveyed, is_too_short};
use crate::model::{Backup, Named};
use crate::reference::METHOD;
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

/// `probed` is what tests of the same disks showed. The first rule that fits decides.
pub fn verdict(
    backup: &Backup,
    cache: Option<Cache>,
    limit: Limit,
    probed: Option<DiskVerdict>,
) -> DiskVerdict {
    let is_plain = !backup.mode.compressed && !backup.mode.partial && !is_too_short(backup);
    if (is_slow(backup) && is_plain && limit.is_disk()) || probed == Some(DiskVerdict::Slow) {
        return DiskVerdict::Slow;
    }
    let proves_both_disks =
        is_fast(backup) && outlasted_a_burst(backup) && used_real_devices(backup, cache);
    if proves_both_disks || probed == Some(DiskVerdict::Ok) {
        return DiskVerdict::Ok;
    }
    if let Some(open @ (DiskVerdict::Suspect | DiskVerdict::LikelyOk)) = probed {
        return open;
    }
    let says_nothing_of_disks = !is_plain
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

/// A throttled volume lets a few seconds' worth through at once, which lifts a short backup over the line.
fn outlasted_a_burst(backup: &Backup) -> bool {
    let (Some(size), Some(time)) = (backup.size(), backup.seconds()) else {
        return false;
    };
    let without_burst = size.per(time + METHOD.rules.burst_seconds);
    !is_too_short(backup) && without_burst.is_some_and(|speed| !is_concerning(speed))
}

fn used_real_devices(backup: &Backup, cache: Option<Cache>) -> bool {
    let (Some(evidence), Some(needed)) = (backup.evidence(), needed_bytes(backup)) else {
        return false;
    };
    let written = evidence
        .backup_volume
        .as_ref()
        .and_then(|used| used.written);
    cache == Some(Cache::Cold)
        && written >= Some(needed.times(MOSTLY))
        && !used_memory_volume(backup)
}
