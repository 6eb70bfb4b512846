//! The time of a full backup, from a sample. It is a range made of bounds, or nothing.

use super::cache::Cache;
use super::disk::steady_speed;
use super::load::{bytes_moved, bytes_of_pages_read, server_was_shared};
use super::rated::Rated;
use crate::model::{Quantity, Route, Seconds, Speed};

/// The rest of a table can be this much faster or slower than its start.
const SLACK: f64 = 1.4;
/// The slowest kinds of table: small blobs through a connection, and very short rows without one.
const WORST_BY_CONNECTION: Speed = Speed(2.0);
const WORST_OTHERWISE: Speed = Speed(15.0);
/// A range whose top is more than this many times its bottom says nothing.
const WIDEST: f64 = 4.0;

pub fn full_backup(sample: &Rated<'_>) -> Option<[Seconds; 2]> {
    // After a sample from the cache, the rest may come from a disk of any speed.
    let was_from_disk =
        sample.cache == Some(Cache::Cold) || (sample.cache.is_none() && sample.limit.is_disk());
    // gbak's count of pages includes other users' reads.
    if !sample.is_sample() || !was_from_disk || server_was_shared(sample) {
        return None;
    }
    let (database, read) = (sample.database_bytes()?, bytes_of_pages_read(sample)?);
    let pages_for_each_byte = read.share_of(bytes_moved(sample)?)?.value();
    let speeds = [sample.speed()?, steady_speed(sample)?].map(|speed| speed * pages_for_each_byte);
    let (slower, faster) = (speeds[0].min(speeds[1]), speeds[0].max(speeds[1]));
    if slower.value() <= 0.0 {
        return None;
    }
    let worst = slower.min(match sample.route()? {
        Route::LocalServer | Route::RemoteServer => WORST_BY_CONNECTION,
        _ => WORST_OTHERWISE,
    });

    // Without the tables' sizes, all that is left may be indexes, or tables of the worst kind.
    let experiments = sample.experiments()?;
    let left = database - read;
    let surely_alike = experiments.last_table.unwrap_or_default() - read;
    let unlike = experiments.other_tables.unwrap_or(left).min(left);
    let spent = sample.evidence()?.observed - experiments.paused.unwrap_or_default();
    let least = spent + faster.time_for(surely_alike) / SLACK;
    let most = (spent + slower.time_for(left - unlike) + worst.time_for(unlike)) * SLACK;
    (most.over(least) <= WIDEST).then_some([least, most])
}
