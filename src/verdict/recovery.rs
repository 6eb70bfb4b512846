//! What the restores of one database's backups show. They have no band.

use super::history::{FullName, History, Name};
use super::stats::median;
use crate::model::{
    Backup, Moment, Percent, Quantity, Restore, Seconds, Tool, file_name, grouped_by, identity,
    without_date,
};
use crate::reference::{family_of_backup, family_of_restore};
use rustc_hash::FxHashMap;
use serde::Serialize;

/// The trend is the median of this many restores at the end, against as many at the start.
const TREND_RESTORES: std::ops::RangeInclusive<usize> = 2..=5;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Recovery {
    #[serde(skip)]
    pub name: Name,
    #[serde(skip)]
    pub full_name: FullName,
    /// Indexes into the report's restores, oldest first.
    #[serde(skip)]
    pub rows: Vec<usize>,
    pub count: usize,
    pub failed: usize,
    /// Whether one failed, with none good since.
    #[serde(skip)]
    pub has_failed: bool,
    /// Index into the report's restores. A partial one that succeeded is passed over.
    pub latest: usize,
    /// The same, of the latest that succeeded.
    pub last_good: Option<usize>,
    pub median_seconds: Option<Seconds>,
    /// The latest restores against the earliest.
    pub duration_percent: Option<Percent>,
}

impl Recovery {
    fn of(restores: &[Restore], rows: Vec<usize>, name: Name, full_name: FullName) -> Self {
        let rows = oldest_first(restores, rows);
        let good = || rows.iter().copied().filter(|&row| restores[row].is_good());
        let times: Vec<Seconds> = good().filter_map(|row| restores[row].seconds()).collect();
        let is_telling = |&row: &usize| restores[row].is_good() || !restores[row].finished();
        let latest = rows
            .iter()
            .copied()
            .rfind(is_telling)
            .unwrap_or(rows[rows.len() - 1]);
        Self {
            full_name,
            name,
            count: rows.len(),
            failed: rows
                .iter()
                .filter(|&&row| !restores[row].finished())
                .count(),
            has_failed: !restores[latest].finished(),
            latest,
            last_good: good().next_back(),
            median_seconds: median(times.iter().copied()),
            duration_percent: trend_of(&times),
            rows,
        }
    }
}

fn trend_of(times: &[Seconds]) -> Option<Percent> {
    let count = (times.len() / 2).min(*TREND_RESTORES.end());
    let first = median(times[..count].iter().copied())?;
    let last = median(times[times.len() - count..].iter().copied())?;
    let is_known = TREND_RESTORES.contains(&count) && first > Seconds::ZERO;
    is_known.then(|| Percent::change(first.value(), last.value()))
}

/// In the order of the input where any has no date. On one date, so are those with no time of day.
fn oldest_first(restores: &[Restore], mut rows: Vec<usize>) -> Vec<usize> {
    let starts = |rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| restores[row].started));
    rows.sort_unstable();
    if starts(&rows).contains(&None) {
        return rows;
    }
    let date_of = |&row: &usize| restores[row].started.map(Moment::date);
    rows.sort_by_key(date_of);
    for day in rows.chunk_by_mut(|a, b| date_of(a) == date_of(b)) {
        if starts(day).into_iter().flatten().all(Moment::has_time) {
            day.sort_by_key(|&row| restores[row].started.map(Moment::clock));
        }
    }
    rows
}

/// The positions of the restores of each backup job.
pub fn groups(restores: &[Restore]) -> Vec<Vec<usize>> {
    let mut groups = grouped_by(0..restores.len(), |row| {
        let restore = &restores[row];
        (
            restore.server.as_deref(),
            restore.backup_of.is_some(),
            subject_of(restore),
        )
    });
    adopt_nameless(restores, &mut groups);
    groups
}

/// The database that was backed up, or else the backup's name, or else the new database's.
fn subject_of(restore: &Restore) -> Option<String> {
    let by_name = || family_of_restore(restore);
    restore.backup_of.as_deref().map(identity).or_else(by_name)
}

