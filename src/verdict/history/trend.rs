//! Finds steps and drifts in a series of speeds or times.
//!
//! The logarithms are cut, top down, into stretches that are level or sloped. Each cut and each
//! slope must pay for itself in units of the series' own long-run noise.

use super::ChangeKind;
use crate::model::{Quantity, Speed};
use crate::verdict::stats::median;
use std::ops::Range;

/// Smaller changes drown in the night-to-night noise of a real server.
const SMALLEST_CHANGE: f64 = 0.08;
/// Fewer nights at a new speed are an outlier, not a change.
const SHORTEST_STRETCH: usize = 4;
const SHORTEST_SLOPE: usize = 14;
/// Set so that under 1 steady series in 100 shows a change; the tests below measure that.
const CUT_COST: f64 = 16.0;
const SLOPE_COST: f64 = 11.0;
const DEEPEST_CUT: usize = 64;
/// A night this many deviations from its neighbours is an accident, such as a rival job.
const OUTLIER_DEVIATIONS: f64 = 3.5;
/// A difference this many times the typical one is a step or an outlier, and no noise.
const LARGEST_NOISE_GAP: f64 = 4.5;
/// A shorter series cannot show how much each night resembles the last, so a little is assumed.
const SHORTEST_FOR_CORRELATION: usize = 30;
const ASSUMED_EXCESS: f64 = 1.2;
const HIGHEST_CORRELATION: f64 = 0.7;

#[derive(Debug, PartialEq)]
pub struct Shift {
    pub kind: ChangeKind,
    pub index: usize,
    pub before: Speed,
    pub after: Speed,
}

/// Nights along which a series is level, or changes at one rate.
pub struct Stretch<T> {
    pub nights: Range<usize>,
    pub first: T,
    pub last: T,
}

impl<T: Quantity> Stretch<T> {
    /// Its level on one of its nights.
    pub fn at(&self, night: usize) -> T {
        let along = (night - self.nights.start) as f64 / (self.nights.len() - 1) as f64;
        (self.first.value() * self.last.over(self.first).powf(along)).into()
    }

    pub fn is_a_step_from(&self, previous: &Self) -> bool {
        is_a_change(previous.last, self.first)
    }
}

fn is_a_change<T: Quantity>(before: T, after: T) -> bool {
    (after.over(before) - 1.0).abs() >= SMALLEST_CHANGE
}

/// None for a series too short to have two.
pub fn stretches<T: Quantity>(values: &[T]) -> Vec<Stretch<T>> {
    if values.len() < 2 * SHORTEST_STRETCH {
        return Vec::new();
    }
    let logs: Vec<f64> = values.iter().map(|value| value.value().ln()).collect();
    let noise = Noise::of(&logs);
    let sums = Sums::new(
        &without_outliers(&logs, noise.deviation),
        noise.long_run_variance,
    );
    let mut ranges = Vec::new();
    sums.cut(0..logs.len(), DEEPEST_CUT, &mut ranges);
    let fitted = |nights: Range<usize>| {
        let fit = sums.fit(nights.clone());
        Stretch {
            nights,
            first: fit.first.exp().into(),
            last: fit.last.exp().into(),
        }
    };
    ranges.into_iter().map(fitted).collect()
}

pub fn shifts(speeds: &[Speed]) -> Vec<Shift> {
    let mut found = Vec::new();
    let mut previous_end = None;
    for Stretch {
        nights,
        first,
        last,
    } in stretches(speeds)
    {
        let step = (ChangeKind::Step, previous_end.unwrap_or(first), first);
        for (kind, before, after) in [step, (ChangeKind::Drift, first, last)] {
            if is_a_change(before, after) {
                found.push(Shift {
                    kind,
                    index: nights.start,
                    before,
                    after,
                });
            }
        }
        previous_end = Some(last);
    }
    found
}

/// The logarithms of a series long enough for `stretches`, without its accidents.
pub fn cleaned_logs(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let logs: Vec<f64> = values.map(f64::ln).collect();
    without_outliers(&logs, Noise::of(&logs).deviation)
}

struct Noise {
    deviation: f64,
    /// The variance that a mean of many nights behaves as if it had.
    long_run_variance: f64,
}

impl Noise {
    /// From differences, which a step or a slope hardly disturbs.
    fn of(logs: &[f64]) -> Self {
        let variance_at = |lag: usize| {
            let gaps: Vec<f64> = logs
                .iter()
                .zip(&logs[lag..])
                .map(|(a, b)| (b - a).abs())
                .collect();
            let typical = median(gaps.iter().copied()).unwrap_or(0.0);
            let kept: Vec<f64> = gaps
                .into_iter()
                .filter(|&gap| gap <= LARGEST_NOISE_GAP * typical)
                .collect();
            (kept.iter().map(|gap| gap * gap).sum::<f64>() / kept.len() as f64 / 2.0).max(1e-6)
        };
        let near = variance_at(1);
        let far = if logs.len() < SHORTEST_FOR_CORRELATION {
            near * ASSUMED_EXCESS
        } else {
            ((variance_at(3) + variance_at(4)) / 2.0).max(near)
        };
        let correlation = (1.0 - near / far).min(HIGHEST_CORRELATION);
        Self {
            deviation: far.sqrt(),
            long_run_variance: far * (1.0 + correlation) / (1.0 - correlation),
        }
    }
}

