//! One restore. Its size says nothing of a disk, so it has a time and no speed.

use super::{Moment, Origin, Outcome, Seconds};
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq)]
pub struct Restore {
    pub origin: Origin,
    /// The report or history from which it was read back.
    pub saved_in: Option<Arc<str>>,
    /// As a backup's. Once the restore is attached to a database, it is that database's server.
    pub server: Option<Arc<str>>,
    /// Where it ran, if it was measured.
    pub host: Option<String>,
    /// The one that it made.
    pub database: Option<String>,
    /// The backup that it read.
    pub file: Option<String>,
    /// The database whose backup that was.
    pub backup_of: Option<String>,
    pub started: Option<Moment>,
    pub outcome: Outcome,
    /// Metadata only, or some tables skipped.
    pub is_partial: bool,
    /// The part of its time after the last row was loaded.
    pub index_time: Option<Seconds>,
}

impl Restore {
    /// A restore of which nothing else is known.
    pub fn new(origin: Origin, outcome: Outcome) -> Self {
        Self {
            origin,
            saved_in: None,
            server: None,
            host: None,
            database: None,
            file: None,
            backup_of: None,
            started: None,
            outcome,
            is_partial: false,
            index_time: None,
        }
    }

    pub fn finished(&self) -> bool {
        self.outcome.status().finished()
    }

    /// Whether it shows that the backup can be restored.
    pub fn is_good(&self) -> bool {
        self.finished() && !self.is_partial
    }

    pub fn seconds(&self) -> Option<Seconds> {
        self.outcome.figures().time.exact()
    }

    /// The part of its time before the indexes.
    pub fn data_time(&self) -> Option<Seconds> {
        let rest = self.seconds()? - self.index_time?;
        (rest >= Seconds::ZERO).then_some(rest)
    }
}
