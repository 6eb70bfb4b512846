//! The date on which a backup will no longer fit into its window.
//!
//! A backup's time is its size times its time for each byte. The two are followed apart, since the
//! size is far steadier, and since they are the two causes.

use super::curve::{Course, Days, Shape};
use super::nights::Night;
use super::trend;
use crate::model::{Named, Quantity, Seconds};
use crate::verdict::stats::median;
use chrono::{NaiveDate, TimeDelta};
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

/// It no longer fits once the median of this many nights is too long. One long night is an accident.
const NIGHTS_TO_OUTGROW: usize = 3;
const FEWEST_NIGHTS: usize = 12;
/// A trend is taken from no fewer and no more days than these.
const DAYS_USED: std::ops::RangeInclusive<i64> = 27..=365;
/// The date lies at most this many times as far ahead as the days used reach back.
const REACH: i64 = 3;
/// The end of its range lies at most this many times as far ahead again.
const REACH_OF_RANGE: i64 = 2;
/// The rise must be this many times its 95% margin, or steady histories near the window would get a date.
const CLEAR_RISE: f64 = 1.7;
/// Of the rise, for one cause to be the only one named.
const MAIN_SHARE: f64 = 0.75;
/// Where the window is already too short, the cause is sought in this many nights at either end.
const NIGHTS_AT_AN_END: usize = 5;
const SMALLEST_EXPLAINED_RISE: f64 = 0.08;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Lengthening {
    Growth,
    Slowing,
    Both,
}
impl Named for Lengthening {}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Outgrowing {
    #[serde(rename = "seconds")]
    pub window: Seconds,
    #[serde(skip)]
    pub date: NaiveDate,
    /// The earliest and the latest date. None if it has happened.
    pub range: Option<[NaiveDate; 2]>,
    pub cause: Option<Lengthening>,
}

/// None if the backup fits, and the history cannot say for how long.
pub fn outgrowing(nights: &[Night], window: Seconds) -> Option<Outgrowing> {
    let today = nights.last()?.date?;
    let is_old = |night: &Night| {
        night
            .date
            .is_none_or(|date| (today - date).num_days() > *DAYS_USED.end())
    };
    let last_year = &nights[nights.partition_point(is_old)..];
    match outgrown_since(nights, window) {
        Some(date) => Some(Outgrowing {
            window,
            date,
            range: None,
            cause: past_cause(last_year),
        }),
        None => forecast(since_the_last_change(last_year)?, window),
    }
}

fn outgrown_since(nights: &[Night], window: Seconds) -> Option<NaiveDate> {
    let is_over_until = |last: usize| {
        let latest = nights[..=last].iter().rev().take(NIGHTS_TO_OUTGROW);
        median(latest.map(|night| night.time)) > Some(window)
    };
    let first_over = (0..nights.len())
        .rev()
        .take_while(|&last| is_over_until(last))
        .last()?;
    let from = (first_over + 1).saturating_sub(NIGHTS_TO_OUTGROW);
    nights[from..]
        .iter()
        .find(|night| night.time > window)?
        .date
}

fn past_cause(nights: &[Night]) -> Option<Lengthening> {
    let count = NIGHTS_AT_AN_END.min(nights.len() / 2);
    let rise_of = |figure: fn(&Night) -> Option<f64>| {
        let first: f64 = median(nights[..count].iter().filter_map(figure))?;
        let last: f64 = median(nights[nights.len() - count..].iter().filter_map(figure))?;
        Some((last / first).ln())
    };
    let rise = rise_of(|night| Some(night.time.value()))?;
    let growth = rise_of(|night| Some(night.size?.value()))?;
    (rise >= SMALLEST_EXPLAINED_RISE).then(|| cause_of(growth / rise))
}

fn cause_of(share_of_growth: f64) -> Lengthening {
    if share_of_growth >= MAIN_SHARE {
        Lengthening::Growth
    } else if share_of_growth <= 1.0 - MAIN_SHARE {
        Lengthening::Slowing
    } else {
        Lengthening::Both
    }
}

fn days_spanned(nights: &[Night]) -> Option<i64> {
    Some((nights.last()?.date? - nights.first()?.date?).num_days())
}

