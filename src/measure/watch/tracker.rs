//! Follows one backup that something else started, from its files and its process.

use super::part::{Part, Signature};
use crate::firebird::fbk::{Body, Header, PART_LABEL};
use crate::ingest::backup_file::{start_time, unix_time};
use crate::measure::sampler::{Output, Sampler, Subject};
use crate::measure::writer::Writer;
use crate::model::*;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// With no event and no process to show the end, a whole file that stays unchanged this long is finished.
const SETTLED: Duration = Duration::from_secs(10);
/// And one that is not whole is dead. Pauses of many minutes do occur in mid-backup.
const ABANDONED: Duration = Duration::from_secs(3600);
/// Time for a close event to follow the end of the process.
const GRACE: Duration = Duration::from_millis(300);

pub struct Tracker {
    pub parts: Vec<Part>,
    pub writer: Option<Writer>,
    /// The old file of the same name, which gbak overwrites in place, and its last bytes.
    old: Option<(Signature, Option<Vec<u8>>)>,
    sampler: Sampler,
    noticed: SystemTime,
    /// It was being written before we began to watch.
    was_joined: bool,
    last_change: Instant,
    writer_ended: Option<Instant>,
}

impl Tracker {
    /// `old` is what the file was when last seen at rest.
    pub fn new(part: Part, writer: Option<Writer>, old: Option<Signature>, was_joined: bool) -> Self {
        let backup = Some(part.path.clone());
        let subject =
            writer.as_ref().map_or(Subject { backup: backup.clone(), ..Subject::default() }, |writer| {
                writer.subject(backup)
            });
        let mut sampler = Sampler::prepare(subject, true);
        sampler.begin(writer.as_ref().and_then(|writer| writer.id));
        let old = old
            .filter(|old| part.signature.is_some_and(|now| now.length >= old.length && old.length > 0))
            .map(|old| (old, part.tail()));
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

    pub fn header(&self) -> Option<&Header> {
        self.parts
            .iter()
            .filter_map(|part| part.header.as_ref())
            .min_by_key(|header| header.part.map(|part| part.number))
    }

    /// Whether the two follow parts of one split backup.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        let set =
            |tracker: &Self| tracker.header().and_then(|header| Some((header.started, header.part?.of)));
        let numbers = |tracker: &Self| {
            tracker.parts.iter().filter_map(|part| part.header.as_ref()?.part).collect::<Vec<_>>()
        };
        match self.writer.as_ref().zip(other.writer.as_ref()) {
            Some((own, others)) => own.id == others.id,
            None => {
                set(self).is_some()
                    && set(self) == set(other)
                    && numbers(self).iter().all(|own| !numbers(other).contains(own))
            }
        }
    }

    fn bytes(&self) -> Bytes {
        let is_split = self.parts.len() > 1 || self.header().is_some_and(|header| header.part.is_some());
        let label = if is_split { PART_LABEL.0 } else { 0 };
        Bytes(
            self.parts
                .iter()
                .filter_map(|part| part.signature)
                .map(|signature| signature.length.saturating_sub(label))
                .sum(),
        )
    }

    fn modified(&self) -> Option<SystemTime> {
        self.parts.iter().filter_map(|part| part.signature).map(|signature| signature.modified).max()
    }

    fn keeps_old_length(&self) -> bool {
        self.old.as_ref().zip(self.parts[0].signature).is_some_and(|((old, _), now)| old.length == now.length)
            && self.parts.len() == 1
    }

    pub fn rest(&self) -> Duration {
        self.sampler.rest()
    }

    pub fn describe(&self) -> String {
        let start = self.writer.as_ref().and_then(|writer| writer.started).unwrap_or(self.noticed);
        let bytes = Some(self.bytes()).filter(|_| !self.keeps_old_length());
        let name = self.parts[0].path.file_name().unwrap_or_default().to_string_lossy();
        format!(
            "{name}: {}",
            crate::measure::describe_progress(bytes, start.elapsed().unwrap_or_default().into(), None, None)
        )
    }

