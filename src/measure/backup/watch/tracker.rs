//! Follows one backup that something else started, from its files and its process.

use super::part::{Part, Signature};
use crate::firebird::fbk::Header;
use crate::firebird::file_set::{CLOCK_SLACK, FileSet, Member, USUAL_LEAD, lead_of_an_original};
use crate::measure::backup::conclude::{Elapsed, Ending, Files, Observation, Order, Product};
use crate::measure::backup::describe_progress;
use crate::measure::backup::writer::Writer;
use crate::measure::sample::{Output, Sampler, Subject};
use crate::model::{Answer, Bytes, Mode, Origin, Quantity, Seconds};
use chrono::FixedOffset;
use std::time::{Duration, Instant, SystemTime};

/// With no event and no process to show the end, a whole file that stays unchanged this long is finished.
const SETTLED: Duration = Duration::from_secs(10);
/// A file that was moved into the folder is never closed there.
const SETTLED_IF_MOVED_IN: Duration = Duration::from_secs(60);
/// One that is not whole is dead after this. Pauses of many minutes do occur in mid-backup.
const ABANDONED: Duration = Duration::from_secs(3600);
/// Time for a close event to follow the end of the process.
const GRACE: Duration = Duration::from_millis(300);
/// A network share can show a new file this late.
const TIME_TO_SHOW: Duration = Duration::from_secs(30);

pub struct Tracker {
    pub parts: Vec<Part>,
    pub writer: Option<Writer>,
    old: Option<OldFile>,
    sampler: Sampler,
    noticed: SystemTime,
    /// It was being written before we began to watch.
    was_joined: bool,
    last_change: Instant,
    writer_ended: Option<Instant>,
}

/// A file of the same name, which gbak overwrites in place.
struct OldFile {
    length: Bytes,
    tail: Option<Vec<u8>>,
}

impl Tracker {
    /// `at_rest` is what the file was when it was last seen unchanged.
    pub fn new(
        part: Part,
        writer: Option<Writer>,
        at_rest: Option<Signature>,
        was_joined: bool,
    ) -> Self {
        let backup = Some(part.path.clone());
        let subject = match &writer {
            Some(writer) => writer.subject(backup),
            None => Subject {
                backup,
                ..Subject::default()
            },
        };
        let mut sampler = Sampler::prepare(subject, true);
        sampler.begin(match &writer {
            Some(writer) => writer.id,
            None if part.is_locked => Writer::sole_process_within(TIME_TO_SHOW),
            None => None,
        });
        // A gbak that locks its file is Windows', and has emptied it first.
        let old = match at_rest {
            Some(Signature { length, .. })
                if !part.is_locked && length > Bytes::ZERO && part.length() >= Some(length) =>
            {
                Some(OldFile {
                    length,
                    tail: part.tail(),
                })
            }
            _ => None,
        };
        Self {
            parts: vec![part],
            writer,
            old,
            sampler,
            noticed: SystemTime::now(),
            was_joined,
            last_change: Instant::now(),
            writer_ended: None,
        }
    }