/// A restore that fails early names nothing. It is of the only job in its input, or on its server.
fn adopt_nameless(restores: &[Restore], groups: &mut Vec<Vec<usize>>) {
    let is_nameless = |rows: &mut Vec<usize>| subject_of(&restores[rows[0]]).is_none();
    let nameless: Vec<Vec<usize>> = groups.extract_if(.., is_nameless).collect();
    // None once a second job was seen there.
    let mut sole_job: FxHashMap<(Option<&str>, Option<&str>), Option<usize>> = FxHashMap::default();
    let places = |row: usize| {
        let server = restores[row].server.as_deref();
        [(server, Some(restores[row].origin.name())), (server, None)]
    };
    for (job, rows) in groups.iter().enumerate() {
        for place in rows.iter().flat_map(|&row| places(row)) {
            let sole = sole_job.entry(place).or_insert(Some(job));
            if *sole != Some(job) {
                *sole = None;
            }
        }
    }
    for rows in nameless {
        let mut left = Vec::new();
        for row in rows {
            match places(row).iter().find_map(|place| *sole_job.get(place)?) {
                Some(job) => groups[job].push(row),
                None => left.push(row),
            }
        }
        if !left.is_empty() {
            groups.push(left);
        }
    }
}

/// Gives each history its restores, and returns those of backups that the report does not have.
pub fn attach(
    restores: &[Restore],
    backups: &[Backup],
    histories: &mut [History],
) -> Vec<Recovery> {
    if restores.is_empty() {
        return Vec::new();
    }
    let mut rows_of_history = vec![Vec::new(); histories.len()];
    let mut strays = Vec::new();
    let by_name = histories_by_name(backups, histories);
    for rows in groups(restores) {
        let first = &restores[rows[0]];
        let database = first.backup_of.as_deref().map(identity);
        match by_name.get(&(first.server.as_deref(), database)) {
            Some(&history) if first.backup_of.is_some() || first.file.is_none() => {
                rows_of_history[history].extend(rows)
            }
            _ => strays.push(rows),
        }
    }
    for (history, rows) in histories.iter_mut().zip(rows_of_history) {
        if !rows.is_empty() {
            history.recovery = Some(Recovery::of(
                restores,
                rows,
                history.name.clone(),
                history.full_name.clone(),
            ));
        }
    }
    let mut strays: Vec<Recovery> = strays
        .into_iter()
        .map(|rows| {
            let first = &restores[rows[0]];
            let name = name_of(first);
            let full_name = name.clone().on(first.server.as_deref());
            Recovery::of(restores, rows, name, full_name)
        })
        .collect();
    strays.retain(|stray| !is_superseded(restores, stray));
    strays.sort_by_key(|stray| !stray.has_failed);
    strays
}

/// Each history by its server and by every spelling of its database.
fn histories_by_name<'a>(
    backups: &'a [Backup],
    histories: &[History],
) -> FxHashMap<(Option<&'a str>, Option<String>), usize> {
    let mut by_name = FxHashMap::default();
    for (position, history) in histories.iter().enumerate() {
        let latest = &backups[history.latest];
        if latest.tool != Tool::Gbak {
            continue;
        }
        let mut names: Vec<&str> = history
            .rows
            .iter()
            .filter_map(|&row| backups[row].database.as_deref())
            .collect();
        names.dedup();
        let server = latest.server.as_deref();
        by_name.extend(
            names
                .iter()
                .map(|name| ((server, Some(identity(name))), position)),
        );
        if names.is_empty() && !history.is_past {
            by_name.insert((server, None), position);
        }
    }
    by_name
}

/// What monitoring knows the restores of a backup by, if the report does not have that backup.
fn name_of(restore: &Restore) -> Name {
    let mut names = [&restore.backup_of, &restore.file, &restore.database]
        .into_iter()
        .flatten();
    let name = names.find(|name| family_of_backup(name).is_some());
    let name = name.map(|name| without_date(file_name(name)));
    Name::new(name.as_deref(), Tool::Gbak)
}

/// Restores that named nothing are no cause for an alert once a later one on their server has succeeded.
fn is_superseded(restores: &[Restore], stray: &Recovery) -> bool {
    let own = &restores[stray.latest];
    let is_later = |(row, other): (usize, &Restore)| match other.started.zip(own.started) {
        Some((others, own)) => others.date() > own.date(),
        None => row > stray.latest,
    };
    let others = restores.iter().enumerate();
    subject_of(own).is_none()
        && others
            .filter(|(_, other)| other.server == own.server && other.is_good())
            .any(is_later)
}
