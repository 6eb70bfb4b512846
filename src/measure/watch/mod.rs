//! Notices backups that something else starts, and hands each to a tracker.

mod part;
mod tracker;

use super::Progress;
use super::writer::Writer;
use crate::model::Backup;
use crate::os;
use anyhow::{Context, Result, ensure};
use notify::event::{AccessKind, AccessMode, EventKind, EventKindMask};
use notify::{RecursiveMode, Watcher as _};
use part::{Part, Signature};
use std::cell::LazyCell;
use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime};
use tracker::Tracker;

/// Ctrl-C is noticed within this.
const LONGEST_SLEEP: Duration = Duration::from_millis(500);
/// A scan may take this part of the time between scans.
const SCAN_BUDGET: u32 = 2000;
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
    _source: (mpsc::Sender<(notify::Event, SystemTime)>, Option<notify::RecommendedWatcher>),
    hears_closes: bool,
    may_hold: bool,
    at_rest: HashMap<PathBuf, Signature>,
    trackers: Vec<Tracker>,
    /// The latest backups reported, by which their renamed files, copies and lingering processes are known.
    reported: VecDeque<Reported>,
    poll: Duration,
    last_scan: Instant,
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

impl Watch {
    pub fn new(path: &Path, options: Options) -> Result<Self> {
        let whole = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = if whole.is_dir() { &whole } else { whole.parent().unwrap_or(&whole) };
        let folder =
            folder.canonicalize().with_context(|| format!("there is no folder {}", folder.display()))?;
        let only = whole.file_name().filter(|_| !whole.is_dir()).map(|name| folder.join(name));
        ensure!(
            only.is_some() || folder.read_dir().is_ok(),
            "this account may not list {}; name the backup file itself",
            folder.display()
        );

        // Every write would be an event too, and they would cost more than the sampling does.
        let kinds = EventKindMask::CREATE
            | EventKindMask::MODIFY_NAME
            | EventKindMask::ACCESS_OPEN
            | EventKindMask::ACCESS_CLOSE;
        let kinds = if os::CAN_HOLD_FILES { kinds } else { EventKindMask::CORE };
        let (sender, events) = mpsc::channel();
        let for_watcher = sender.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            drop(event.map(|event| for_watcher.send((event, SystemTime::now()))))
        };
        let depth = if only.is_some() { RecursiveMode::NonRecursive } else { RecursiveMode::Recursive };
        let start =
            || notify::RecommendedWatcher::new(forward, notify::Config::default().with_event_kinds(kinds));
        let watcher = (!options.poll)
            .then(start)
            .and_then(|watcher| watcher.and_then(|mut w| w.watch(&folder, depth).map(|()| w)).ok());
        let is_local = os::volume_of(&folder).is_some_and(|volume| {
            volume.device.is_some() || volume.is_memory() || volume.filesystem == "overlay"
        });
        let may_hold = is_local && os::CAN_HOLD_FILES;

