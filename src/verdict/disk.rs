//! The answer to "is the disk slow?", claiming no more than the evidence.

use super::band::is_concerning;
use super::caveats::is_too_short;
use crate::model::{Backup, Cache, Code, DiskVerdict, Limit, Seconds, Tool};
use crate::reference::METHOD;

/// Notes that mean the speed is known not to reflect the disks.
const UNREPRESENTATIVE: [Code; 7] = [
    Code::Cached,
    Code::MemoryVolume,
    Code::TooShort,
    Code::Compressed,
    Code::Piped,
    Code::Partial,
    Code::AssumedClock,
];

/// `probed` is what probes of the same disks showed. The first rule that fits decides.
pub fn verdict(backup: &Backup, probed: Option<DiskVerdict>) -> DiskVerdict {
    let speed = backup.mb_per_s.filter(|_| backup.tool == Tool::Gbak);
    let (slow, fast) = (speed.is_some_and(is_concerning), speed.is_some_and(|speed| !is_concerning(speed)));
    let plain = !backup.mode.compressed && !backup.mode.partial && !is_too_short(backup);

    if (slow && plain && backup.limited_by.is_disk()) || probed == Some(DiskVerdict::Slow) {
        DiskVerdict::Slow
    } else if (fast && outlasted_a_burst(backup) && used_real_devices(backup))
        || probed == Some(DiskVerdict::Ok)
    {
        DiskVerdict::Ok
    } else if let Some(open @ (DiskVerdict::Suspect | DiskVerdict::LikelyOk)) = probed {
        open
    } else if UNREPRESENTATIVE.iter().any(|&code| backup.has_note(code)) {
        DiskVerdict::Unproven
    } else if slow && backup.limited_by == Limit::Unknown {
        DiskVerdict::Suspect
    } else if fast && backup.bytes >= Some(METHOD.survey_smallest()) && !backup.mode.is_parallel() {
        DiskVerdict::LikelyOk
    } else {
        DiskVerdict::Unproven
    }
}

/// A throttled volume lets a few seconds' worth through at once, which lifts a short backup over the line.
fn outlasted_a_burst(backup: &Backup) -> bool {
    let time = backup.seconds.map(|time| Seconds(time.0 + METHOD.rules.burst_seconds.0));
    let speed = backup.bytes.zip(time).and_then(|(bytes, time)| bytes.per(time));
    !is_too_short(backup) && speed.is_some_and(|speed| !is_concerning(speed))
}

fn used_real_devices(backup: &Backup) -> bool {
    let (Some(evidence), Some(needed)) = (&backup.evidence, super::cause::needed_bytes(backup)) else {
        return false;
    };
    let written = evidence.backup_volume.as_ref().and_then(|used| used.written);
    backup.cache == Some(Cache::Cold)
        && written >= Some(needed.times(0.7))
        && !backup.has_note(Code::MemoryVolume)
}
