//! Times empty transactions. With forced writes, each makes the server write a page or two and wait.

use crate::firebird::session::Session;
use crate::measure::load::Meter;
use crate::measure::{check_interrupt, processor};
use crate::model::{CommitTest, Micros, Obstacle, Quantity};
use crate::reference::is_late;
use anyhow::Result;
use std::time::{Duration, Instant};

const MOST_COMMITS: usize = 40;
/// A slow disk shows in fewer, and the test ends after `LONGEST`.
const FEWEST_COMMITS: usize = 10;
const LONGEST: Duration = Duration::from_secs(1);
/// Where the round trips take all of the time, the commit is too short to measure, and not free.
const SHORTEST_COMMIT: Micros = Micros(10.0);
/// Miscounting two of these would carry a commit over the line of a suspect disk.
const LONG_ROUND_TRIP: Duration = Duration::from_millis(1);

pub fn time(session: &mut Session, meter: &Meter) -> Result<Result<CommitTest, Obstacle>> {
    if let Some(obstacle) = session.obstacle_to_commits()? {
        return Ok(Err(obstacle));
    }
    let first_transaction = session.next_transaction()?;
    let (start, totals) = (Instant::now(), meter.totals());
    let (mut commits, mut round_trips) = (Vec::new(), Vec::new());
    while commits.len() < FEWEST_COMMITS
        || (commits.len() < MOST_COMMITS && start.elapsed() < LONGEST)
    {
        check_interrupt()?;
        let commit = session.commit_nothing()?;
        commits.push(commit.both_steps);
        round_trips.push(commit.round_trip);
    }
    let seconds = start.elapsed().into();
    let delivered = meter.since(totals);
    let begun = session
        .next_transaction()?
        .saturating_sub(first_transaction);

    commits.sort();
    round_trips.sort();
    let (trips, round_trip) = (session.round_trips(), round_trips[round_trips.len() / 2]);
    if !trips.are_certain && round_trip >= LONG_ROUND_TRIP {
        return Ok(Err(Obstacle::TooFar));
    }
    // Like is taken from like: a quick commit also had quick round trips.
    let at_percentile = |percent: usize| {
        let place = commits.len() * percent / 100;
        let connection = round_trips[place.min(commits.len() / 2)] * trips.in_a_transaction;
        Micros::from(commits[place].saturating_sub(connection)).max(SHORTEST_COMMIT)
    };
    let count = commits.len() as u64;
    let latency = at_percentile(50);
    let mut test = CommitTest {
        count,
        latency_us: latency,
        p10_latency_us: at_percentile(10).min(latency),
        p90_latency_us: at_percentile(90),
        round_trip_us: round_trip.into(),
        other_transactions: begun.saturating_sub(count + 1),
        seconds,
        delivered_mb_per_s: delivered.and_then(|bytes| bytes.per(seconds)),
        ..CommitTest::default()
    };
    if is_late(latency) {
        test.processor_share = Some(processor::share_with(session)?);
    }
    Ok(Ok(test))
}
