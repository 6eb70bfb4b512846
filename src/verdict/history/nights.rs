//! The nights on which a backup was due and did not come.

use crate::model::Moment;
use chrono::{Datelike, NaiveDate, TimeDelta, Timelike};
use std::collections::BTreeSet;

/// Fewer dates show no schedule.
const FEWEST_DATES: usize = 4;
/// A longer span comes from a misread date.
const LONGEST_HISTORY_DAYS: i64 = 50 * 366;
/// A weekday that was left out this much more often than not is no part of a daily schedule.
const DAY_OFF_BALANCE: i32 = -2;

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
