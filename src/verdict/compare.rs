//! Before against after, metric by metric.

use super::history::identity;
use super::metrics::{BACKUP_METRIC, Series, series_of};
use super::stats::{mean, t_95, variance};
use crate::model::*;
use crate::reference::METHOD;
use std::collections::{BTreeMap, BTreeSet};

/// Each further metric that may fail a comparison adds to its false alarms.
const MOST_PRIMARY_METRICS: usize = 5;
/// However fast the rest are, this many more failures make it worse.
const MORE_FAILURES: Share = Share(0.2);
const MOST_RUNS: usize = 100;

#[derive(Debug, Clone, Copy)]
pub struct Tolerances {
    pub throughput: Percent,
    pub latency: Percent,
}

impl Default for Tolerances {
    fn default() -> Self {
        Self { throughput: METHOD.rules.tolerance_percent, latency: METHOD.rules.latency_tolerance_percent }
    }
}

/// Pairs the metrics of two judged reports. `earlier` are reports from other days before the change.
pub fn compare(
    before: &Report,
    after: &Report,
    earlier: &[Report],
    tolerances: Tolerances,
) -> Vec<Comparison> {
    let has_lost_a_record = before.has_note(Code::DamagedLatest) || after.has_note(Code::DamagedLatest);
    let crowding = if has_lost_a_record {
        Some("the last record is damaged".to_owned())
    } else {
        crowding(before, after)
    };
    let (before, after) = (series_of(before), series_of(after));
    let earlier: Vec<Vec<Series>> = earlier.iter().map(series_of).collect();
    let (pairs, has_several_databases) =
        (pairs(&before, &after), [&before, &after].iter().any(|side| databases(side).count() > 1));
    let nothing = Series::new(BACKUP_METRIC, true);
    let mut gating_metrics = BTreeSet::new();
    let mut comparisons = Vec::new();
    for (old, new) in pairs {
        let named = new.or(old).unwrap_or(&nothing);
        let (old, new) = (old.unwrap_or(&nothing), new.unwrap_or(&nothing));
        let is_failing = new.failed.0 >= old.failed.0 + MORE_FAILURES.0 || new.latest_failed;
        let has_stopped = new.values.is_empty() && !old.values.is_empty() && old.is_current;
        let has_both = !old.values.is_empty() && !new.values.is_empty();
        if !has_both && !is_failing && !has_stopped {
            continue;
        }
        let same = |series: &&Series| {
            series.metric == old.metric && !series.values.is_empty() && unlike(old, series).is_none()
        };
        let days: Vec<&[f64]> = earlier
            .iter()
            .filter_map(|all| all.iter().find(same))
            .chain([old])
            .map(|s| &s.values[..])
            .collect();
        // However many databases there are, their speed is one metric, and each of them counts.
        if named.can_gate && gating_metrics.len() < MOST_PRIMARY_METRICS {
            gating_metrics.insert(&named.metric);
        }
        let mut comparison = Comparison {
            metric: named.metric.clone(),
            database: named.label.clone().filter(|_| has_several_databases),
            primary: gating_metrics.contains(&named.metric),
            before_runs: old.values.clone(),
            after_runs: new.values.clone(),
            day_noise: day_noise(&days),
            unlike: if has_stopped && !is_failing {
                Some("no backup with a speed after the change".to_owned())
            } else {
                unlike(old, new).or(crowding.clone())
            },
            failing: is_failing.then_some(new.failed),
            ..Comparison::default()
        };
        comparison.tolerance =
            if comparison.is_latency() { tolerances.latency } else { tolerances.throughput };
        comparisons.push(comparison);
    }
    comparisons
}

fn databases(side: &[Series]) -> impl Iterator<Item = &Series> {
    side.iter().filter(|series| series.metric == BACKUP_METRIC)
}

