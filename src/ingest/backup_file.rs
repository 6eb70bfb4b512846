//! Backups known only by their files: the header holds the start, and the last change is the end.

use crate::firebird::address::{Address, has_drive};
use crate::firebird::fbk::{Body, Header};
use crate::firebird::file_set::{
    CLOCK_SLACK, FileSet, Member, TIME_TO_ATTACH, USUAL_LEAD, lead_of_an_original,
};
use crate::model::*;
use chrono::FixedOffset;
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::{File, Metadata};
use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A packed backup must be unpacked to its end to learn its size; past this it is not worth the wait.
const LARGEST_UNPACKED: u64 = GB;
const PLAUSIBLE: RangeInclusive<Speed> = Speed(0.2)..=Speed(5000.0);
/// A tiny database's original has an implausible speed, since its time is all overhead.
const LONGEST_OVERHEAD: Seconds = Seconds(600.0);
/// The header's whole seconds make shorter times too inexact.
const SHORTEST_BY_HEADER: Seconds = Seconds(5.0);
const SHORTEST_BY_BIRTH: Seconds = Seconds(0.5);
const LONGEST_BACKUP: Seconds = Seconds(7.0 * Seconds::DAY.0);
/// Time zones differ by whole quarters of an hour, and by this much at most.
const QUARTER_HOUR: Seconds = Seconds(900.0);
const FARTHEST_ZONE: Seconds = Seconds(15.0 * 3600.0);

const MANY_FILES: usize = 100;

pub struct BackupFile {
    /// How many other backups come before it in the input.
    pub position: usize,
    name: String,
    /// Set for a file on disk, as opposed to one in an archive.
    path: Option<PathBuf>,
    header: Header,
    length: Option<u64>,
    /// Of a backup in one file, found while that was open.
    is_whole: Answer,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl BackupFile {
    pub fn on_disk(
        name: &str,
        path: &Path,
        file: &File,
        metadata: &Metadata,
        header: Header,
    ) -> io::Result<Self> {
        let is_whole = match header.part {
            None => Body::of_one_file(file, metadata.len())
                .ends_properly(&header, Bytes(metadata.len()))?
                .into(),
            Some(_) => Answer::CannotTell,
        };
        Ok(Self {
            position: 0,
            name: name.to_owned(),
            path: Some(path.to_owned()),
            length: Some(metadata.len()),
            is_whole,
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
            header,
        })
    }

    /// `length` and `modified` are what the archive says of the file.
    pub fn packed(
        name: &str,
        stream: impl Read,
        header: Header,
        length: Option<u64>,
        modified: Option<SystemTime>,
    ) -> Self {
        let mut file = Self {
            position: 0,
            name: name.to_owned(),
            path: None,
            length,
            is_whole: Answer::CannotTell,
            modified,
            created: None,
            header,
        };
        if length > Some(LARGEST_UNPACKED) {
            return file;
        }
        let mut stream = stream.take(LARGEST_UNPACKED);
        let mut tail = Vec::new();
        let mut total = 0;
        let wanted = file.header.tail_bytes();
        let is_intact = loop {
            tail.drain(..tail.len().saturating_sub(wanted as usize));
            match stream.by_ref().take(wanted.max(MB)).read_to_end(&mut tail) {
                Ok(0) => break true,
                Ok(read) => total += read as u64,
                Err(_) => break false,
            }
        };
        if total >= LARGEST_UNPACKED {
            return file;
        }
        file.length = Some(total);
        if !is_intact {
            file.is_whole = Answer::No;
        } else if file.header.part.is_none() {
            let ends_properly = Body::new([Cursor::new(tail)], &file.header)
                .and_then(|mut body| body.ends_properly(&file.header, Bytes(total)));
            file.is_whole = ends_properly.map_or(Answer::CannotTell, Answer::from);
        }
        file
    }

    /// Only a drive is looked at, since a header must not send us to another machine.
    fn has_its_database_here(&self) -> bool {
        let address = Address::parse(self.header.database.as_deref().unwrap_or_default());
        let is_local = address
            .server
            .is_none_or(|server| server.is_this_machine(None));
        is_local && has_drive(&address.path) && Path::new(&address.path).is_file()
    }

    /// A share may be a Linux server's.
    fn is_on_a_windows_disk(&self) -> bool {
        let volume = || crate::os::volume_of(self.path.as_deref()?);
        cfg!(windows) && volume().is_some_and(|volume| !volume.is_networked())
    }
}

impl Member for BackupFile {
    fn length(&self) -> Option<Bytes> {
        self.length.map(Bytes)
    }

