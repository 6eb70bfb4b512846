//! A history night by night: its schedule, the nights that are missing, and one backup for each of the others.

use crate::model::{Backup, Bytes, Moment, Quantity, Seconds, Speed};
use chrono::{Datelike, NaiveDate, TimeDelta, Timelike};
use std::collections::BTreeSet;

/// Fewer dates show no schedule.
const FEWEST_DATES: usize = 4;
/// A longer span comes from a misread date.
const LONGEST_HISTORY_DAYS: i64 = 50 * 366;
/// A weekday that was left out this much more often than not is no part of a daily schedule.
const DAY_OFF_BALANCE: i32 = -2;
/// The schedule is taken from this many latest pauses between backups.
const LATEST_PAUSES: usize = 30;
/// All but the longest tenth of them are the schedule's own, as weekends are.
const ODD_PAUSES_ONE_IN: usize = 10;

/// The backup of middle length among those of one date.
#[derive(Debug, Clone, Copy)]
pub struct Night {
    pub date: Option<NaiveDate>,
    pub time: Seconds,
    pub size: Option<Bytes>,
}

impl Night {
    pub fn speed(&self) -> Option<Speed> {
        self.size?.per(self.time)
    }
}

/// One figure a night keeps the daily rhythm of an hourly job out of a trend. `whole` is the oldest first.
pub fn timed(whole: &[&Backup]) -> Vec<Night> {
    let is_dated = whole.last().is_some_and(|latest| latest.started.is_some());
    let mut all = Vec::new();
    for backup in whole {
        let date = backup.started.filter(|_| is_dated).map(Moment::date);
        if let Some(time) = backup.seconds()
            && time > Seconds::ZERO
            && date.is_some() == is_dated
        {
            all.push(Night {
                date,
                time,
                size: backup.size(),
            });
        }
    }
    let middle = |night: &mut [Night]| {
        *night
            .select_nth_unstable_by(night.len() / 2, |a, b| a.time.order(&b.time))
            .1
    };
    all.chunk_by_mut(|a, b| is_dated && a.date == b.date)
        .map(middle)
        .collect()
}

/// The most days that usually pass from one backup to the next. `starts` is the oldest first.
pub fn usual_pause(starts: impl DoubleEndedIterator<Item = Moment>) -> Option<i64> {
    let mut dates: Vec<NaiveDate> = Vec::new();
    for date in starts.rev().map(Moment::date) {
        if dates.len() > LATEST_PAUSES {
            break;
        }
        if dates.last() != Some(&date) {
            dates.push(date);
        }
    }
    if dates.len() < FEWEST_DATES {
        return None;
    }
    let mut pauses: Vec<i64> = dates
        .windows(2)
        .map(|pair| (pair[0] - pair[1]).num_days())
        .collect();
    pauses.sort_unstable();
    Some(pauses[pauses.len() - 1 - pauses.len() / ODD_PAUSES_ONE_IN])
}

/// Dates with no backup on a weekday that usually has one.
pub fn missing(starts: impl Iterator<Item = Option<Moment>>) -> Vec<NaiveDate> {
    // Undated backups may be the very nights that seem to be missing.
    let Some(starts) = starts.collect::<Option<Vec<Moment>>>() else {
        return Vec::new();
    };
    let dates = nights_of(&starts);
    let (Some(&first), Some(&last)) = (dates.first(), dates.last()) else {
        return Vec::new();
    };
    if dates.len() < FEWEST_DATES || (last - first).num_days() > LONGEST_HISTORY_DAYS {
        return Vec::new();
    }
    let span = || first.iter_days().take_while(|&date| date <= last);
    let mut balance_of_weekday = [0; 7];
    for date in span() {
        balance_of_weekday[date.weekday() as usize] += if dates.contains(&date) { 1 } else { -1 };
    }
    let is_over_five_a_week = dates.len() * 7 > span().count() * 5;
    let is_daily = is_over_five_a_week
        && balance_of_weekday
            .iter()
            .all(|&balance| balance > DAY_OFF_BALANCE);
    let is_due = |date: &NaiveDate| is_daily || balance_of_weekday[date.weekday() as usize] > 0;
    span()
        .filter(|date| is_due(date) && !dates.contains(date))
        .collect()
}

/// A job that starts around midnight must not count twice on one date and never on the next.
fn nights_of(starts: &[Moment]) -> BTreeSet<NaiveDate> {
    let is_near_midnight =
        |start: &Moment| start.has_time() && matches!(start.clock().hour(), 23 | 0);
    let shift = TimeDelta::hours(if starts.iter().all(is_near_midnight) {
        1
    } else {
        0
    });
    let shifted = starts
        .iter()
        .filter_map(|start| start.clock().checked_sub_signed(shift));
    shifted.map(|clock| clock.date()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weekends_without_backups_are_not_missing() {
        let march = |day| NaiveDate::from_ymd_opt(2025, 3, day).unwrap();
        let weekdays = (3..=28).filter(|day| day % 7 != 1 && day % 7 != 2 && *day != 12);
        assert_eq!(
            missing(weekdays.map(|day| Some(Moment::Date(march(day))))),
            [march(12)]
        );
    }
}
