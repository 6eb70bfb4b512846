//! One restore. Its size says nothing of a disk, so it has a time and no speed.

use super::{Moment, Origin, Outcome, Seconds};

#[derive(Debug, Clone, PartialEq)]
pub struct Restore {
    pub origin: Origin,
    /// The one that it made.
    pub database: Option<String>,
    /// The backup that it read.
    pub file: Option<String>,
    pub started: Option<Moment>,
    pub outcome: Outcome,
}

impl Restore {
    pub fn finished(&self) -> bool {
        self.outcome.status().finished()
    }

    pub fn seconds(&self) -> Option<Seconds> {
        self.outcome.figures().time.exact()
    }
}