    fn header(&self) -> Option<&Header> {
        Some(&self.header)
    }

    fn created(&self) -> Option<SystemTime> {
        self.created
    }

    fn modified(&self) -> Option<SystemTime> {
        self.modified
    }

    fn open(&self) -> Option<File> {
        File::open(self.path.as_ref()?).ok()
    }
}

/// One backup, with its position, for each file or set of parts. `zone` is gbak's, if not this machine's.
pub fn into_backups(files: Vec<BackupFile>, zone: Option<FixedOffset>) -> Vec<(usize, Backup)> {
    let mut sets: Vec<Vec<BackupFile>> = Vec::new();
    let mut open_sets: HashMap<_, Vec<usize>> = HashMap::new();
    for file in files {
        let Some(part) = file.header.part else {
            sets.push(vec![file]);
            continue;
        };
        let candidates = open_sets.entry((file.header.started, part.of)).or_default();
        let lacks_it = |&&set: &&usize| {
            sets[set]
                .iter()
                .all(|other| other.header.part != Some(part))
        };
        match candidates.iter().rfind(lacks_it) {
            Some(&set) => sets[set].push(file),
            None => {
                candidates.push(sets.len());
                sets.push(vec![file]);
            }
        }
    }
    let placed = |set: &Vec<BackupFile>| (set[0].position, from_set(set, zone));
    // Starting threads would take longer than a few files do.
    if sets.len() < MANY_FILES {
        sets.iter().map(placed).collect()
    } else {
        sets.par_iter().map(placed).collect()
    }
}

fn from_set(files: &[BackupFile], zone: Option<FixedOffset>) -> Backup {
    let set = FileSet::new(files);
    let first = set.first().unwrap_or(&files[0]);
    let is_whole = if first.header.part.is_some() {
        set.is_whole()
    } else {
        first.is_whole
    };
    let outcome = match (is_whole, Times::of(&set, zone)) {
        (Answer::No, _) => Outcome::Incomplete {
            reached: Figures::default(),
        },
        (_, None) => Outcome::Finished {
            figures: Figures::new(set.size(), Time::Unknown),
            is_confirmed: is_whole == Answer::Yes,
        },
        (_, Some(times)) => {
            let figures = times.figures(set.size());
            // Killed while overwriting a longer file, gbak leaves one that looks whole.
            let may_be_overwritten =
                times.name_was_reused() && !times.is_emptied_first && figures.time != Time::Lost;
            Outcome::Finished {
                figures,
                is_confirmed: is_whole == Answer::Yes && !may_be_overwritten,
            }
        }
    };
    Backup {
        file: Some(first.name.as_str().into()),
        database: first.header.database.as_deref().map(Into::into),
        started: first.header.started.map(Moment::Clock),
        mode: Mode {
            compressed: first.header.compressed,
            ..Mode::default()
        },
        ..Backup::new(Origin::file(&first.name), outcome)
    }
}

/// A file's times, counted from the start in its header.
#[derive(Clone, Copy)]
struct Times {
    birth: Option<Seconds>,
    end: Seconds,
    zone_is_given: bool,
    /// It lies where gbak empties an old file before it writes.
    is_emptied_first: bool,
    /// Its database lies on this machine too, so it is unlikely to be a copy from another.
    is_at_home: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Provenance {
    /// Born with the backup, which started this long after the header's second.
    Original(Seconds),
    /// A copy that kept its date, from a known time zone.
    DatedCopy,
    /// Written here under a name in use, which on Windows keeps its old birth.
    Rewritten,
    /// A reused name, or a copy from an unknown time zone.
    Assumed,
    /// Written after the backup, or in another time zone.
    Later,
}

impl Times {
    fn of(set: &FileSet<'_, BackupFile>, zone: Option<FixedOffset>) -> Option<Self> {
        let start = set.start(zone)?;
        let birth = set.created().map(|created| start.until(created));
        // Where it lies matters only for a name that is older than its backup.
        let is_older = birth.is_some_and(|birth| birth <= Seconds::ZERO);
        let on_windows = set
            .first()
            .filter(|first| is_older && first.is_on_a_windows_disk());
        Some(Self {
            birth,
            end: start.until(set.modified()?),
            zone_is_given: zone.is_some(),
            is_emptied_first: on_windows.is_some(),
            is_at_home: on_windows.is_some_and(BackupFile::has_its_database_here),
        })
    }

