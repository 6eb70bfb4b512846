//! The files that a wrapped command writes, where we can see them.

use crate::firebird::command::is_not_a_file;
use crate::firebird::fbk::Header;
use crate::firebird::file_set::{FileSet, Member, Start};
use crate::measure::backup::conclude;
use crate::measure::backup::writer::Writer;
use crate::measure::sample::Output;
use crate::model::{Answer, Bytes};
use crate::os::{self, Standard};
use std::fs::{File, Metadata};
use std::path::PathBuf;
use std::time::SystemTime;

pub struct Files {
    places: Vec<Place>,
    /// Their size and last change before the command ran.
    before: Output,
}

enum Place {
    Named(PathBuf),
    /// The backup goes to standard output, and that is a file.
    Redirected(File),
}

pub struct Written {
    pub files: conclude::Files,
    pub start: Option<Start>,
}

/// A place that holds a regular file. Opening a pipe would wait for a writer.
struct Seen<'a> {
    place: &'a Place,
    metadata: Metadata,
    header: Option<Header>,
}

impl<'a> Seen<'a> {
    fn at(place: &'a Place) -> Option<Self> {
        let metadata = match place {
            Place::Named(path) => path.metadata().ok()?,
            Place::Redirected(file) => file.metadata().ok()?,
        };
        metadata.is_file().then_some(Self {
            place,
            metadata,
            header: None,
        })
    }
}

impl Member for Seen<'_> {
    fn length(&self) -> Option<Bytes> {
        Some(Bytes(self.metadata.len()))
    }

    fn header(&self) -> Option<&Header> {
        self.header.as_ref()
    }

    fn created(&self) -> Option<SystemTime> {
        self.metadata.created().ok()
    }

    fn modified(&self) -> Option<SystemTime> {
        self.metadata.modified().ok()
    }

    fn open(&self) -> Option<File> {
        match self.place {
            Place::Named(path) => File::open(path).ok(),
            Place::Redirected(file) => os::reopen(file).ok(),
        }
    }
}

impl Files {
    pub fn of(writer: &Writer) -> Self {
        let named = writer.command.files().filter(|name| !is_not_a_file(name));
        let mut places: Vec<Place> = named
            .filter_map(|name| writer.place_of(name))
            .map(Place::Named)
            .collect();
        if writer.command.writes_to_stdout() {
            places.extend(
                os::duplicate(Standard::Output)
                    .map(Place::Redirected)
                    .filter(|place| Seen::at(place).is_some()),
            );
        }
        let mut files = Self {
            places,
            before: Output::default(),
        };
        files.before = output_of(&files.seen());
        files
    }

    pub fn first(&self) -> Option<PathBuf> {
        match self.places.first()? {
            Place::Named(path) => Some(path.clone()),
            Place::Redirected(_) => None,
        }
    }

    /// Whether a backup would show here. A launcher may run gbak on another machine, or in a closed folder.
    pub fn are_in_sight(&self) -> bool {
        let Some(path) = self.first() else {
            return false;
        };
        let has_its_folder = path.parent().is_some_and(|folder| folder.is_dir());
        has_its_folder && (path.is_file() || path.try_exists().is_ok_and(|exists| !exists))
    }

    fn seen(&self) -> Vec<Seen<'_>> {
        self.places.iter().filter_map(Seen::at).collect()
    }

    /// While an old file is overwritten in place, its size says nothing.
    pub fn progress(&self) -> Output {
        let now = output_of(&self.seen());
        let is_old_size = now.bytes == self.before.bytes && now.bytes != Some(Bytes::ZERO);
        Output {
            bytes: if is_old_size { None } else { now.bytes },
            ..now
        }
    }

    /// None if nothing has changed.
    pub fn written(&self) -> Option<Written> {
        let mut seen = self.seen();
        let now = output_of(&seen);
        if now == self.before {
            return None;
        }
        if let [Place::Redirected(_)] = self.places[..]
            && self.before.bytes != Some(Bytes::ZERO)
        {
            let appended = now.bytes?.since(self.before.bytes?)?;
            return Some(Written {
                files: conclude::Files::new(appended, Answer::CannotTell),
                start: None,
            });
        }
        for file in &mut seen {
            file.header = file
                .open()
                .and_then(|mut opened| Header::read(&mut opened).ok()?);
        }
        let set = FileSet::new(&seen);
        Some(Written {
            files: conclude::Files::new(now.bytes?, set.is_whole()),
            start: set.start(None),
        })
    }
}

fn output_of(seen: &[Seen<'_>]) -> Output {
    if seen.is_empty() {
        return Output::default();
    }
    let set = FileSet::new(seen);
    Output {
        bytes: set.size(),
        modified: set.modified(),
        relay_is_waiting: None,
    }
}
