//! Quantities. 1 MB is 2^20 bytes everywhere, as the published bands require.

use derive_more::{Add, AddAssign, Div, From, Into, Mul, Neg, Sub, Sum};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

pub const KB: u64 = 1 << 10;
pub const MB: u64 = 1 << 20;
pub const GB: u64 = 1 << 30;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Bytes(pub u64);

/// Declares a unit with fractions.
macro_rules! quantity {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[derive(Add, AddAssign, Sub, Mul, Div, Neg, Sum, From, Into)]
        pub struct $name(pub f64);

        impl Quantity for $name {}
    };
}

quantity! { Seconds }
quantity! { Micros }
quantity! {
    /// How many times as fast.
    Gain
}
quantity! {
    /// MB per second.
    Speed
}
quantity! {
    /// A part of a whole; 1 is all of it.
    Share
}
quantity! {
    /// A signed change; -50 is a halving.
    Percent
}

/// What the units with fractions share, besides their operators.
pub trait Quantity: Copy + PartialOrd + From<f64> + Into<f64> {
    fn value(self) -> f64 {
        self.into()
    }

    /// How many times `other` it is.
    fn over(self, other: Self) -> f64 {
        self.value() / other.value()
    }

    fn min(self, other: Self) -> Self {
        self.value().min(other.value()).into()
    }

    fn max(self, other: Self) -> Self {
        self.value().max(other.value()).into()
    }

    fn abs(self) -> Self {
        self.value().abs().into()
    }

    /// For sorting.
    fn order(&self, other: &Self) -> Ordering {
        self.value().total_cmp(&other.value())
    }
}

/// Sizes come from outside, so their arithmetic stops at the ends of the range.
impl std::ops::Add for Bytes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl std::ops::Sub for Bytes {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl std::iter::Sum for Bytes {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::ZERO, |sum, size| sum + size)
    }
}

impl Bytes {
    pub const ZERO: Self = Self(0);

    pub fn value(self) -> f64 {
        self.0 as f64
    }

    /// What a counter has gained; None if it went back.
    pub fn since(self, earlier: Self) -> Option<Self> {
        self.0.checked_sub(earlier.0).map(Self)
    }

    pub fn megabytes(self) -> f64 {
        self.0 as f64 / MB as f64
    }

    /// No speed follows from an empty size or a time of zero.
    pub fn per(self, time: Seconds) -> Option<Speed> {
        let speed = self.megabytes() / time.0;
        (speed > 0.0 && speed.is_finite()).then_some(Speed(speed))
    }

    pub fn times(self, factor: f64) -> Self {
        Self((self.0 as f64 * factor).round() as u64)
    }

    pub fn share_of(self, whole: Self) -> Option<Share> {
        (whole.0 > 0).then(|| Share(self.0 as f64 / whole.0 as f64))
    }
}

impl Speed {
    pub fn bytes_per_second(self) -> f64 {
        self.0 * MB as f64
    }

    pub fn time_for(self, size: Bytes) -> Seconds {
        Seconds(size.megabytes() / self.0)
    }
}

impl Seconds {
    pub const ZERO: Self = Self(0.0);
    pub const MINUTE: Self = Self(60.0);
    pub const HOUR: Self = Self(3600.0);
    pub const DAY: Self = Self(86_400.0);
}

impl Micros {
    pub fn milliseconds(self) -> f64 {
        self.0 / 1000.0
    }

    pub fn seconds(self) -> f64 {
        self.0 / 1e6
    }

    /// How many requests of this length fit into a second.
    pub fn per_second(self) -> f64 {
        1e6 / self.0
    }
}

impl Percent {
    pub fn is_a_fall(self) -> bool {
        self.0 < 0.0
    }

    /// Its size, whatever its direction.
    pub fn as_share(self) -> Share {
        Share(self.0.abs() / 100.0)
    }

    pub fn change(from: f64, to: f64) -> Self {
        Self((to / from - 1.0) * 100.0)
    }
}

impl From<Duration> for Seconds {
    fn from(duration: Duration) -> Self {
        Self(duration.as_secs_f64())
    }
}

impl From<Seconds> for Micros {
    fn from(time: Seconds) -> Self {
        Self(time.0 * 1e6)
    }
}

impl From<Duration> for Micros {
    fn from(duration: Duration) -> Self {
        Self(duration.as_secs_f64() * 1e6)
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = usize::from(self.0 >= MB);
        let style = humansize::WINDOWS
            .decimal_places(decimals)
            .decimal_zeroes(decimals);
        f.write_str(&humansize::format_size(self.0, style).replace("kB", "KB"))
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.0.round() as u64;
        let (large, large_unit, small, small_unit) = match whole {
            _ if self.0 < 1.0 => return write!(f, "{:.2} s", self.0),
            0..60 => return write!(f, "{:.1} s", self.0),
            60..3600 => (whole / 60, "min", whole % 60, "s"),
            _ => {
                let minutes = whole.saturating_add(30) / 60;
                (minutes / 60, "h", minutes % 60, "min")
            }
        };
        write!(f, "{large} {large_unit}")?;
        if small > 0 {
            write!(f, " {small} {small_unit}")
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = f.precision().unwrap_or(if self.0 < 1.0 { 2 } else { 1 });
        write!(f, "{:.decimals$} MB/s", self.0)
    }
}

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = if self.0 < 1000.0 { 3 } else { 1 };
        write!(f, "{:.decimals$} ms", self.milliseconds())
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0}%", self.0 * 100.0)
    }
}

impl fmt::Display for Gain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:.decimals$}",
            self.0,
            decimals = usize::from(self.0 < 10.0)
        )
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.1}%", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_read_as_people_say_them() {
        assert_eq!(Bytes(21 * GB).to_string(), "21.0 GB");
        assert_eq!(Bytes(8 * KB).to_string(), "8 KB");
        let times = [0.25, 59.96, 1720.0, 7190.0].map(|time| Seconds(time).to_string());
        assert_eq!(times, ["0.25 s", "1 min", "28 min 40 s", "2 h"]);
    }

    #[test]
    fn zero_gives_no_speed() {
        assert_eq!(Bytes(MB).per(Seconds(0.0)), None);
        assert_eq!(Bytes(0).per(Seconds(1.0)), None);
    }
}