/// Each series with its like on the other side. A database that is on one side only is paired with nothing.
fn pairs<'a>(before: &'a [Series], after: &'a [Series]) -> Vec<(Option<&'a Series>, Option<&'a Series>)> {
    let (mut olds, mut news): (Vec<&Series>, Vec<&Series>) =
        (databases(before).collect(), databases(after).collect());
    let mut pairs = Vec::new();
    if let ([old], [new]) = (&olds[..], &news[..]) {
        pairs.push((Some(*old), Some(*new)));
    } else if !olds.is_empty() && !news.is_empty() {
        // The surest likeness first: a database may have moved to another host or folder with the change.
        let names: [fn(&Series) -> Option<String>; 3] = [
            |series| {
                Some(format!(
                    "{:?} {:?} {:?}",
                    series.database.as_deref().map(identity),
                    series.host,
                    series.label
                ))
            },
            |series| series.database.as_deref().map(identity),
            |series| series.database.as_deref().map(|name| file_name(name).to_lowercase()),
        ];
        for name in names {
            let mut unpaired: Vec<(Option<String>, &Series)> =
                news.iter().map(|&new| (name(new), new)).collect();
            olds.retain(|&old| {
                let wanted = name(old);
                let position = unpaired.iter().position(|(name, _)| name.is_some() && *name == wanted);
                pairs.extend(position.map(|position| (Some(old), Some(unpaired.remove(position).1))));
                position.is_none()
            });
            news = unpaired.into_iter().map(|(_, new)| new).collect();
        }
        pairs.extend(olds.into_iter().map(|old| (Some(old), None)));
        pairs.extend(news.into_iter().map(|new| (None, Some(new))));
    }
    for old in before.iter().filter(|old| old.metric != BACKUP_METRIC) {
        pairs.extend(after.iter().find(|new| new.metric == old.metric).map(|new| (Some(old), Some(new))));
    }
    pairs
}

/// A machine that was busy on one side only measures its other work.
fn crowding(before: &Report, after: &Report) -> Option<String> {
    let (before, after) = (&before.conditions.last()?.values, &after.conditions.last()?.values);
    let is_heavy = |level: &String| level == HEAVY_LOAD;
    let (name, old) = before
        .iter()
        .find(|(name, old)| after.get(*name).is_some_and(|new| is_heavy(old) != is_heavy(new)))?;
    Some(format!("{name}: {old} before, {} after", after[name]))
}

fn same_database(old: &Series, new: &Series) -> bool {
    old.database
        .as_ref()
        .zip(new.database.as_ref())
        .is_none_or(|(old, new)| file_name(old).to_lowercase() == file_name(new).to_lowercase())
}

fn unlike(old: &Series, new: &Series) -> Option<String> {
    if !same_database(old, new) {
        return Some("these are different databases".to_owned());
    }
    let listed = |values: &BTreeSet<String>| values.iter().cloned().collect::<Vec<_>>().join(" and ");
    old.likeness.iter().zip(&new.likeness).find_map(|((subject, old), (_, new))| {
        let differs = !old.is_empty() && !new.is_empty() && old != new;
        differs.then(|| format!("{subject}: {} before, {} after", listed(old), listed(new)))
    })
}

/// The spread between days that the spread within a day does not explain. It takes three days.
pub fn day_noise(days: &[&[f64]]) -> Option<Share> {
    let means: Vec<f64> = days.iter().map(|runs| mean(runs)).collect();
    // Successive differences, and their median, so that an old real change is not taken for noise.
    let steps = means.windows(2).map(|pair| (pair[1] / pair[0]).ln().abs());
    let between = (super::stats::median(steps).filter(|_| days.len() >= 3)? / 0.954).powi(2);
    let own = |runs: &&[f64]| Some(variance(runs)? / mean(runs).powi(2) / runs.len() as f64);
    let within = super::stats::median(days.iter().filter_map(own)).unwrap_or(0.0);
    (between > within).then(|| Share((between - within).sqrt()))
}

/// One side's contribution to the uncertainty.
#[derive(Clone, Copy)]
struct Side {
    runs: f64,
    variance: f64,
}

impl Side {
    fn of(values: &[f64]) -> Option<Self> {
        let (mean, variance, count) = (mean(values), variance(values)?, values.len() as f64);
        // Nights in a row resemble each other, so a long history holds fewer independent runs than it seems.
        let lagged: f64 = values.windows(2).map(|pair| (pair[0] - mean) * (pair[1] - mean)).sum();
        let correlation =
            if count >= 10.0 && variance > 0.0 { lagged / (variance * (count - 1.0)) } else { 0.0 };
        let correlation = correlation.clamp(0.0, 0.9);
        Some(Self { runs: (count * (1.0 - correlation) / (1.0 + correlation)).max(2.0), variance })
    }
}

