//! Time stamps in lines of text, and the time between two of them.

use super::date::{Date, DateOrder, LEAP_YEAR};
use crate::model::{Basis, Moment, Seconds, Time};
use crate::reference::WORDS;
use chrono::{
    DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound, TimeDelta,
    Weekday,
};
use regex::Regex;
use std::sync::LazyLock;

const LONGEST_BACKUP: TimeDelta = TimeDelta::days(7);

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"(?:^|[^0-9])(([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9])(?:[.,:]([0-9]{1,9}))?)?)";
    let half = r"(?:[ \u{a0}\u{202f}]?([AaPp])\.? ?[Mm]\.?(?-u:\b)?)?";
    let zone = r"(?: ?(Z|[-+][01][0-9](?::?[0-5][0-9])?|[A-Z]{3,4})(?-u:\b))?";
    crate::ingest::pattern(&format!("{clock}{half}{zone}(?: ([0-9]{{4}})(?-u:\\b))?"))
});
/// Forms without colons, which only count as a word of their own and not inside a file's name.
const COMPACT: [&str; 7] = [
    "%Y%m%d%H%M%S",
    "%Y%m%d_%H%M%S",
    "%Y%m%d-%H%M%S",
    "%Y%m%dT%H%M%S",
    "%Y-%m-%d_%H-%M-%S",
    "%Y-%m-%d_%H%M%S",
    "%Y-%m-%d-%H-%M-%S",
];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stamp {
    pub date: Option<Date>,
    pub time: Option<NaiveTime>,
    pub has_seconds: bool,
    /// Seconds east of UTC.
    offset: Option<i32>,
    /// Names such as CST mean different zones, and are good only for differences.
    offset_is_exact: bool,
}

/// The time between two stamps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub seconds: Seconds,
    /// The clocks may have gone forward in between, with no zone to show it.
    pub may_be_shorter: bool,
    /// The order of day and month that the two prove together.
    pub order: Option<DateOrder>,
}

impl Span {
    pub fn time(self, basis: Basis) -> Time {
        if self.may_be_shorter {
            Time::AtMost(self.seconds, basis)
        } else {
            Time::Exact(self.seconds, basis)
        }
    }
}

impl Stamp {
    pub fn find(text: &str) -> Option<Self> {
        let Some(found) = text.contains(':').then(|| TIME.captures(text)).flatten() else {
            return Self::without_colons(text);
        };
        let (clock, end) = (found.get(1)?, found.get(0)?.end());
        if text[clock.end()..].starts_with(|letter: char| letter.is_ascii_digit()) {
            return None;
        }
        let number = |group: usize| {
            found
                .get(group)
                .and_then(|digits| digits.as_str().parse::<u32>().ok())
        };
        // "3:00 amanhã" has no AM in it.
        let half = found
            .get(6)
            .filter(|_| found.get(7).is_some() || !text[end..].starts_with(char::is_alphabetic));
        let has_any =
            |marks: &[String]| !text.is_ascii() && marks.iter().any(|mark| text.contains(mark));
        let half = half.map(|half| half.as_str().to_ascii_lowercase());
        let hour = match number(2)? {
            hour @ ..=12 if half.as_deref() == Some("a") || has_any(&WORDS.calendar.morning) => {
                hour % 12
            }
            hour @ ..=12 if half.is_some() || has_any(&WORDS.calendar.afternoon) => hour % 12 + 12,
            hour => hour,
        };
        let nanos = found
            .get(5)
            .and_then(|digits| format!("{:0<9}", digits.as_str()).parse().ok());
        let zone = found.get(7).map(|zone| zone.as_str());
        let later_year = found.get(8).map(|year| year.as_str());
        Some(Self {
            time: Some(NaiveTime::from_hms_nano_opt(
                hour,
                number(3)?,
                number(4).unwrap_or(0),
                nanos.unwrap_or(0),
            )?),
            date: Date::find(&text[..clock.start()], later_year)
                .or_else(|| Date::find(&text[clock.end()..], None)),
            has_seconds: found.get(4).is_some(),
            offset: zone.and_then(offset_of),
            offset_is_exact: zone.is_some_and(|zone| {
                zone.len() == 1 || zone == "UTC" || zone.starts_with(['+', '-'])
            }),
        })
    }