    fn files(&self) -> FileSet<'_, Part> {
        FileSet::new(&self.parts)
    }

    pub fn header(&self) -> Option<&Header> {
        self.files().header()
    }

    /// Whether the two follow parts of one split backup.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        if let (Some(own), Some(others)) = (&self.writer, &other.writer) {
            return own.id == others.id;
        }
        let split = |tracker: &Self| {
            tracker
                .header()
                .and_then(|header| Some((header.started, header.part?.of)))
        };
        let has_a_part_of_ours = other
            .part_numbers()
            .any(|number| self.part_numbers().any(|own| own == number));
        split(self).is_some() && split(self) == split(other) && !has_a_part_of_ours
    }

    fn part_numbers(&self) -> impl Iterator<Item = u32> {
        self.parts
            .iter()
            .filter_map(|part| Some(part.header.as_ref()?.part?.number))
    }

    /// The old file, for as long as the new one has its length.
    fn not_outgrown(&self) -> Option<&OldFile> {
        let [only] = &self.parts[..] else { return None };
        self.old
            .as_ref()
            .filter(|old| only.length() == Some(old.length))
    }

    /// Unknown while an old file is overwritten in place.
    fn written(&self) -> Option<Bytes> {
        if self.not_outgrown().is_some() {
            None
        } else {
            self.files().size()
        }
    }

    pub fn rest(&self) -> Duration {
        self.sampler.rest()
    }

    pub fn describe(&self) -> String {
        let start = self
            .writer
            .as_ref()
            .and_then(|writer| writer.started)
            .unwrap_or(self.noticed);
        let elapsed = start.elapsed().unwrap_or_default().into();
        let name = self.parts[0]
            .path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        format!(
            "{name}: {}",
            describe_progress(self.written(), elapsed, None, None)
        )
    }

    pub fn tick(&mut self) {
        for part in &mut self.parts {
            if part.refresh() {
                self.last_change = Instant::now();
            }
        }
        if self.rest().is_zero()
            && self.writer_ended.is_none()
            && self
                .writer
                .as_ref()
                .is_some_and(|writer| !writer.is_alive())
        {
            self.writer_ended = Some(Instant::now());
        }
        self.sampler.tick(Output {
            bytes: self.written(),
            modified: self.files().modified(),
            relay_is_waiting: None,
        });
    }

    /// `hears_closes` is whether the system tells us when a file is closed.
    pub fn has_ended(&self, hears_closes: bool) -> bool {
        if self.every_part_is_closed() {
            return true;
        }
        match (&self.writer, self.writer_ended) {
            (None, _)
                if self
                    .parts
                    .iter()
                    .all(|part| part.is_foreign || self.is_idle_and_empty(part)) =>
            {
                true
            }
            (Some(_), None) => false,
            // Only a server goes on after its client is killed.
            (Some(writer), Some(ended)) if !writer.command.has("service") => {
                ended.elapsed() >= GRACE
            }
            _ if self.parts.iter().any(|part| part.is_locked) => false,
            _ => self.has_come_to_rest(hears_closes),
        }
    }

    fn every_part_is_closed(&self) -> bool {
        let expected = match (&self.writer, self.header().and_then(|header| header.part)) {
            (Some(writer), _) => writer.command.files().count(),
            (None, Some(part)) => part.of as usize,
            (None, None) => 1,
        };
        self.parts.len() >= expected
            && self
                .parts
                .iter()
                .all(|part| part.closed.is_some() || part.is_gone)
    }

    /// It is noticed again if it ever grows.
    fn is_idle_and_empty(&self, part: &Part) -> bool {
        !part.is_locked
            && part.length() == Some(Bytes::ZERO)
            && self.last_change.elapsed() >= SETTLED
    }

    fn has_come_to_rest(&self, hears_closes: bool) -> bool {
        let was_moved_in = !self.was_joined
            && self
                .files()
                .modified()
                .is_some_and(|modified| modified < self.noticed);
        let enough_if_whole = match (self.writer_ended.is_some(), hears_closes) {
            (true, false) => GRACE,
            (true, true) | (false, false) => SETTLED,
            (false, true) if was_moved_in => SETTLED_IF_MOVED_IN,
            (false, true) => ABANDONED,
        };
        let quiet = self.last_change.elapsed();
        quiet >= ABANDONED || (quiet >= enough_if_whole && self.files().is_whole() != Answer::No)
    }

    /// An overwritten file had the old backup's header when we first saw it.
    pub fn reread(&mut self) {
        for part in &mut self.parts {
            part.refresh();
            part.read_header();
        }
    }

    /// When gbak began, if what we saw was gbak at work and not a copy of an earlier backup.
    fn start(&self, zone: Option<FixedOffset>, poll: Duration) -> Option<SystemTime> {
        if let Some(writer) = &self.writer {
            return writer.started;
        }
        if self.header().is_none() {
            return if self.was_joined {
                None
            } else {
                Some(self.noticed)
            };
        }
        let start = self.files().start(zone)?;
        if let Some(created) = self.files().created() {
            // Some file systems give the last change as the birth; the file was there when we noticed it.
            let birth = start.until(created.min(self.noticed));
            if let Some(lead) = lead_of_an_original(birth, Seconds::ZERO) {
                return start.plus(lead);
            }
            if birth > Seconds::ZERO {
                return None;
            }
        }
        // A reused name keeps its old birth, so only the moment when we noticed it can tell.
        let noticed = start.until(self.noticed);
        let is_timely = self.was_joined || noticed < (TIME_TO_SHOW + poll).into();
        if noticed > -CLOCK_SLACK && is_timely {
            start.plus(noticed.max(Seconds::ZERO).min(USUAL_LEAD))
        } else {
            None
        }
    }

    /// None if the file was no backup, or only a copy of one.
    pub fn finish(self, zone: Option<FixedOffset>, poll: Duration) -> Option<Observation> {
        let set = self.files();
        let first = set.first()?;
        let files = Files {
            size: set.size()?,
            is_whole: set.is_whole(),
            ends_as_before: self
                .not_outgrown()
                .is_some_and(|old| old.tail == first.tail()),
            is_removed: !first.path.exists(),
        };
        let is_unreadable_backup = files.is_whole == Answer::CannotTell
            && first.has_backup_name()
            && files.size > Bytes::ZERO;
        if self.writer.is_none() && set.header().is_none() && !is_unreadable_backup {
            return None;
        }
        let start = self.start(zone, poll)?;
        let end = self
            .parts
            .iter()
            .filter_map(|part| part.closed)
            .max()
            .or(set.modified())?;
        let path = first.path.display().to_string();
        Some(Observation {
            origin: Origin::file(&path),
            order: Order {
                file: Some(path),
                ..self.order()
            },
            started: start.into(),
            ending: Ending::Unseen,
            product: Product::Files(files),
            elapsed: Elapsed::Exactly(end.duration_since(start).ok()?.into()),
            transcript: Default::default(),
            route: self.sampler.route,
            evidence: Some(self.sampler.finish()),
            remarks: Vec::new(),
        })
    }

    fn order(&self) -> Order {
        if let Some(writer) = &self.writer {
            return writer.order();
        }
        let header = self.header().cloned().unwrap_or_default();
        Order {
            database: header.database,
            mode: Mode {
                compressed: header.compressed,
                ..Mode::default()
            },
            ..Order::default()
        }
    }
}
