//! `--database`: which records are that database's. A run that fails early names none, and must not
//! be lost for that.

use crate::model::{Answer, Backup, Measurements, Moment, Restore, file_name};
use crate::verdict::{groups, restore_groups};
use chrono::NaiveDate;
use std::collections::HashMap;

/// What the choice needs of a backup or a restore.
struct Run<'a> {
    is_wanted: Answer,
    server: Option<&'a str>,
    night: Option<NaiveDate>,
    finished: bool,
}

pub fn keep_only(wanted: &str, measured: &mut Measurements) {
    let wanted = wanted.to_lowercase();
    let of_backup = |backup| Run::of_backup(backup, &wanted);
    let runs = Vec::from_iter(measured.backups.iter().map(of_backup));
    let mut is_kept = chosen(&runs, &groups(&measured.backups)).into_iter();
    measured.backups.retain(|_| is_kept.next() == Some(true));

    let of_restore = |restore| Run::of_restore(restore, &wanted);
    let runs = Vec::from_iter(measured.restores.iter().map(of_restore));
    let mut is_kept = chosen(&runs, &restore_groups(&measured.restores)).into_iter();
    measured.restores.retain(|_| is_kept.next() == Some(true));
}

impl<'a> Run<'a> {
    fn of_backup(backup: &'a Backup, wanted: &str) -> Self {
        Self {
            is_wanted: is_among(&[backup.database.as_deref()], wanted),
            server: backup.server.as_deref(),
            night: backup.started.map(Moment::date),
            finished: backup.finished(),
        }
    }

    fn of_restore(restore: &'a Restore, wanted: &str) -> Self {
        let names = [&restore.backup_of, &restore.database, &restore.file];
        Self {
            is_wanted: is_among(&names.map(Option::as_deref), wanted),
            server: restore.server.as_deref(),
            night: restore.started.map(Moment::date),
            finished: restore.finished(),
        }
    }
}

/// Whether each run is kept. Each of `jobs` has the positions of one database's runs.
fn chosen(runs: &[Run<'_>], jobs: &[Vec<usize>]) -> Vec<bool> {
    let mut last_nights: HashMap<Option<&str>, Option<NaiveDate>> = HashMap::new();
    for run in runs.iter().filter(|run| run.is_wanted == Answer::Yes) {
        let last = last_nights.entry(run.server).or_default();
        *last = run.night.max(*last);
    }
    // A failure of no known job may be the reason why the wanted one has stopped.
    let may_be_wanted = |run: &Run<'_>| {
        let last = last_nights.get(&run.server);
        !run.finished && last.is_some_and(|&last| run.night.is_none() || run.night > last)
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
