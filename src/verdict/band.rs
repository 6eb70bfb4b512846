//! The published bands.

use crate::model::{Band, Speed};
use crate::reference::METHOD;

pub fn band_of(speed: Speed) -> Band {
    METHOD.bands.iter().find(|top| speed <= top.up_to).map_or(Band::VeryFast, |top| top.band)
}

pub fn is_concerning(speed: Speed) -> bool {
    speed <= METHOD.concern_mb_per_s
}

/// The speed with enough decimals to stay in its band: 20.04 is not shown as 20.0.
pub fn figure(speed: Speed) -> String {
    let keeps_band = |decimals: &usize| {
        format!("{:.decimals$}", speed.0).parse().is_ok_and(|shown| band_of(Speed(shown)) == band_of(speed))
    };
    match (1..16).find(keeps_band) {
        Some(1) => speed.to_string(),
        decimals => format!("{speed:.*}", decimals.unwrap_or(16)),
    }
}

/// Nearest by ratio, as speeds are compared.
pub fn nearest_case(speed: Speed) -> Option<&'static str> {
    let distance = |other: Speed| (speed.0 / other.0).max(other.0 / speed.0);
    let cases = METHOD.cases.iter().chain([&METHOD.reference]);
    cases.min_by(|a, b| distance(a.speed()).total_cmp(&distance(b.speed()))).map(|case| case.label.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn published_cases_fall_in_their_published_bands() {
        for case in METHOD.cases.iter().chain([&METHOD.reference]) {
            assert_eq!(band_of(case.speed()), case.band, "{}", case.label);
            assert_eq!(nearest_case(case.speed()), Some(case.label.as_str()));
        }
    }

    #[test]
    fn a_boundary_belongs_to_the_band_below() {
        assert_eq!(
            [10.0, 20.0, 50.0].map(|speed| band_of(Speed(speed))),
            [Band::VerySlow, Band::Slow, Band::Medium]
        );
    }

    #[test]
    fn a_rounded_figure_stays_in_its_band() {
        let shown = [19.96, 20.04, 50.0004, 12.49].map(|speed| figure(Speed(speed)));
        assert_eq!(shown, ["20.0 MB/s", "20.04 MB/s", "50.0004 MB/s", "12.5 MB/s"]);
    }
}
