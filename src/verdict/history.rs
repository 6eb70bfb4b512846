//! Groups backups by database and sums each group up.

use super::stats::median;
use super::trend;
use crate::model::*;
use chrono::{Datelike, NaiveDate};
use std::collections::{BTreeSet, HashMap, HashSet};

/// The worst first: a failed latest backup, then the slowest.
pub fn histories(backups: &[Backup]) -> Vec<History> {
    let mut histories: Vec<History> =
        groups(backups).into_iter().map(|rows| summarize(backups, rows)).collect();
    label_apart(backups, &mut histories);
    let named: Vec<usize> =
        histories.iter().filter(|history| history.database.is_some()).map(|history| history.latest).collect();
    for history in histories.iter_mut().filter(|history| history.database.is_none()) {
        let is_later = |&row: &usize| match backups[row].started.zip(backups[history.latest].started) {
            Some((named, nameless)) => named.date() > nameless.date(),
            None => row > history.latest,
        };
        history.is_past = !named.is_empty() && named.iter().all(is_later);
    }
    let rank = |history: &History| {
        let latest = &backups[history.latest];
        let speed = latest.mb_per_s.or(history.median_mb_per_s);
        match latest.status.finished() {
            _ if history.is_past => f64::INFINITY,
            true => speed.map_or(f64::MAX, |speed| speed.0),
            false => -1.0,
        }
    };
    histories.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    histories
}

/// One spelling for a database however a source names it.
pub fn identity(database: &str) -> String {
    let lower = database.to_lowercase();
    let local = ["localhost", "127.0.0.1", "inet://localhost"].iter().find_map(|host| {
        let rest = lower.strip_prefix(host)?;
        let after_port =
            rest.strip_prefix('/').map(|port| port.trim_start_matches(|c: char| c.is_ascii_digit()));
        after_port
            .unwrap_or(rest)
            .strip_prefix(':')
            .or(rest.strip_prefix('/').filter(|_| host.contains("//")))
    });
    local.unwrap_or(&lower).replace('\\', "/")
}

fn groups(backups: &[Backup]) -> Vec<Vec<usize>> {
    let several_hosts = backups.iter().filter_map(|b| b.host.as_deref()).collect::<HashSet<_>>().len() > 1;
    let names: HashSet<&str> = backups.iter().filter_map(|backup| backup.database.as_deref()).collect();
    let identities: HashMap<&str, String> = names.into_iter().map(|name| (name, identity(name))).collect();
    let mut full_names: HashMap<&str, HashSet<&str>> = HashMap::new();
    for full in identities.values().filter(|full| file_name(full) != *full) {
        full_names.entry(file_name(full)).or_default().insert(full);
    }
    // A bare file name, as in a sheet, joins the one full path that ends in it.
    let resolve = |name: &str| {
        let own = identities[name].as_str();
        full_names
            .get(own)
            .filter(|full| full.len() == 1)
            .and_then(|full| full.iter().next().copied())
            .unwrap_or(own)
    };
    let adopted = adoptions(backups);
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for row in 0..backups.len() {
        let backup = &backups[adopted.get(&row).copied().unwrap_or(row)];
        let host = backup.host.as_deref().filter(|_| several_hosts);
        let key = (backup.database.as_deref().map(resolve), backup.tool, host);
        let position = *positions.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(row);
    }
    adopt_nameless(backups, groups)
}

fn input_of(backup: &Backup) -> Option<&str> {
    let (input, line) = backup.source.rsplit_once(':')?;
    line.parse::<usize>().ok().map(|_| input)
}

/// A backup that fails to attach never prints its database's name. In a log that names only one
/// database, it is that one's. Returns each such row with a row that has the name.
fn adoptions(backups: &[Backup]) -> HashMap<usize, usize> {
    if backups.iter().all(|backup| backup.database.is_some()) {
        return HashMap::new();
    }
    // None once an input has named a second database.
    let mut named_in: HashMap<(&str, Tool), Option<usize>> = HashMap::new();
    for (row, backup) in backups.iter().enumerate().filter(|(_, backup)| backup.database.is_some()) {
        let Some(input) = input_of(backup) else { continue };
        let only = named_in.entry((input, backup.tool)).or_insert(Some(row));
        *only = only.filter(|&first| backups[first].database == backup.database);
    }
    let nameless = backups.iter().enumerate().filter(|(_, backup)| backup.database.is_none());
    nameless
        .filter_map(|(row, backup)| Some((row, (*named_in.get(&(input_of(backup)?, backup.tool))?)?)))
        .collect()
}