/// The latest stretch that is long enough. A step is no trend, so nothing before one counts.
fn since_the_last_change(nights: &[Night]) -> Option<&[Night]> {
    let times: Vec<Seconds> = nights.iter().map(|night| night.time).collect();
    let stretches = trend::stretches(&times);
    for (position, stretch) in stretches.iter().enumerate().rev() {
        let used = &nights[stretch.nights.start..];
        if used.len() >= FEWEST_NIGHTS && DAYS_USED.contains(&days_spanned(used)?) {
            return Some(used);
        }
        if stretch.is_a_step_from(stretches[..position].last()?) {
            return None;
        }
    }
    None
}

fn forecast(nights: &[Night], window: Seconds) -> Option<Outgrowing> {
    let today = nights.last()?.date?;
    let span = days_spanned(nights)?;
    let sized: Vec<Night> = nights
        .iter()
        .copied()
        .filter(|night| night.speed().is_some())
        .collect();
    let has_sizes = sized.len() >= FEWEST_NIGHTS && sized.len() * 2 > nights.len();
    let nights = if has_sizes { &sized } else { nights };
    let dates = nights.iter().filter_map(|night| night.date);
    let days = Days::new(dates.map(|date| (date - today).num_days() as f64).collect());
    let outlook = Outlook::of(&days, nights, has_sizes)?;

    let limit = window.value().ln();
    let first_day = |last: i64, time_on: fn(&Outlook<'_>, f64) -> f64| {
        (1..=last).find(|&day| time_on(&outlook, day as f64) >= limit)
    };
    let rise = outlook.rise_over(span as f64)?;
    let likeliest = first_day(span * REACH, |outlook, day| outlook.likeliest(day))?;
    let earliest = first_day(likeliest, |outlook, day| outlook.longest(day))?;
    let latest = first_day(span * REACH * REACH_OF_RANGE, |outlook, day| {
        outlook.shortest(day)
    })?;
    let date = |day| today.checked_add_signed(TimeDelta::days(day));
    let growth = outlook.size.likeliest(0.0) - outlook.size.likeliest(-span as f64);
    Some(Outgrowing {
        window,
        date: date(likeliest)?,
        range: Some([date(earliest)?, date(latest)?]),
        cause: has_sizes.then(|| cause_of(growth / rise)),
    })
}

/// The logarithm of a backup's time, by the days from the latest night.
struct Outlook<'a> {
    size: Course<'a>,
    time_per_byte: Course<'a>,
}

impl<'a> Outlook<'a> {
    /// Without sizes, each backup counts as one byte.
    fn of(days: &'a Days, nights: &[Night], has_sizes: bool) -> Option<Self> {
        let size_of = |night: &Night| match night.size {
            Some(size) if has_sizes => size.value(),
            _ => 1.0,
        };
        let sizes = trend::cleaned_logs(nights.iter().map(size_of));
        let times = trend::cleaned_logs(
            nights
                .iter()
                .map(|night| night.time.value() / size_of(night)),
        );
        Some(Self {
            size: Course::of(days, &sizes, &[Shape::Straight, Shape::Compound])?,
            time_per_byte: Course::of(
                days,
                &times,
                &[Shape::Straight, Shape::Compound, Shape::Inverse],
            )?,
        })
    }

    /// None unless it stands out from the noise.
    fn rise_over(&self, days: f64) -> Option<f64> {
        let rise = self.likeliest(0.0) - self.likeliest(-days);
        let margin = (self.size.doubt_over(days) + self.time_per_byte.doubt_over(days)).sqrt();
        (rise > CLEAR_RISE * margin).then_some(rise)
    }

    fn margin(&self, day: f64) -> f64 {
        (self.size.doubt_at(day) + self.time_per_byte.doubt_at(day)).sqrt()
    }

    fn likeliest(&self, day: f64) -> f64 {
        self.size.likeliest(day) + self.time_per_byte.likeliest(day)
    }

    fn longest(&self, day: f64) -> f64 {
        self.size.highest(day) + self.time_per_byte.highest(day) + self.margin(day)
    }

    fn shortest(&self, day: f64) -> f64 {
        self.size.lowest(day) + self.time_per_byte.lowest(day) - self.margin(day)
    }
}
