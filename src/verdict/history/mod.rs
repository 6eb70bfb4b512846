//! What many backups of one database show together.

mod curve;
mod ended;
mod groups;
mod identities;
mod jobs;
mod names;
mod nights;
mod recent;
#[cfg(test)]
mod simulations;
mod trend;
mod window;

pub use groups::groups;
pub use names::{FullName, Name};
pub use recent::{Fall, Shrinkage};
pub use window::{Lengthening, Outgrowing};

use super::attention::Concern;
use super::gate::Limits;
use super::rated::gbak_speed;
use super::recovery::Recovery;
use super::stats::median;
use crate::model::{
    Backup, Bytes, Moment, Named, Origin, Percent, Quantity, Seconds, Speed, Tool, Trial,
    file_name, is_bare,
};
use crate::reference::{Band, METHOD};
use chrono::NaiveDate;
use jobs::Jobs;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

/// Growth is the median of this many backups at the end, against as many at the start.
const GROWTH_BACKUPS: std::ops::RangeInclusive<usize> = 3..=7;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct History {
    pub database: Option<String>,
    pub server: Option<Arc<str>>,
    /// Monitoring systems know the database by it.
    pub label: String,
    #[serde(skip)]
    pub name: Name,
    #[serde(skip)]
    pub full_name: FullName,
    /// The most urgent first.
    #[serde(rename = "attention")]
    pub concerns: Vec<Concern>,
    pub backups: usize,
    pub failed: usize,
    /// Index into the report's backups.
    pub latest: usize,
    pub median_mb_per_s: Option<Speed>,
    pub min_mb_per_s: Option<Speed>,
    pub max_mb_per_s: Option<Speed>,
    pub median_bytes: Option<Bytes>,
    pub median_seconds: Option<Seconds>,
    pub bands: BTreeMap<Band, usize>,
    pub missing_nights: Vec<NaiveDate>,
    pub growth: Option<Growth>,
    pub outgrows_window: Option<NaiveDate>,
    #[serde(rename = "window")]
    pub outgrowing: Option<Outgrowing>,
    /// Recent backups that took longer than the window.
    #[serde(rename = "window_overruns")]
    pub overruns: Option<usize>,
    #[serde(rename = "restores")]
    pub recovery: Option<Recovery>,
    #[serde(skip)]
    pub fall: Option<Fall>,
    #[serde(skip)]
    pub shrinkage: Option<Shrinkage>,
    /// The most days that usually pass between two backups, if there is a schedule.
    #[serde(skip)]
    pub usual_pause: Option<i64>,
    /// Backups that do not tell their database, with others after them that do: no cause for an alert now.
    #[serde(skip)]
    pub is_past: bool,
    /// Its backups went on under another path or an alias.
    #[serde(skip)]
    pub is_continued: bool,
    /// Its jobs give no path of a database, so they may be of several.
    #[serde(skip)]
    pub may_be_several: bool,
    /// Indexes into the report's backups, oldest first.
    #[serde(skip)]
    pub rows: Vec<usize>,
    #[serde(skip)]
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ChangeKind {
    Step,
    Drift,
}
impl Named for ChangeKind {}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Change {
    pub database: Option<String>,
    pub server: Option<Arc<str>>,
    pub kind: ChangeKind,
    /// The first night at the new speed, or the start of the drift.
    pub date: Option<NaiveDate>,
    pub percent: Percent,
    pub before_mb_per_s: Speed,
    pub after_mb_per_s: Speed,
    pub source: Origin,
    /// Index into the report's backups.
    #[serde(skip)]
    pub backup: usize,
}

/// The latest backups against the earliest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Growth {
    pub size_percent: Percent,
    pub duration_percent: Percent,
    pub speed_percent: Percent,
}

/// Their restores and their concerns are yet to be added.
pub fn histories(backups: &[Backup], limits: Limits) -> Vec<History> {
    let mut histories: Vec<History> = groups(backups)
        .into_iter()
        .map(|rows| summarize(backups, rows, limits))
        .collect();
    let has_several_servers = histories
        .windows(2)
        .any(|pair| pair[0].server != pair[1].server);
    for of_one_server in histories.chunk_by_mut(|a, b| a.server == b.server) {
        names::name_apart(of_one_server, has_several_servers);
        ended::mark_the_past(backups, of_one_server);
        ended::mark_the_continued(backups, of_one_server);
    }
    histories
}

/// Whether it is what the nightly job makes: all of the database, by gbak, by itself.
pub fn is_whole(backup: &Backup) -> bool {
    let is_an_extra =
        backup.is_sample() || backup.mode.partial || backup.trial() == Some(Trial::Stream);
    backup.finished() && backup.tool == Tool::Gbak && !is_an_extra
}

/// Whether a backup's figures can be held against its neighbours'.
fn is_comparable(backup: &Backup) -> bool {
    backup.speed().is_some() && backup.trial() != Some(Trial::Stream) && !backup.mode.partial
}

struct Typical {
    size: Bytes,
    time: Seconds,
    speed: Speed,
}