/// With a log for each night, a nameless backup belongs to the only database that there is. But one
/// that failed on a night when that database had its own backup is another's, and must not be hidden.
fn adopt_nameless(backups: &[Backup], mut groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let is_nameless = |rows: &Vec<usize>| rows.iter().all(|&row| backups[row].database.is_none());
    let (Some(nameless), 2) = (groups.iter().position(is_nameless), groups.len()) else { return groups };
    let night = |&row: &usize| backups[row].started.map(Moment::date);
    let own_nights: HashSet<NaiveDate> = groups[1 - nameless].iter().filter_map(night).collect();
    let is_anothers = |row: &usize| {
        !backups[*row].status.finished() && night(row).is_some_and(|night| own_nights.contains(&night))
    };
    if backups[groups[0][0]].tool == backups[groups[1][0]].tool && !groups[nameless].iter().any(is_anothers) {
        let rows = groups.remove(nameless);
        groups[0].extend(rows);
        groups[0].sort_unstable();
    }
    groups
}

fn label_apart(backups: &[Backup], histories: &mut [History]) {
    let spellings: [fn(&History, &Backup) -> Option<String>; 2] = [
        |history, _| history.database.clone(),
        |history, latest| Some(format!("{} on {}", history.label, latest.host.as_ref()?)),
    ];
    for history in histories.iter_mut().filter(|history| backups[history.latest].tool == Tool::Nbackup) {
        history.label += " (nbackup)";
    }
    for longer in spellings {
        let mut counts: HashMap<String, usize> = HashMap::new();
        histories.iter().for_each(|history| *counts.entry(history.label.clone()).or_default() += 1);
        for history in histories.iter_mut().filter(|history| counts[&history.label] > 1) {
            if let Some(label) = longer(history, &backups[history.latest]) {
                history.label = label;
            }
        }
    }
}

fn summarize(backups: &[Backup], mut rows: Vec<usize>) -> History {
    // An undated backup keeps its place after the one before it in the input.
    let mut clock = None;
    let mut dated: Vec<_> = rows
        .iter()
        .map(|&row| {
            clock = backups[row].started.map(Moment::clock).or(clock);
            (clock, row)
        })
        .collect();
    dated.sort_unstable();
    rows = dated.into_iter().map(|(_, row)| row).collect();

    let all = || rows.iter().map(|&row| &backups[row]);
    let is_usual = |backup: &Backup| backup.trial != Some(Trial::Stream) && !backup.mode.partial;
    let timed: Vec<(usize, Speed)> = rows
        .iter()
        .filter(|&&row| is_usual(&backups[row]))
        .filter_map(|&row| Some((row, backups[row].mb_per_s?)))
        .collect();
    let speeds: Vec<Speed> = timed.iter().map(|&(_, speed)| speed).collect();
    let timed_backups: Vec<&Backup> = timed.iter().map(|&(row, _)| &backups[row]).collect();
    let database = all().rev().find_map(|backup| backup.database.clone());

    let change = |shift: trend::Shift| {
        let row = timed[shift.index].0;
        Change {
            database: database.clone(),
            kind: shift.kind,
            date: backups[row].started.map(Moment::date),
            percent: Percent::change(shift.before.0, shift.after.0),
            before_mb_per_s: shift.before,
            after_mb_per_s: shift.after,
            source: backups[row].source.clone(),
            backup: row,
        }
    };
    let mut bands = std::collections::BTreeMap::new();
    all().filter_map(|backup| backup.band).for_each(|band| *bands.entry(band).or_default() += 1);
    // nbackup's levels differ in size and speed by design.
    let is_gbak = backups[rows[0]].tool == Tool::Gbak;
    History {
        label: database.as_deref().map_or("unnamed database", file_name).to_owned(),
        backups: rows.len(),
        failed: all().filter(|backup| !backup.status.finished()).count(),
        latest: rows
            .iter()
            .copied()
            .rfind(|&row| backups[row].trial != Some(Trial::Stream) || !backups[row].status.finished())
            .unwrap_or(rows[0]),
        median_mb_per_s: median(speeds.iter().map(|speed| speed.0)).map(Speed),
        min_mb_per_s: speeds.iter().map(|speed| speed.0).reduce(f64::min).map(Speed),
        max_mb_per_s: speeds.iter().map(|speed| speed.0).reduce(f64::max).map(Speed),
        median_bytes: typical(&timed_backups, size).map(|bytes| Bytes(bytes as u64)),
        median_seconds: typical(&timed_backups, duration).map(Seconds),
        bands,
        missing_nights: missing_nights(backups, &rows),
        growth: growth(&timed_backups).filter(|_| is_gbak),
        changes: if is_gbak { trend::shifts(&speeds).into_iter().map(change).collect() } else { Vec::new() },
        is_past: false,
        database,
        rows,
    }
}

