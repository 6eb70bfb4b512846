//! Counts each restore once, and finds the database whose backup it read.

use super::join::{MOST_CANDIDATES, SAME_START, gap_between};
use super::spellings::may_be_one;
use crate::model::{Backup, Moment, Origin, Restore, file_name, identity, keep_flagged};
use crate::reference::{family_of_backup, family_of_restore, folder_name};
use chrono::{NaiveDate, NaiveDateTime};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// A restore is seen twice where a wrapper's line is in a log and its record in a history.
pub fn join(restores: &mut Vec<Restore>) {
    let mut kept: Vec<Restore> = Vec::new();
    let mut by_day: FxHashMap<(Option<Arc<str>>, NaiveDate), Vec<usize>> = FxHashMap::default();
    for restore in restores.drain(..) {
        let Some(started) = restore.started else {
            kept.push(restore);
            continue;
        };
        let rows = by_day
            .entry((restore.server.clone(), started.date()))
            .or_default();
        let mut candidates = rows.iter().rev().take(MOST_CANDIDATES);
        match candidates.find(|&&row| is_same(&kept[row], &restore)) {
            Some(&row) if restore.origin == Origin::Run => kept[row] = restore,
            Some(_) => {}
            None => {
                rows.push(kept.len());
                kept.push(restore);
            }
        }
    }
    *restores = kept;
}

fn is_same(first: &Restore, second: &Restore) -> bool {
    let databases = first.database.as_deref().zip(second.database.as_deref());
    // Tests of several backups often restore to one name. A script may first copy the backup.
    let files = first.file.as_deref().zip(second.file.as_deref());
    let originals = first.backup_of.as_deref().zip(second.backup_of.as_deref());
    let is_seen_twice = first.origin.name() != second.origin.name()
        && gap_between(first.started, second.started).is_none_or(|gap| gap <= SAME_START)
        && databases.is_some_and(|(a, b)| may_be_one(a, b))
        && files.is_none_or(|(a, b)| lower_name(a) == lower_name(b))
        && originals.is_none_or(|(a, b)| may_be_one(a, b));
    (is_seen_twice && first.finished() == second.finished()) || essence(first) == essence(second)
}

/// What stays the same when a record is saved in a report and read again.
#[derive(PartialEq, Eq, Hash)]
struct Essence<'a> {
    origin: &'a Origin,
    started: Option<NaiveDateTime>,
    database: Option<&'a str>,
    file: Option<&'a str>,
    finished: bool,
}

fn essence(restore: &Restore) -> Essence<'_> {
    Essence {
        origin: &restore.origin,
        started: restore.started.map(Moment::clock),
        database: restore.database.as_deref(),
        file: restore.file.as_deref(),
        finished: restore.finished(),
    }
}

/// Leaves out what a saved report repeats of the logs beside it, since it would tie a log with the
/// tests of several servers to one of them.
pub fn drop_resaved(restores: &mut Vec<Restore>) {
    if restores.iter().all(|restore| restore.saved_in.is_none()) {
        return;
    }
    let from_logs = restores.iter().filter(|restore| restore.saved_in.is_none());
    let from_logs: FxHashSet<_> = from_logs.map(essence).collect();
    let is_new =
        |restore: &Restore| restore.saved_in.is_none() || !from_logs.contains(&essence(restore));
    let is_kept = restores.iter().map(is_new).collect();
    keep_flagged(restores, is_kept);
}

fn lower_name(path: &str) -> String {
    file_name(path).to_lowercase()
}

/// What may lead from a restore to a database, the surest first.
#[derive(PartialEq, Eq, Hash)]
enum Clue {
    Path(String),
    /// The backup may have been copied to another folder.
    FileName(String),
    /// It may also be older than the log.
    Family(String),
    /// The backup, or else the new database, is called like the original.
    Namesake(String),
    /// Where another clue leads to several databases, a copy may have kept its folder's name.
    FamilyInFolder(String, String),
}

impl Clue {
    fn of_file(file: &str) -> impl Iterator<Item = Self> {
        let names = [
            Self::Path(file.to_lowercase()),
            Self::FileName(lower_name(file)),
        ];
        names
            .into_iter()
            .chain(family_of_backup(file).map(Self::Family))
    }

    fn in_folder(file: &str) -> Option<Self> {
        Some(Self::FamilyInFolder(
            family_of_backup(file)?,
            folder_name(file)?,
        ))
    }

