//! A script that changes into each company's folder gives all its databases one bare file name, and
//! some scripts log none. They share a history, in which one's success must not hide another's failure.

use super::is_whole;
use crate::model::{Backup, Moment, is_bare};
use crate::reference::{A_SCHEDULE, Destination};
use chrono::TimeDelta;
use std::collections::{HashMap, HashSet};

/// The latest runs tell enough of the jobs.
const MOST_RUNS: usize = 5000;

/// The places that get good backups on the same nights as others do. A retry to another place is no job.
pub struct Jobs(HashSet<Destination>);

impl Jobs {
    /// None unless there are several, and they may be of different databases. `rows` are oldest first.
    pub fn of(backups: &[Backup], rows: &[usize]) -> Option<Self> {
        let runs = rows.iter().rev().take(MOST_RUNS).map(|&row| &backups[row]);
        let mut names = runs.clone().filter_map(|run| run.database.as_deref());
        if !names.all(is_bare) {
            return None;
        }
        let good = Vec::from_iter(runs.filter(|run| is_whole(run) && run.started.is_some()));
        let nights =
            good.chunk_by(|a, b| a.started.map(Moment::date) == b.started.map(Moment::date));
        let mut shared_nights: HashMap<Destination, usize> = HashMap::new();
        for night in nights.filter(|night| night.len() > 1) {
            let places: HashSet<Destination> =
                night.iter().filter_map(|run| place_of(run)).collect();
            if places.len() > 1 {
                for place in places {
                    *shared_nights.entry(place).or_default() += 1;
                }
            }
        }
        shared_nights.retain(|_, nights| *nights >= A_SCHEDULE);
        (shared_nights.len() > 1).then(|| Self(shared_nights.into_keys().collect()))
    }

    /// The last run of a job, if it failed within a day of the history's end.
    pub fn failure(mut self, backups: &[Backup], rows: &[usize]) -> Option<usize> {
        let start_of = |row: usize| backups[row].started.map(Moment::clock);
        let end = start_of(*rows.last()?)?;
        let is_of_the_last_day =
            |&row: &usize| start_of(row).is_some_and(|start| end - start < TimeDelta::days(1));
        for row in rows.iter().copied().rev().take_while(is_of_the_last_day) {
            let is_its_last_run =
                place_of(&backups[row]).is_some_and(|place| self.0.remove(&place));
            if is_its_last_run && !backups[row].finished() {
                return Some(row);
            }
        }
        None
    }
}

fn place_of(backup: &Backup) -> Option<Destination> {
    backup.file.as_deref().map(Destination::of)
}
