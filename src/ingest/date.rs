//! Dates as scripts and sheets write them, and the order of day and month.

use crate::reference::{WORDS, WordList, words_of};
use chrono::{Datelike, NaiveDate};
use regex::{Captures, Regex};
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DateOrder {
    /// Day first: 05/06/2025 is 5 June
    Dmy,
    /// Month first: 05/06/2025 is 6 May
    Mdy,
}

/// The orders that an input's own dates have proved.
#[derive(Debug, Clone, Copy, Default)]
pub struct OrderEvidence {
    day_first: bool,
    month_first: bool,
}

impl OrderEvidence {
    pub fn add(&mut self, order: Option<DateOrder>) {
        self.day_first |= order == Some(DateOrder::Dmy);
        self.month_first |= order == Some(DateOrder::Mdy);
    }

    pub fn merge(&mut self, other: Self) {
        self.day_first |= other.day_first;
        self.month_first |= other.month_first;
    }

    pub fn order(self) -> Option<DateOrder> {
        (self.day_first != self.month_first).then_some(if self.day_first {
            DateOrder::Dmy
        } else {
            DateOrder::Mdy
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Date {
    /// With the order that it proves, if it could have been written either way.
    Known(NaiveDate, Option<DateOrder>),
    Either {
        day_first: NaiveDate,
        month_first: NaiveDate,
    },
    Yearless(NaiveDate),
}

/// Stands in for a year that a log does not give.
pub const LEAP_YEAR: i32 = 2000;

fn pattern(text: &str) -> Regex {
    // A letter, in any script, is anything past ASCII's digits and signs.
    super::pattern(&text.replace("LETTER", r"[^\x00-\x40\[\]_|]"))
}

static NUMERIC: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|[^0-9.])([0-9]{1,4})([-/]|\. ?)([0-9]{1,2})([-/]|\. ?)([0-9]{4}|[0-9]{1,2})(?:$|[^0-9.]|\.$|\. )",
    )
});
static DAY_THEN_MONTH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|[^0-9:])([0-9]{1,2})(?:st|nd|rd|th|\.)?[-/ ]+(?:de )?(LETTER{3,})\.?(?:[-/, ]+(?:de )?([0-9]{4}|[0-9]{2}(?:$| )))?",
    )
});
static MONTH_THEN_DAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(LETTER{3,})\.? +([0-9]{1,2})(?:st|nd|rd|th)?(?:,? +([0-9]{4})|$|[^0-9:])")
});
static IN_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[^0-9])(20[0-9]{2})[-_.]?([01][0-9])[-_.]?([0-3][0-9])(?:$|[^0-9]|[0-9]{4})")
});

fn place_in(lists: &[WordList], word: &str) -> Option<u32> {
    let word = word.to_lowercase();
    (0..)
        .zip(lists)
        .find(|(_, list)| list.has(&word))
        .map(|(place, _)| place)
}

fn year(digits: &str) -> Option<i32> {
    let year = digits.trim().parse().ok()?;
    Some(if digits.trim().len() == 2 {
        2000 + year
    } else {
        year
    })
    .filter(|year| (1990..2100).contains(year))
}

impl Date {
    /// `later_year` is a year that stands apart from the rest, as `date` prints it.
    pub fn find(text: &str, later_year: Option<&str>) -> Option<Self> {
        if !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        if text.contains(['年', '년']) {
            return Self::find(
                &text
                    .replace(['年', '년', '月', '월'], "-")
                    .replace("- ", "-"),
                None,
            );
        }
        let named = |day: usize, month: usize| {
            move |found: Captures<'_>| {
                let (day, month) = (
                    found[day].parse().ok()?,
                    place_in(&WORDS.calendar.months, &found[month])? + 1,
                );
                match found
                    .get(3)
                    .map(|year| year.as_str())
                    .or(later_year)
                    .and_then(year)
                {
                    Some(year) => NaiveDate::from_ymd_opt(year, month, day)
                        .map(|date| Self::Known(date, None)),
                    None => NaiveDate::from_ymd_opt(LEAP_YEAR, month, day).map(Self::Yearless),
                }
            }
        };
        // "mar 18 mar 2025" is a Tuesday in Italian, so the spelling with the day first is tried first.
        (NUMERIC
            .captures_iter(text)
            .find_map(|found| Self::from_numbers(&found, text)))
        .or_else(|| DAY_THEN_MONTH.captures_iter(text).find_map(named(1, 2)))
        .or_else(|| MONTH_THEN_DAY.captures_iter(text).find_map(named(2, 1)))
    }

    fn from_numbers(found: &Captures<'_>, text: &str) -> Option<Self> {
        let (first, separator, last) = (&found[1], found[2].trim(), &found[5]);
        let (first_number, middle) = (first.parse().ok()?, found[3].parse().ok()?);
        if separator != found[4].trim() {
            return None;
        }
        if first.len() == 4 {
            return NaiveDate::from_ymd_opt(year(first)?, middle, last.parse().ok()?)
                .map(|date| Self::Known(date, None));
        }
        // 25-03-18 may start or end with its year.
        let year = year(last).filter(|_| last.len() == 4 || separator != "-")?;
        let day_first = NaiveDate::from_ymd_opt(year, middle, first_number);
        let month_first = NaiveDate::from_ymd_opt(year, first_number, middle);
        let weekday = words_of(text).find_map(|word| place_in(&WORDS.calendar.weekdays, word));
        let on_weekday = |date: NaiveDate| Some(date.weekday().num_days_from_monday()) == weekday;
        match (day_first, month_first) {
            // Nowhere is the month written first with dots.
            _ if separator == "." || day_first == month_first => {
                day_first.map(|date| Self::Known(date, None))
            }
            (Some(day_first), Some(month_first))
                if on_weekday(day_first) == on_weekday(month_first) =>
            {
                Some(Self::Either {
                    day_first,
                    month_first,
                })
            }
            (Some(date), other) if other.is_none() || on_weekday(date) => {
                Some(Self::Known(date, Some(DateOrder::Dmy)))
            }
            (_, date) => date.map(|date| Self::Known(date, Some(DateOrder::Mdy))),
        }
    }

    pub fn proves(self) -> Option<DateOrder> {
        if let Self::Known(_, order) = self {
            order
        } else {
            None
        }
    }

    /// The date as far as counting days goes.
    pub fn reading(self, order: DateOrder) -> NaiveDate {
        match self {
            Self::Known(date, _) | Self::Yearless(date) => date,
            Self::Either { day_first, .. } if order == DateOrder::Dmy => day_first,
            Self::Either { month_first, .. } => month_first,
        }
    }

    pub fn settled(self, order: Option<DateOrder>) -> Option<NaiveDate> {
        match self {
            Self::Known(date, _) => Some(date),
            Self::Either { .. } => order.map(|order| self.reading(order)),
            Self::Yearless(_) => None,
        }
    }

    /// The order under which this is `date`.
    pub fn order_matching(self, date: NaiveDate) -> Option<DateOrder> {
        let is_either = matches!(self, Self::Either { .. });
        [DateOrder::Dmy, DateOrder::Mdy]
            .into_iter()
            .find(|&order| is_either && self.reading(order) == date)
    }
}

/// The date in a name such as `erp_20250318.fbk`.
pub fn date_in_name(path: &str) -> Option<NaiveDate> {
    let found = IN_NAME.captures(crate::model::file_name(path))?;
    NaiveDate::from_ymd_opt(
        found[1].parse().ok()?,
        found[2].parse().ok()?,
        found[3].parse().ok()?,
    )
}