fn size(backup: &Backup) -> Option<f64> {
    backup.bytes.map(|bytes| bytes.0 as f64)
}

fn duration(backup: &Backup) -> Option<f64> {
    backup.seconds.map(|seconds| seconds.0)
}

fn typical(backups: &[&Backup], figure: fn(&Backup) -> Option<f64>) -> Option<f64> {
    median(backups.iter().filter_map(|backup| figure(backup)))
}

/// The last week or so against the first.
fn growth(timed: &[&Backup]) -> Option<Growth> {
    let count = Some((timed.len() / 2).min(7)).filter(|&count| count >= 3)?;
    let (first, last) = (&timed[..count], &timed[timed.len() - count..]);
    let change = |figure| Some(Percent::change(typical(first, figure)?, typical(last, figure)?));
    Some(Growth {
        size_percent: change(size)?,
        duration_percent: change(duration)?,
        speed_percent: change(|backup| backup.mb_per_s.map(|speed| speed.0))?,
    })
}

/// Dates with no backup on a weekday that usually has one.
fn missing_nights(backups: &[Backup], rows: &[usize]) -> Vec<NaiveDate> {
    const LONGEST_HISTORY_DAYS: i64 = 50 * 366;
    let clocks: Vec<_> = rows.iter().filter_map(|&row| backups[row].started).collect();
    // A job that starts around midnight must not count as twice on one date and never on the next.
    let nightly = |started: &Moment| {
        use chrono::Timelike;
        started.has_time() && !(1..23).contains(&started.clock().hour())
    };
    let straddles = clocks.iter().all(nightly);
    let shift = chrono::TimeDelta::hours(if straddles { 1 } else { 0 });
    let dates: BTreeSet<NaiveDate> =
        clocks.iter().filter_map(|at| Some(at.clock().checked_sub_signed(shift)?.date())).collect();
    let Some((&first, &last)) = dates.first().zip(dates.last()) else { return Vec::new() };
    // Undated backups may be the very nights that seem to be missing.
    if dates.len() < 4 || clocks.len() < rows.len() || (last - first).num_days() > LONGEST_HISTORY_DAYS {
        return Vec::new();
    }
    let span = || first.iter_days().take_while(|&date| date <= last);
    let mut balance = [0; 7];
    span().for_each(|date| balance[date.weekday() as usize] += if dates.contains(&date) { 1 } else { -1 });
    let daily = dates.len() * 7 > span().count() * 5 && balance.iter().all(|&balance| balance > -2);
    span().filter(|date| (daily || balance[date.weekday() as usize] > 0) && !dates.contains(date)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn night(database: &str, day: u32) -> Backup {
        let started = NaiveDate::from_ymd_opt(2025, 3, day).map(Moment::Date);
        Backup { database: Some(database.into()), started, ..Backup::default() }
    }

    #[test]
    fn spellings_of_one_database_share_a_history() {
        let names =
            [r"localhost:D:\fb\ERP.FDB", r"localhost/3050:d:\fb\erp.fdb", "erp.fdb", "other:/db/crm.fdb"];
        let counts: Vec<_> = histories(&names.map(|name| night(name, 1))).iter().map(|h| h.backups).collect();
        assert_eq!(counts, [3, 1]);
    }

    #[test]
    fn weekends_without_backups_are_not_missing() {
        let weekdays = (3..=28).filter(|day| day % 7 != 1 && day % 7 != 2 && *day != 12);
        let backups: Vec<_> = weekdays.map(|day| night("erp", day)).collect();
        assert_eq!(histories(&backups)[0].missing_nights, [NaiveDate::from_ymd_opt(2025, 3, 12).unwrap()]);
    }
}
