//! The few statistics that the verdicts share.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::{Data, Median, Statistics};

pub fn median<T: Into<f64> + From<f64>>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let values: Vec<f64> = values.into_iter().map(T::into).collect();
    if values.is_empty() {
        None
    } else {
        Some(Data::new(values).median().into())
    }
}

pub fn mean(values: &[f64]) -> f64 {
    values.mean()
}

pub fn variance(values: &[f64]) -> Option<f64> {
    (values.len() > 1).then(|| values.variance())
}

/// The half-width of a 95% interval, in standard errors.
pub fn t_95(freedom: f64) -> Option<f64> {
    // The search for the quantile is slow and inexact for many degrees, where t is normal anyway.
    StudentsT::new(0.0, 1.0, freedom.min(1000.0))
        .ok()
        .map(|t| t.inverse_cdf(0.975))
}

/// Normal noise for seeded simulations.
#[cfg(test)]
pub fn noise(random: &mut fastrand::Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}
