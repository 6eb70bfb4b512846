//! Sets each metric before a change beside the same metric after it.

use super::interval::day_noise;
use crate::model::{
    Conditions, Difference, HEAVY_LOAD, Incident, Measurements, Mismatch, Pairing, Percent,
    Quantity, Share, Side, Topic, file_name, identity, is_latency,
};
use crate::reference::METHOD;
use crate::verdict::caveats::is_short_run;
use crate::verdict::metric::{COMMIT_METRIC, PAGE_WRITE_METRIC};
use crate::verdict::series::{Series, series_of};
use crate::verdict::stats::median;
use crate::verdict::{FullName, Judged};
use std::collections::BTreeSet;

/// Each further metric that may fail a comparison adds to its false alarms.
pub const MOST_PRIMARY_METRICS: usize = 6;
/// However fast the rest are, this many more failures make it worse.
const MORE_FAILURES: Share = Share(0.2);

#[derive(Debug, Clone, Copy)]
pub struct Tolerances {
    pub throughput: Percent,
    pub latency: Percent,
}

impl Default for Tolerances {
    fn default() -> Self {
        Self {
            throughput: METHOD.rules.tolerance_percent,
            latency: METHOD.rules.latency_tolerance_percent,
        }
    }
}

impl Tolerances {
    fn of(self, before: &Series, metric: &str) -> Percent {
        if !is_latency(metric) {
            return self.throughput;
        }
        // A commit of 0.2 ms often takes 0.3 ms the next time, and nobody feels that.
        let is_of_commits = [COMMIT_METRIC, PAGE_WRITE_METRIC].contains(&metric);
        match median(before.values.iter().copied()) {
            Some(usual) if is_of_commits => {
                let floor = METHOD.rules.latency_floor_us.value() / usual;
                self.latency.max(Percent((floor * 100.0).round()))
            }
            _ => self.latency,
        }
    }
}

/// Returns the pairings, what differs, and what happened to the runs of either side.
/// `earlier` are reports from other days before the change.
pub fn compare(
    before: &Judged<'_>,
    after: &Judged<'_>,
    earlier: &[Judged<'_>],
    tolerances: Tolerances,
) -> Measurements {
    let conditions = before
        .measured
        .conditions
        .last()
        .zip(after.measured.conditions.last());
    let mut incidents = incidents_of(before.measured, Side::Before);
    incidents.extend(incidents_of(after.measured, Side::After));
    let of_the_whole = if incidents.iter().any(Incident::may_hide_the_latest) {
        Some(Mismatch::LatestLost)
    } else {
        conditions.and_then(|(before, after)| crowding(before, after))
    };
    Measurements {
        pairings: pairings(before, after, earlier, tolerances, of_the_whole.as_ref()),
        differences: conditions.map_or_default(|(before, after)| differences(before, after)),
        incidents,
        ..Measurements::default()
    }
}

fn all_series(judged: &Judged<'_>) -> Vec<Series> {
    series_of(judged.measured, &judged.backups, &judged.databases)
}

/// `of_the_whole` is a mismatch that holds for every metric.
fn pairings(
    before: &Judged<'_>,
    after: &Judged<'_>,
    earlier: &[Judged<'_>],
    tolerances: Tolerances,
    of_the_whole: Option<&Mismatch>,
) -> Vec<Pairing> {
    let has_several_databases = before.databases.len() > 1 || after.databases.len() > 1;
    let (before, after) = (all_series(before), all_series(after));
    let earlier: Vec<Vec<Series>> = earlier.iter().map(all_series).collect();
    let nothing = Series::default();
    let mut primary_metrics = BTreeSet::new();
    let mut pairings = Vec::new();
    for (old, new) in counterparts(&before, &after) {
        let named = new.or(old).unwrap_or(&nothing);
        let (old, new) = (old.unwrap_or(&nothing), new.unwrap_or(&nothing));
        let is_failing = new.failed >= old.failed + MORE_FAILURES || new.latest_failed;
        let has_stopped = new.values.is_empty() && !old.values.is_empty() && !old.is_retired;
        let has_both = !old.values.is_empty() && !new.values.is_empty();
        if !has_both && !is_failing && !has_stopped {
            continue;
        }
        // However many databases there are, their speed is one metric, and each of them counts.
        if named.can_gate && primary_metrics.len() < MOST_PRIMARY_METRICS {
            primary_metrics.insert(&named.metric);
        }
        let name = named.name.as_ref().filter(|_| has_several_databases);
        pairings.push(Pairing {
            metric: named.metric.clone(),
            database: name.map(|name| name.name().label().to_owned()),
            server: name.and_then(FullName::server).map(str::to_owned),
            primary: primary_metrics.contains(&named.metric),
            tolerance: tolerances.of(old, &named.metric),
            before_runs: old.values.clone(),
            after_runs: new.values.clone(),
            day_noise: day_noise(&days_of(old, &earlier)),
            failing: is_failing.then_some(new.failed),
            mismatch: if has_stopped && !is_failing {
                Some(Mismatch::Stopped)
            } else {
                mismatch(old, new).or(of_the_whole.cloned())
            },
        });
    }
    pairings
}

/// The runs of the same measurement on each earlier day, and then its own.
fn days_of<'a>(own: &'a Series, earlier: &'a [Vec<Series>]) -> Vec<&'a [f64]> {
    let is_same = |other: &&Series| {
        other.metric == own.metric && !other.values.is_empty() && mismatch(own, other).is_none()
    };
    let days = earlier.iter().filter_map(|day| day.iter().find(is_same));
    days.chain([own]).map(|series| &series.values[..]).collect()
}

type Counterparts<'a> = Vec<(Option<&'a Series>, Option<&'a Series>)>;

fn counterparts<'a>(before: &'a [Series], after: &'a [Series]) -> Counterparts<'a> {
    let (old_databases, old_others): (Vec<_>, Vec<_>) =
        before.iter().partition(|series| series.is_of_backups());
    let new_databases = after
        .iter()
        .filter(|series| series.is_of_backups())
        .collect();
    let mut pairs = counterparts_among_databases(old_databases, new_databases);
    for old in old_others {
        if let Some(new) = after.iter().find(|new| new.metric == old.metric) {
            pairs.push((Some(old), Some(new)));
        }
    }
    pairs
}

/// A database that is on one side only is paired with nothing.
fn counterparts_among_databases<'a>(
    mut olds: Vec<&'a Series>,
    mut news: Vec<&'a Series>,
) -> Counterparts<'a> {
    match (&olds[..], &news[..]) {
        ([], _) | (_, []) => return Vec::new(),
        ([old], [new]) => return vec![(Some(*old), Some(*new))],
        _ => {}
    }
    let mut pairs = Vec::new();
    // The surest likeness first: a database may have moved to another host or folder with the change.
    for name_of in [server_and_path, path, bare_name] {
        let mut unpaired: Vec<_> = news.iter().map(|&new| (name_of(new), new)).collect();
        let mut left = Vec::new();
        for old in olds {
            let wanted = name_of(old);
            match unpaired
                .iter()
                .position(|(name, _)| name.is_some() && *name == wanted)
            {
                Some(position) => pairs.push((Some(old), Some(unpaired.remove(position).1))),
                None => left.push(old),
            }
        }
        olds = left;
        news = unpaired.into_iter().map(|(_, new)| new).collect();
    }
    pairs.extend(olds.into_iter().map(|old| (Some(old), None)));
    pairs.extend(news.into_iter().map(|new| (None, Some(new))));
    pairs
}

