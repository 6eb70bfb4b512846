//! `--database`: which records are that database's. A run that fails early names none, and must not
//! be lost for that.

use crate::model::{Answer, Backup, Measurements, Moment, Restore, file_name, keep_flagged};
use crate::reference::Destination;
use crate::verdict::{groups, restore_groups};
use chrono::NaiveDateTime;
use std::collections::{HashMap, HashSet};

/// What the choice needs of a backup or a restore.
struct Run<'a> {
    is_wanted: Answer,
    server: Option<&'a str>,
    started: Option<Moment>,
    /// The backup that it wrote.
    file: Option<&'a str>,
    finished: bool,
}

pub fn keep_only(wanted: &str, measured: &mut Measurements) {
    let wanted = wanted.to_lowercase();
    let of_backup = |backup| Run::of_backup(backup, &wanted);
    let runs = Vec::from_iter(measured.backups.iter().map(of_backup));
    let is_kept = chosen(&runs, &groups(&measured.backups));
    keep_flagged(&mut measured.backups, is_kept);

    let of_restore = |restore| Run::of_restore(restore, &wanted);
    let runs = Vec::from_iter(measured.restores.iter().map(of_restore));
    let is_kept = chosen(&runs, &restore_groups(&measured.restores));
    keep_flagged(&mut measured.restores, is_kept);
}

impl<'a> Run<'a> {
    fn of_backup(backup: &'a Backup, wanted: &str) -> Self {
        Self {
            is_wanted: is_among(&[backup.database.as_deref()], wanted),
            server: backup.server.as_deref(),
            started: backup.started,
            file: backup.file.as_deref(),
            finished: backup.finished(),
        }
    }

    fn of_restore(restore: &'a Restore, wanted: &str) -> Self {
        let names = [&restore.backup_of, &restore.database, &restore.file];
        Self {
            is_wanted: is_among(&names.map(Option::as_deref), wanted),
            server: restore.server.as_deref(),
            started: restore.started,
            file: None,
            finished: restore.finished(),
        }
    }

    fn clock(&self) -> Option<NaiveDateTime> {
        self.started.map(Moment::clock)
    }

    fn destination(&self) -> Option<(Option<&'a str>, Destination)> {
        Some((self.server, Destination::of(self.file?)))
    }

    /// Whether this nameless run may be a later one of the job that made `last`.
    fn may_follow(&self, last: &Self, of_others: &HashSet<(Option<&str>, Destination)>) -> bool {
        let Some(started) = self.started else {
            return true;
        };
        match self.destination() {
            Some(own) if Some(&own) == last.destination().as_ref() => self.clock() > last.clock(),
            Some(own) if of_others.contains(&own) => false,
            // Later on the same night, it is rather the next database's turn.
            _ => Some(started.date()) > last.started.map(Moment::date),
        }
    }
}

/// Whether each run is kept. Each of `jobs` has the positions of one database's runs.
fn chosen(runs: &[Run<'_>], jobs: &[Vec<usize>]) -> Vec<bool> {
    let mut last_wanted: HashMap<Option<&str>, &Run<'_>> = HashMap::new();
    for run in runs.iter().filter(|run| run.is_wanted == Answer::Yes) {
        let last = last_wanted.entry(run.server).or_insert(run);
        if run.clock() > last.clock() {
            *last = run;
        }
    }
    let last_of_each = jobs.iter().filter_map(|rows| Some(&runs[*rows.last()?]));
    let others = last_of_each.filter(|run| run.is_wanted == Answer::No);
    let of_others = others.filter_map(Run::destination).collect();
    // A failure of no known job may be the reason why the wanted one has stopped.
    let may_be_wanted = |run: &Run<'_>| {
        let last = last_wanted.get(&run.server);
        !run.finished && last.is_some_and(|last| run.may_follow(last, &of_others))
    };
    let mut is_kept = vec![false; runs.len()];
    for rows in jobs {
        let any_is = |answer| rows.iter().any(|&row| runs[row].is_wanted == answer);
        let (is_wanted, is_anothers) = (any_is(Answer::Yes), any_is(Answer::No));
        for &row in rows {
            is_kept[row] = is_wanted || (!is_anothers && may_be_wanted(&runs[row]));
        }
    }
    is_kept
}

fn is_among(names: &[Option<&str>], wanted: &str) -> Answer {
    if names.iter().all(Option::is_none) {
        return Answer::CannotTell;
    }
    let mut known = names.iter().flatten();
    known.any(|name| is_of_database(name, wanted)).into()
}

/// `wanted` is in lower case: a whole path, the end of one, or a file's name without its extension.
fn is_of_database(name: &str, wanted: &str) -> bool {
    let name = name.to_lowercase();
    let short = file_name(&name);
    let is_its_end = short == file_name(wanted) && name.ends_with(wanted);
    is_its_end
        || short
            .rsplit_once('.')
            .is_some_and(|(stem, _)| stem == wanted)
}
