//! The files that a wrapped command writes, where we can see them.

use crate::firebird::command::is_not_a_file;
use crate::firebird::fbk::{Body, Header, PART_LABEL};
use crate::ingest::backup_file::{start_time, unix_time};
use crate::measure::sampler::Output;
use crate::measure::writer::Writer;
use crate::model::{Answer, Bytes};
use crate::os::{self, Standard};
use std::fs::{File, Metadata};
use std::path::PathBuf;
use std::time::SystemTime;

/// The header's date is cut to whole seconds, and a launcher takes a moment.
const SAME_START_SECONDS: f64 = 2.0;

pub struct Files {
    paths: Vec<PathBuf>,
    /// Standard output, where the backup goes there and that is a file.
    redirected: Option<File>,
    /// Their size and last change before the command ran.
    before: Output,
}

pub struct Written {
    pub bytes: Bytes,
    pub is_whole: Answer,
    header: Option<Header>,
}

impl Written {
    /// `started`, if the backup's own header shows that gbak started then.
    pub fn start_near(&self, started: SystemTime) -> Option<SystemTime> {
        let in_header = start_time(self.header.as_ref()?.started?, None)?;
        ((in_header - unix_time(started)).abs() <= SAME_START_SECONDS).then_some(started)
    }
}

impl Files {
    pub fn of(writer: &Writer) -> Self {
        let named = writer.command.files().filter(|name| !is_not_a_file(name));
        let redirected = os::duplicate(Standard::Output).filter(|file| {
            writer.command.writes_to_stdout() && file.metadata().is_ok_and(|file| file.is_file())
        });
        let mut files = Self {
            paths: named.filter_map(|name| writer.place_of(name)).collect(),
            redirected,
            before: Output::default(),
        };
        files.before = files.now();
        files
    }

    pub fn first(&self) -> Option<PathBuf> {
        self.paths.first().cloned()
    }

    /// Whether a backup would show here. A launcher may run gbak on another machine, or in a closed folder.
    pub fn are_in_sight(&self) -> bool {
        let is_in_sight = |path: &PathBuf| {
            path.parent().is_some_and(|folder| folder.is_dir())
                && path.try_exists().is_ok_and(|exists| !exists || path.is_file())
        };
        self.paths.first().is_some_and(is_in_sight)
    }

    fn now(&self) -> Output {
        let named = self.paths.iter().map(|path| path.metadata());
        let all: Vec<Metadata> = named
            .chain(self.redirected.iter().map(File::metadata))
            .flatten()
            .filter(Metadata::is_file)
            .collect();
        let label = if self.paths.len() > 1 { PART_LABEL.0 } else { 0 };
        let bytes = Bytes(all.iter().map(|file| file.len().saturating_sub(label)).sum());
        Output {
            bytes: (!all.is_empty()).then_some(bytes),
            modified: all.iter().filter_map(|file| file.modified().ok()).max(),
            relay_is_waiting: None,
        }
    }

    /// While an old file is overwritten in place, its size says nothing.
    pub fn progress(&self) -> Output {
        let now = self.now();
        let is_old_size = now.bytes == self.before.bytes && now.bytes != Some(Bytes(0));
        Output { bytes: if is_old_size { None } else { now.bytes }, ..now }
    }

    /// None if nothing has changed.
    pub fn written(&self) -> Option<Written> {
        let now = Some(self.now()).filter(|now| *now != self.before)?;
        let bytes = match self.redirected {
            Some(_) => Bytes(now.bytes?.0.checked_sub(self.before.bytes?.0)?),
            None => now.bytes?,
        };
        let (header, is_whole) = self.inspect().unwrap_or((None, Answer::CannotTell));
        Some(Written { bytes, is_whole, header })
    }

    fn open(&self) -> Option<Vec<File>> {
        if let Some(output) = &self.redirected {
            let is_all_the_backups = self.before.bytes == Some(Bytes(0));
            return if is_all_the_backups { Some(vec![os::reopen(output).ok()?]) } else { None };
        }
        // Opening a pipe would wait for a writer.
        let open = |path: &PathBuf| if path.is_file() { File::open(path).ok() } else { None };
        self.paths.iter().map(open).collect()
    }

    fn inspect(&self) -> Option<(Option<Header>, Answer)> {
        let mut files = self.open()?;
        let Some(header) = Header::read(files.first_mut()?).ok()? else { return Some((None, Answer::No)) };
        let mut body = Body::new(files, &header).ok()?;
        let is_whole = body.ends_properly(&header, body.size()).ok()?;
        Some((Some(header), is_whole.into()))
    }
}
