//! Histories of one server that have ended without anything being wrong.

use super::History;
use crate::model::{Backup, Moment};
use crate::reference::family_of_backup;
use std::collections::HashMap;

pub fn mark_the_past(backups: &[Backup], histories: &mut [History]) {
    let (named, nameless): (Vec<_>, Vec<_>) = histories
        .iter_mut()
        .partition(|history| history.database.is_some());
    let is_later = |row: usize, than: usize| match (backups[row].started, backups[than].started) {
        (Some(own), Some(other)) => own.date() > other.date(),
        _ => row > than,
    };
    for history in nameless {
        history.is_past = !named.is_empty()
            && named
                .iter()
                .all(|other| is_later(other.latest, history.latest));
    }
}

/// A database that was moved starts a history of its own, with its old name or its old backup file.
pub fn mark_the_continued(backups: &[Backup], histories: &mut [History]) {
    if histories.len() < 2 {
        return;
    }
    let families = |backup: &Backup| {
        let names = [backup.database.as_deref(), backup.file.as_deref()];
        let known = names.into_iter().flatten().filter_map(family_of_backup);
        Vec::from_iter(known.map(|family| (backup.tool, family)))
    };
    let mut latest_beginning = HashMap::new();
    for first in histories.iter().map(|history| &backups[history.rows[0]]) {
        for family in families(first) {
            let latest = latest_beginning.entry(family).or_insert(None);
            *latest = first.started.map(Moment::clock).max(*latest);
        }
    }
    for history in histories {
        let last = &backups[history.latest];
        let begins_after_it = |family| {
            latest_beginning.get(&family).copied().flatten() > last.started.map(Moment::clock)
        };
        history.is_continued = families(last).into_iter().any(begins_after_it);
    }
}
