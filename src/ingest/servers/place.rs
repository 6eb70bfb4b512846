//! Where each record was found, as a path in a tree of folders and files.

use super::group::{Group, Record, Row, Sighting};
use crate::model::{Measurements, Origin, file_name, series_of_file, without_date};
use crate::reference::without_job;
use rustc_hash::FxHashMap;

/// The records of one file, or of one host in it.
pub struct Leaf<'a> {
    pub input: &'a str,
    pub steps: Vec<Step>,
    pub group: Group<'a>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// The files of a folder, as opposed to its subfolders.
    Files,
    Folder(String),
    /// Files whose names differ only by a date, a job or rotation.
    Series(String),
    File(String),
}

/// What the records of one leaf share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key<'a> {
    input: &'a str,
    /// Their host, or the server that a sheet or a saved report gives them.
    name: Option<&'a str>,
    /// Of a saved record with no such name, the file that it was first read from.
    first_input: Option<&'a str>,
}

impl<'a> Key<'a> {
    fn new(origin: &'a Origin, saved_in: Option<&'a str>, name: Option<&'a str>) -> Self {
        let is_reread = saved_in.is_some() && matches!(origin, Origin::Input { .. });
        Self {
            input: saved_in.unwrap_or(origin.name()),
            name,
            first_input: (is_reread && name.is_none()).then(|| origin.name()),
        }
    }

    fn steps(self) -> Vec<Step> {
        let saved_in = self.first_input.map(|_| self.input);
        let file = self.first_input.unwrap_or(self.input);
        let mut folders: Vec<&str> = saved_in
            .into_iter()
            .chain([file])
            .flat_map(parts_of)
            .collect();
        folders.pop();

        // A folder for each run tells nothing of a server, and nor does one for each job.
        let mut steps = Vec::new();
        let mut passed_over = String::new();
        for folder in folders {
            let steady = without_job(&without_date(folder));
            if steady != folder {
                passed_over.extend([folder, "/"]);
            }
            if !steady.is_empty() {
                steps.push(Step::Folder(steady));
            }
        }
        steps.extend([
            Step::Files,
            Step::Series(without_job(&series_of_file(file))),
            Step::File(passed_over + file_name(file)),
        ]);
        steps
    }
}

/// A path's folders and its file, whichever system wrote it.
pub fn parts_of(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
}

fn records(measured: &Measurements) -> impl Iterator<Item = (Key<'_>, Row, Record<'_>)> {
    let backups = measured.backups.iter().enumerate().map(|(row, backup)| {
        let name = backup.server.as_deref().or(backup.host());
        let key = Key::new(&backup.origin, backup.saved_in.as_deref(), name);
        (key, Row::Backup(row as u32), Record::Backup(backup))
    });
    let restores = measured.restores.iter().enumerate().map(|(row, restore)| {
        let name = restore.server.as_deref().or(restore.host.as_deref());
        let key = Key::new(&restore.origin, restore.saved_in.as_deref(), name);
        (key, Row::Restore(row as u32), Record::Restore(restore))
    });
    backups.chain(restores)
}

pub fn is_all_one(measured: &Measurements) -> bool {
    let mut keys = records(measured).map(|(key, ..)| key);
    let first = keys.next();
    keys.all(|key| Some(key) == first)
}

pub fn leaves(measured: &Measurements) -> Vec<Leaf<'_>> {
    let mut positions: FxHashMap<Key<'_>, usize> = FxHashMap::default();
    let mut found: Vec<(Key<'_>, Vec<Sighting<'_>>)> = Vec::new();
    let mut databases = Databases::default();
    for (key, row, record) in records(measured) {
        let position = *positions.entry(key).or_insert(found.len());
        if position == found.len() {
            found.push((key, Vec::new()));
        }
        let database = record.database().map(|name| databases.number_of(name));
        found[position].1.push(Sighting::new(row, record, database));
    }
    let mut leaves = Vec::new();
    for (key, sightings) in found {
        leaves.push(Leaf {
            input: key.input,
            steps: key.steps(),
            group: Group::new(key.name, sightings),
        });
    }
    leaves
}

/// A number for each database's file name, which is quicker to compare.
#[derive(Default)]
struct Databases<'a> {
    by_spelling: FxHashMap<&'a str, u32>,
    by_file_name: FxHashMap<String, u32>,
}

impl<'a> Databases<'a> {
    fn number_of(&mut self, database: &'a str) -> u32 {
        *self.by_spelling.entry(database).or_insert_with(|| {
            let next = self.by_file_name.len() as u32;
            *self
                .by_file_name
                .entry(file_name(database).to_lowercase())
                .or_insert(next)
        })
    }
}
