//! Repeats one disk operation until its speed is steady.
//!
//! A throttled volume lets a burst through after any pause. So only the later half of a test
//! counts and, when it is paced, only the end of each spell of work.

use super::pace::Neighbours;
use crate::measure::load::Meter;
use crate::measure::pulse::Pulse;
use crate::model::{Bytes, Micros, Probe, Seconds, Speed};
use crate::os;
use crate::reference::{is_concerning, outlasts_a_burst};
use crate::words::Trouble;
use anyhow::{Context, Result};
use hdrhistogram::Histogram;
use std::io;
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_millis(250);
const MOST_WINDOWS: u32 = 200;
/// Longer than the usual opening burst.
const SHORTEST_TEST: Duration = Duration::from_secs(3);
/// A test is steady when its last two quarters differ by less than this.
const STEADY: f64 = 0.04;
const LONGEST_REST: Duration = Duration::from_secs(2);
/// A window in which no request has reached written data is given up after this many widths and requests.
const MOST_EMPTY_WIDTHS: u32 = 4;
const MOST_EMPTY_STEPS: u32 = 100;
/// Waiting for a processor for such a share of a window means that it was starved.
const STARVED: std::ops::Range<f64> = 0.25..0.99;
/// Beside a live server: work this long, then rest several times as long.
const SPELL: Duration = Duration::from_millis(120);
const REST_PER_WORK: u32 = 7;
/// A device under 160 MB/s cannot use up in one spell what a cap at the line has saved during the rest.
/// So where the verdict is still open after a few, `check` goes on with longer spells and the same rests.
const LONG_SPELL: Duration = Duration::from_millis(330);
const SHORT_SPELLS: usize = 2;
/// An answer can be sure after this long at the earliest.
const SHORTEST_BRIEF_TEST: Duration = Duration::from_secs(1);
/// A test during which the machine stood still is begun again, this many times at most.
const MOST_RESTARTS: usize = 2;
const WRITER_CHECK: Duration = Duration::from_millis(20);