/// Welch's 95% half-width for the difference of two means.
fn half_width(sides: [Side; 2], day_variance: f64) -> Option<f64> {
    let parts = sides.map(|side| side.variance / side.runs);
    let total = parts[0] + parts[1];
    let spread: f64 = parts.iter().zip(sides).map(|(part, side)| part * part / (side.runs - 1.0)).sum();
    let freedom = if spread > 0.0 { total * total / spread } else { sides[0].runs + sides[1].runs - 2.0 };
    Some(t_95(freedom)? * (total + 2.0 * day_variance).sqrt())
}

pub fn judge(comparison: &mut Comparison) {
    if comparison.before_runs.is_empty() || comparison.after_runs.is_empty() {
        let [before, after] = [&comparison.before_runs, &comparison.after_runs].map(|runs| mean(runs));
        (comparison.before, comparison.after, comparison.percent) = (before, after, Percent(f64::NAN));
        comparison.verdict =
            if comparison.failing.is_some() { Outcome::Worse } else { Outcome::Inconclusive };
        return;
    }
    let (before, after) = (mean(&comparison.before_runs), mean(&comparison.after_runs));
    (comparison.before, comparison.after, comparison.percent) =
        (before, after, Percent::change(before, after));
    let (change, tolerance) = (comparison.percent.0, comparison.tolerance.0);
    let day_variance = (comparison.day_noise.unwrap_or_default().0 * before).powi(2);
    let sides =
        Side::of(&comparison.before_runs).zip(Side::of(&comparison.after_runs)).map(<[Side; 2]>::from);
    let width_with = |more: usize| {
        let sides = sides?.map(|side| Side { runs: side.runs + more as f64, ..side });
        Some(half_width(sides, day_variance)? / before * 100.0)
    };
    let settles =
        |width: f64| if change.abs() > tolerance { width < change.abs() } else { width < tolerance };

    let width = width_with(0);
    comparison.interval = width.map(|width| [Percent(change - width), Percent(change + width)]);
    comparison.verdict = match comparison.worsening().0 {
        _ if comparison.failing.is_some() => Outcome::Worse,
        _ if comparison.unlike.is_some() || !width.is_some_and(settles) => Outcome::Inconclusive,
        worsening if worsening > tolerance => Outcome::Worse,
        worsening if worsening < -tolerance => Outcome::Better,
        _ => Outcome::Same,
    };
    comparison.more_runs = match sides {
        _ if comparison.verdict != Outcome::Inconclusive || comparison.unlike.is_some() => None,
        None => Some(2),
        Some(_) => (1..=MOST_RUNS).find(|&more| width_with(more).is_some_and(settles)),
    };
}

/// The outcome of the primary metrics together, and what to do about it.
pub fn overall(comparisons: &[Comparison]) -> (Outcome, Recommendation) {
    let primaries = || comparisons.iter().filter(|comparison| comparison.primary);
    let any = |outcome| primaries().any(|comparison| comparison.verdict == outcome);
    let far_worse =
        |c: &Comparison| c.verdict == Outcome::Worse && c.worsening() >= METHOD.rules.roll_back_percent;
    // Latency that rose by over half its tolerance calls for a second look, though not for a rollback.
    let creeping = |c: &Comparison| c.is_latency() && c.worsening().0 > c.tolerance.0 / 2.0;
    let good = if any(Outcome::Better) { Outcome::Better } else { Outcome::Same };
    match () {
        () if primaries().any(far_worse) => (Outcome::Worse, Recommendation::RollBack),
        () if any(Outcome::Worse) => (Outcome::Worse, Recommendation::Investigate),
        () if any(Outcome::Inconclusive) || primaries().next().is_none() => {
            (Outcome::Inconclusive, Recommendation::Rerun)
        }
        () if primaries().any(creeping) => (good, Recommendation::Rerun),
        () => (good, Recommendation::Keep),
    }
}

/// The usual causes of a change, the likeliest first, as they occur in the names of conditions.
const LIKELIEST_CAUSES: [&str; 14] = [
    "scheduler",
    "mitigation",
    "congestion",
    "firebird setting",
    "disk",
    "file system",
    "mount",
    "firebird",
    "kernel",
    "hypervisor",
    "processor",
    "memory",
    "database",
    "package",
];

