//! How far the difference of two means can be trusted.

use crate::model::{Pairing, Percent, Quantity, Share};
use crate::verdict::stats::{mean, median, t_95, variance};

/// Fewer runs do not show how much each resembles the last.
const FEWEST_FOR_CORRELATION: usize = 10;
const HIGHEST_CORRELATION: f64 = 0.9;
const FEWEST_DAYS: usize = 3;
/// The median distance between two normal values, in standard deviations.
const MEDIAN_STEP: f64 = 0.954;

#[derive(Clone, Copy)]
pub struct Uncertainty {
    sides: [Side; 2],
    mean_before: f64,
    day_variance: f64,
}

#[derive(Clone, Copy)]
struct Side {
    runs: f64,
    variance: f64,
}

impl Side {
    /// Nights in a row resemble each other, so a long history holds fewer independent runs than it seems.
    fn of(values: &[f64]) -> Option<Self> {
        let variance = variance(values)?;
        let correlation = correlation(values, variance).clamp(0.0, HIGHEST_CORRELATION);
        let independent = values.len() as f64 * (1.0 - correlation) / (1.0 + correlation);
        Some(Self {
            runs: independent.max(2.0),
            variance,
        })
    }
}

/// Of each value with the next.
fn correlation(values: &[f64], variance: f64) -> f64 {
    if values.len() < FEWEST_FOR_CORRELATION || variance <= 0.0 {
        return 0.0;
    }
    let mean = mean(values);
    let lagged: f64 = values
        .windows(2)
        .map(|pair| (pair[0] - mean) * (pair[1] - mean))
        .sum();
    lagged / (variance * (values.len() as f64 - 1.0))
}

impl Uncertainty {
    /// None unless each side has two runs.
    pub fn of(pairing: &Pairing) -> Option<Self> {
        let sides = [
            Side::of(&pairing.before_runs)?,
            Side::of(&pairing.after_runs)?,
        ];
        let mean_before = mean(&pairing.before_runs);
        let day_deviation = pairing.day_noise.unwrap_or_default().value() * mean_before;
        Some(Self {
            sides,
            mean_before,
            day_variance: day_deviation.powi(2),
        })
    }

    /// Half of Welch's 95% interval, if each side had `more` further runs.
    pub fn margin_with(self, more: usize) -> Option<Percent> {
        let [first, second] = self.sides.map(|side| Side {
            runs: side.runs + more as f64,
            ..side
        });
        let error = |side: Side| side.variance / side.runs;
        let total = error(first) + error(second);
        let spread =
            error(first).powi(2) / (first.runs - 1.0) + error(second).powi(2) / (second.runs - 1.0);
        let freedom = if spread > 0.0 {
            total * total / spread
        } else {
            first.runs + second.runs - 2.0
        };
        let half_width = t_95(freedom)? * (total + 2.0 * self.day_variance).sqrt();
        Some(Percent(half_width / self.mean_before * 100.0))
    }
}

/// The spread between days that the spread within a day does not explain.
pub fn day_noise(days: &[&[f64]]) -> Option<Share> {
    if days.len() < FEWEST_DAYS {
        return None;
    }
    let means: Vec<f64> = days.iter().map(|runs| mean(runs)).collect();
    // Successive differences, and their median, so that an old real change is not taken for noise.
    let steps = means.windows(2).map(|pair| (pair[1] / pair[0]).ln().abs());
    let between = (median(steps)? / MEDIAN_STEP).powi(2);
    let variance_of_mean =
        |runs: &&[f64]| Some(variance(runs)? / mean(runs).powi(2) / runs.len() as f64);
    let within = median(days.iter().filter_map(variance_of_mean)).unwrap_or(0.0);
    if between > within {
        Some(Share((between - within).sqrt()))
    } else {
        None
    }
}
