//! What share of a processor core is to be had, here and in the server.

use crate::firebird::session::{Requests, Session};
use crate::model::{Quantity, Share};
use anyhow::Result;
use std::time::{Duration, Instant};

/// Several of a scheduler's turns, and of a container quota's periods.
const LENGTH: Duration = Duration::from_millis(250);
/// Between two looks at the clock, only another program or the host takes this long.
const TAKEN_AWAY: Duration = Duration::from_micros(200);
/// About a millisecond's counting: short enough to be done within one turn.
const SHORT_COUNT: u32 = 10_000;
const TRIES: usize = 20;

/// Keeps one thread busy, and adds up the moments at which it was not running.
pub fn own_share() -> Share {
    let start = Instant::now();
    let (mut last, mut lost) = (start, Duration::ZERO);
    while last - start < LENGTH {
        let now = Instant::now();
        if now - last >= TAKEN_AWAY {
            lost += now - last;
        }
        last = now;
    }
    Share(1.0 - lost.div_duration_f64(last - start))
}

/// The best of many short counts shows a whole core's speed, and a long one what is really to be had.
/// That also holds for a server in a container or on another machine.
fn share_in_server(requests: &mut Requests<'_>) -> Result<Option<Share>> {
    let (mut round_trip, mut short) = (Duration::MAX, Duration::MAX);
    let start = Instant::now();
    for _ in 0..TRIES {
        round_trip = round_trip.min(requests.count_to(0)?);
        short = short.min(requests.count_to(SHORT_COUNT)?);
        if start.elapsed() >= LENGTH * 2 {
            break;
        }
    }
    let counting = short.saturating_sub(round_trip);
    // On a distant server the round trips vary by more than the counting takes.
    if counting < round_trip / 4 {
        return Ok(None);
    }
    let times = (LENGTH / 2).div_duration_f64(counting).clamp(1.0, 2000.0) as u32;
    let long = requests.count_to(SHORT_COUNT * times)?;
    let share = (counting * times).div_duration_f64(long.saturating_sub(round_trip));
    Ok(Some(Share(share.min(1.0))))
}

/// The lower of the two. Our own counts on another machine too, since it delays our timing.
pub fn share_with(session: &mut Session) -> Result<Share> {
    let mut requests = session.requests()?;
    let in_server = share_in_server(&mut requests)?;
    requests.finish()?;
    let own = own_share();
    Ok(in_server.map_or(own, |in_server| in_server.min(own)))
}
