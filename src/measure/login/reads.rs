//! Has the server read pages of the largest tables, and then the same pages again.
//!
//! The second time they come from a cache, so the difference is what the disk took. Pages that were
//! cached from the start can only make the disk look faster than it is.

use crate::firebird::pages::{Layout, MOST_PAGES_AT_ONCE, Table};
use crate::firebird::session::{Requests, Session};
use crate::measure::load::Meter;
use crate::measure::trace::Trace;
use crate::measure::{check_interrupt, processor};
use crate::model::{Bytes, Engine, MB, Micros, Pattern, Probe, Quantity, Seconds, Share};
use crate::reference::{is_concerning, is_late};
use crate::words::Trouble;
use anyhow::{Context, Result, ensure};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The system's cache hands over a page in a few microseconds, and no disk does.
const FROM_A_DISK: Micros = Micros(20.0);
const TOO_SMALL: &str = "the tables are too small to be read through the server";

/// Several pages in each request make a disk's time stand out from the connection's.
const PAGES_IN_A_HANDFUL: u64 = 8;
const HANDFULS: Range<usize> = 5..15;
const LONGEST_RANDOM_TEST: Duration = Duration::from_millis(700);

const LONGEST_SEQUENTIAL_TEST: Duration = Duration::from_millis(2500);
/// Each page takes another's place in the server's cache, so no more are read than the answer needs.
const MOST_READ: Bytes = Bytes(128 * MB);
/// Requests grow until they take this long.
const SHORT_REQUEST: Duration = Duration::from_millis(40);
/// A longer request counts as this long, so that a pause does not end the test.
const LONG_REQUEST: Duration = Duration::from_secs(1);
/// If the same pages are not this much faster from the cache, the disk did not set the pace.
const CLEAR_GAIN: f64 = 2.0;
const MOSTLY: Share = Share(0.5);

/// The data pages under one full pointer page.
struct Stretch<'a> {
    table: &'a Table,
    pages: Range<u64>,
}

/// From the end of each table, since a sample backup has read the start of some.
fn stretches(layout: &Layout) -> Vec<Stretch<'_>> {
    let length = layout.pages_per_pointer_page;
    let mut all = Vec::new();
    for table in &layout.tables {
        for number in (0..layout.least_pages(table) / length).rev() {
            let pages = number * length..(number + 1) * length;
            all.push(Stretch { table, pages });
        }
    }
    all
}

/// What both tests have in common. `latency` is what the disk added to a page.
fn probe(pattern: Pattern, page: Bytes, pages: u64, time: Seconds, latency: Micros) -> Probe {
    let bytes = page.times(pages as f64);
    Probe {
        engine: Engine::Server,
        pattern,
        block_bytes: Some(page),
        depth: Some(1),
        mb_per_s: bytes.per(time).unwrap_or_default(),
        bytes: Some(bytes),
        seconds: Some(time),
        direct: Some(latency >= FROM_A_DISK),
        on_database_file: true,
        ..Probe::default()
    }
}

pub fn at_random(session: &mut Session, meter: &Meter) -> Result<Probe> {
    let layout = session.layout()?;
    let stretches = stretches(&layout);
    let (start, totals) = (Instant::now(), meter.totals());
    let (mut firsts, mut savings) = (Vec::new(), Vec::new());
    let mut requests = session.requests()?;
    while firsts.len() < HANDFULS.start
        || (firsts.len() < HANDFULS.end && start.elapsed() < LONGEST_RANDOM_TEST)
    {
        check_interrupt()?;
        let Stretch { table, pages } = fastrand::choice(&stretches).context(TOO_SMALL)?;
        let handful = scattered(pages);
        // The pointer page is read first, so that it is not counted among them.
        requests.read(&layout, table, &[pages.start])?;
        let first = requests.read(&layout, table, &handful)?;
        let again = requests.read(&layout, table, &handful)?;
        firsts.push(first);
        savings.push(first.saturating_sub(again));
    }
    let delivered = meter.since(totals);
    let whole_time = start.elapsed().into();
    requests.finish()?;

    let count = firsts.len() as u64 * PAGES_IN_A_HANDFUL;
    // A busy processor also makes some requests slower than their repeats, but not three in four.
    let added = for_a_page(&mut savings, 25);
    let latency = if added >= FROM_A_DISK {
        for_a_page(&mut savings, 50)
    } else {
        for_a_page(&mut firsts, 50)
    };
    let is_long = is_late(latency);
    let time = Seconds(latency.seconds() * count as f64);
    Ok(Probe {
        iops: Some(latency.per_second()),
        mean_latency_us: Some(latency),
        delivered_mb_per_s: delivered.and_then(|bytes| bytes.per(whole_time)),
        processor_share: is_long
            .then(|| processor::share_with(session))
            .transpose()?,
        ..probe(Pattern::RandomRead, layout.page, count, time, added)
    })
}

