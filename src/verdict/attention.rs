//! What needs doing about each database, and which comes first.

use super::gate::{Gate, Limits};
use super::history::History;
use super::rated::{Rated, is_slow};
use super::{DiskVerdict, Recovery};
use crate::model::{Bytes, Moment, Named, Quantity, Seconds, Share, Speed, statements};
use crate::reference::{Band, METHOD, is_concerning};
use chrono::NaiveDate;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

/// Another server's backup may bear tomorrow's date, by its hour or by its time zone.
const DAYS_OF_GRACE: i64 = 1;
/// In the recent days, this many come about once a week. Fewer are accidents.
const FREQUENT_OVERRUNS: usize = 4;
/// A greater age is given in days.
const LONGEST_IN_HOURS: Seconds = Seconds(72.0 * 3600.0);

/// The most urgent first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Need {
    Failed,
    RestoreFailed,
    Stale,
    Smaller,
    Slow,
    Slower,
    Window,
    Unrated,
}
impl Named for Need {}

statements! {
    /// A need with its figures. Its message is a few words, for a table.
    #[derive(Serialize)]
    #[serde(into = "Need")]
    pub enum Concern {
        Failed { count: usize },
        RestoreFailed,
        Stale { age: Age },
        Slow { band: Option<Band>, is_only_the_disk: bool },
        Slower { by: Share },
        Smaller { size: Bytes, usual: Bytes },
        Window { date: NaiveDate, has_passed: bool },
        Overruns { count: usize },
        Unrated,
    }
}

statements! {
    pub enum Age {
        Short { time: Seconds },
        Days { count: u64 },
    }
}

statements! {
    /// How many databases have one need as their most urgent.
    pub enum Count {
        Of { count: usize, need: Need },
    }
}

impl Concern {
    pub fn need(&self) -> Need {
        match self {
            Self::Failed { .. } => Need::Failed,
            Self::RestoreFailed => Need::RestoreFailed,
            Self::Stale { .. } => Need::Stale,
            Self::Slow { .. } => Need::Slow,
            Self::Slower { .. } => Need::Slower,
            Self::Smaller { .. } => Need::Smaller,
            Self::Window { .. } | Self::Overruns { .. } => Need::Window,
            Self::Unrated => Need::Unrated,
        }
    }
}

impl From<Concern> for Need {
    fn from(concern: Concern) -> Self {
        concern.need()
    }
}

impl From<Seconds> for Age {
    fn from(time: Seconds) -> Self {
        if time < LONGEST_IN_HOURS {
            // "0.00 s ago" would look like an error.
            Self::Short {
                time: time.max(Seconds::MINUTE),
            }
        } else {
            Self::Days {
                count: time.over(Seconds::DAY) as u64,
            }
        }
    }
}

impl History {
    pub fn most_urgent(&self) -> Option<Need> {
        self.concerns.first().map(Concern::need)
    }

    pub fn has(&self, need: Need) -> bool {
        self.concerns.iter().any(|concern| concern.need() == need)
    }
}

