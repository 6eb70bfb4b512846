//! The time between two stamps.

use super::Stamp;
use crate::ingest::date::{Date, DateOrder, LEAP_YEAR};
use crate::model::{Basis, Seconds, Time};
use chrono::{Datelike, Local, NaiveDate, NaiveDateTime, TimeDelta, TimeZone, Weekday};

const LONGEST_BACKUP: TimeDelta = TimeDelta::days(7);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub seconds: Seconds,
    /// The clocks may have changed in between, with no zone to show it.
    pub may_be_shorter: bool,
    /// The order of day and month that the two prove together.
    pub order: Option<DateOrder>,
}

impl Span {
    fn exact(time: TimeDelta, order: Option<DateOrder>) -> Self {
        Self {
            seconds: Seconds(time.as_seconds_f64()),
            may_be_shorter: false,
            order,
        }
    }

    fn at_most(time: TimeDelta, order: Option<DateOrder>) -> Self {
        Self {
            may_be_shorter: true,
            ..Self::exact(time, order)
        }
    }

    pub fn time(self, basis: Basis) -> Time {
        if self.may_be_shorter {
            Time::AtMost(self.seconds, basis)
        } else {
            Time::Exact(self.seconds, basis)
        }
    }
}

impl Stamp {
    pub fn until(self, end: Self) -> Option<Span> {
        let zones = self.offset.zip(end.offset);
        let shift = zones.map_or(0, |(from, to)| to - from);
        let on_the_clock = end.time? - self.time? - TimeDelta::seconds(shift.into());
        let Some((from, to)) = self.date.zip(end.date) else {
            let past_midnight = i64::from(on_the_clock < TimeDelta::zero());
            return Some(Span::exact(
                on_the_clock + TimeDelta::days(past_midnight),
                None,
            ));
        };
        let under = |order| with_days(on_the_clock, from, to, order);
        let is_ambiguous = matches!(from, Date::Either { .. }) || matches!(to, Date::Either { .. });
        let day_first = under(DateOrder::Dmy);
        let month_first = if is_ambiguous {
            under(DateOrder::Mdy)
        } else {
            day_first
        };
        let (time, order) = match (day_first, month_first) {
            (Some(day_first), Some(month_first)) => (day_first.min(month_first), None),
            (Some(day_first), None) => (day_first, Some(DateOrder::Dmy)),
            (None, month_first) => (month_first?, Some(DateOrder::Mdy)),
        };
        if zones.is_some() || self.has_steady_zone || end.has_steady_zone || !has_year(from) {
            return Some(Span::exact(time, order));
        }
        let began = from
            .reading(order.unwrap_or(DateOrder::Dmy))
            .and_time(self.time?);
        Some(match clock_change_within(began, began + time) {
            None => Span::exact(time, order),
            Some(ClockChange::Forward) => Span::at_most(time, order),
            Some(ClockChange::Back) => Span::at_most(time + TimeDelta::hours(1), order),
        })
    }

    /// The length of `22:00-23:47`, which may pass midnight.
    pub fn length_of_period(text: &str) -> Option<Seconds> {
        let clock = |text: &str| {
            let is_clock = text
                .trim()
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b':');
            if is_clock { Self::find(text) } else { None }
        };
        let (start, end) = text.split_once(['-', '–', '—'])?;
        let time = clock(start)?.until(clock(end)?)?.seconds;
        (time > Seconds::ZERO).then_some(time)
    }

    /// How long after this one `later` was written, also where they have only dates or are weeks apart.
    pub fn pause_until(self, later: Self) -> Option<Seconds> {
        if let Some(span) = self.until(later) {
            return Some(span.seconds);
        }
        let (from, to) = self.date.zip(later.date)?;
        let days = to.reading(DateOrder::Dmy) - from.reading(DateOrder::Dmy);
        (has_year(from) == has_year(to)).then(|| Seconds(days.abs().as_seconds_f64()))
    }
}

fn has_year(date: Date) -> bool {
    !matches!(date, Date::Yearless(_))
}

/// Adds the days between two dates, if a backup can last that long.
fn with_days(on_the_clock: TimeDelta, from: Date, to: Date, order: DateOrder) -> Option<TimeDelta> {
    let (mut first, mut last) = (from.reading(order), to.reading(order));
    if !has_year(from) || !has_year(to) {
        let is_new_year = (first.month(), last.month()) == (12, 1);
        first = first.with_year(LEAP_YEAR)?;
        last = last.with_year(LEAP_YEAR + i32::from(is_new_year))?;
        // In three years of four, 1 March follows 28 February.
        if (first.ordinal(), last.ordinal()) == (59, 61) {
            last = last.pred_opt()?;
        }
    }
    // A script that reads the date once keeps printing it after midnight.
    let is_stale_date = first == last && on_the_clock < TimeDelta::hours(-12);
    let time = on_the_clock
        + if is_stale_date {
            TimeDelta::days(1)
        } else {
            last - first
        };
    (TimeDelta::zero()..LONGEST_BACKUP)
        .contains(&time)
        .then_some(time)
}

enum ClockChange {
    Forward,
    Back,
}

/// Whether a span covers 2 to 3 o'clock on a night when Europe or North America changes its clocks.
fn clock_change_within(start: NaiveDateTime, end: NaiveDateTime) -> Option<ClockChange> {
    let night = end.date();
    let covers = night.weekday() == Weekday::Sun
        && start < night.and_hms_opt(2, 0, 0)?
        && end >= night.and_hms_opt(3, 0, 0)?;
    let change = match (night.month(), night.day()) {
        (3, 8..=14 | 25..) if covers => ClockChange::Forward,
        (10, 25..) | (11, ..=7) if covers => ClockChange::Back,
        _ => return None,
    };
    (!local_clocks_stay(night)).then_some(change)
}

/// Whether this machine's zone has no change that night. UTC says nothing of where the log was written.
fn local_clocks_stay(night: NaiveDate) -> bool {
    let offset_at =
        |day: Option<NaiveDate>| Some(Local.offset_from_utc_date(&day?).local_minus_utc());
    let before = offset_at(night.pred_opt());
    before != Some(0) && before == offset_at(night.succ_opt())
}