fn for_a_page(handfuls: &mut [Duration], percentile: usize) -> Micros {
    handfuls.sort();
    (handfuls[handfuls.len() * percentile / 100] / PAGES_IN_A_HANDFUL as u32).into()
}

/// Far apart and backwards, so that nothing reads ahead.
fn scattered(pages: &Range<u64>) -> Vec<u64> {
    let step = (pages.end - pages.start) / PAGES_IN_A_HANDFUL;
    let first = pages.start + fastrand::u64(step / 2..step);
    (0..PAGES_IN_A_HANDFUL)
        .rev()
        .map(|place| first + place * step)
        .collect()
}

/// `unread` is how much of the database no sample has brought into the cache.
pub fn in_sequence(session: &mut Session, meter: &Meter, unread: Bytes) -> Result<Probe> {
    let layout = session.layout()?;
    let counted_before = session.pages_read()?;
    let totals = meter.totals();
    let mut requests = session.requests()?;
    let Pass { mut trace, cached } = pass_over(&mut requests, &layout, unread.min(MOST_READ))?;
    requests.finish()?;
    let moved = meter.since(totals);
    let (own, everybodys) = session.pages_read()?.since(counted_before);

    trace.cut_pause();
    let asked_for = trace.last().context(TOO_SMALL)?.bytes;
    let read = layout.page.times(own as f64).min(asked_for);
    // Where rows were deleted, some of the pages asked for do not exist.
    let really_read = read.share_of(asked_for).unwrap_or_default();
    ensure!(really_read >= MOSTLY, Trouble::PagesEmptyOrCached);
    // Too short a test can show a fast disk, but not a slow one.
    let if_fast = trace
        .mean_speed()
        .filter(|mean| !is_concerning(*mean * really_read.value()));
    let speed = trace.steady_speed().or(if_fast).context(TOO_SMALL)? * really_read.value();

    let each = Micros::from(speed.time_for(layout.page));
    let by_the_disk = if each >= cached * CLEAR_GAIN {
        each - cached
    } else {
        Micros::default()
    };
    // Without counters, the other users' reads stand in, though a cache may have answered them.
    let for_everyone = moved.unwrap_or(layout.page.times(everybodys as f64));
    let pages = read.0 / layout.page.0;
    let time = speed.time_for(read);
    let is_slow = is_concerning(speed);
    Ok(Probe {
        processor_share: is_slow
            .then(|| processor::share_with(session))
            .transpose()?,
        delivered_mb_per_s: Some(speed * for_everyone.share_of(read).unwrap_or_default().value()),
        ..probe(
            Pattern::SequentialRead,
            layout.page,
            pages,
            time,
            by_the_disk,
        )
    })
}

struct Pass {
    trace: Trace,
    /// The time for a page that comes from the cache.
    cached: Micros,
}

fn pass_over(requests: &mut Requests<'_>, layout: &Layout, most: Bytes) -> Result<Pass> {
    let mut trace = Trace::default();
    let (mut at, mut spent, mut bytes) = (Duration::ZERO, Duration::ZERO, Bytes::ZERO);
    let mut size = PAGES_IN_A_HANDFUL;
    let mut last_request = None;
    trace.add(at, bytes);
    'all: for Stretch { table, mut pages } in stretches(layout) {
        while !pages.is_empty() {
            check_interrupt()?;
            let batch: Vec<u64> = pages.by_ref().take(size as usize).collect();
            let time = requests.read(layout, table, &batch)?;
            at += time;
            spent += time.min(LONG_REQUEST);
            bytes = bytes + layout.page.times(batch.len() as f64);
            trace.add(at, bytes);
            if batch.len() as u64 == size {
                last_request = Some((table, batch));
            }
            if spent >= LONGEST_SEQUENTIAL_TEST || bytes >= most {
                break 'all;
            }
            if time < SHORT_REQUEST {
                size = MOST_PAGES_AT_ONCE.min(size * 2);
            } else if time > SHORT_REQUEST * 4 {
                size = PAGES_IN_A_HANDFUL.max(size / 2);
            }
        }
    }
    let (table, batch) = last_request.context(TOO_SMALL)?;
    let again = requests.read(layout, table, &batch)?;
    Ok(Pass {
        trace,
        cached: (again / batch.len() as u32).into(),
    })
}
