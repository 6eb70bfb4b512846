//! The database that each spelling stands for, among the backups of one server.

use crate::model::{Backup, file_name, identity, is_bare};
use crate::reference::folder_name;
use rustc_hash::{FxHashMap as HashMap, FxHashSet as HashSet};

pub struct Identities<'a> {
    by_spelling: HashMap<&'a str, String>,
    /// Of each file name that several databases have: which of them sends its backups to a folder.
    /// None if more than one does.
    by_folder: HashMap<String, HashMap<String, Option<String>>>,
}

impl<'a> Identities<'a> {
    pub fn of(backups: impl Iterator<Item = &'a Backup> + Clone) -> Self {
        let mut by_spelling: HashMap<&str, String> = HashMap::default();
        for name in backups
            .clone()
            .filter_map(|backup| backup.database.as_deref())
        {
            by_spelling.entry(name).or_insert_with(|| identity(name));
        }
        let mut paths_ending_in: HashMap<String, HashSet<String>> = HashMap::default();
        for path in by_spelling.values().filter(|path| !is_bare(path)) {
            paths_ending_in
                .entry(file_name(path).to_owned())
                .or_default()
                .insert(path.clone());
        }
        // A bare file name, as in a sheet, joins the one full path that ends in it.
        let mut by_folder = HashMap::default();
        for own in by_spelling.values_mut() {
            match paths_ending_in.get(own).map(Vec::from_iter).as_deref() {
                Some([only]) => own.clone_from(only),
                Some(_) => {
                    by_folder.insert(own.clone(), HashMap::default());
                }
                None => {}
            }
        }
        let mut identities = Self {
            by_spelling,
            by_folder,
        };
        if !identities.by_folder.is_empty() {
            backups.for_each(|backup| identities.learn_folder(backup));
        }
        identities
    }

    fn learn_folder(&mut self, backup: &Backup) {
        let (Some(name), Some(file)) = (backup.database.as_deref(), backup.file.as_deref()) else {
            return;
        };
        let path = &self.by_spelling[name];
        if !is_bare(path)
            && let Some(folders) = self.by_folder.get_mut(file_name(path))
            && let Some(folder) = folder_name(file)
        {
            let sole = folders.entry(folder).or_insert_with(|| Some(path.clone()));
            sole.take_if(|sole| sole != path);
        }
    }

    pub fn of_database(&self, backup: &Backup) -> Option<&str> {
        let own = &self.by_spelling[backup.database.as_deref()?];
        let by_its_folder = || {
            let folders = self.by_folder.get(own)?;
            let folder = folder_name(backup.file.as_deref()?)?;
            folders.get(&folder)?.as_deref()
        };
        Some(by_its_folder().unwrap_or(own))
    }
}
