//! A speed against the published survey.

use crate::model::{Quantity, Speed};
use crate::reference::{Case, METHOD};

/// Nearest by ratio, as speeds are compared.
pub fn nearest_case(speed: Speed) -> Option<&'static Case> {
    let distance = |case: &Case| speed.over(case.speed()).max(case.speed().over(speed));
    let cases = METHOD.cases.iter().chain([&METHOD.reference]);
    cases.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reference::Band;

    #[test]
    fn published_cases_fall_in_their_published_bands() {
        for case in METHOD.cases.iter().chain([&METHOD.reference]) {
            assert_eq!(METHOD.band_of(case.speed()), case.band, "{}", case.label);
            assert_eq!(nearest_case(case.speed()).unwrap().label, case.label);
        }
    }

    #[test]
    fn a_boundary_belongs_to_the_band_below() {
        let bands = [10.0, 20.0, 50.0].map(|speed| METHOD.band_of(Speed(speed)));
        assert_eq!(bands, [Band::VerySlow, Band::Slow, Band::Medium]);
    }
}
