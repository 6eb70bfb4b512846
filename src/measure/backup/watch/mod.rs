//! Notices backups that something else starts, and hands each to a tracker.

mod part;
mod scan;
mod tracker;

use super::conclude::conclude;
use super::writer::Writer;
use crate::measure::Progress;
use crate::model::Backup;
use crate::os;
use anyhow::{Context, Result, ensure};
use notify::event::{AccessKind, AccessMode, EventKind, EventKindMask};
use notify::{RecursiveMode, Watcher as _};
use part::{Part, Signature};
use scan::{Listing, Schedule};
use std::cell::LazyCell;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime};
use tracker::Tracker;

/// Ctrl-C is noticed within this.
const LONGEST_SLEEP: Duration = Duration::from_millis(500);
/// A file changed this recently may still be being written.
const RECENT: Duration = Duration::from_secs(120);
const REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Options {
    /// Do without events.
    pub poll: bool,
    pub zone: Option<chrono::FixedOffset>,
}

pub struct Watch {
    folder: PathBuf,
    /// The one file to watch, if not the whole folder.
    only: Option<PathBuf>,
    options: Options,
    events: mpsc::Receiver<(notify::Event, SystemTime)>,
    /// Kept so that the channel stays open without a watcher.
    _source: (
        mpsc::Sender<(notify::Event, SystemTime)>,
        Option<notify::RecommendedWatcher>,
    ),
    hears_closes: bool,
    may_hold: bool,
    at_rest: Listing,
    trackers: Vec<Tracker>,
    /// The latest backups reported, by which their renamed files, copies and lingering processes are known.
    reported: VecDeque<Reported>,
    schedule: Schedule,
}

/// Looked up only if needed, and once for a whole batch of events.
type Writers = LazyCell<Vec<Writer>>;

fn look_for_writers() -> Writers {
    LazyCell::new(|| Writer::all().collect())
}

struct Reported {
    writer: Option<(Option<u32>, Instant)>,
    files: Vec<(Option<u64>, Option<Signature>)>,
    header: Option<crate::firebird::fbk::Header>,
}

fn subscribe(
    folder: &Path,
    with_subfolders: bool,
    sender: mpsc::Sender<(notify::Event, SystemTime)>,
) -> notify::Result<notify::RecommendedWatcher> {
    // Every write would be an event too, and they would cost more than the sampling does.
    let kinds = if os::CAN_HOLD_FILES {
        EventKindMask::CREATE
            | EventKindMask::MODIFY_NAME
            | EventKindMask::ACCESS_OPEN
            | EventKindMask::ACCESS_CLOSE
    } else {
        EventKindMask::CORE
    };
    let forward = move |event: notify::Result<notify::Event>| {
        if let Ok(event) = event {
            sender.send((event, SystemTime::now())).ok();
        }
    };
    let mut watcher = notify::RecommendedWatcher::new(
        forward,
        notify::Config::default().with_event_kinds(kinds),
    )?;
    watcher.watch(
        folder,
        if with_subfolders {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        },
    )?;
    Ok(watcher)
}

impl Watch {
    pub fn new(path: &Path, options: Options) -> Result<Self> {
        let whole = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = if whole.is_dir() {
            &whole
        } else {
            whole.parent().unwrap_or(&whole)
        };
        let folder = folder
            .canonicalize()
            .with_context(|| format!("there is no folder {}", folder.display()))?;
        let only = if whole.is_dir() {
            None
        } else {
            whole.file_name().map(|name| folder.join(name))
        };
        ensure!(
            only.is_some() || folder.read_dir().is_ok(),
            "this account may not list {}; name the backup file itself",
            folder.display()
        );

        let (sender, events) = mpsc::channel();
        let watcher = if options.poll {
            None
        } else {
            subscribe(&folder, only.is_none(), sender.clone()).ok()
        };
        let is_local = os::volume_of(&folder).is_some_and(|volume| {
            volume.device.is_some() || volume.is_memory() || volume.filesystem == "overlay"
        });
        let may_hold = is_local && os::CAN_HOLD_FILES;

        let hears_closes = may_hold && watcher.is_some();
        let mut watch = Self {
            hears_closes,
            _source: (sender, watcher),
            folder,
            only,
            options,
            events,
            may_hold,
            at_rest: Listing::default(),
            trackers: Vec::new(),
            reported: VecDeque::new(),
            schedule: Schedule::new(hears_closes),
        };
        watch.at_rest = watch.scan();
        let writers = look_for_writers();
        let may_be_in_the_making = |(path, signature): &(&PathBuf, &Signature)| {
            signature.modified.elapsed().is_ok_and(|age| age < RECENT)
                || writers.iter().any(|writer| writer.writes(path))
        };
        let recent = watch.at_rest.iter().filter(may_be_in_the_making);
        let recent: Vec<PathBuf> = recent.map(|(path, _)| path.clone()).collect();
        for path in recent {
            watch.consider(&path, &writers, true);
        }
        Ok(watch)
    }

    pub fn is_of_one_file(&self) -> bool {
        self.only.is_some()
    }

    /// A named file's folder matters only at the start, and for the other parts of a split backup.
    fn scan(&mut self) -> Listing {
        let mut headers = self.trackers.iter().filter_map(Tracker::header);
        let is_split = headers.any(|header| header.part.is_some());
        let depth = match &self.only {
            Some(_) if !is_split && !self.at_rest.is_empty() => 0,
            Some(_) => 1,
            None => usize::MAX,
        };
        let (folder, only) = (&self.folder, self.only.as_deref());
        self.schedule.timing(|| scan::files_in(folder, depth, only))
    }

    fn parts(&mut self) -> impl Iterator<Item = &mut Part> {
        self.trackers
            .iter_mut()
            .flat_map(|tracker| &mut tracker.parts)
    }