    fn of_restore(restore: &Restore) -> Vec<Self> {
        let of_file = restore.file.as_deref().into_iter().flat_map(Self::of_file);
        of_file
            .chain(family_of_restore(restore).map(Self::Namesake))
            .collect()
    }
}

/// Gives each restore the database, and the server, whose backup it read. In doubt it gets none.
pub fn attach(restores: &mut [Restore], backups: &[Backup]) {
    if restores.iter().all(|restore| restore.backup_of.is_some()) {
        return;
    }
    let mut of_server: FxHashMap<Option<&str>, Vec<&Backup>> = FxHashMap::default();
    for backup in backups {
        of_server
            .entry(backup.server.as_deref())
            .or_default()
            .push(backup);
    }
    let mut unattached: FxHashMap<Option<Arc<str>>, Vec<&mut Restore>> = FxHashMap::default();
    for restore in restores
        .iter_mut()
        .filter(|restore| restore.backup_of.is_none())
    {
        unattached
            .entry(restore.server.clone())
            .or_default()
            .push(restore);
    }
    let mut of_test_machines = Vec::new();
    for (server, restores) in unattached {
        match of_server.get(&server.as_deref()) {
            Some(own) => attach_among(restores, own),
            None => of_test_machines.extend(restores),
        }
    }
    // A server with no backups of its own restores those of the others.
    if !of_test_machines.is_empty() {
        attach_among(of_test_machines, &Vec::from_iter(backups));
    }
}

fn attach_among(restores: Vec<&mut Restore>, backups: &[&Backup]) {
    let mut leads: FxHashMap<Clue, Vec<&Backup>> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for &backup in backups {
        let (file, Some(database)) = (backup.file.as_deref(), backup.database.as_deref()) else {
            continue;
        };
        let of_file = file.into_iter().flat_map(Clue::of_file);
        let is_new = seen.insert((&backup.server, database));
        let namesake = if is_new {
            family_of_backup(database)
        } else {
            None
        };
        let others = [namesake.map(Clue::Namesake), file.and_then(Clue::in_folder)];
        for clue in of_file.chain(others.into_iter().flatten()) {
            leads.entry(clue).or_default().push(backup);
        }
    }
    let sources: FxHashMap<&Clue, Source<'_>> = leads
        .iter_mut()
        .map(|(clue, backups)| (clue, Source::among(backups)))
        .collect();
    for restore in restores {
        let clues = Clue::of_restore(restore);
        let source = clues
            .iter()
            .find_map(|clue| Some((clue, sources.get(clue)?)));
        let backup = match source {
            Some((_, Source::One(backup))) => Some(*backup),
            Some((Clue::Path(_), Source::InTurns(backups))) => {
                latest_before(backups, restore.started)
            }
            _ => {
                let clue = restore.file.as_deref().and_then(Clue::in_folder);
                match clue.and_then(|clue| sources.get(&clue)) {
                    Some(Source::One(backup)) => Some(*backup),
                    _ => None,
                }
            }
        };
        if let Some(backup) = backup {
            restore.backup_of = backup.database.as_deref().map(str::to_owned);
            restore.server.clone_from(&backup.server);
        }
    }
}

/// The backups that one clue leads to.
enum Source<'a> {
    /// They are all of this one's database.
    One(&'a Backup),
    /// Several databases of one server use the name, the oldest backup first.
    InTurns(&'a [&'a Backup]),
    SeveralServers,
}

impl<'a> Source<'a> {
    fn among(backups: &'a mut [&Backup]) -> Self {
        let first = backups[0];
        if backups.iter().any(|backup| backup.server != first.server) {
            return Self::SeveralServers;
        }
        if backups
            .iter()
            .all(|backup| is_of_one_database(backup, first))
        {
            return Self::One(first);
        }
        backups.sort_by_key(|backup| backup.started.map(Moment::clock));
        Self::InTurns(backups)
    }
}

/// A log and a file's header may spell the way to it differently.
fn is_of_one_database(first: &Backup, second: &Backup) -> bool {
    let path = |backup: &Backup| backup.database.as_deref().map(identity);
    first.database == second.database || path(first) == path(second)
}

fn latest_before<'a>(backups: &[&'a Backup], started: Option<Moment>) -> Option<&'a Backup> {
    let clock = started?.exact_clock()?;
    let earlier =
        backups.partition_point(|backup| backup.started.map(Moment::clock) <= Some(clock));
    let latest = *backups[..earlier].last()?;
    latest.started?.has_time().then_some(latest)
}
