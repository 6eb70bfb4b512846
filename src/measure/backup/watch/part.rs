//! One file of a backup that is being written.

use crate::firebird::fbk::{Body, Header};
use crate::firebird::file_set::{FileSet, Member};
use crate::model::{Answer, Bytes};
use crate::os;
use std::fs::{File, Metadata};
use std::io::{self, Seek};
use std::path::PathBuf;
use std::time::SystemTime;

/// What shows that a file has changed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Signature {
    pub length: Bytes,
    pub modified: SystemTime,
}

impl Signature {
    pub fn of(metadata: &Metadata) -> Option<Self> {
        let modified = metadata.modified().ok()?;
        metadata.is_file().then_some(Self {
            length: Bytes(metadata.len()),
            modified,
        })
    }
}

pub struct Part {
    pub path: PathBuf,
    /// Held open where that is harmless, so that a rename or a removal right after the end loses nothing.
    file: Option<File>,
    may_hold: bool,
    pub signature: Option<Signature>,
    pub identity: Option<u64>,
    created: Option<SystemTime>,
    pub header: Option<Header>,
    /// It has begun, and not as a backup does.
    pub is_foreign: bool,
    pub is_locked: bool,
    pub is_gone: bool,
    pub closed: Option<SystemTime>,
}

impl Part {
    pub fn new(path: PathBuf, may_hold: bool) -> Self {
        let mut part = Self {
            path,
            file: None,
            may_hold,
            signature: None,
            identity: None,
            created: None,
            header: None,
            is_foreign: false,
            is_locked: false,
            is_gone: false,
            closed: None,
        };
        part.refresh();
        part
    }

    /// Looks at the file again, and returns whether it has changed.
    pub fn refresh(&mut self) -> bool {
        let metadata = self
            .file
            .as_ref()
            .map_or_else(|| self.path.metadata(), File::metadata)
            .ok();
        self.is_gone = metadata.is_none();
        let Some(metadata) = metadata else {
            return false;
        };
        self.identity = Some(os::file_identity(&metadata));
        self.created = metadata.created().ok();
        let signature = Signature::of(&metadata);
        let has_changed = signature != self.signature;
        self.signature = signature;
        if self.is_locked || (has_changed && self.header.is_none()) {
            self.read_header();
        }
        has_changed
    }

    fn try_open(&self) -> io::Result<File> {
        self.file
            .as_ref()
            .map_or_else(|| File::open(&self.path), File::try_clone)
    }

    /// On Windows this fails until gbak closes the file, and so tells when it has.
    pub fn read_header(&mut self) {
        let opened = self.try_open();
        let was_locked = self.is_locked;
        self.is_locked = opened.as_ref().is_err_and(os::is_held_by_writer);
        if was_locked && !self.is_locked {
            self.closed = Some(SystemTime::now());
        }
        let Ok(mut file) = opened else { return };
        self.header = file
            .rewind()
            .and_then(|()| Header::read(&mut file))
            .ok()
            .flatten();
        self.is_foreign = self.header.is_none() && self.length() > Some(Bytes::ZERO);
        // A file left open would get in the way of the script's next step.
        self.file = if self.may_hold || self.closed.is_some() {
            Some(file)
        } else {
            None
        };
    }

    /// Whether a file found at the start is still being written, or was never finished.
    pub fn is_unfinished(&self) -> bool {
        let is_cut = || FileSet::new(std::slice::from_ref(self)).is_whole() == Answer::No;
        self.is_locked || (self.header.is_some() && is_cut())
    }

    pub fn tail(&self) -> Option<Vec<u8>> {
        Body::new([self.open()?], &Header::default())
            .ok()?
            .stretch(0)
            .ok()
    }

    pub fn has_backup_name(&self) -> bool {
        self.path.extension().is_some_and(|ending| {
            ["fbk", "gbk"]
                .iter()
                .any(|known| ending.eq_ignore_ascii_case(known))
        })
    }
}

impl Member for Part {
    /// One that was never there is empty.
    fn length(&self) -> Option<Bytes> {
        Some(
            self.signature
                .map_or(Bytes::ZERO, |signature| signature.length),
        )
    }

    fn header(&self) -> Option<&Header> {
        self.header.as_ref()
    }

    fn created(&self) -> Option<SystemTime> {
        self.created
    }

    fn modified(&self) -> Option<SystemTime> {
        Some(self.signature?.modified)
    }

    fn open(&self) -> Option<File> {
        self.try_open().ok()
    }
}