    pub fn tick(&mut self) {
        if self.parts.iter_mut().map(Part::refresh).filter(|&has_changed| has_changed).count() > 0 {
            self.last_change = Instant::now();
        }
        if self.rest().is_zero()
            && self.writer_ended.is_none()
            && self.writer.as_ref().is_some_and(|writer| !writer.is_alive())
        {
            self.writer_ended = Some(Instant::now());
        }
        let bytes = Some(self.bytes()).filter(|_| !self.keeps_old_length());
        self.sampler.tick(Output { bytes, modified: self.modified(), relay_is_waiting: None });
    }

    /// `hears_closes` is whether the system tells us when a file is closed.
    pub fn has_ended(&mut self, hears_closes: bool) -> bool {
        let from_command = self.writer.as_ref().map(|writer| writer.command.files().count());
        let expected = from_command
            .or(self.header().and_then(|header| header.part).map(|part| part.of as usize))
            .unwrap_or(1);
        let quiet = self.last_change.elapsed();
        if self.parts.len() >= expected && self.parts.iter().all(|part| part.closed.is_some() || part.is_gone)
        {
            return true;
        }
        // An empty file is noticed again if it ever grows.
        let is_idle = |part: &Part| {
            !part.is_locked && part.signature.is_some_and(|file| file.length == 0) && quiet >= SETTLED
        };
        match (&self.writer, self.writer_ended) {
            (None, _) if self.parts.iter().all(|part| part.is_foreign || is_idle(part)) => true,
            (Some(_), None) => false,
            // The server goes on after its client is killed.
            (Some(writer), Some(ended)) if !writer.command.has("service") => ended.elapsed() >= GRACE,
            _ if self.parts.iter().any(|part| part.is_locked) => false,
            (_, writer_ended) => {
                let was_moved_in = self.modified().is_some_and(|modified| modified < self.noticed)
                    && !self.was_joined
                    && quiet >= SETTLED * 6;
                let may_be_over = !hears_closes || was_moved_in || writer_ended.is_some();
                let settled = if writer_ended.is_some() && !hears_closes { GRACE } else { SETTLED };
                quiet >= ABANDONED || (may_be_over && quiet >= settled && self.is_whole() != Some(false))
            }
        }
    }

    /// Whether a file found at the start is still being written, or was never finished.
    pub fn is_unfinished(&mut self) -> bool {
        self.writer.is_some()
            || self.parts[0].is_locked
            || (self.header().is_some() && self.is_whole() == Some(false))
    }

    /// An overwritten file had the old backup's header when we first saw it.
    pub fn reread(&mut self) {
        for part in &mut self.parts {
            part.refresh();
            part.read_header();
        }
    }

    /// None if the files cannot be read.
    fn is_whole(&mut self) -> Option<bool> {
        self.parts.sort_by_key(|part| {
            part.header.as_ref().and_then(|header| header.part).map_or(u32::MAX, |part| part.number)
        });
        let files: Vec<_> = self.parts.iter().map(|part| part.open().ok()).collect::<Option<_>>()?;
        let Some(header) = self.header() else { return Some(false) };
        if header.part.is_some_and(|part| part.of as usize != files.len()) {
            return Some(false);
        }
        let mut body = Body::new(files, header).ok()?;
        body.ends_properly(header, body.size()).ok()
    }

