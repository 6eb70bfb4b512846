//! Before against after, metric by metric.

mod interval;
mod pair;

pub use pair::{Tolerances, compare};

use super::history::{FullName, Name};
use super::metric::Metric;
use super::stats::mean;
use crate::model::{Named, Pairing, Percent, Quantity, is_latency};
use crate::reference::METHOD;
use derive_more::Deref;
use interval::Uncertainty;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// More runs than this are not worth asking for.
const MOST_RUNS: usize = 100;
/// With one run on a side, this many more give the usual three.
const RUNS_TO_START_WITH: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    Better,
    Same,
    Inconclusive,
    Worse,
}
impl Named for Verdict {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Recommendation {
    Keep,
    Rerun,
    Investigate,
    RollBack,
}
impl Named for Recommendation {}

/// A pairing, judged. A side with no runs has no mean, and then there is no change either.
#[derive(Debug, Deref)]
pub struct Comparison<'a> {
    #[deref(forward)]
    pub pairing: &'a Pairing,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub change: Option<Percent>,
    /// Half of the change's 95% interval.
    pub margin: Option<Percent>,
    pub verdict: Verdict,
    /// Further runs on each side that would probably settle an inconclusive result.
    pub more_runs: Option<usize>,
}

impl<'a> Comparison<'a> {
    pub(super) fn of(pairing: &'a Pairing) -> Self {
        let before = mean_of_any(&pairing.before_runs);
        let after = mean_of_any(&pairing.after_runs);
        let change = before
            .zip(after)
            .map(|(before, after)| Percent::change(before, after));
        let uncertainty = Uncertainty::of(pairing);
        let margin = uncertainty.and_then(|uncertainty| uncertainty.margin_with(0));
        let verdict = verdict(pairing, change, margin);
        let more_runs = match change {
            Some(change) if verdict == Verdict::Inconclusive && pairing.mismatch.is_none() => {
                runs_to_settle(uncertainty, change, pairing.tolerance)
            }
            _ => None,
        };
        Self {
            pairing,
            before,
            after,
            change,
            margin,
            verdict,
            more_runs,
        }
    }

    pub fn interval(&self) -> Option<[Percent; 2]> {
        Some([self.change? - self.margin?, self.change? + self.margin?])
    }

    /// Of its database, where several are compared.
    pub fn full_name(&self) -> Option<FullName> {
        let name = Name::of_label(self.database.as_deref()?);
        Some(name.on(self.server.as_deref()))
    }

    pub fn name(&self) -> Metric {
        match self.full_name() {
            Some(name) => Metric::OfDatabase { name },
            None => Metric::of_key(&self.metric),
        }
    }

    fn worsening(&self) -> Option<Percent> {
        Some(worsening(self.pairing, self.change?))
    }

    fn is_far_worse(&self) -> bool {
        self.verdict == Verdict::Worse && self.worsening() >= Some(METHOD.rules.roll_back_percent)
    }

    /// Latency that rose by over half its tolerance calls for a second look, though not for a rollback.
    fn is_creeping(&self) -> bool {
        is_latency(&self.metric) && self.worsening() > Some(self.tolerance / 2.0)
    }
}

fn mean_of_any(runs: &[f64]) -> Option<f64> {
    if runs.is_empty() {
        None
    } else {
        Some(mean(runs))
    }
}

/// The change, signed so that more is worse.
fn worsening(pairing: &Pairing, change: Percent) -> Percent {
    if is_latency(&pairing.metric) {
        change
    } else {
        -change
    }
}

/// A change past the tolerance must exclude zero. A smaller one must be known to within the tolerance.
fn settles(margin: Percent, change: Percent, tolerance: Percent) -> bool {
    margin < change.abs().max(tolerance)
}

fn verdict(pairing: &Pairing, change: Option<Percent>, margin: Option<Percent>) -> Verdict {
    if pairing.failing.is_some() {
        return Verdict::Worse;
    }
    let (Some(change), Some(margin), None) = (change, margin, &pairing.mismatch) else {
        return Verdict::Inconclusive;
    };
    if !settles(margin, change, pairing.tolerance) {
        Verdict::Inconclusive
    } else if worsening(pairing, change) > pairing.tolerance {
        Verdict::Worse
    } else if worsening(pairing, change) < -pairing.tolerance {
        Verdict::Better
    } else {
        Verdict::Same
    }
}

fn runs_to_settle(
    uncertainty: Option<Uncertainty>,
    change: Percent,
    tolerance: Percent,
) -> Option<usize> {
    let Some(uncertainty) = uncertainty else {
        return Some(RUNS_TO_START_WITH);
    };
    let would_settle = |&more: &usize| {
        uncertainty
            .margin_with(more)
            .is_some_and(|margin| settles(margin, change, tolerance))
    };
    (1..=MOST_RUNS).find(would_settle)
}

