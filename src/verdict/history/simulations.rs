//! Seeded histories with known futures. `-- --nocapture` prints the shares.

use super::{History, Lengthening};
use crate::model::{
    Backup, Basis, Bytes, Figures, GB, Measurements, Moment, Origin, Outcome, Seconds, Speed,
    Status, Time,
};
use crate::verdict::stats::noise;
use crate::verdict::{Limits, Need, judge};
use chrono::{Datelike, NaiveDate, TimeDelta};
use fastrand::Rng;

const HISTORIES: u64 = 1000;
const LATEST_NIGHT: NaiveDate = NaiveDate::from_ymd_opt(2025, 6, 30).unwrap();
const USUAL_SIZE: Bytes = Bytes(200 * GB);
const USUAL_SPEED: Speed = Speed(45.0);

/// A figure against its value on the latest night, by the days from then.
type Course = Box<dyn Fn(f64) -> f64>;

fn steady() -> Course {
    Box::new(|_| 1.0)
}

/// It has changed by `factor` over `days`, by the same amount or by the same share each day.
fn changing(random: &mut Rng, factor: f64, days: i64) -> Course {
    let days = days as f64;
    if random.bool() {
        Box::new(move |day| (1.0 + (1.0 - 1.0 / factor) * day / days).max(1e-3))
    } else {
        Box::new(move |day| factor.powf(day / days))
    }
}

fn between(random: &mut Rng, least: f64, most: f64) -> f64 {
    least + random.f64() * (most - least)
}

/// A site has its own noise, which may last from night to night, and may have bad nights, quiet
/// weekends, or none.
fn history(random: &mut Rng, days: i64, size: &Course, speed: &Course, window: Seconds) -> History {
    let (spread, correlation) = (between(random, 0.02, 0.1), between(random, 0.0, 0.5));
    let (weekend, has_days_off) = (if random.bool() { 1.15 } else { 1.0 }, random.u8(..5) == 0);
    let (mut wander, mut size_wander) = (noise(random), 0.0);
    let mut measured = Measurements::default();
    for day in 1 - days..=0 {
        let date = LATEST_NIGHT + TimeDelta::days(day);
        let is_weekend = date.weekday().number_from_monday() > 5;
        wander = correlation * wander + (1.0 - correlation * correlation).sqrt() * noise(random);
        size_wander = 0.9 * size_wander + 0.002 * noise(random);
        if (is_weekend && has_days_off) || random.u8(..50) == 0 {
            continue;
        }
        // Over a week, the weekend's gain is the weekdays' loss.
        let rhythm = match (has_days_off, is_weekend) {
            (true, _) => 1.0,
            (false, true) => f64::powf(weekend, 5.0 / 7.0),
            (false, false) => f64::powf(weekend, -2.0 / 7.0),
        };
        let accident = if random.u8(..50) == 0 { 0.5 } else { 1.0 };
        let size = USUAL_SIZE.times(size(day as f64) * f64::exp(size_wander));
        let speed = USUAL_SPEED * speed(day as f64) * rhythm * accident * f64::exp(spread * wander);
        let figures = Figures::new(Some(size), Time::Exact(speed.time_for(size), Basis::Stamps));
        measured.backups.push(Backup {
            started: Some(Moment::Date(date)),
            ..Backup::new(Origin::Run, Outcome::new(Status::Ok, figures, None))
        });
    }
    let limits = Limits {
        window: Some(window),
        ..Limits::default()
    };
    judge(&measured, limits).databases.remove(0)
}

fn usual_time() -> Seconds {
    USUAL_SPEED.time_for(USUAL_SIZE)
}

fn share(what: &str, count: usize, of: usize) -> f64 {
    println!("{what}: {count} of {of}");
    count as f64 / of as f64
}

#[test]
fn the_range_of_a_forecast_holds_the_true_date() {
    let (mut forecasts, mut held, mut wrong_causes) = (0, 0, 0);
    for seed in 0..HISTORIES {
        let random = &mut Rng::with_seed(seed);
        let days = random.i64(60..=730);
        let (growth, slowing) = (between(random, 1.15, 1.8), between(random, 0.65, 0.87));
        let (size, speed, cause) = match seed % 3 {
            0 => (
                changing(random, growth, days),
                steady(),
                Lengthening::Growth,
            ),
            1 => (
                steady(),
                changing(random, slowing, days),
                Lengthening::Slowing,
            ),
            _ => (
                changing(random, growth, days),
                changing(random, slowing, days),
                Lengthening::Both,
            ),
        };
        let ahead = random.i64(20..=days.min(365));
        let window = usual_time() * size(ahead as f64) / speed(ahead as f64);
        let outgrowing = history(random, days, &size, &speed, window).outgrowing;
        if let Some(outgrowing) = outgrowing {
            // To say that it has already happened is a miss too.
            let truth = LATEST_NIGHT + TimeDelta::days(ahead);
            forecasts += 1;
            held += usize::from(
                outgrowing
                    .range
                    .is_some_and(|[from, to]| (from..=to).contains(&truth)),
            );
            let named = outgrowing.cause.unwrap_or(Lengthening::Both);
            wrong_causes +=
                usize::from(named != cause && ![named, cause].contains(&Lengthening::Both));
        }
    }
    assert!(share("forecasts made", forecasts, HISTORIES as usize) >= 0.7);
    assert!(share("ranges that hold the date", held, forecasts) >= 0.9);
    assert!(share("opposite causes", wrong_causes, forecasts) < 0.01);
}

#[test]
fn steady_histories_raise_no_new_warning() {
    let is_warned = |&seed: &u64| {
        let random = &mut Rng::with_seed(seed);
        let (days, window) = (
            random.i64(10..=730),
            usual_time() * between(random, 1.2, 2.0),
        );
        let history = history(random, days, &steady(), &steady(), window);
        let is_new = [Need::Stale, Need::Slower, Need::Smaller]
            .into_iter()
            .any(|need| history.has(need));
        // Backups that really took longer than the window are counted, not foretold.
        is_new || history.outgrowing.is_some()
    };
    let warned = (0..HISTORIES).filter(is_warned).count();
    assert!(share("steady histories warned of", warned, HISTORIES as usize) < 0.01);
}

#[test]
fn a_lasting_fall_is_found_while_it_is_recent() {
    let found = |days_ago: std::ops::Range<i64>, factor: f64| {
        let has_fallen = |&seed: &u64| {
            let random = &mut Rng::with_seed(seed);
            let step = -random.i64(days_ago.clone()) as f64;
            let speed: Course = Box::new(move |day| if day < step { 1.0 / factor } else { 1.0 });
            history(random, 120, &steady(), &speed, Seconds::DAY).has(Need::Slower)
        };
        let what = format!("falls to {factor} of {days_ago:?} days ago");
        share(
            &what,
            (0..HISTORIES).filter(has_fallen).count(),
            HISTORIES as usize,
        )
    };
    assert!(found(7..28, 0.65) >= 0.95);
    assert!(found(7..28, 0.88) <= 0.02);
    assert!(found(36..90, 0.5) <= 0.01);
}
