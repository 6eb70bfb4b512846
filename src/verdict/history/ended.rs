//! Histories of one server that have ended without anything being wrong.

use super::History;
use crate::model::{Backup, Moment, Tool, file_name, is_bare};
use crate::reference::{A_SCHEDULE, family_of_backup, folder_name};
use chrono::NaiveDateTime;
use std::collections::{HashMap, HashSet};

/// Backups that do not tell which database they were of are past once each that they could be of
/// has a later one.
pub fn mark_the_past(backups: &[Backup], histories: &mut [History]) {
    let named = Vec::from_iter(histories.iter().filter(|other| other.database.is_some()));
    let key = |history: &History, name: &str| {
        (backups[history.latest].tool, file_name(name).to_lowercase())
    };
    let mut with_paths: HashMap<_, Vec<&History>> = HashMap::new();
    for &history in &named {
        if let Some(path) = history.database.as_deref().filter(|name| !is_bare(name)) {
            with_paths
                .entry(key(history, path))
                .or_default()
                .push(history);
        }
    }
    let is_past = |history: &History| match history.database.as_deref() {
        None => is_outlived_by(backups, history, &named),
        Some(name) if is_bare(name) => with_paths
            .get(&key(history, name))
            .is_some_and(|namesakes| was_taken_over(backups, history, namesakes)),
        Some(_) => false,
    };
    let are_past = Vec::from_iter(histories.iter().map(is_past));
    for (history, is_past) in histories.iter_mut().zip(are_past) {
        history.is_past = is_past;
    }
}

/// A bare file name with good backups beside all its namesakes' is a database of its own.
fn was_taken_over(backups: &[Backup], bare: &History, namesakes: &[&History]) -> bool {
    let last_good = bare.rows.iter().rfind(|&&row| backups[row].finished());
    let ran_beside =
        |other: &&History| last_good.is_some_and(|&good| is_later(backups, good, other.rows[0]));
    let is_of_its_own = namesakes.iter().all(ran_beside);
    !is_of_its_own && is_outlived_by(backups, bare, namesakes)
}

fn is_outlived_by(backups: &[Backup], history: &History, others: &[&History]) -> bool {
    let outlives = |other: &&History| is_later(backups, other.latest, history.latest);
    !others.is_empty() && others.iter().all(outlives)
}

fn is_later(backups: &[Backup], row: usize, than: usize) -> bool {
    match (backups[row].started, backups[than].started) {
        (Some(own), Some(other)) => own.date() > other.date(),
        _ => row > than,
    }
}

/// What a moved database may keep: the name of its file or of its backup's, and that file's folder.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    tool: Tool,
    family: String,
    folder: Option<String>,
}

/// A database that was moved starts a history of its own, with its old name or its old backup file.
pub fn mark_the_continued(backups: &[Backup], histories: &mut [History]) {
    if histories.len() < 2 {
        return;
    }
    let shared = shared_families(backups, histories);
    let likenesses = |backup: &Backup| {
        let likeness = |(family, path): (String, &str)| Likeness {
            tool: backup.tool,
            folder: folder_name(path).filter(|_| shared.contains(&family)),
            family,
        };
        Vec::from_iter(families(backup).map(likeness))
    };
    let mut latest_beginning = HashMap::new();
    for first in histories.iter().map(|history| &backups[history.rows[0]]) {
        for own in likenesses(first) {
            let latest = latest_beginning.entry(own).or_insert(None);
            *latest = start_of(first).max(*latest);
        }
    }
    for history in histories {
        let last = &backups[history.latest];
        let begins_after_it = |own| latest_beginning.get(&own).copied().flatten() > start_of(last);
        history.is_continued = likenesses(last).into_iter().any(begins_after_it);
    }
}

/// Those that two databases have at the same time. Such a name alone identifies neither.
fn shared_families(backups: &[Backup], histories: &[History]) -> HashSet<String> {
    let mut periods: HashMap<(String, Tool), Vec<_>> = HashMap::new();
    let of_jobs = histories
        .iter()
        .filter(|history| history.backups >= A_SCHEDULE);
    for history in of_jobs {
        let (first, last) = (&backups[history.rows[0]], &backups[history.latest]);
        let own: HashSet<String> = families(last).map(|(family, _)| family).collect();
        for family in own {
            let period = (start_of(first), start_of(last));
            periods.entry((family, last.tool)).or_default().push(period);
        }
    }
    periods.retain(|_, periods| {
        periods.sort_unstable();
        periods.windows(2).any(|pair| pair[1].0 <= pair[0].1)
    });
    periods.into_keys().map(|(family, _)| family).collect()
}

/// Of its database and of its file, each with that path.
fn families(backup: &Backup) -> impl Iterator<Item = (String, &str)> {
    let paths = [backup.database.as_deref(), backup.file.as_deref()];
    let with_family = |path| Some((family_of_backup(path)?, path));
    paths.into_iter().flatten().filter_map(with_family)
}

fn start_of(backup: &Backup) -> Option<NaiveDateTime> {
    backup.started.map(Moment::clock)
}