    fn without_colons(text: &str) -> Option<Self> {
        let words = || {
            text.split([' ', '\t', '[', ']', '=', ':'])
                .filter(|word| word.starts_with(['1', '2']))
        };
        let compact = |word: &str| {
            let forms = COMPACT.iter().filter(|_| (14..=19).contains(&word.len()));
            forms
                .filter_map(|form| NaiveDateTime::parse_from_str(word, form).ok())
                .find(|at| (1990..2100).contains(&at.year()))
        };
        // Italian and Finnish Windows write 2.00.00,10.
        let is_dotted = |word: &&str| {
            NaiveTime::parse_from_str(
                word.rsplit_once(',').map_or("", |(clock, _)| clock),
                "%H.%M.%S",
            )
            .is_ok()
        };
        if let Some(dotted) = text
            .split([' ', '[', ']'])
            .find(is_dotted)
            .filter(|_| !text.contains(':'))
        {
            return Self::find(&text.replacen(dotted, &dotted.replace('.', ":"), 1));
        }
        if let Some(clock) = words().find_map(compact) {
            return Some(Self::at(clock));
        }
        Some(Self {
            date: Some(Date::find(text, None)?),
            ..Self::default()
        })
    }

    fn at(clock: NaiveDateTime) -> Self {
        Self {
            date: Some(Date::Known(clock.date(), None)),
            time: Some(clock.time()),
            has_seconds: true,
            ..Self::default()
        }
    }

    /// What `date +%s` prints. The caller must know that the number is no size.
    pub fn from_unix_time(word: &str) -> Option<Self> {
        let seconds = word
            .parse()
            .ok()
            .filter(|seconds| (1_200_000_000..2_200_000_000).contains(seconds))?;
        Some(Self {
            offset: Some(0),
            offset_is_exact: true,
            ..Self::at(DateTime::from_timestamp(seconds, 0)?.naive_utc())
        })
    }

    pub fn date_only(self) -> Self {
        Self {
            date: self.date,
            ..Self::default()
        }
    }

    pub fn moment(self, order: Option<DateOrder>) -> Option<Moment> {
        let date = self.date?.settled(order)?;
        let Some(time) = self.time else {
            return Some(Moment::Date(date));
        };
        let clock = date.and_time(time).trunc_subsecs(0);
        let zone = self
            .offset
            .filter(|_| self.offset_is_exact)
            .and_then(FixedOffset::east_opt);
        Some(
            zone.and_then(|zone| clock.and_local_timezone(zone).single())
                .map_or(Moment::Clock(clock), Moment::Zoned),
        )
    }

    pub fn until(self, end: Self) -> Option<Span> {
        let zones = self.offset.zip(end.offset);
        let on_the_clock = end.time?
            - self.time?
            - TimeDelta::seconds(zones.map_or(0, |(from, to)| (to - from).into()));
        let span = |time: TimeDelta, order| Span {
            seconds: Seconds(time.as_seconds_f64()),
            may_be_shorter: false,
            order,
        };
        let has_year = |date: &Date| !matches!(date, Date::Yearless(_));
        let Some((from, to)) = self.date.zip(end.date) else {
            let past_midnight = if on_the_clock < TimeDelta::zero() {
                TimeDelta::days(1)
            } else {
                TimeDelta::zero()
            };
            return Some(span(on_the_clock + past_midnight, None));
        };
        let under = |order| {
            let is_yearless = !has_year(&from) || !has_year(&to);
            let read = |date: Date| {
                if is_yearless {
                    date.reading(order).with_year(LEAP_YEAR)
                } else {
                    Some(date.reading(order))
                }
            };
            let (first, last) = (read(from)?, read(to)?);
            let new_year = is_yearless && (first.month(), last.month()) == (12, 1);
            let days = last - first + TimeDelta::days(if new_year { 366 } else { 0 });
            // A script that reads the date once keeps printing it after midnight.
            let stale_date = days.is_zero() && on_the_clock < TimeDelta::hours(-12);
            let time = on_the_clock + if stale_date { TimeDelta::days(1) } else { days };
            (TimeDelta::zero()..LONGEST_BACKUP)
                .contains(&time)
                .then_some((time, first))
        };
        let ((time, first), order) = match (under(DateOrder::Dmy), under(DateOrder::Mdy)) {
            (Some(either), Some(_)) => (either, None),
            (Some(day_first), None) => (day_first, Some(DateOrder::Dmy)),
            (None, month_first) => (month_first?, Some(DateOrder::Mdy)),
        };
        let began = first.and_time(self.time?);
        match clock_change_within(began, began + time)
            .filter(|_| zones.is_none() && has_year(&from) && has_year(&to))
        {
            None => Some(span(time, order)),
            Some(ClockChange::Forward) => Some(Span {
                may_be_shorter: true,
                ..span(time, order)
            }),
            Some(ClockChange::Back) => None,
        }
    }
}

