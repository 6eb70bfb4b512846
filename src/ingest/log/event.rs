//! What a line that is not gbak's own tells. One line can give several events.

use super::shell::Invocation;
use super::wrapper::Rated;
use crate::ingest::listing::Listing;
use crate::ingest::sentence::{Act, Claim, Subject};
use crate::ingest::stamp::Stamp;
use crate::model::{Bytes, Seconds};

#[derive(Debug)]
pub struct Event {
    pub line: usize,
    pub stamp: Option<Stamp>,
    /// In a mail.
    pub is_quoted: bool,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    /// A stamp, with no word that we know.
    Stamp,
    /// A stamp on a line of a chat, with a hash of who wrote it.
    Chat {
        speaker: u64,
    },
    Says(Saying),
    /// A line that only gives the name of a database or a backup file.
    Names(Names),
    /// An echoed command of gbak or nbackup.
    Command(Box<Invocation>),
    /// A start and an end on one line.
    Period {
        start: Stamp,
        end: Stamp,
    },
    Listing(Box<Listing>),
    Size(StatedSize),
    /// A duration that the script worked out itself.
    Took {
        time: Seconds,
        subject: Subject,
    },
    /// The elapsed time from `time` or `Measure-Command`.
    Timed(Seconds),
    /// The user or the system time from `time`.
    Processor(Seconds),
    /// What our own wrapper reported.
    Rated(Box<Rated>),
    /// Lines that are no part of the log. No rule looks past them.
    Gap,
}

#[derive(Debug)]
pub struct Saying {
    pub claim: Claim,
    pub names: Names,
    /// A hash of the line's words. A script prints the same ones each night.
    pub wording: u64,
}

#[derive(Debug, Clone, Default)]
pub struct Names {
    pub database: Option<String>,
    pub file: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct StatedSize {
    pub size: Bytes,
    pub is_rounded: bool,
    /// The line shows that it is not an archive's.
    pub is_unpacked: bool,
}

impl Event {
    /// The stamp, if it has a time of day.
    pub fn clock(&self) -> Option<Stamp> {
        self.stamp.filter(|stamp| stamp.time.is_some())
    }

    pub fn claim(&self) -> Option<Claim> {
        match &self.kind {
            Kind::Says(saying) => Some(saying.claim),
            _ => None,
        }
    }

    /// What it says of a backup or a restore, named or not.
    pub fn own_act(&self) -> Option<Act> {
        let claim = self.claim()?;
        (!matches!(claim.subject, Subject::OtherWork | Subject::Chore)).then_some(claim.act)
    }

    pub fn is_about(&self, subject: Subject) -> bool {
        self.claim().is_some_and(|claim| claim.subject == subject)
    }

    pub fn is_start(&self) -> bool {
        matches!(self.kind, Kind::Command(_)) || self.own_act() == Some(Act::Begins)
    }

    pub fn is_end(&self) -> bool {
        self.own_act().is_some_and(Act::is_end)
    }

    pub fn is_other_work(&self) -> bool {
        self.is_about(Subject::OtherWork)
    }

    /// A script prints these only when gbak is done.
    pub fn is_a_result(&self) -> bool {
        matches!(
            self.kind,
            Kind::Listing(_) | Kind::Size(_) | Kind::Took { .. } | Kind::Timed(_) | Kind::Rated(_)
        )
    }
}

impl Names {
    pub fn is_empty(&self) -> bool {
        self.database.is_none() && self.file.is_none()
    }

    /// Takes the names that it lacks.
    pub fn fill_from(&mut self, other: &Self) {
        for (own, others) in [
            (&mut self.database, &other.database),
            (&mut self.file, &other.file),
        ] {
            if own.is_none() {
                own.clone_from(others);
            }
        }
    }
}