/// Replaces values far from their neighbours' median, which a step survives.
fn without_outliers(logs: &[f64], deviation: f64) -> Vec<f64> {
    const WINDOW: usize = 2 * SHORTEST_STRETCH - 1;
    let local = |index: usize| {
        let start = index.saturating_sub(WINDOW / 2).min(logs.len() - WINDOW);
        let mut window = [0.0; WINDOW];
        window.copy_from_slice(&logs[start..start + WINDOW]);
        *window.select_nth_unstable_by(WINDOW / 2, f64::total_cmp).1
    };
    let clean = |(index, &value): (usize, &f64)| {
        let usual = local(index);
        if (value - usual).abs() > OUTLIER_DEVIATIONS * deviation {
            usual
        } else {
            value
        }
    };
    logs.iter().enumerate().map(clean).collect()
}

struct Fit {
    cost: f64,
    first: f64,
    last: f64,
}

/// Running sums of y, y² and x·y, which fit any stretch in constant time.
struct Sums {
    running: Vec<[f64; 3]>,
    noise: f64,
}

impl Sums {
    fn new(values: &[f64], noise: f64) -> Self {
        let mut running = vec![[0.0; 3]];
        for (x, y) in values.iter().enumerate() {
            let [sum, squares, products] = running[x];
            running.push([sum + y, squares + y * y, products + x as f64 * y]);
        }
        Self { running, noise }
    }

    fn fit(&self, Range { start, end }: Range<usize>) -> Fit {
        let [sum, squares, products] =
            [0, 1, 2].map(|term| self.running[end][term] - self.running[start][term]);
        let count = (end - start) as f64;
        let mean = sum / count;
        let level = Fit {
            cost: (squares - sum * mean) / self.noise,
            first: mean,
            last: mean,
        };
        let covariance = products - (start + end - 1) as f64 / 2.0 * sum;
        let slope = covariance / (count * (count * count - 1.0) / 12.0);
        let gain = slope * covariance / self.noise - SLOPE_COST;
        if end - start < SHORTEST_SLOPE || gain <= 0.0 {
            return level;
        }
        let rise = slope * (count - 1.0) / 2.0;
        Fit {
            cost: level.cost - gain,
            first: mean - rise,
            last: mean + rise,
        }
    }

    fn cut(&self, whole: Range<usize>, depth: usize, stretches: &mut Vec<Range<usize>>) {
        let places =
            whole.start + SHORTEST_STRETCH..(whole.end + 1).saturating_sub(SHORTEST_STRETCH);
        let cost_at = |at| {
            (
                at,
                self.fit(whole.start..at).cost + self.fit(at..whole.end).cost + CUT_COST,
            )
        };
        match places.map(cost_at).min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((at, cost)) if depth > 0 && cost < self.fit(whole.clone()).cost => {
                self.cut(whole.start..at, depth - 1, stretches);
                self.cut(at..whole.end, depth - 1, stretches);
            }
            _ => stretches.push(whole),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::stats::noise;

    const SERIES: u64 = 1000;

    /// 120 nights with 4% noise around `level(night)`.
    fn nights(seed: u64, correlation: f64, level: impl Fn(usize) -> f64) -> Vec<Speed> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut wander = noise(&mut random);
        let night = |night| {
            wander = correlation * wander
                + (1.0 - correlation * correlation).sqrt() * noise(&mut random);
            Speed(40.0 * level(night) * (1.0 + 0.04 * wander))
        };
        (0..120).map(night).collect()
    }

    fn share(passes: impl Fn(u64) -> bool) -> f64 {
        let share = (0..SERIES).filter(|&seed| passes(seed)).count() as f64 / SERIES as f64;
        println!("{share}");
        share
    }

    #[test]
    fn a_step_of_15_percent_is_dated_within_two_nights() {
        for correlation in [0.0, 0.5] {
            let dated = share(|seed| {
                let at = 15 + seed as usize % 90;
                let found = shifts(&nights(seed, correlation, |night| {
                    if night < at { 1.0 } else { 0.85 }
                }));
                found
                    .iter()
                    .any(|shift| shift.kind == ChangeKind::Step && shift.index.abs_diff(at) <= 2)
            });
            assert!(dated >= 0.95, "{dated} at correlation {correlation}");
        }
    }

    #[test]
    fn steady_series_raise_few_false_changes() {
        for correlation in [0.0, 0.5] {
            let raised = share(|seed| !shifts(&nights(seed, correlation, |_| 1.0)).is_empty());
            assert!(raised <= 0.02, "{raised} at correlation {correlation}");
        }
    }

    #[test]
    fn a_gradual_decline_is_drift() {
        let drifts = share(|seed| {
            let found = shifts(&nights(seed, 0.0, |night| 1.0 - 0.2 * night as f64 / 119.0));
            matches!(&found[..], [only] if only.kind == ChangeKind::Drift && only.after < only.before)
        });
        assert!(drifts >= 0.95, "{drifts}");
    }

    #[test]
    fn one_off_outliers_are_no_change() {
        let odd_nights = |night| {
            if [0, 30, 31, 77, 119].contains(&night) {
                0.3
            } else {
                1.0
            }
        };
        assert!(share(|seed| !shifts(&nights(seed, 0.0, odd_nights)).is_empty()) <= 0.02);
    }

    #[test]
    fn a_slow_spell_gives_two_steps() {
        let found = shifts(&nights(1, 0.0, |night| {
            if (50..70).contains(&night) { 0.6 } else { 1.0 }
        }));
        assert_eq!(
            found.iter().map(|shift| shift.index).collect::<Vec<_>>(),
            [50, 70]
        );
    }
}
