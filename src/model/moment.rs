//! A point in time, only as exact as its source.

use chrono::{
    DateTime, FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound, TimeZone,
};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Moment {
    Date(NaiveDate),
    /// A clock reading in an unknown zone.
    Clock(NaiveDateTime),
    Zoned(DateTime<FixedOffset>),
}

impl Moment {
    pub fn now() -> Self {
        SystemTime::now().into()
    }

    /// The clock as the source wrote it; midnight for a bare date.
    pub fn clock(self) -> NaiveDateTime {
        match self {
            Self::Date(date) => date.and_time(NaiveTime::MIN),
            Self::Clock(clock) => clock,
            Self::Zoned(zoned) => zoned.naive_local(),
        }
    }

    pub fn date(self) -> NaiveDate {
        self.clock().date()
    }

    pub fn has_time(self) -> bool {
        !matches!(self, Self::Date(_))
    }

    /// None for a bare date.
    pub fn exact_clock(self) -> Option<NaiveDateTime> {
        self.has_time().then(|| self.clock())
    }

    /// Seconds since 1970, taking this machine's zone where the source gave none.
    pub fn unix_time(self) -> i64 {
        if let Self::Zoned(zoned) = self {
            return zoned.timestamp();
        }
        let clock = self.clock();
        let local = Local.from_local_datetime(&clock).earliest();
        local.map_or(clock.and_utc().timestamp(), |zoned| zoned.timestamp())
    }
}

impl From<SystemTime> for Moment {
    fn from(time: SystemTime) -> Self {
        Self::Zoned(
            DateTime::<Local>::from(time)
                .fixed_offset()
                .trunc_subsecs(0),
        )
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Date(date) => write!(f, "{date}"),
            Self::Clock(clock) => write!(f, "{clock:?}"),
            Self::Zoned(zoned) => write!(f, "{zoned:?}"),
        }
    }
}

impl FromStr for Moment {
    type Err = chrono::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let zoned = DateTime::parse_from_rfc3339(text).map(Self::Zoned);
        zoned
            .or_else(|_| text.parse().map(Self::Clock))
            .or_else(|_| text.parse().map(Self::Date))
    }
}

impl From<Moment> for String {
    fn from(moment: Moment) -> Self {
        moment.to_string()
    }
}

impl TryFrom<String> for Moment {
    type Error = chrono::ParseError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_precision_survives_a_round_trip() {
        for text in [
            "2025-03-18",
            "2025-03-18T03:00:00",
            "2025-03-18T03:00:00+01:00",
        ] {
            assert_eq!(text.parse::<Moment>().unwrap().to_string(), text);
        }
    }
}
