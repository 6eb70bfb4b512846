//! Numbers with as many digits as mean something.

use crate::model::{Named, Quantity, Seconds, Speed};
use crate::reference::METHOD;
use strum::{IntoStaticStr, VariantArray};

const MOST_DECIMALS: usize = 16;

/// Of a chart's axis.
#[derive(Debug, Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
pub enum TimeUnit {
    #[strum(serialize = "s")]
    Second,
    #[strum(serialize = "min")]
    Minute,
    #[strum(serialize = "h")]
    Hour,
}
impl Named for TimeUnit {}

impl TimeUnit {
    /// The largest unit in which whole numbers still show the differences.
    pub fn for_times_up_to(longest: Seconds) -> Self {
        const ENOUGH: f64 = 10.0;
        let fits = |unit: &Self| longest >= unit.length() * ENOUGH;
        [Self::Hour, Self::Minute]
            .into_iter()
            .find(fits)
            .unwrap_or(Self::Second)
    }

    pub fn length(self) -> Seconds {
        match self {
            Self::Second => Seconds(1.0),
            Self::Minute => Seconds::MINUTE,
            Self::Hour => Seconds::HOUR,
        }
    }
}

pub fn number(value: f64) -> String {
    let decimals = match value.abs() {
        1000.0.. => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}

/// With enough decimals to stay in its band: 20.04 is not shown as 20.0.
pub fn bare_speed(speed: Speed) -> String {
    let fewest = if speed < Speed(1.0) { 2 } else { 1 };
    for decimals in fewest..MOST_DECIMALS {
        let shown = format!("{:.decimals$}", speed.value());
        if shown
            .parse()
            .is_ok_and(|shown| METHOD.band_of(Speed(shown)) == METHOD.band_of(speed))
        {
            return shown;
        }
    }
    speed.value().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_speed_stays_in_its_band() {
        let shown = [19.96, 20.04, 50.0004, 12.49, 0.123].map(|speed| bare_speed(Speed(speed)));
        assert_eq!(shown, ["20.0", "20.04", "50.0004", "12.5", "0.12"]);
    }
}