/// The verdict of the primary metrics together, and what to do about it.
pub fn overall(comparisons: &[Comparison<'_>]) -> (Verdict, Recommendation) {
    let primaries = || comparisons.iter().filter(|comparison| comparison.primary);
    let any = |verdict| primaries().any(|comparison| comparison.verdict == verdict);
    if primaries().any(Comparison::is_far_worse) {
        return (Verdict::Worse, Recommendation::RollBack);
    }
    if any(Verdict::Worse) {
        return (Verdict::Worse, Recommendation::Investigate);
    }
    if any(Verdict::Inconclusive) || primaries().next().is_none() {
        return (Verdict::Inconclusive, Recommendation::Rerun);
    }
    let verdict = if any(Verdict::Better) {
        Verdict::Better
    } else {
        Verdict::Same
    };
    if primaries().any(Comparison::is_creeping) {
        (verdict, Recommendation::Rerun)
    } else {
        (verdict, Recommendation::Keep)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::stats::noise;

    fn paired(metric: &str, before: &[f64], after: &[f64]) -> Pairing {
        Pairing {
            metric: metric.into(),
            primary: true,
            tolerance: Percent(if is_latency(metric) { 10.0 } else { 5.0 }),
            before_runs: before.to_vec(),
            after_runs: after.to_vec(),
            ..Pairing::default()
        }
    }

    fn scaled(metric: &str, factor: f64) -> Pairing {
        let runs = [1000.0, 1004.0, 996.0];
        paired(metric, &runs, &runs.map(|run| run * factor))
    }

    fn advice(pairings: &[Pairing]) -> (Verdict, Recommendation) {
        overall(&pairings.iter().map(Comparison::of).collect::<Vec<_>>())
    }

    #[test]
    fn the_worked_example_is_the_same() {
        let pairing = paired(
            "requests_per_s",
            &[80291.0, 79800.0, 80450.0],
            &[76500.0, 76100.0, 76300.0],
        );
        let wrk = Comparison::of(&pairing);
        let [low, high] = wrk.interval().unwrap();
        assert_eq!(
            format!("{} {low} {high}", wrk.change.unwrap()),
            "-4.8% -5.7% -4.0%"
        );
        assert_eq!(wrk.verdict, Verdict::Same);
    }

    #[test]
    fn recommendations_follow_the_published_rules() {
        assert_eq!(
            advice(&[scaled("iops", 0.88)]),
            (Verdict::Worse, Recommendation::Investigate)
        );
        assert_eq!(
            advice(&[scaled("iops", 1.12)]),
            (Verdict::Better, Recommendation::Keep)
        );
        assert_eq!(
            advice(&[scaled("latency", 1.07), scaled("iops", 0.98)]),
            (Verdict::Same, Recommendation::Rerun)
        );
        assert_eq!(
            advice(&[scaled("latency", 1.12)]),
            (Verdict::Worse, Recommendation::Investigate)
        );
        assert_eq!(
            advice(&[scaled("latency", 1.26)]),
            (Verdict::Worse, Recommendation::RollBack)
        );
        assert_eq!(
            advice(&[scaled("latency", 0.8)]),
            (Verdict::Better, Recommendation::Keep)
        );
    }

    #[test]
    fn noisy_runs_say_how_many_more_would_settle_it() {
        let pairing = paired("iops", &[100.0, 110.0, 90.0], &[90.0, 100.0, 80.0]);
        let noisy = Comparison::of(&pairing);
        assert_eq!(
            (noisy.verdict, noisy.more_runs),
            (Verdict::Inconclusive, Some(6))
        );
        assert_eq!(
            advice(&[paired("iops", &[100.0], &[50.0])]).0,
            Verdict::Inconclusive
        );
    }

    #[test]
    fn day_to_day_noise_widens_the_interval() {
        let day_noise =
            interval::day_noise(&[&[1000.0, 1001.0], &[930.0, 931.0], &[1010.0, 1011.0]]);
        assert_eq!(advice(&[scaled("iops", 0.93)]).0, Verdict::Worse);
        assert_eq!(
            advice(&[Pairing {
                day_noise,
                ..scaled("iops", 0.93)
            }])
            .0,
            Verdict::Inconclusive
        );
    }

    /// The share of comparisons, three runs a side with 3% noise, that come out worse.
    fn share_worse(factors: &[f64]) -> f64 {
        let mut random = fastrand::Rng::with_seed(6);
        let mut runs = |level: f64| [(); 3].map(|()| level * (1.0 + 0.03 * noise(&mut random)));
        let mut once = || {
            factors
                .iter()
                .map(|&factor| paired("iops", &runs(1.0), &runs(factor)))
                .collect::<Vec<_>>()
        };
        let share = (0..1000)
            .filter(|_| advice(&once()).0 == Verdict::Worse)
            .count() as f64
            / 1000.0;
        println!("{share}");
        share
    }

    #[test]
    fn unchanged_systems_seldom_fail_and_real_drops_are_caught() {
        assert!(share_worse(&[1.0; pair::MOST_PRIMARY_METRICS]) < 0.05);
        assert!(share_worse(&[0.88]) >= 0.85);
    }
}
