//! Time stamps in lines of text.

mod clock;
mod span;

pub use span::Span;

use super::date::{Date, DateFormat, DateOrder, OrderEvidence};
use crate::model::Moment;
use chrono::{DateTime, Datelike, FixedOffset, NaiveDateTime, NaiveTime, SubsecRound};
use clock::Clock;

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
    /// It was written where the clocks do not change for the summer.
    has_steady_zone: bool,
}

/// Reads the stamps of one file, and keeps what they show of its habits.
#[derive(Debug, Default)]
pub struct StampReader {
    format: Option<DateFormat>,
    has_steady_zone: bool,
    pub evidence: OrderEvidence,
}

impl StampReader {
    /// `zone_is_given` by the user, as one offset for the whole year.
    pub fn new(zone_is_given: bool) -> Self {
        Self {
            has_steady_zone: zone_is_given,
            ..Self::default()
        }
    }

    pub fn read(&mut self, text: &str) -> Option<Stamp> {
        let stamp = match Clock::find(text) {
            Some(clock) => self.around(&clock?, text),
            None => self.without_colons(text)?,
        };
        // Russia and Belarus have no summer time.
        self.has_steady_zone |=
            !text.is_ascii() && text.contains(|letter| ('а'..='я').contains(&letter));
        self.evidence.add(stamp.date.and_then(Date::proves));
        Some(Stamp {
            has_steady_zone: self.has_steady_zone,
            ..stamp
        })
    }

    fn around(&mut self, clock: &Clock<'_>, text: &str) -> Stamp {
        let date = Date::find(
            &text[..clock.digits.start],
            clock.later_year,
            &mut self.format,
        )
        .or_else(|| Date::find(&text[clock.digits.end..], None, &mut self.format));
        Stamp {
            date,
            time: Some(clock.time),
            has_seconds: clock.has_seconds,
            offset: clock.offset(),
            offset_is_exact: clock.offset_is_exact(),
            has_steady_zone: false,
        }
    }

    fn without_colons(&mut self, text: &str) -> Option<Stamp> {
        for word in text.split([' ', '\t', '[', ']', '=', ':']) {
            if let Some(clock) = compact(word) {
                return Some(Stamp::at(clock));
            }
            if is_dotted_clock(word) && !text.contains(':') {
                return self.read(&text.replacen(word, &word.replace('.', ":"), 1));
            }
        }
        Some(Stamp {
            date: Some(Date::find(text, None, &mut self.format)?),
            ..Stamp::default()
        })
    }
}

fn compact(word: &str) -> Option<NaiveDateTime> {
    if !(14..=19).contains(&word.len()) || !word.starts_with(['1', '2']) {
        return None;
    }
    let mut readings = COMPACT
        .iter()
        .filter_map(|form| NaiveDateTime::parse_from_str(word, form).ok());
    readings.find(|at| (1990..2100).contains(&at.year()))
}

/// Italian and Finnish Windows write 2.00.00,10.
fn is_dotted_clock(word: &str) -> bool {
    word.rsplit_once(',')
        .is_some_and(|(clock, _)| NaiveTime::parse_from_str(clock, "%H.%M.%S").is_ok())
}

impl Stamp {
    pub fn find(text: &str) -> Option<Self> {
        StampReader::default().read(text)
    }

    pub fn at(clock: NaiveDateTime) -> Self {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Seconds;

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
        let moscow = span("26.10.2025 01:30:00 Начало", "26.10.2025 03:30:00 Конец").unwrap();
        assert_eq!(
            (moscow.seconds, moscow.may_be_shorter),
            (Seconds(7200.0), false)
        );
    }
}