impl Typical {
    fn of(backups: &[Backup], timed: &[usize]) -> Option<Self> {
        let all = || timed.iter().map(|&row| &backups[row]);
        Some(Self {
            size: Bytes(median(all().filter_map(Backup::size).map(Bytes::value))? as u64),
            time: median(all().filter_map(Backup::seconds))?,
            speed: median(all().filter_map(Backup::speed))?,
        })
    }
}

fn summarize(backups: &[Backup], rows: Vec<usize>, limits: Limits) -> History {
    let all = || rows.iter().map(|&row| &backups[row]);
    let mut timed = rows.clone();
    timed.retain(|&row| is_comparable(&backups[row]));
    let speeds = || timed.iter().filter_map(|&row| backups[row].speed());
    let typical = Typical::of(backups, &timed);
    let names = || all().filter_map(|backup| backup.database.as_deref());
    let path = names().rfind(|name| !is_bare(name));
    let database = path.or(names().next_back()).map(str::to_owned);
    let mut bands = BTreeMap::new();
    for speed in all().filter_map(gbak_speed) {
        *bands.entry(METHOD.band_of(speed)).or_default() += 1;
    }
    let tool = backups[rows[0]].tool;
    let name = Name::new(database.as_deref().map(file_name), tool);
    let comparable = match tool {
        Tool::Gbak => &timed[..],
        // Its levels differ in size and speed by design.
        Tool::Nbackup => &[],
    };
    let jobs = Jobs::of(backups, &rows);
    let may_be_several = jobs.is_some();
    let failed_job = jobs.and_then(|jobs| jobs.failure(backups, &rows));
    let latest = failed_job.unwrap_or_else(|| latest(backups, &rows, limits));
    let (today, window) = (backups[latest].started.map(Moment::date), limits.window);
    let whole: Vec<&Backup> = all().filter(|backup| is_whole(backup)).collect();
    let nights = nights::timed(&whole);
    let outgrowing = window.and_then(|window| window::outgrowing(&nights, window));
    History {
        server: backups[latest].server.clone(),
        label: name.label().to_owned(),
        full_name: name.clone().on(None),
        name,
        concerns: Vec::new(),
        backups: rows.len(),
        failed: all().filter(|backup| !backup.finished()).count(),
        latest,
        median_mb_per_s: typical.as_ref().map(|typical| typical.speed),
        min_mb_per_s: speeds().reduce(Quantity::min),
        max_mb_per_s: speeds().reduce(Quantity::max),
        median_bytes: typical.as_ref().map(|typical| typical.size),
        median_seconds: typical.as_ref().map(|typical| typical.time),
        bands,
        missing_nights: nights::missing(all().map(|backup| backup.started)),
        growth: growth(backups, comparable).filter(|_| !may_be_several),
        outgrows_window: outgrowing.map(|outgrowing| outgrowing.date),
        outgrowing,
        overruns: window.map(|window| recent::overruns(&whole, today, window)),
        recovery: None,
        fall: recent::fall(&nights, today),
        shrinkage: recent::shrinkage(&whole),
        usual_pause: nights::usual_pause(all().filter_map(|backup| backup.started)),
        changes: changes(backups, comparable, database.as_deref()),
        is_past: false,
        is_continued: false,
        may_be_several,
        database,
        rows,
    }
}

/// One of several backups at once is slow by design, so it counts only if it failed.
fn latest(backups: &[Backup], rows: &[usize], limits: Limits) -> usize {
    let counts =
        |&row: &usize| backups[row].trial() != Some(Trial::Stream) || !backups[row].finished();
    let last = rows.iter().copied().rfind(counts).unwrap_or(rows[0]);
    // A success with a date in the future must not hide last night's failure.
    let has_happened = |&row: &usize| {
        !backups[row]
            .started
            .is_some_and(|started| limits.is_in_the_future(started))
    };
    match rows.iter().copied().filter(counts).rfind(has_happened) {
        Some(row) if !backups[row].finished() => row,
        _ => last,
    }
}

fn changes(backups: &[Backup], timed: &[usize], database: Option<&str>) -> Vec<Change> {
    let speeds: Vec<Speed> = timed
        .iter()
        .filter_map(|&row| backups[row].speed())
        .collect();
    let mut changes = Vec::new();
    for shift in trend::shifts(&speeds) {
        let row = timed[shift.index];
        changes.push(Change {
            database: database.map(str::to_owned),
            server: backups[row].server.clone(),
            kind: shift.kind,
            date: backups[row].started.map(Moment::date),
            percent: Percent::change(shift.before.value(), shift.after.value()),
            before_mb_per_s: shift.before,
            after_mb_per_s: shift.after,
            source: backups[row].origin.clone(),
            backup: row,
        });
    }
    changes
}

fn growth(backups: &[Backup], timed: &[usize]) -> Option<Growth> {
    let count = (timed.len() / 2).min(*GROWTH_BACKUPS.end());
    if !GROWTH_BACKUPS.contains(&count) {
        return None;
    }
    let first = Typical::of(backups, &timed[..count])?;
    let last = Typical::of(backups, &timed[timed.len() - count..])?;
    Some(Growth {
        size_percent: Percent::change(first.size.value(), last.size.value()),
        duration_percent: Percent::change(first.time.value(), last.time.value()),
        speed_percent: Percent::change(first.speed.value(), last.speed.value()),
    })
}