fn server_and_path(series: &Series) -> Option<String> {
    Some(format!(
        "{:?}",
        (path(series), &series.server, &series.name)
    ))
}

fn path(series: &Series) -> Option<String> {
    series.database.as_deref().map(identity)
}

fn bare_name(series: &Series) -> Option<String> {
    series
        .database
        .as_deref()
        .map(|name| file_name(name).to_lowercase())
}

fn mismatch(old: &Series, new: &Series) -> Option<Mismatch> {
    if let (Some(old), Some(new)) = (bare_name(old), bare_name(new))
        && old != new
    {
        return Some(Mismatch::OtherDatabase);
    }
    let listed = |values: &BTreeSet<String>| Vec::from_iter(values.iter().cloned()).join(", ");
    for ((aspect, before), (_, after)) in old.likeness.iter().zip(&new.likeness) {
        if !before.is_empty() && !after.is_empty() && before != after {
            return Some(Mismatch::Differs {
                aspect: *aspect,
                before: listed(before),
                after: listed(after),
            });
        }
    }
    None
}

/// A machine that was busy on one side only measures its other work.
fn crowding(before: &Conditions, after: &Conditions) -> Option<Mismatch> {
    for (key, old) in before.values.iter() {
        let was_busy_before = old == HEAVY_LOAD;
        if after
            .values
            .get(key)
            .is_some_and(|new| (new == HEAVY_LOAD) != was_busy_before)
        {
            return Some(Mismatch::BusyOnOneSide { was_busy_before });
        }
    }
    None
}

/// The likeliest cause of a change first.
fn differences(before: &Conditions, after: &Conditions) -> Vec<Difference> {
    let keys: BTreeSet<&String> = before.values.keys().chain(after.values.keys()).collect();
    let mut differences = Vec::new();
    for key in keys {
        let (before, after) = (
            before.values.get(key).cloned(),
            after.values.get(key).cloned(),
        );
        if before != after {
            differences.push(Difference {
                condition: key.clone(),
                before,
                after,
            });
        }
    }
    differences.sort_by_key(|difference| Topic::of(&difference.condition));
    differences
}

fn incidents_of(measured: &Measurements, side: Side) -> Vec<Incident> {
    let mut incidents = measured.incidents.clone();
    let count = measured
        .backups
        .iter()
        .filter(|backup| !backup.finished())
        .count();
    if count > 0 {
        incidents.push(Incident::FailedBackups { side, count });
    }
    if measured.benchmarks.iter().any(is_short_run) {
        incidents.push(Incident::ShortRuns);
    }
    if measured.probes.iter().any(|probe| probe.paced) {
        incidents.push(Incident::PacedTests);
    }
    if measured
        .probes
        .iter()
        .any(|probe| probe.reached_only_memory())
    {
        incidents.push(Incident::TestsOfMemory);
    }
    incidents
}