        let mut watch = Self {
            hears_closes: may_hold && watcher.is_some(),
            _source: (sender, watcher),
            folder,
            only,
            options,
            events,
            may_hold,
            at_rest: HashMap::new(),
            trackers: Vec::new(),
            reported: VecDeque::new(),
            poll: Duration::ZERO,
            last_scan: Instant::now(),
        };
        watch.at_rest = watch.scan();
        let writers = look_for_writers();
        for (path, signature) in watch.at_rest.clone() {
            if writers.iter().any(|writer| writer.writes(&path))
                || signature.modified.elapsed().is_ok_and(|age| age < RECENT)
            {
                watch.consider(&path, &writers, true);
            }
        }
        Ok(watch)
    }

    pub fn is_of_one_file(&self) -> bool {
        self.only.is_some()
    }

    fn scan(&mut self) -> HashMap<PathBuf, Signature> {
        let (began, cpu) = (Instant::now(), os::own_cpu_time());
        let depth = if self.only.is_some() { 1 } else { usize::MAX };
        let is_split =
            self.trackers.iter().any(|tracker| tracker.header().is_some_and(|header| header.part.is_some()));
        let paths: Vec<PathBuf> = match self.only.clone().filter(|_| !is_split && !self.at_rest.is_empty()) {
            Some(only) => vec![only],
            None => walkdir::WalkDir::new(&self.folder)
                .max_depth(depth)
                .into_iter()
                .flatten()
                .map(walkdir::DirEntry::into_path)
                .chain(self.only.clone())
                .collect(),
        };
        // A listing's sizes can lag on Windows; a file's own do not.
        let files = paths.into_iter().filter_map(|path| Some((Signature::of(&path.metadata().ok()?)?, path)));
        let files = files.map(|(signature, path)| (path, signature)).collect();
        let cost = os::own_cpu_time().zip(cpu).map_or(began.elapsed(), |(now, before)| now - before);
        self.poll = (cost * SCAN_BUDGET).max(Duration::from_secs(if self.hears_closes { 5 } else { 1 }));
        self.last_scan = Instant::now();
        files
    }

    /// Starts to follow a file if it is, or may turn out to be, a backup in the making.
    fn consider(&mut self, path: &Path, writers: &Writers, is_first_look: bool) {
        let is_tracked =
            self.trackers.iter().flat_map(|tracker| &tracker.parts).any(|part| part.path == path);
        let Some(metadata) = path.metadata().ok().filter(|metadata| metadata.is_file() && !is_tracked) else {
            return;
        };
        let (old, identity) = (self.at_rest.get(path).copied(), Some(os::file_identity(&metadata)));
        let Some(now) = Signature::of(&metadata) else { return };
        let just_ended = |writer: &Writer| {
            self.reported
                .iter()
                .filter_map(|done| done.writer)
                .any(|(id, at)| id == writer.id && at.elapsed() < RECENT)
        };
        let writer = writers.iter().find(|writer| writer.writes(path) && !just_ended(writer)).cloned();
        let is_wanted = self
            .only
            .as_ref()
            .is_none_or(|only| only == path || writer.as_ref().is_some_and(|writer| writer.writes(only)));
        let was_renamed = |part: &&mut Part| os::CAN_HOLD_FILES && part.identity == identity;
        if let Some(part) = self.trackers.iter_mut().flat_map(|tracker| &mut tracker.parts).find(was_renamed)
        {
            return part.path = path.to_owned();
        }
        let is_known = self.reported.iter().any(|done| done.files.contains(&(identity, Some(now))));
        let could_be_a_part = self.trackers.iter().any(|tracker| tracker.writer.is_none());
        self.at_rest.insert(path.to_owned(), now);
        if (!is_wanted && !could_be_a_part)
            || (writer.is_none() && (is_known || (old == Some(now) && !is_first_look)))
        {
            return;
        }
        let part = Part::new(path.to_owned(), self.may_hold);
        let is_a_part = part.header.as_ref().is_some_and(|header| header.part.is_some());
        if writer.is_some() || (!part.is_foreign && (is_wanted || is_a_part)) {
            let mut tracker = Tracker::new(part, writer, old, is_first_look);
            if !is_first_look || tracker.is_unfinished() {
                self.trackers.push(tracker);
            }
        }
    }

    fn take_event(&mut self, event: &notify::Event, at: SystemTime, writers: &Writers) {
        for path in &event.paths {
            self.consider(path, writers, false);
            let part = self
                .trackers
                .iter_mut()
                .flat_map(|tracker| &mut tracker.parts)
                .find(|part| part.path == *path);
            if let (Some(part), EventKind::Access(AccessKind::Close(AccessMode::Write))) = (part, event.kind)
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
            while let Some(ended) =
                self.trackers.iter_mut().position(|tracker| tracker.has_ended(self.hears_closes))
            {
                if let Some(backup) = self.conclude(ended, warn) {
                    return Some(backup);
                }
            }
            let lines: Vec<String> = self.trackers.iter().map(Tracker::describe).collect();
            progress(if lines.is_empty() { "waiting for a backup".to_owned() } else { lines.join("; ") });

            let sleep = self.trackers.iter().map(Tracker::rest).fold(LONGEST_SLEEP, Duration::min);
            let (first, writers) = (self.events.recv_timeout(sleep).ok(), look_for_writers());
            for (event, at) in first.into_iter().chain(self.events.try_iter()).collect::<Vec<_>>() {
                self.take_event(&event, at, &writers);
            }
            if self.last_scan.elapsed() >= self.poll {
                let files = self.scan();
                self.at_rest.retain(|path, _| files.contains_key(path) || self.only.is_some());
                let changed: Vec<&PathBuf> =
                    files.keys().filter(|&path| self.at_rest.get(path) != files.get(path)).collect();
                changed.into_iter().for_each(|path| self.consider(path, &writers, false));
            }
        }
        None
    }

    fn merge_siblings(&mut self) {
        for later in (1..self.trackers.len()).rev() {
            if let Some(earlier) =
                (0..later).find(|&earlier| self.trackers[earlier].is_sibling_of(&self.trackers[later]))
            {
                let parts = self.trackers.remove(later).parts;
                self.trackers[earlier].parts.extend(parts);
            }
        }
    }

    fn conclude(&mut self, position: usize, warn: Progress<'_>) -> Option<Backup> {
        let mut tracker = self.trackers.remove(position);
        tracker.reread();
        let done = Reported {
            writer: tracker.writer.as_ref().map(|writer| (writer.id, Instant::now())),
            files: tracker.parts.iter().map(|part| (part.identity, part.signature)).collect(),
            header: tracker.header().cloned(),
        };
        self.at_rest
            .extend(tracker.parts.iter().filter_map(|part| Some((part.path.clone(), part.signature?))));
        let is_copy_of =
            |other: &Reported| other.header == done.header && other.writer.is_some() && done.writer.is_none();
        let backup = if self.reported.iter().any(is_copy_of) {
            None
        } else {
            tracker.finish(self.options.zone, self.poll)
        };
        if backup.is_none() && done.header.is_some() {
            warn("passed over a copy of an earlier backup; if gbak runs in another time zone, give --utc-offset".to_owned());
        }
        self.reported.truncate(REMEMBERED);
        self.reported.push_front(done);
        backup
    }
}
