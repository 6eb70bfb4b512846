//! The limit by what a sample did when it was taken again, and by the tests beside it.

use super::{Limit, Proof, counters};
use crate::model::{Backup, Gain, Obstacle, Quantity, Retake, Route, Share, Speed};
use crate::reference::is_concerning;
use crate::verdict::cache::{Cache, is_cached};
use crate::verdict::disk::steady_speed;
use crate::verdict::parts::{Part, Parts, Way, is_starved};
use std::ops::Range;

/// A backup is at a disk's limit within these factors of its tested speed. It is smaller than what it
/// reads, and a short one gains from a burst.
const AT_THE_LIMIT: Range<f64> = 0.5..2.2;
/// Two takes of one sample differ by up to a third by chance, and by more on a starved processor.
const CLEAR_GAIN: Gain = Gain(1.6);
const NO_GAIN: Gain = Gain(1.3);
/// `-se` also saves the processor's work of packing rows, which alone gains up to four times.
const GAIN_OF_A_CONNECTION: Gain = Gain(5.0);
const GAIN_OF_A_CHATTY_CONNECTION: Gain = Gain(2.0);
/// A disk that can deliver this many times as much does not hold a backup back.
const AMPLE: f64 = 4.0;
/// Waits that are this small a part of the time leave nothing for a retake to find.
const LITTLE: Share = Share(0.15);

/// The retakes that can add something to a sample.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wanted {
    Neither,
    ByService,
    Both,
}

pub fn experiments_wanted(sample: &Backup) -> Wanted {
    if counters::limit_of(sample).is_disk() {
        Wanted::Neither
    } else if was_seen_not_to_wait(sample) {
        Wanted::ByService
    } else {
        Wanted::Both
    }
}

fn was_seen_not_to_wait(backup: &Backup) -> bool {
    backup.evidence().is_some_and(|evidence| {
        let time = evidence.time;
        evidence.engine_seen
            && !evidence.waits_are_hidden
            && time.on_any_disk() + time.mixed + time.unexplained < LITTLE
    })
}

/// The share of a core that was to be had, if it was too small.
pub fn shortage_of_processor(backup: &Backup) -> Option<Share> {
    let share = backup.experiments()?.processor.map(|test| test.share);
    share.filter(|_| is_starved(share))
}

pub fn slow_disk_at_its_limit(
    backup: &Backup,
    cache: Option<Cache>,
    parts: &Parts,
) -> Option<Limit> {
    backup.session()?;
    let speed = steady_speed(backup)?;
    let is_reached = |part: &Part| {
        part.is_weak()
            && part.mb_per_s.is_some_and(|limit| {
                is_concerning(limit) && AT_THE_LIMIT.contains(&speed.over(limit))
            })
    };
    match (
        is_reached(&parts.reading) && !is_cached(cache),
        is_reached(&parts.writing),
    ) {
        (true, true) => Some(Limit::Disk),
        (true, false) => Some(Limit::DatabaseDisk),
        (false, true) => Some(Limit::BackupDisk),
        (false, false) => None,
    }
}

pub fn limit_of(
    backup: &Backup,
    cache: Option<Cache>,
    tested: Option<&Parts>,
) -> Option<(Limit, Proof)> {
    let experiments = backup.experiments()?;
    let speed = steady_speed(backup).filter(|_| backup.finished())?;
    let shortage = shortage_of_processor(backup);
    let from_cache = experiments.again.map(Retake::gain);
    let disk_was_no_limit = is_cached(cache)
        || was_seen_not_to_wait(backup)
        || tested.is_some_and(|parts| server_reads_amply(&parts.reading, speed));

    let clear_gain = shortage.map_or(CLEAR_GAIN, |Share(share)| CLEAR_GAIN / share);
    if from_cache >= Some(clear_gain) {
        // If the disk cannot have made the difference, something else came and went.
        return (!disk_was_no_limit).then_some((Limit::DatabaseDisk, Proof::FromCache));
    }
    if shortage.is_some() {
        return Some((Limit::Cpu, Proof::ShareOfProcessor));
    }
    if let Some(retake) = experiments.by_service {
        let needed = if retake.is_held_back || counters::is_chatty(backup) {
            GAIN_OF_A_CHATTY_CONNECTION
        } else {
            GAIN_OF_A_CONNECTION
        };
        if retake.gain() >= needed {
            return Some((Limit::Connection, Proof::ByService));
        }
    }
    let connection_was_no_limit = match backup.route()? {
        Route::Embedded | Route::LocalService => true,
        Route::LocalServer => experiments
            .by_service
            .is_some_and(|retake| !retake.is_held_back),
        Route::RemoteServer | Route::RemoteService => false,
    };
    let gained_nothing = from_cache.is_some_and(|gain| gain < NO_GAIN);
    (gained_nothing && disk_was_no_limit && connection_was_no_limit)
        .then_some((Limit::Cpu, Proof::NothingElse))
}

/// No gain from the cache proves nothing by itself: an engine can be set to bypass it.
fn server_reads_amply(reading: &Part, needed: Speed) -> bool {
    let all_was_cached =
        reading.not_tested == Some(Obstacle::Cached) && reading.latency_us.is_none();
    reading.tested_by == Some(Way::Server)
        && (all_was_cached || reading.mb_per_s >= Some(needed * AMPLE))
}
