//! Which backups are of one database.

use super::identities::Identities;
use crate::model::{Backup, Moment, Tool, grouped_by};
use chrono::{NaiveDate, NaiveDateTime};
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

/// The positions of each database's backups, oldest first.
pub fn groups(backups: &[Backup]) -> Vec<Vec<usize>> {
    let servers = grouped_by(0..backups.len(), |row| backups[row].server.as_deref());
    let databases = servers
        .iter()
        .flat_map(|rows| databases_of_a_server(backups, rows));
    databases.map(|rows| oldest_first(backups, &rows)).collect()
}

fn databases_of_a_server(backups: &[Backup], rows: &[usize]) -> Vec<Vec<usize>> {
    let names = Identities::of(rows.iter().map(|&row| &backups[row]));
    let adopted = adoptions(backups, rows, &names);
    let mut groups = grouped_by(rows.iter().copied(), |row| {
        let backup = &backups[adopted.get(&row).copied().unwrap_or(row)];
        (names.of_database(backup), backup.tool)
    });
    adopt_nameless(backups, &mut groups);
    groups
}

/// The log that a backup is in, with its tool.
fn log_of(backup: &Backup) -> Option<(&str, Tool)> {
    backup.origin.line_number()?;
    Some((backup.origin.name(), backup.tool))
}

/// A backup that fails to attach never prints its database's name. In a log that names only one
/// database, it is that one's. Returns each such row with a row that has the name.
fn adoptions(backups: &[Backup], rows: &[usize], names: &Identities<'_>) -> HashMap<usize, usize> {
    let mut adopted = HashMap::default();
    let all = || rows.iter().map(|&row| (row, &backups[row]));
    if all().all(|(_, backup)| backup.database.is_some()) {
        return adopted;
    }
    // None once a log has named a second database.
    let mut sole_name_in: HashMap<(&str, Tool), Option<usize>> = HashMap::default();
    for (row, backup) in all() {
        let (Some(_), Some(log)) = (&backup.database, log_of(backup)) else {
            continue;
        };
        let first = sole_name_in.entry(log).or_insert(Some(row));
        let is_another = |row: usize| names.of_database(&backups[row]) != names.of_database(backup);
        if first.is_some_and(is_another) {
            *first = None;
        }
    }
    for (row, backup) in all() {
        if backup.database.is_none()
            && let Some(log) = log_of(backup)
            && let Some(&Some(named)) = sole_name_in.get(&log)
        {
            adopted.insert(row, named);
        }
    }
    adopted
}

/// With a log for each night, a nameless backup belongs to the only database that there is. But one
/// that failed on a night when that database had its own backup is another's, and must not be hidden.
fn adopt_nameless(backups: &[Backup], groups: &mut Vec<Vec<usize>>) {
    let [first, second] = &groups[..] else { return };
    let is_nameless = |rows: &[usize]| rows.iter().all(|&row| backups[row].database.is_none());
    let (nameless, named) = if is_nameless(first) {
        (first, second)
    } else {
        (second, first)
    };
    if !is_nameless(nameless) || backups[first[0]].tool != backups[second[0]].tool {
        return;
    }
    let night_of = |&row: &usize| backups[row].started.map(Moment::date);
    let own_nights: HashSet<NaiveDate> = named.iter().filter_map(night_of).collect();
    let failures = nameless.iter().filter(|&&row| !backups[row].finished());
    if failures
        .filter_map(night_of)
        .any(|night| own_nights.contains(&night))
    {
        return;
    }
    let mut rows = groups.concat();
    rows.sort_unstable();
    *groups = vec![rows];
}

/// A backup with no date, or only with the date of the one before it in the input, keeps its place after that.
fn oldest_first(backups: &[Backup], rows: &[usize]) -> Vec<usize> {
    let mut clock: Option<NaiveDateTime> = None;
    let mut dated = Vec::with_capacity(rows.len());
    for &row in rows {
        let is_same_day = |started: &Moment| {
            !started.has_time() && clock.is_some_and(|clock| clock.date() == started.date())
        };
        clock = backups[row]
            .started
            .filter(|started| !is_same_day(started))
            .map(Moment::clock)
            .or(clock);
        dated.push((clock, row));
    }
    dated.sort_unstable();
    dated.into_iter().map(|(_, row)| row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Figures, Origin, Outcome, Status};

    #[test]
    fn spellings_of_one_database_share_a_history() {
        let names = [
            r"localhost:D:\fb\ERP.FDB",
            r"localhost/3050:d:\fb\erp.fdb",
            "erp.fdb",
            "other:/db/crm.fdb",
        ];
        let backup = |name: &str| Backup {
            database: Some(name.into()),
            ..Backup::new(
                Origin::Run,
                Outcome::new(Status::Ok, Figures::default(), None),
            )
        };
        assert_eq!(groups(&names.map(backup)), [vec![0, 1, 2], vec![3]]);
    }
}