    fn name_was_reused(self) -> bool {
        self.birth.is_some_and(|birth| birth < -CLOCK_SLACK)
    }

    fn provenance(self) -> Provenance {
        match self.birth {
            Some(birth) if birth <= self.end => match lead_of_an_original(birth, self.end) {
                Some(lead) => Provenance::Original(lead),
                None if birth > Seconds::ZERO || self.looks_like_another_zone(birth) => {
                    Provenance::Later
                }
                None if self.is_at_home => Provenance::Rewritten,
                None => Provenance::Assumed,
            },
            // Born after its last change, it is a copy that kept its date.
            _ if self.zone_is_given => Provenance::DatedCopy,
            _ => Provenance::Assumed,
        }
    }

    fn looks_like_another_zone(self, birth: Seconds) -> bool {
        let past_a_quarter = Seconds(
            (birth + CLOCK_SLACK)
                .value()
                .rem_euclid(QUARTER_HOUR.value()),
        );
        !self.zone_is_given
            && birth.abs() < FARTHEST_ZONE
            && past_a_quarter <= TIME_TO_ATTACH + CLOCK_SLACK
    }

    fn figures(self, size: Option<Bytes>) -> Figures {
        let provenance = self.provenance();
        let time = self.time(provenance, size);
        let clock_is_assumed = provenance == Provenance::Assumed && time != Time::Lost;
        Figures {
            size,
            time,
            doubts: Doubts {
                clock_is_assumed,
                ..Doubts::default()
            },
        }
    }

    fn time(self, provenance: Provenance, size: Option<Bytes>) -> Time {
        let (time, shortest, is_original) = match provenance {
            Provenance::Later => return Time::Lost,
            Provenance::Original(lead) => (self.end - lead, SHORTEST_BY_BIRTH, true),
            Provenance::DatedCopy | Provenance::Rewritten | Provenance::Assumed => {
                (self.end - USUAL_LEAD, SHORTEST_BY_HEADER, false)
            }
        };
        if self.end < Seconds::ZERO || time >= LONGEST_BACKUP {
            return Time::Lost;
        }
        if time < shortest {
            return Time::AtMost(self.end, Basis::FileTimes);
        }
        let is_plausible = size.is_none_or(|size| {
            size.per(time)
                .is_some_and(|speed| PLAUSIBLE.contains(&speed))
        });
        if is_plausible || (is_original && time < LONGEST_OVERHEAD) {
            Time::Exact(time, Basis::FileTimes)
        } else {
            Time::Lost
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed(end: f64, birth: Option<f64>) -> Figures {
        Times {
            birth: birth.map(Seconds),
            end: Seconds(end),
            zone_is_given: false,
            is_emptied_first: false,
            is_at_home: false,
        }
        .figures(Some(Bytes(10 * GB)))
    }

    #[test]
    fn only_an_original_is_timed_without_an_assumption() {
        for (birth, is_assumed) in [(0.5, false), (-7.0 * 86_400.0, true), (5000.0, true)] {
            let figures = timed(600.5, Some(birth));
            assert_eq!(figures.time, Time::Exact(Seconds(600.0), Basis::FileTimes));
            assert_eq!(figures.doubts.clock_is_assumed, is_assumed);
        }
    }

    #[test]
    fn a_name_reused_on_windows_needs_no_assumption_beside_its_database() {
        for is_at_home in [true, false] {
            let times = Times {
                birth: Some(Seconds::DAY * -7.0),
                end: Seconds(600.5),
                zone_is_given: false,
                is_emptied_first: true,
                is_at_home,
            };
            let figures = times.figures(Some(Bytes(GB)));
            assert_eq!(figures.time, Time::Exact(Seconds(600.0), Basis::FileTimes));
            assert_eq!(figures.doubts.clock_is_assumed, !is_at_home);
        }
    }

    #[test]
    fn copies_and_other_zones_give_no_speed() {
        for (end, birth) in [
            (700.0, Some(650.0)),
            (4200.5, Some(3600.5)),
            (-2999.5, Some(-3599.5)),
            (-3000.0, None),
            (9e6, None),
        ] {
            assert_eq!(timed(end, birth).time, Time::Lost, "{end}");
        }
    }
}
