//! What the name of a backup file tells, given how a server's jobs use it.

use crate::model::{Backup, file_name};
use crate::reference::folder_name;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub struct FileNames(HashMap<String, Uses>);

/// Of one name.
#[derive(Default)]
pub struct Uses {
    without_size: usize,
    with_size: usize,
    as_a_file: usize,
    /// As the logs give them.
    paths: Vec<Arc<str>>,
    /// Worked out from the paths at the first need, which most inputs never have.
    destinations: OnceCell<HashSet<String>>,
}

impl FileNames {
    pub fn of<'a>(backups: impl Iterator<Item = &'a Backup>) -> Self {
        let mut names: HashMap<String, Uses> = HashMap::new();
        for backup in backups {
            if let Some(name) = name_of(backup) {
                names.entry(name).or_default().add(backup);
            }
        }
        Self(names)
    }

    pub fn uses_of(&self, name: &str) -> Option<&Uses> {
        self.0.get(name)
    }
}

impl Uses {
    fn add(&mut self, backup: &Backup) {
        if backup.is_from_its_file() {
            self.as_a_file += 1;
            return;
        }
        match backup.size() {
            Some(_) => self.with_size += 1,
            None => self.without_size += 1,
        }
        self.paths.extend(backup.file.clone());
    }

    /// The folders that jobs write it to. A file in any other was moved there.
    fn destinations(&self) -> &HashSet<String> {
        let folders = self.paths.iter().filter_map(|path| folder_name(path));
        self.destinations.get_or_init(|| folders.collect())
    }

    /// A name that is used night after night links nothing by itself.
    pub fn is_unique(&self) -> bool {
        self.without_size <= 1 && self.with_size <= 1 && self.as_a_file <= 1
    }

    /// As where each company's backup has one name, in a folder of its own.
    pub fn are_of_two_jobs(&self, first: &Backup, second: &Backup) -> bool {
        let is_destination = |folder| self.destinations().contains(folder);
        differing_folders(first, second)
            .as_ref()
            .is_some_and(|both| both.iter().all(is_destination))
    }
}

pub fn name_of(backup: &Backup) -> Option<String> {
    if backup.mode.piped {
        return None;
    }
    let name = file_name(backup.file.as_deref()?).to_lowercase();
    Some(name.trim_suffix(".gz").to_owned())
}

/// Those of their files, if both are known and have different names.
pub fn differing_folders(first: &Backup, second: &Backup) -> Option<[String; 2]> {
    if first.file == second.file {
        return None;
    }
    let folders = [folder_of(first)?, folder_of(second)?];
    (folders[0] != folders[1]).then_some(folders)
}

fn folder_of(backup: &Backup) -> Option<String> {
    folder_name(backup.file.as_deref()?)
}