    /// When gbak began, if what we saw was gbak at work and not a copy of an earlier backup.
    fn start(&self, zone: Option<chrono::FixedOffset>, poll: Duration) -> Option<SystemTime> {
        if let Some(writer) = &self.writer {
            return writer.started;
        }
        let Some(clock) = self.header().and_then(|header| header.started) else {
            return Some(self.noticed).filter(|_| !self.was_joined);
        };
        let header = start_time(clock, zone)?;
        // Some file systems give the last change as the birth; the file was there when we noticed it.
        let birth = self
            .parts
            .iter()
            .filter_map(|part| part.created)
            .min()
            .map(|birth| unix_time(birth.min(self.noticed)) - header);
        let noticed = unix_time(self.noticed) - header;
        let lead = match birth {
            Some(birth) if (-1.0..=2.5).contains(&birth) => birth.clamp(0.0, 1.0),
            Some(birth) if birth > 0.0 => return None,
            _ if noticed > -1.0 && (self.was_joined || noticed < 30.0 + poll.as_secs_f64()) => {
                noticed.clamp(0.0, 0.5)
            }
            _ => return None,
        };
        UNIX_EPOCH.checked_add(Duration::try_from_secs_f64(header + lead).ok()?)
    }

    /// None if the file was no backup, or only a copy of one.
    pub fn finish(mut self, zone: Option<chrono::FixedOffset>, poll: Duration) -> Option<Backup> {
        let (is_whole, bytes, header) = (self.is_whole(), self.bytes(), self.header().cloned());
        let is_unreadable_backup = is_whole.is_none() && self.parts[0].has_backup_name() && bytes > Bytes(0);
        if self.writer.is_none() && header.is_none() && !is_unreadable_backup {
            return None;
        }
        let start = self.start(zone, poll)?;
        let end = self.parts.iter().filter_map(|part| part.closed).max().or(self.modified())?;
        let shows_old_tail = self.keeps_old_length()
            && self.old.as_ref().is_some_and(|(_, tail)| *tail == self.parts[0].tail());
        let path = self.parts[0].path.display().to_string();
        let mut backup = Backup {
            database: header.as_ref().and_then(|header| header.database.clone()),
            started: Some(start.into()),
            mode: Mode { compressed: header.is_some_and(|header| header.compressed), ..Mode::default() },
            route: self.sampler.route,
            file: Some(path.clone()),
            source: path,
            ..Backup::default()
        };
        self.writer.iter().for_each(|writer| writer.describe(&mut backup));
        let (evidence, seconds) = (self.sampler.finish(), Seconds::from(end.duration_since(start).ok()?));
        let is_cut_short =
            bytes == Bytes(0) || !bytes.0.is_multiple_of(512) || bytes.0.is_multiple_of(256 * KB);
        backup.status = match is_whole {
            Some(true) if shows_old_tail => status_by_writes(&evidence, bytes, seconds),
            Some(true) => Status::Ok,
            // gbak removes its file when it fails.
            _ if is_cut_short && !self.parts[0].path.exists() => Status::Failed,
            None if !is_cut_short && shows_old_tail => status_by_writes(&evidence, bytes, seconds),
            None if !is_cut_short => Status::Unconfirmed,
            _ => Status::Incomplete,
        };
        if backup.status.finished() {
            (backup.bytes, backup.seconds, backup.basis) =
                (Some(bytes), Some(seconds), Some(Basis::Measured));
            backup.evidence = Some(Box::new(evidence));
        }
        if shows_old_tail && backup.status == Status::Unconfirmed {
            backup.note(
                Code::AssumedClock,
                "The file ends just as the old one did, so the speed holds only if gbak was not killed.",
            );
        }
        Some(backup)
    }
}

/// A backup killed while it overwrote a longer one leaves the old end in place, and so does a
/// finished backup of an unchanged database. Only the finished one has flushed all of the file.
fn status_by_writes(evidence: &Evidence, bytes: Bytes, seconds: Seconds) -> Status {
    let written = evidence
        .backup_volume
        .as_ref()
        .and_then(|used| used.written)
        .and_then(|written| written.share_of(bytes));
    let seen = (evidence.observed.0 / seconds.0).min(1.0);
    match written {
        Some(Share(share)) if (0.98..1.3).contains(&share) => Status::Ok,
        Some(Share(share)) if share < 0.9 * seen => Status::Incomplete,
        _ => Status::Unconfirmed,
    }
}
