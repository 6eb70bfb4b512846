//! Where a figure of the nights is heading, and how well that is known.

use crate::verdict::stats::{mean, t_95};

/// A shape whose misfit exceeds the best one's by this much, in units of the noise, is ruled out.
const IMPLAUSIBLE: f64 = 6.0;
const HIGHEST_CORRELATION: f64 = 0.95;
const FEWEST_DEGREES_OF_FREEDOM: f64 = 3.0;

#[derive(Clone, Copy)]
pub enum Shape {
    /// It gains the same amount each day.
    Straight,
    /// It gains the same share each day.
    Compound,
    /// Its inverse loses the same amount each day, as a time does while a speed falls.
    Inverse,
}

impl Shape {
    fn straighten(self, log: f64) -> f64 {
        match self {
            Self::Straight => log.exp(),
            Self::Compound => log,
            Self::Inverse => (-log).exp(),
        }
    }

    /// A line that has crossed zero gives an infinite logarithm.
    fn log_of(self, straightened: f64) -> f64 {
        match self {
            Self::Straight => straightened.max(0.0).ln(),
            Self::Compound => straightened,
            Self::Inverse => -straightened.max(0.0).ln(),
        }
    }
}

/// The days on which a figure was seen.
pub struct Days {
    all: Vec<f64>,
    middle: f64,
    spread: f64,
}

impl Days {
    pub fn new(all: Vec<f64>) -> Self {
        let middle = mean(&all);
        let spread = all.iter().map(|day| (day - middle).powi(2)).sum();
        Self {
            all,
            middle,
            spread,
        }
    }
}

struct Curve {
    shape: Shape,
    /// On the middle day.
    level: f64,
    slope: f64,
    misses: Vec<f64>,
    misfit: f64,
}

impl Curve {
    fn fit(shape: Shape, days: &Days, logs: &[f64]) -> Self {
        let values: Vec<f64> = logs.iter().map(|&log| shape.straighten(log)).collect();
        let offsets = || days.all.iter().map(|day| day - days.middle);
        let level = mean(&values);
        let slope = offsets()
            .zip(&values)
            .map(|(offset, value)| offset * value)
            .sum::<f64>()
            / days.spread;
        let misses: Vec<f64> = offsets()
            .zip(logs)
            .map(|(offset, log)| log - shape.log_of(level + slope * offset))
            .collect();
        let misfit = misses.iter().map(|miss| miss * miss).sum();
        Self {
            shape,
            level,
            slope,
            misses,
            misfit,
        }
    }

    /// How much each night's miss resembles the last. A fit hides some of that, the more so the shorter it is.
    fn correlation(&self) -> f64 {
        let products: f64 = self.misses.windows(2).map(|pair| pair[0] * pair[1]).sum();
        let seen = (products / self.misfit).max(0.0);
        (seen + (2.0 + 4.0 * seen) / self.misses.len() as f64).min(HIGHEST_CORRELATION)
    }
}

/// The curves that the nights allow for one figure. All its answers are logarithms.
pub struct Course<'a> {
    days: &'a Days,
    /// The best fit first.
    curves: Vec<Curve>,
    /// The square of the 95% margin of a single night, allowing for nights that resemble one another.
    noise: f64,
}

impl<'a> Course<'a> {
    pub fn of(days: &'a Days, logs: &[f64], shapes: &[Shape]) -> Option<Self> {
        let mut curves: Vec<Curve> = shapes
            .iter()
            .map(|&shape| Curve::fit(shape, days, logs))
            .collect();
        curves.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        let (least_misfit, correlation) = (curves.first()?.misfit, curves.first()?.correlation());
        let nights_alike = (1.0 + correlation) / (1.0 - correlation);
        let freedom = logs.len() as f64 - 2.0;
        let variance = least_misfit / freedom * nights_alike;
        curves.retain(|curve| curve.misfit <= least_misfit + IMPLAUSIBLE * variance);
        let width = t_95((freedom / nights_alike).max(FEWEST_DEGREES_OF_FREEDOM))?;
        Some(Self {
            days,
            curves,
            noise: variance * width * width,
        })
    }

    fn levels(&self, day: f64) -> impl Iterator<Item = f64> {
        let offset = day - self.days.middle;
        self.curves
            .iter()
            .map(move |curve| curve.shape.log_of(curve.level + curve.slope * offset))
    }

    pub fn likeliest(&self, day: f64) -> f64 {
        self.levels(day).next().unwrap_or(f64::NAN)
    }

    pub fn lowest(&self, day: f64) -> f64 {
        self.levels(day).fold(f64::INFINITY, f64::min)
    }

    pub fn highest(&self, day: f64) -> f64 {
        self.levels(day).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The square of the 95% margin of its level on a day.
    pub fn doubt_at(&self, day: f64) -> f64 {
        self.noise / self.days.all.len() as f64 + self.doubt_over(day - self.days.middle)
    }

    /// The same of its change over so many days.
    pub fn doubt_over(&self, days: f64) -> f64 {
        self.noise * days * days / self.days.spread
    }
}