fn offset_of(zone: &str) -> Option<i32> {
    let Some(digits) = zone.strip_prefix(['+', '-']) else {
        return if zone == "Z" {
            Some(0)
        } else {
            WORDS.calendar.zones.get(zone).map(|minutes| minutes * 60)
        };
    };
    let (hours, minutes) = digits.split_at(2);
    let seconds = hours.parse::<i32>().ok()? * 3600
        + minutes.trim_start_matches(':').parse().unwrap_or(0) * 60;
    Some(if zone.starts_with('-') {
        -seconds
    } else {
        seconds
    })
}

enum ClockChange {
    Forward,
    Back,
}

/// Whether a span covers 2 to 3 o'clock on a night when Europe or North America changes its clocks.
fn clock_change_within(start: NaiveDateTime, end: NaiveDateTime) -> Option<ClockChange> {
    let night: NaiveDate = end.date();
    let covers = start < night.and_hms_opt(2, 0, 0)?
        && end >= night.and_hms_opt(3, 0, 0)?
        && night.weekday() == Weekday::Sun;
    match (night.month(), night.day()) {
        (3, 8..=14 | 25..) if covers => Some(ClockChange::Forward),
        (10, 25..) | (11, ..=7) if covers => Some(ClockChange::Back),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_of_shells_and_locales() {
        for text in [
            "2025-03-18 15:04:05,215 INFO: start",
            "Tue Mar 18 15:04:05 CET 2025",
            "Di 18. Mär 15:04:05 CET 2025",
            "Вт 18 мар 2025 15:04:05 MSK",
            "ter 18 mar 2025 15:04:05",
            "Tue 18 Mar 2025 03:04:05 PM CET",
            "Tuesday, March 18, 2025 3:04:05 PM",
            "terça-feira, 18 de março de 2025 15:04:05",
            "18 марта 2025 г. 15:04:05",
            "[18.03.2025 15:04:05,31] Start",
            "18. 03. 2025 15:04:05,31",
            "Tue 03/18/2025 15:04:05.21",
            "18/03/25 15:04:05",
            "18-Mar-25 15:04:05",
            "2025/03/18 周二 15:04:05.21",
            "2025年 03月 18日 星期二 下午 3:04:05",
            "18 Mart 2025 Salı 3:04:05 ÖS",
            "18/03/2025 15.04.05,10",
            "15:04:05,31 18.03.2025",
            "Start time: 20250318150405",
            "== 2025-03-18_15-04-05 ==",
        ] {
            let moment = Stamp::find(text).and_then(|stamp| stamp.moment(None));
            assert_eq!(
                moment.map(|at| at.to_string()).as_deref(),
                Some("2025-03-18T15:04:05"),
                "{text}"
            );
        }
    }

    #[test]
    fn a_weekday_settles_day_and_month_and_nothing_else_is_guessed() {
        let date = |text| {
            Stamp::find(text)
                .unwrap()
                .moment(None)
                .map(|at| at.date().to_string())
        };
        assert_eq!(
            date("Tue 05/06/2025 4:15:00").as_deref(),
            Some("2025-05-06")
        );
        assert_eq!(date("05/06/2025 4:15:00"), None);
        assert_eq!(Stamp::find("connecting to 10.0.0.1:3050"), None);
    }

    #[test]
    fn spans_cross_midnight_years_and_clock_changes() {
        let span = |from, to| Stamp::find(from).unwrap().until(Stamp::find(to).unwrap());
        for (from, to, seconds) in [
            ("23:50:00", "0:10:00", 1200.0),
            ("Dec 31 23:50:00", "Jan  1 00:10:00", 1200.0),
            ("03/04/2025 23:50:00", "04/04/2025  0:10:00", 1200.0),
            (
                "Sun Oct 26 02:50:00 CEST 2025",
                "Sun Oct 26 02:10:00 CET 2025",
                1200.0,
            ),
            (
                "2025-03-30T01:50:00+01:00",
                "2025-03-30T03:10:00+02:00",
                1200.0,
            ),
        ] {
            assert_eq!(span(from, to).unwrap().seconds, Seconds(seconds), "{from}");
        }
        assert!(
            span("30.03.2025 01:50:00", "30.03.2025 03:10:00")
                .unwrap()
                .may_be_shorter
        );
        assert_eq!(span("26.10.2025 02:50:00", "26.10.2025 02:10:00"), None);
    }
}
