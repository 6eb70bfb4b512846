//! Finds the few earlier accounts that could be of the same backup.

use crate::model::{Backup, Bytes, Origin};
use chrono::{NaiveDate, NaiveDateTime};
use rustc_hash::FxHashMap;
use std::hash::{BuildHasher, RandomState};

/// Each backup is held against this many earlier ones, which bounds the work when all look alike.
pub const MOST_CANDIDATES: usize = 16;
/// What two accounts of one backup may have in common.
#[derive(Hash)]
enum Key<'a> {
    Size(Bytes),
    Origin(&'a Origin),
    /// A file's name, and the date unless the name is enough.
    Name(&'a str, Option<NaiveDate>),
    /// A start to the second differs between a script's stamp and a measurement.
    Day(NaiveDate, &'a str),
    Start(NaiveDateTime),
}

/// The rows kept so far, by the hashes of their keys. A false match only adds a candidate.
#[derive(Default)]
pub struct Index {
    hasher: RandomState,
    latest: FxHashMap<u64, usize>,
    /// Each entry is a row, and the entry before it with the same key.
    entries: Vec<(usize, Option<usize>)>,
}

impl Index {
    pub fn keys_of(
        &self,
        backup: &Backup,
        name: Option<&str>,
        name_is_unique: bool,
    ) -> [Option<u64>; 5] {
        let clock = clock_of(backup);
        let is_bare = backup.size().is_none() && clock.is_none();
        let by_name = match (name, backup.started) {
            (Some(name), _) if name_is_unique => Some(Key::Name(name, None)),
            (Some(name), Some(started)) => Some(Key::Name(name, Some(started.date()))),
            _ => None,
        };
        let may_lack_other_keys = backup.session().is_some()
            || backup.size().is_none()
            || backup.figures().doubts.is_rounded;
        let by_day = clock
            .zip(backup.short_name())
            .map(|(clock, database)| Key::Day(clock.date(), database));
        let keys = [
            is_bare.then_some(Key::Origin(&backup.origin)),
            backup.size().map(Key::Size),
            by_name,
            clock.map(Key::Start),
            if may_lack_other_keys { by_day } else { None },
        ];
        keys.map(|key| Some(self.hasher.hash_one(key?)))
    }

    /// The latest first.
    pub fn rows_with(&self, key: u64) -> impl Iterator<Item = usize> {
        let entries = std::iter::successors(self.latest.get(&key).copied(), |&entry| {
            self.entries[entry].1
        });
        entries
            .map(|entry| self.entries[entry].0)
            .take(MOST_CANDIDATES)
    }

    pub fn add(&mut self, key: u64, row: usize) {
        let before = self.latest.insert(key, self.entries.len());
        self.entries.push((row, before));
    }
}

fn clock_of(backup: &Backup) -> Option<NaiveDateTime> {
    backup.started?.exact_clock()
}