/// One kind of request to a disk.
pub trait Operation {
    fn block(&self) -> Bytes;
    /// Makes one request and returns its time, unless it never reached the disk.
    fn step(&mut self) -> io::Result<Option<Duration>>;
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
    fn writes(&self) -> bool {
        false
    }
    /// Whether it asks no more of the disk than one more user does, and so need not be paced.
    fn is_light(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub struct Length {
    pub longest: Duration,
    pub ends: Ending,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    OnTime,
    /// When the figure no longer moves.
    WhenSteady,
    /// When it is clear on which side of the line the disk is.
    WhenSure,
}

struct Window {
    /// In nanoseconds.
    latencies: Histogram<u32>,
    busy: Duration,
    /// It counts towards the speed, but not towards the latency.
    flush: Duration,
    is_paced: bool,
    /// All its requests, counted or not.
    requests: u32,
    /// What the disk moved for everyone while the requests counted.
    delivered: Option<Bytes>,
}

fn rate(windows: &[Window]) -> f64 {
    let requests: u64 = windows.iter().map(|window| window.latencies.len()).sum();
    requests as f64
        / windows
            .iter()
            .map(|window| window.busy + window.flush)
            .sum::<Duration>()
            .as_secs_f64()
}

pub fn time(
    operation: &mut impl Operation,
    length: Length,
    neighbours: &mut Neighbours,
) -> Result<Probe> {
    // After a standstill a throttled volume has a new burst to give, so no part of the test is kept.
    for _ in 0..=MOST_RESTARTS {
        if let Some(windows) = undisturbed_windows(operation, length, neighbours)? {
            return figures_of(&windows, operation.block());
        }
    }
    anyhow::bail!(Trouble::StoodStill)
}

/// None if the machine stood still meanwhile.
fn undisturbed_windows(
    operation: &mut impl Operation,
    length: Length,
    neighbours: &mut Neighbours,
) -> Result<Option<Vec<Window>>> {
    let meter = neighbours.meter(operation.writes() && !operation.is_light());
    neighbours.take_rest()?;
    neighbours.begin_test(operation.writes());
    let (began, pulse) = (Instant::now(), Pulse::start());
    let width = WINDOW.max(length.longest / MOST_WINDOWS);
    let mut windows = Vec::new();
    loop {
        crate::measure::check_interrupt()?;
        let start = Instant::now();
        let is_open = length.ends == Ending::WhenSure
            && windows.len() >= SHORT_SPELLS
            && !windows[..SHORT_SPELLS]
                .chunks(1)
                .any(|window| is_slow(window, operation.block()));
        let spell = if is_open { LONG_SPELL } else { SPELL };
        let window = one_window(operation, width, spell, neighbours, &meter)?;
        let rest = if window.is_paced {
            let usual_work = start.elapsed().saturating_sub(spell - SPELL);
            (usual_work * REST_PER_WORK).min(LONGEST_REST)
        } else {
            Duration::ZERO
        };
        neighbours.owe_rest(rest);
        windows.push(window);
        if pulse.has_stood_still() {
            return Ok(None);
        }
        let elapsed = began.elapsed();
        let has_answer = match length.ends {
            Ending::OnTime => false,
            Ending::WhenSteady => rest.is_zero() && elapsed >= SHORTEST_TEST && is_steady(&windows),
            Ending::WhenSure => is_sure(&windows, operation.block(), elapsed),
        };
        if has_answer || elapsed + rest >= length.longest {
            return Ok(Some(windows));
        }
        neighbours.take_rest()?;
    }
}

fn is_slow(windows: &[Window], block: Bytes) -> bool {
    is_concerning(Speed(block.megabytes() * rate(windows)))
}

/// Either more has passed than a volume capped at the line could give, or all that counts is below it.
fn is_sure(windows: &[Window], block: Bytes, elapsed: Duration) -> bool {
    if elapsed < SHORTEST_BRIEF_TEST {
        return false;
    }
    let requests: u32 = windows.iter().map(|window| window.requests).sum();
    let counted = &windows[windows.len() / 2..];
    let is_slow = |window| is_slow(window, block);
    let are_all_slow = counted.len() > 1 && counted.chunks(1).all(is_slow);
    let is_fast = !counted.chunks(1).any(is_slow)
        && outlasts_a_burst(block.times(requests.into()), elapsed.into());
    are_all_slow || is_fast
}

fn is_steady(windows: &[Window]) -> bool {
    let (third, fourth) = windows[windows.len() / 2..].split_at(windows.len() / 4);
    (rate(third) / rate(fourth) - 1.0).abs() < STEADY
}

fn figures_of(windows: &[Window], block: Bytes) -> Result<Probe> {
    let counted = &windows[windows.len() / 2..];
    let mut latencies = Histogram::<u32>::new(2)?;
    for window in counted {
        latencies.add(&window.latencies)?;
    }
    let bytes = block.times(latencies.len() as f64);
    let busy: Duration = counted.iter().map(|window| window.busy).sum();
    let seconds = Seconds::from(busy + counted.iter().map(|window| window.flush).sum());
    let percentile = |share| Some(Micros(latencies.value_at_quantile(share) as f64 / 1000.0));
    let speed = bytes
        .per(seconds)
        .context("no request reached written data")?;
    let delivered: Option<Bytes> = counted.iter().map(|window| window.delivered).sum();
    let for_each_of_ours = delivered.and_then(|delivered| delivered.share_of(bytes));
    Ok(Probe {
        block_bytes: Some(block),
        depth: Some(1),
        mb_per_s: speed,
        iops: Some(rate(counted)),
        mean_latency_us: Some(Micros::from(busy) / latencies.len() as f64),
        p95_latency_us: percentile(0.95),
        p99_latency_us: percentile(0.99),
        bytes: Some(bytes),
        seconds: Some(seconds),
        delivered_mb_per_s: for_each_of_ours.map(|factor| speed * factor.0),
        paced: counted.iter().any(|window| window.is_paced),
        ..Probe::default()
    })
}

fn one_window(
    operation: &mut impl Operation,
    width: Duration,
    spell: Duration,
    neighbours: &mut Neighbours,
    meter: &Meter,
) -> Result<Window> {
    let is_light = operation.is_light();
    let is_paced = !is_light && neighbours.may_be_writing();
    let (width, lead) = if is_paced {
        (spell, spell * 2 / 3)
    } else {
        (width, Duration::ZERO)
    };
    let mut window = Window {
        latencies: Histogram::new(2)?,
        busy: Duration::ZERO,
        flush: Duration::ZERO,
        is_paced,
        requests: 0,
        delivered: None,
    };
    let start = Instant::now();
    let cpu_wait = os::own_cpu_wait();
    let mut steps = 0;
    let mut next_check = WRITER_CHECK;
    let mut totals = meter.totals();
    let mut is_counting = lead.is_zero();
    while !os::interrupted() {
        let at = start.elapsed();
        let is_hopeless = at >= width * MOST_EMPTY_WIDTHS && steps > MOST_EMPTY_STEPS;
        if at >= width && (!window.latencies.is_empty() || is_hopeless) {
            break;
        }
        if !is_paced && !is_light && at >= next_check {
            if neighbours.may_be_writing() {
                break;
            }
            next_check = at + WRITER_CHECK;
        }
        if !is_counting && at >= lead {
            totals = meter.totals();
            is_counting = true;
        }
        // A request that outlasts the whole spell had no burst to hide in.
        if let Some(latency) = operation.step()?
            && (at >= lead || (steps == 0 && latency >= width))
        {
            window.latencies.record(latency.as_nanos() as u64)?;
            window.busy += latency;
        }
        steps += 1;
    }
    window.delivered = meter.since(totals);
    window.requests = steps;
    let flush = Instant::now();
    operation.flush()?;
    window.flush = flush
        .elapsed()
        .mul_f64(window.latencies.len() as f64 / f64::from(steps.max(1)));
    // On a starved processor, most of a request's time is the wait to run again after it.
    let waited = os::own_cpu_wait()
        .zip(cpu_wait)
        .map(|(now, before)| (now - before).div_duration_f64(start.elapsed()));
    if let Some(waited) = waited.filter(|share| STARVED.contains(share)) {
        window.busy = window.busy.mul_f64(1.0 - waited);
    }
    Ok(window)
}