    /// A gbak whose backup was just reported may take a moment to exit.
    fn writer_of(&self, path: &Path, writers: &Writers) -> Option<Writer> {
        let has_just_ended = |writer: &Writer| {
            let mut ended = self.reported.iter().filter_map(|done| done.writer);
            ended.any(|(id, at)| id == writer.id && at.elapsed() < RECENT)
        };
        writers
            .iter()
            .find(|writer| writer.writes(path) && !has_just_ended(writer))
            .cloned()
    }

    /// Starts to follow a file if it is, or may turn out to be, a backup in the making.
    fn consider(&mut self, path: &Path, writers: &Writers, is_first_look: bool) {
        if self.parts().any(|part| part.path == path) {
            return;
        }
        let Ok(metadata) = path.metadata() else {
            return;
        };
        let Some(now) = Signature::of(&metadata) else {
            return;
        };
        let identity = Some(os::file_identity(&metadata));
        if os::CAN_HOLD_FILES
            && let Some(renamed) = self.parts().find(|part| part.identity == identity)
        {
            renamed.path = path.to_owned();
            return;
        }
        let before = self.at_rest.insert(path.to_owned(), now);
        let writer = self.writer_of(path, writers);
        let is_wanted = match &self.only {
            Some(only) => only == path || writer.as_ref().is_some_and(|writer| writer.writes(only)),
            None => true,
        };
        // With no command line to name them, a split backup's other parts are known only by their labels.
        let could_be_a_part = self.trackers.iter().any(|tracker| tracker.writer.is_none());
        let was_reported = self
            .reported
            .iter()
            .any(|done| done.files.contains(&(identity, Some(now))));
        let is_unchanged = before == Some(now) && !is_first_look;
        if !(is_wanted || could_be_a_part) || (writer.is_none() && (was_reported || is_unchanged)) {
            return;
        }
        let part = Part::new(path.to_owned(), self.may_hold);
        let is_a_part = part
            .header
            .as_ref()
            .is_some_and(|header| header.part.is_some());
        let is_at_rest = is_first_look && !part.is_unfinished();
        if writer.is_some() || (!part.is_foreign && !is_at_rest && (is_wanted || is_a_part)) {
            self.trackers
                .push(Tracker::new(part, writer, before, is_first_look));
        }
    }

    fn take_event(&mut self, event: &notify::Event, at: SystemTime, writers: &Writers) {
        for path in &event.paths {
            self.consider(path, writers, false);
            if event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
                && let Some(part) = self.parts().find(|part| part.path == *path)
            {
                part.closed = Some(at);
            }
        }
    }

    /// Blocks until the next backup ends; `None` once the user interrupts.
    pub fn next_backup(&mut self, progress: Progress<'_>, warn: Progress<'_>) -> Option<Backup> {
        while !os::interrupted() {
            self.trackers.iter_mut().for_each(Tracker::tick);
            self.merge_siblings();
            while let Some(ended) = self
                .trackers
                .iter()
                .position(|tracker| tracker.has_ended(self.hears_closes))
            {
                if let Some(backup) = self.retire(ended, warn) {
                    return Some(backup);
                }
            }
            let lines: Vec<String> = self.trackers.iter().map(Tracker::describe).collect();
            progress(if lines.is_empty() {
                "waiting for a backup".to_owned()
            } else {
                lines.join("; ")
            });

            let sleep = self
                .trackers
                .iter()
                .map(Tracker::rest)
                .fold(LONGEST_SLEEP, Duration::min);
            let first = self.events.recv_timeout(sleep).ok();
            let writers = look_for_writers();
            for (event, at) in first
                .into_iter()
                .chain(self.events.try_iter())
                .collect::<Vec<_>>()
            {
                self.take_event(&event, at, &writers);
            }
            if self.schedule.is_due() {
                let files = self.scan();
                self.at_rest
                    .retain(|path, _| files.contains_key(path) || self.only.is_some());
                for (path, signature) in &files {
                    if self.at_rest.get(path) != Some(signature) {
                        self.consider(path, &writers, false);
                    }
                }
            }
        }
        None
    }

    fn merge_siblings(&mut self) {
        for later in (1..self.trackers.len()).rev() {
            if let Some(earlier) = (0..later)
                .find(|&earlier| self.trackers[earlier].is_sibling_of(&self.trackers[later]))
            {
                let parts = self.trackers.remove(later).parts;
                self.trackers[earlier].parts.extend(parts);
            }
        }
    }

    /// None if the tracker followed no backup.
    fn retire(&mut self, position: usize, warn: Progress<'_>) -> Option<Backup> {
        let mut tracker = self.trackers.remove(position);
        tracker.reread();
        let done = Reported {
            writer: tracker
                .writer
                .as_ref()
                .map(|writer| (writer.id, Instant::now())),
            files: tracker
                .parts
                .iter()
                .map(|part| (part.identity, part.signature))
                .collect(),
            header: tracker.header().cloned(),
        };
        self.at_rest.extend(
            tracker
                .parts
                .iter()
                .filter_map(|part| Some((part.path.clone(), part.signature?))),
        );
        let is_copy_of = |other: &Reported| {
            other.header == done.header && other.writer.is_some() && done.writer.is_none()
        };
        let backup = if self.reported.iter().any(is_copy_of) {
            None
        } else {
            tracker
                .finish(self.options.zone, self.schedule.pause)
                .map(conclude)
        };
        if backup.is_none() && done.header.is_some() {
            warn("passed over a copy of an earlier backup; if gbak runs in another time zone, give --utc-offset".to_owned());
        }
        self.reported.truncate(REMEMBERED);
        self.reported.push_front(done);
        backup
    }
}
