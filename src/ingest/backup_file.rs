//! Backups known only by their files: the header holds the start, and the last change is the end.

use crate::firebird::fbk::{Body, Header, PART_LABEL};
use crate::model::*;
use chrono::{FixedOffset, Local, NaiveDateTime};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

/// A packed backup must be unpacked to its end to learn its size; past this it is not worth the wait.
const LARGEST_UNPACKED: u64 = GB;
const PLAUSIBLE_MB_PER_S: RangeInclusive<f64> = 0.2..=5000.0;
/// The header's whole seconds make shorter times too inexact.
const SHORTEST_BY_HEADER: f64 = 5.0;
const LONGEST_BACKUP: f64 = 7.0 * 86_400.0;
/// The header's date is taken before attaching, and the file is made after.
const ATTACH_SECONDS: f64 = 2.5;

pub struct BackupFile {
    /// How many other backups come before it in the input.
    pub position: usize,
    name: String,
    /// Set for a file on disk, as opposed to one in an archive.
    path: Option<PathBuf>,
    header: Header,
    length: Option<u64>,
    is_closed: Option<bool>,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl BackupFile {
    pub fn on_disk(name: &str, path: &Path, file: &File, header: Header) -> io::Result<Self> {
        let metadata = file.metadata()?;
        let is_closed = header
            .part
            .is_none()
            .then(|| Body::new([file], &header)?.ends_properly(&header, Bytes(metadata.len())));
        Ok(Self {
            position: 0,
            name: name.to_owned(),
            path: Some(path.to_owned()),
            length: Some(metadata.len()),
            is_closed: is_closed.transpose()?,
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
            is_closed: None,
            modified,
            created: None,
            header,
        };
        if length > Some(LARGEST_UNPACKED) {
            return file;
        }
        let (mut stream, mut tail, mut total) = (stream.take(LARGEST_UNPACKED), Vec::new(), 0);
        let wanted = file.header.tail_bytes();
        let is_whole = loop {
            tail.drain(..tail.len().saturating_sub(wanted as usize));
            match stream.by_ref().take(wanted.max(MB)).read_to_end(&mut tail) {
                Ok(0) => break true,
                Ok(read) => total += read as u64,
                Err(_) => break false,
            }
        };
        if total < LARGEST_UNPACKED {
            file.length = Some(total);
            let is_closed =
                || Body::new([Cursor::new(tail)], &file.header)?.ends_properly(&file.header, Bytes(total));
            file.is_closed = if is_whole {
                file.header.part.is_none().then(is_closed).and_then(Result::ok)
            } else {
                Some(false)
            };
        }
        file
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
        let lacks_it = |&&set: &&usize| sets[set].iter().all(|other| other.header.part != Some(part));
        match candidates.iter().rfind(lacks_it) {
            Some(&set) => sets[set].push(file),
            None => {
                candidates.push(sets.len());
                sets.push(vec![file]);
            }
        }
    }
    sets.into_iter().map(|set| (set[0].position, from_set(set, zone))).collect()
}

fn from_set(mut set: Vec<BackupFile>, zone: Option<FixedOffset>) -> Backup {
    set.sort_by_key(|file| file.header.part.map(|part| part.number));
    let (first, header) = (&set[0], &set[0].header);
    let label = header.part.map_or(0, |_| PART_LABEL.0);
    let bytes =
        set.iter().map(|file| Some(file.length?.saturating_sub(label))).sum::<Option<u64>>().map(Bytes);
    let is_closed = match header.part {
        Some(part) if set.len() != part.of as usize => Some(false),
        Some(_) => parts_end_properly(&set),
        None => first.is_closed,
    };
    let mut backup = Backup {
        source: first.name.clone(),
        file: Some(first.name.clone()),
        database: header.database.clone(),
        started: header.started.map(Moment::Clock),
        status: is_closed
            .map_or(Status::Unconfirmed, |is_closed| if is_closed { Status::Ok } else { Status::Incomplete }),
        bytes: bytes.filter(|_| is_closed != Some(false)),
        mode: Mode { compressed: header.compressed, ..Mode::default() },
        ..Backup::default()
    };
    let start = header.started.and_then(|clock| start_time(clock, zone));
    let end = set.iter().filter_map(|file| file.modified).max();
    if let (true, Some(start), Some(end)) = (backup.status.finished(), start, end) {
        let since_start = |time: SystemTime| unix_time(time) - start;
        time_by_file(&mut backup, since_start(end), first.created.map(since_start), zone.is_some());
    }
    backup
}

fn parts_end_properly(set: &[BackupFile]) -> Option<bool> {
    let files: Vec<File> =
        set.iter().map(|file| File::open(file.path.as_ref()?).ok()).collect::<Option<_>>()?;
    let mut body = Body::new(files, &set[0].header).ok()?;
    body.ends_properly(&set[0].header, body.size()).ok()
}

pub fn unix_time(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).map_or(0.0, |since| since.as_secs_f64())
}

/// None in the hour that a clock change repeats.
pub fn start_time(clock: NaiveDateTime, zone: Option<FixedOffset>) -> Option<f64> {
    let seconds = match zone {
        Some(zone) => clock.and_local_timezone(zone).single()?.timestamp(),
        None => clock.and_local_timezone(Local).single()?.timestamp(),
    };
    Some(seconds as f64)
}

/// `end` and `birth` are the file's times, in seconds after the start in its header.
fn time_by_file(backup: &mut Backup, end: f64, birth: Option<f64>, zone_is_given: bool) {
    // Zones differ by whole quarters of an hour.
    let is_zone_shift = |shift: f64| {
        !zone_is_given
            && shift.abs() < 15.0 * 3600.0
            && (shift + 1.0).rem_euclid(900.0) <= ATTACH_SECONDS + 1.0
    };
    let (start, code, basis) = match birth {
        Some(birth) if (-1.0..=ATTACH_SECONDS + end * 0.02).contains(&birth) && end >= birth => (
            birth.clamp(0.0, 1.0),
            Code::FileTimes,
            "Timed from the header to the file's last change; its birth time shows that it is the original.",
        ),
        Some(birth) if end >= birth && is_zone_shift(birth) => {
            let message = "The file was made whole quarters of an hour from the start in its header: it is a \
                scheduled copy, or gbak ran in another time zone (then give --utc-offset).";
            return backup.note(Code::Copied, message);
        }
        Some(birth) if birth > 0.0 && end >= birth => {
            return backup.note(Code::Copied, "The file is a copy, made after the backup.");
        }
        Some(birth) if birth < 0.0 => (
            0.5,
            Code::AssumedClock,
            "The name was reused, so the time holds only if gbak itself overwrote the file, to its end, in this time zone.",
        ),
        _ if zone_is_given => {
            (0.5, Code::FileTimes, "Timed from the header to the last change that a copy kept.")
        }
        _ => (
            0.5,
            Code::AssumedClock,
            "The file is not known to be the original, so the time holds only if it kept its date and gbak ran in this time zone (see --utc-offset).",
        ),
    };
    let time = Seconds(end - start);
    let is_original = birth.is_some_and(|birth| birth <= end) && code == Code::FileTimes;
    let is_plausible = backup
        .bytes
        .is_none_or(|bytes| bytes.per(time).is_some_and(|speed| PLAUSIBLE_MB_PER_S.contains(&speed.0)));
    if (0.0..if is_original { 0.5 } else { SHORTEST_BY_HEADER }).contains(&end.min(time.0.max(0.0))) {
        backup.at_most_seconds = Some(Seconds(end));
    } else if time.0 > 0.0 && time.0 < LONGEST_BACKUP && (is_plausible || (is_original && time.0 < 600.0)) {
        backup.seconds = Some(time);
    } else {
        return backup.note(Code::Copied, "The file's date does not fit the start in its header: it was copied or touched, or is from another time zone (see --utc-offset).");
    }
    // Killed while overwriting a longer file, gbak leaves one that looks whole.
    if birth.is_some_and(|birth| birth < -1.0) {
        backup.status = Status::Unconfirmed;
    }
    backup.basis = Some(Basis::FileTimes);
    backup.note(code, basis);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed(end: f64, birth: Option<f64>) -> (Option<f64>, Code) {
        let mut backup = Backup { bytes: Some(Bytes(10 * GB)), ..Backup::default() };
        time_by_file(&mut backup, end, birth, false);
        (backup.seconds.map(|time| time.0), backup.notes[0].code)
    }

    #[test]
    fn only_an_original_is_timed_without_an_assumption() {
        assert_eq!(timed(600.5, Some(0.5)), (Some(600.0), Code::FileTimes));
        assert_eq!(timed(600.5, Some(-7.0 * 86_400.0)), (Some(600.0), Code::AssumedClock));
        assert_eq!(timed(600.5, Some(5000.0)), (Some(600.0), Code::AssumedClock));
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
            assert_eq!(timed(end, birth), (None, Code::Copied), "{end}");
        }
    }
}
