//! A script that changes into each company's folder gives all its databases one bare file name, and
//! some scripts log none at all. Only where the backups go tells such databases apart.

use crate::model::{Backup, Moment, Quantity, Share, grouped_by, is_bare};
use crate::reference::{family_of_backup, folder_name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// One database changes by less than this within a day.
pub const DAILY_CHANGE: Share = Share(0.1);
/// Fewer nights may be backups by hand, beside the job's.
pub const A_SCHEDULE: usize = 3;

/// Where one name, or none, stands for several databases, names each after its backups' place.
pub fn tell_apart(backups: &mut [Backup]) {
    if !backups.iter().any(is_vague) {
        return;
    }
    let mut renamed = Vec::new();
    let of_servers = grouped_by(0..backups.len(), |row| {
        (backups[row].server.as_deref(), backups[row].tool)
    });
    for rows in of_servers {
        let by_name = grouped_by(rows, |row| backups[row].short_name());
        for rows in &by_name {
            // Beside better names, the history gives the vague ones to those.
            let has_better_names = match backups[rows[0]].database {
                Some(_) => !rows.iter().all(|&row| is_vague(&backups[row])),
                None => by_name.len() > 1,
            };
            if !has_better_names {
                renamed.extend(new_names(backups, rows));
            }
        }
    }
    for (row, name) in renamed {
        backups[row].database = Some(name);
    }
}

/// A name with no extension is rather an alias, and a server has each alias once.
fn is_vague(backup: &Backup) -> bool {
    let name = backup.database.as_deref();
    name.is_none_or(|name| is_bare(name) && name.contains('.'))
}

/// A row, and what its database would be called.
type Placed = (usize, Arc<str>);

/// None unless the rows are of several databases. A short log must show that on each of its nights.
fn new_names(backups: &[Backup], rows: &[usize]) -> Vec<Placed> {
    let night_of = |row: usize| backups[row].started.map(Moment::date);
    let dated = rows.iter().copied().filter(|&row| night_of(row).is_some());
    let nights = grouped_by(dated, night_of);
    let needed = nights.len().clamp(1, A_SCHEDULE);
    // Most logs have one backup a night, and are done here.
    if nights.iter().filter(|night| night.len() > 1).count() < needed {
        return Vec::new();
    }
    let mut places = Places::default();
    let mut nights = Vec::from_iter(nights.iter().map(|night| places.of(backups, night)));
    nights.sort_by_key(|night| night.first().map(|&(row, _)| night_of(row)));
    keep_the_standing(&mut nights, needed);
    let disagreeing = Vec::from_iter(nights.iter().map(|night| places_disagree(backups, night)));
    if disagreeing
        .windows(needed)
        .any(|in_a_row| !in_a_row.contains(&false))
    {
        nights.concat()
    } else {
        Vec::new()
    }
}

/// The name for each backup file's path, worked out once.
#[derive(Default)]
struct Places<'a>(FxHashMap<&'a str, Option<Arc<str>>>);

impl<'a> Places<'a> {
    fn of(&mut self, backups: &'a [Backup], rows: &[usize]) -> Vec<Placed> {
        let placed = |&row: &usize| {
            let (database, file) = (
                backups[row].database.as_deref(),
                backups[row].file.as_deref()?,
            );
            let known = self
                .0
                .entry(file)
                .or_insert_with(|| name_after(database, file).map(Arc::from));
            Some((row, known.clone()?))
        };
        rows.iter().filter_map(placed).collect()
    }
}

/// The brackets show that a part is not the database's own, and keep the name out of commands.
fn name_after(database: Option<&str>, file: &str) -> Option<String> {
    let folder = folder_name(file).map(|folder| format!("({folder})/"));
    Some(match database {
        Some(database) => folder? + database,
        None => format!(
            "{}({})",
            folder.unwrap_or_default(),
            family_of_backup(file)?
        ),
    })
}

/// Leaves out the places of single runs. Digits may be a run's number or time, until they recur.
fn keep_the_standing(nights: &mut [Vec<Placed>], needed: usize) {
    let mut nights_of: FxHashMap<Arc<str>, usize> = FxHashMap::default();
    for night in nights.iter() {
        for place in FxHashSet::from_iter(night.iter().map(|(_, place)| place)) {
            *nights_of.entry(place.clone()).or_default() += 1;
        }
    }
    nights_of.retain(|place, &mut count| {
        let has_digits = place.contains(|letter: char| letter.is_ascii_digit());
        count >= if has_digits { A_SCHEDULE } else { needed }
    });
    for night in nights {
        night.retain(|(_, place)| nights_of.contains_key(place));
    }
}

/// Whether the last whole backups of two places ended differently, or differ much in size.
fn places_disagree(backups: &[Backup], night: &[Placed]) -> bool {
    let all = night.iter().map(|(row, place)| (place, &backups[*row]));
    let last_in =
        FxHashMap::from_iter(all.filter(|(_, backup)| !backup.is_sample() && !backup.mode.partial));
    let (finished, failed): (Vec<&Backup>, Vec<&Backup>) =
        last_in.into_values().partition(|backup| backup.finished());
    let sizes = || finished.iter().filter_map(|backup| backup.size());
    let extremes = sizes().min().zip(sizes().max());
    let sizes_differ =
        extremes.is_some_and(|(least, most)| most - least > most.times(DAILY_CHANGE.value()));
    sizes_differ || (!finished.is_empty() && !failed.is_empty())
}