pub fn differences(before: &Report, after: &Report) -> Vec<Difference> {
    let latest = |report: &Report| report.conditions.last().map(|conditions| conditions.values.clone());
    let Some((before, after)): Option<(BTreeMap<_, _>, BTreeMap<_, _>)> = latest(before).zip(latest(after))
    else {
        return Vec::new();
    };
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let mut differences: Vec<Difference> = names
        .into_iter()
        .map(|name| Difference {
            condition: name.clone(),
            before: before.get(name).cloned(),
            after: after.get(name).cloned(),
        })
        .filter(|difference| difference.before != difference.after)
        .collect();
    differences.sort_by_key(|difference| {
        LIKELIEST_CAUSES.iter().position(|cause| difference.condition.contains(cause)).unwrap_or(usize::MAX)
    });
    differences
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::stats::noise;

    fn judged(metric: &str, before: &[f64], after: &[f64]) -> Comparison {
        let tolerance = Percent(if metric.contains("latency") { 10.0 } else { 5.0 });
        let (before_runs, after_runs) = (before.to_vec(), after.to_vec());
        let mut comparison = Comparison {
            metric: metric.into(),
            primary: true,
            tolerance,
            before_runs,
            after_runs,
            ..Comparison::default()
        };
        judge(&mut comparison);
        comparison
    }

    fn scaled(metric: &str, factor: f64) -> Comparison {
        let runs = [1000.0, 1004.0, 996.0];
        judged(metric, &runs, &runs.map(|run| run * factor))
    }

    #[test]
    fn the_worked_example_is_the_same() {
        let wrk = judged("requests_per_s", &[80291.0, 79800.0, 80450.0], &[76500.0, 76100.0, 76300.0]);
        let [low, high] = wrk.interval.unwrap();
        assert_eq!(format!("{} {low} {high} {}", wrk.percent, wrk.verdict), "-4.8% -5.7% -4.0% same");
    }

    #[test]
    fn recommendations_follow_the_published_rules() {
        let advice = |comparisons: &[Comparison]| overall(comparisons);
        assert_eq!(advice(&[scaled("iops", 0.88)]), (Outcome::Worse, Recommendation::Investigate));
        assert_eq!(advice(&[scaled("iops", 1.12)]), (Outcome::Better, Recommendation::Keep));
        assert_eq!(
            advice(&[scaled("latency", 1.07), scaled("iops", 0.98)]),
            (Outcome::Same, Recommendation::Rerun)
        );
        assert_eq!(advice(&[scaled("latency", 1.12)]), (Outcome::Worse, Recommendation::Investigate));
        assert_eq!(advice(&[scaled("latency", 1.26)]), (Outcome::Worse, Recommendation::RollBack));
        assert_eq!(advice(&[scaled("latency", 0.8)]), (Outcome::Better, Recommendation::Keep));
    }

    #[test]
    fn noisy_runs_say_how_many_more_would_settle_it() {
        let noisy = judged("iops", &[100.0, 110.0, 90.0], &[90.0, 100.0, 80.0]);
        assert_eq!((noisy.verdict, noisy.more_runs), (Outcome::Inconclusive, Some(6)));
        assert_eq!(judged("iops", &[100.0], &[50.0]).verdict, Outcome::Inconclusive);
    }

    #[test]
    fn day_to_day_noise_widens_the_interval() {
        let mut drop = scaled("iops", 0.93);
        drop.day_noise = day_noise(&[&[1000.0, 1001.0], &[930.0, 931.0], &[1010.0, 1011.0]]);
        assert_eq!(drop.verdict, Outcome::Worse);
        judge(&mut drop);
        assert_eq!(drop.verdict, Outcome::Inconclusive);
    }

    /// The share of comparisons, three runs a side with 3% noise, that come out worse.
    fn share_worse(factors: &[f64]) -> f64 {
        let mut random = fastrand::Rng::with_seed(6);
        let mut runs = |level: f64| [(); 3].map(|()| level * (1.0 + 0.03 * noise(&mut random)));
        let mut once =
            || factors.iter().map(|&factor| judged("iops", &runs(1.0), &runs(factor))).collect::<Vec<_>>();
        let share = (0..1000).filter(|_| overall(&once()).0 == Outcome::Worse).count() as f64 / 1000.0;
        println!("{share}");
        share
    }

    #[test]
    fn unchanged_systems_seldom_fail_and_real_drops_are_caught() {
        assert!(share_worse(&[1.0; MOST_PRIMARY_METRICS]) < 0.05);
        assert!(share_worse(&[0.88]) >= 0.85);
    }
}