/// Gives each history its concerns. The most urgent comes first, and among equals the worst.
pub fn ranked(mut histories: Vec<History>, backups: &[Rated<'_>], limits: Limits) -> Vec<History> {
    let newest = Newest::of(&histories, backups, limits);
    for history in histories.iter_mut().filter(|history| !history.is_past) {
        history.concerns = concerns_of(history, backups, &newest, limits);
    }
    let class = |history: &History| {
        (
            history.is_past,
            history.most_urgent().is_none(),
            history.most_urgent(),
        )
    };
    histories.sort_by(|a, b| {
        class(a)
            .cmp(&class(b))
            .then(comfort(a, backups).total_cmp(&comfort(b, backups)))
    });
    histories
}

/// Among databases with one need, the lower the worse.
fn comfort(history: &History, backups: &[Rated<'_>]) -> f64 {
    let latest = &backups[history.latest];
    let as_number = |moment: Moment| moment.clock().and_utc().timestamp() as f64;
    match history.concerns.first() {
        Some(&Concern::Failed { count }) => -(count as f64),
        Some(Concern::Stale { .. }) => latest.started.map_or(0.0, as_number),
        Some(Concern::Slower { by }) => -by.value(),
        Some(&Concern::Window { date, .. }) => as_number(Moment::Date(date)),
        _ => latest
            .speed()
            .or(history.median_mb_per_s)
            .map_or(f64::MAX, Speed::value),
    }
}

fn concerns_of(
    history: &History,
    backups: &[Rated<'_>],
    newest: &Newest,
    limits: Limits,
) -> Vec<Concern> {
    let latest = &backups[history.latest];
    let mut concerns = Vec::new();
    if !latest.finished() {
        let in_a_row = history
            .rows
            .iter()
            .rev()
            .take_while(|&&row| !backups[row].finished());
        concerns.push(Concern::Failed {
            count: in_a_row.count().max(1),
        });
    }
    if history
        .recovery
        .as_ref()
        .is_some_and(|recovery| recovery.has_failed)
    {
        concerns.push(Concern::RestoreFailed);
    }
    if let Some(age) = staleness(history, latest, newest, limits) {
        concerns.push(Concern::Stale { age: age.into() });
    }
    if let Some(shrunk) = history.shrinkage {
        concerns.push(Concern::Smaller {
            size: shrunk.size,
            usual: shrunk.usual,
        });
    }
    let speed = speed_gate(latest, limits);
    if speed == Gate::Failed {
        concerns.push(Concern::Slow {
            band: latest.band(),
            is_only_the_disk: limits.floor.is_none() && !is_slow(latest),
        });
    }
    if let Some(fall) = history.fall {
        concerns.push(Concern::Slower { by: fall.share() });
    }
    if let Some((outgrowing, started)) = history.outgrowing.zip(latest.started)
        && (outgrowing.date - started.date()).num_days() <= METHOD.rules.window_notice_days
    {
        concerns.push(Concern::Window {
            date: outgrowing.date,
            has_passed: outgrowing.range.is_none(),
        });
    } else if let Some(count @ FREQUENT_OVERRUNS..) = history.overruns {
        concerns.push(Concern::Overruns { count });
    }
    if latest.finished() && [speed, limits.freshness(latest)].contains(&Gate::Undecided) {
        concerns.push(Concern::Unrated);
    }
    concerns
}

/// By the user's floor, or else by the bands and the disk tests.
fn speed_gate(backup: &Rated<'_>, limits: Limits) -> Gate {
    let is_surely_fast = backup
        .outcome
        .least_speed()
        .is_some_and(|least| !is_concerning(least));
    if limits.floor.is_some() {
        limits.speed(backup)
    } else if backup.finished() && (is_slow(backup) || backup.disk == DiskVerdict::Slow) {
        Gate::Failed
    } else if backup.speed().is_some() || is_surely_fast {
        Gate::Passed
    } else {
        Gate::Undecided
    }
}

/// The dates of the report's latest backups. They stand in for today, since an input may be an old copy.
struct Newest {
    of_all: Option<NaiveDate>,
    of_server: FxHashMap<Option<Arc<str>>, NaiveDate>,
}

impl Newest {
    fn of(histories: &[History], backups: &[Rated<'_>], limits: Limits) -> Self {
        let mut of_server = FxHashMap::default();
        for history in histories {
            // A sample may be taken long after the logs were copied.
            let nightly = history
                .rows
                .iter()
                .map(|&row| &backups[row])
                .filter(|backup| !backup.is_sample());
            let mut starts = nightly.filter_map(|backup| backup.started);
            if let Some(started) = starts.rfind(|&started| !limits.is_in_the_future(started)) {
                let newest = of_server
                    .entry(history.server.clone())
                    .or_insert(started.date());
                *newest = started.date().max(*newest);
            }
        }
        Self {
            of_all: of_server.values().max().copied(),
            of_server,
        }
    }
}

/// Its age if it is too old: by the user's limit, or else by its own schedule while other backups went on.
fn staleness(
    history: &History,
    latest: &Rated<'_>,
    newest: &Newest,
    limits: Limits,
) -> Option<Seconds> {
    if limits.max_age.is_some() {
        let age = limits.age_of(latest.started?);
        return (limits.freshness(latest) == Gate::Failed).then_some(age);
    }
    let date = latest.started?.date();
    let days = (newest.of_all? - date).num_days();
    let is_retired =
        (*newest.of_server.get(&history.server)? - date).num_days() > METHOD.rules.retired_days;
    let is_overdue = days > history.usual_pause? + DAYS_OF_GRACE;
    (is_overdue && !is_retired && !history.is_continued).then(|| Seconds::DAY * days as f64)
}

pub fn counts(histories: &[History], strays: &[Recovery]) -> Vec<Count> {
    let mut needs: Vec<Need> = histories.iter().filter_map(History::most_urgent).collect();
    needs.extend(
        strays
            .iter()
            .filter(|stray| stray.has_failed)
            .map(|_| Need::RestoreFailed),
    );
    needs.sort_unstable();
    let count = |same: &[Need]| Count::Of {
        count: same.len(),
        need: same[0],
    };
    needs.chunk_by(Need::eq).map(count).collect()
}
