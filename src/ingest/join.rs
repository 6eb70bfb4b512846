//! Makes one backup of the same backup seen in several places.

use super::spellings::{may_be_one, may_differ_by_code_page};
use crate::model::{
    Backup, Basis, Bytes, Details, Figures, MB, Moment, Origin, Outcome, Quantity, Remark, Seconds,
    Status, Time, file_name, grouped_by,
};
use chrono::{NaiveDate, NaiveDateTime};
use rustc_hash::FxHashMap;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

/// A script's stamp and gbak's header can be this far apart and still mean the same start.
pub const SAME_START: Seconds = Seconds(120.0);
pub const STARTING_UP: Seconds = Seconds(3.0);
/// Each backup is held against this many earlier ones, which bounds the work when all look alike.
pub const MOST_CANDIDATES: usize = 16;
/// `ls -h` and the like are off by up to this part of a size.
const ROUNDING: f64 = 0.1;
/// Backups of empty databases all have the same size, so a smaller size identifies none.
const TELLING_SIZE: Bytes = Bytes(MB);

/// What two accounts of one backup may have in common.
#[derive(Hash)]
enum Key<'a> {
    Size(Bytes),
    Origin(&'a Origin),
    /// A file's name, and the date unless the name is enough.
    Name(&'a str, Option<NaiveDate>),
    /// A start to the second differs between a script's stamp and a measurement.
    Day(NaiveDate, &'a str),
    Start(NaiveDateTime),
}

/// The rows kept so far, by the hashes of their keys. A false match only adds a candidate.
#[derive(Default)]
struct Index {
    hasher: RandomState,
    latest: FxHashMap<u64, usize>,
    /// Each entry is a row, and the entry before it with the same key.
    entries: Vec<(usize, Option<usize>)>,
}

impl Index {
    fn keys_of(
        &self,
        backup: &Backup,
        name: Option<&str>,
        name_is_unique: bool,
    ) -> [Option<u64>; 5] {
        let clock = clock_of(backup);
        let is_bare = backup.size().is_none() && clock.is_none();
        let by_name = match (name, backup.started) {
            (Some(name), _) if name_is_unique => Some(Key::Name(name, None)),
            (Some(name), Some(started)) => Some(Key::Name(name, Some(started.date()))),
            _ => None,
        };
        let may_lack_other_keys = backup.session().is_some()
            || backup.size().is_none()
            || backup.figures().doubts.is_rounded;
        let by_day = clock
            .zip(backup.short_name())
            .map(|(clock, database)| Key::Day(clock.date(), database));
        let keys = [
            is_bare.then_some(Key::Origin(&backup.origin)),
            backup.size().map(Key::Size),
            by_name,
            clock.map(Key::Start),
            if may_lack_other_keys { by_day } else { None },
        ];
        keys.map(|key| Some(self.hasher.hash_one(key?)))
    }

    /// The latest first.
    fn rows_with(&self, key: u64) -> impl Iterator<Item = usize> {
        let entries = std::iter::successors(self.latest.get(&key).copied(), |&entry| {
            self.entries[entry].1
        });
        entries
            .map(|entry| self.entries[entry].0)
            .take(MOST_CANDIDATES)
    }

    fn add(&mut self, key: u64, row: usize) {
        let before = self.latest.insert(key, self.entries.len());
        self.entries.push((row, before));
    }
}

/// Lines of one input, in their order, are all different backups.
fn is_one_input(backups: &[Backup], rows: &[usize]) -> bool {
    rows.windows(2).all(|pair| {
        let (earlier, later) = (&backups[pair[0]].origin, &backups[pair[1]].origin);
        earlier.name() == later.name()
            && earlier.line_number().is_some()
            && earlier.line_number() < later.line_number()
    })
}

/// Backups of different servers are never joined, however alike they are.
pub fn join(backups: &mut Vec<Backup>) {
    let servers = grouped_by(0..backups.len(), |row| backups[row].server.as_deref());
    let mut is_kept = vec![true; backups.len()];
    for rows in servers {
        if !is_one_input(backups, &rows) {
            join_rows(backups, &rows, &mut is_kept);
        }
    }
    let mut is_kept = is_kept.into_iter();
    backups.retain(|_| is_kept.next() == Some(true));
}

/// A later account goes into the first of the same backup.
fn join_rows(backups: &mut [Backup], rows: &[usize], is_kept: &mut [bool]) {
    let uses = uses_of_names(rows.iter().map(|&row| &backups[row]));
    let mut index = Index::default();
    for &own in rows {
        let backup = &backups[own];
        let name = name_of(backup);
        // A name that is used night after night links nothing by itself.
        let name_is_unique = name
            .as_ref()
            .is_some_and(|name| uses[name].iter().all(|&count| count <= 1));
        let keys = index.keys_of(backup, name.as_deref(), name_is_unique);
        let mut candidates = keys.iter().flatten().flat_map(|&key| index.rows_with(key));
        let same = candidates.find(|&row| is_same(&backups[row], backup, name_is_unique));
        drop(candidates);
        if let Some(row) = same {
            backups[row] = merged(&backups[row], backup);
            is_kept[own] = false;
        }
        for key in keys.into_iter().flatten() {
            index.add(key, same.unwrap_or(own));
        }
    }
}

/// How often each file's name occurs: in accounts without a size, in those with one, and as a file.
fn uses_of_names<'a>(backups: impl Iterator<Item = &'a Backup>) -> HashMap<String, [usize; 3]> {
    let mut uses: HashMap<String, [usize; 3]> = HashMap::new();
    for backup in backups {
        if let Some(name) = name_of(backup) {
            let kind = if backup.is_from_its_file() {
                2
            } else {
                usize::from(backup.size().is_some())
            };
            uses.entry(name).or_default()[kind] += 1;
        }
    }
    uses
}

fn name_of(backup: &Backup) -> Option<String> {
    if backup.mode.piped {
        return None;
    }
    let name = file_name(backup.file.as_deref()?).to_lowercase();
    Some(name.trim_suffix(".gz").to_owned())
}

fn clock_of(backup: &Backup) -> Option<NaiveDateTime> {
    backup.started?.exact_clock()
}

/// None unless both have a time of day.
pub fn gap_between(first: Option<Moment>, second: Option<Moment>) -> Option<Seconds> {
    let gap = first?.exact_clock()? - second?.exact_clock()?;
    Some(Seconds(gap.as_seconds_f64()).abs())
}

/// The very same record, as when a saved report lies beside its inputs. CSV rounds the time.
fn is_repeat(first: &Backup, second: &Backup) -> bool {
    let millis = |backup: &Backup| backup.seconds().map(|time| (time.value() * 1000.0).round());
    let is_one_run = first.session().is_none()
        || second.session().is_none()
        || (first.session(), first.trial()) == (second.session(), second.trial());
    first.size() == second.size()
        && first.started == second.started
        && first.status() == second.status()
        && first.origin == second.origin
        && first.database == second.database
        && millis(first) == millis(second)
        && is_one_run
        && observed_time(first)
            .zip(observed_time(second))
            .is_none_or(|(first, second)| first == second)
}

/// Streams that run at once can agree in all else.
fn observed_time(backup: &Backup) -> Option<Seconds> {
    Some(backup.evidence()?.observed)
}

/// Each sign is `Some(true)` if it agrees, `Some(false)` if it conflicts and `None` if a side lacks it.
struct Signs {
    size: Option<bool>,
    start: Option<bool>,
    database: Option<bool>,
    name: Option<bool>,
    /// Between the starts, where both have a time of day.
    gap: Option<Seconds>,
}

impl Signs {
    fn of(first: &Backup, second: &Backup) -> Self {
        let gap = gap_between(first.started, second.started);
        let same_date = first
            .started
            .zip(second.started)
            .map(|(a, b)| a.date() == b.date());
        Self {
            size: sizes_agree(first.figures(), second.figures()),
            start: gap.map(|gap| gap <= SAME_START).or(same_date),
            database: databases_agree(first, second),
            name: name_of(first).zip(name_of(second)).map(|(a, b)| a == b),
            gap,
        }
    }

    fn started_together(&self) -> bool {
        self.gap.is_some_and(|gap| gap <= STARTING_UP)
    }
}

fn databases_agree(first: &Backup, second: &Backup) -> Option<bool> {
    let (a, b) = (first.database.as_deref()?, second.database.as_deref()?);
    let is_one_size = first.size().is_some() && first.size() == second.size();
    Some(may_be_one(a, b) || (is_one_size && may_differ_by_code_page(a, b)))
}

pub fn sizes_agree(first: Figures, second: Figures) -> Option<bool> {
    let (a, b) = (first.size?, second.size?);
    let is_rounded = first.doubts.is_rounded || second.doubts.is_rounded;
    Some(a == b || (is_rounded && a.max(b) - a.min(b) < a.times(ROUNDING)))
}

fn is_same(first: &Backup, second: &Backup, name_is_unique: bool) -> bool {
    let both_measured = first.session().is_some() && second.session().is_some();
    if both_measured || first.origin.name() == second.origin.name() || first.tool != second.tool {
        return is_repeat(first, second) || (both_measured && was_also_watched(first, second));
    }
    let signs = Signs::of(first, second);
    // A file that was cut short afterwards must not hide behind a log's success.
    let is_damaged = |file: &Backup, other: &Backup| {
        file.is_from_its_file() && !file.finished() && other.size().is_some()
    };
    if [signs.size, signs.start, signs.database].contains(&Some(false))
        || is_damaged(first, second)
        || is_damaged(second, first)
    {
        return false;
    }
    // Unless they started together, a failure and a success are two attempts.
    let started_together = signs.started_together();
    let contradicts =
        |failed: &Backup, other: &Backup| failed.status() == Status::Failed && other.finished();
    if (contradicts(first, second) || contradicts(second, first)) && !started_together {
        return false;
    }
    let at_once = signs.gap == Some(Seconds::ZERO);
    // A script stamps its log a moment before the wrapper takes the time.
    let is_wrapped = first.session().is_some() != second.session().is_some() && started_together;
    let same_size = signs.size == Some(true);
    let same_name = signs.name == Some(true);
    let same_time = first.seconds().is_some() && first.seconds() == second.seconds();
    match (first.is_from_its_file(), second.is_from_its_file()) {
        (true, true) => {
            at_once
                && same_size
                && (same_name
                    || same_time
                    || is_copy_of(first, second)
                    || is_copy_of(second, first))
        }
        // A file and its log; the file may have been renamed since.
        (true, false) | (false, true) if same_size => {
            same_name
                || (signs.gap.is_some() && signs.name.is_none())
                || (at_once && first.size() > Some(TELLING_SIZE))
        }
        _ if signs.name == Some(false) => false,
        (false, false) if first.size().is_some() == second.size().is_some() => {
            // Two jobs can start, and fail, in the same second.
            let is_one_job = same_size || signs.database.or(signs.name) == Some(true);
            (same_size
                && (same_time
                    || (signs.gap.is_some() && signs.name.or(signs.database) == Some(true))))
                || ((at_once || is_wrapped) && first.status() == second.status() && is_one_job)
        }
        // One has the size and the other the time.
        _ => {
            (same_name && (signs.start.is_some() || name_is_unique))
                || (at_once && signs.database == Some(true))
        }
    }
}

/// `watch` also sees a backup that the wrapper or another `watch` measures.
fn was_also_watched(first: &Backup, second: &Backup) -> bool {
    if first.session() == second.session() || !(first.was_watched() || second.was_watched()) {
        return false;
    }
    let signs = Signs::of(first, second);
    let ended_alike = match (first.finished(), second.finished()) {
        (true, true) => signs.size != Some(false),
        (false, false) => true,
        _ => false,
    };
    ended_alike
        && signs.name == Some(true)
        && signs.database != Some(false)
        && signs.started_together()
}

fn is_copy_of(copy: &Backup, original: &Backup) -> bool {
    copy.figures().time == Time::Lost && original.seconds().is_some()
}

/// A failure outranks all. Only gbak's closing line or a file's end mark shows that an incomplete one ended.
fn doubt_about_status(backup: &Backup) -> u8 {
    match backup.status() {
        Status::Failed => 0,
        Status::Ok => 1,
        Status::Incomplete => 2,
        Status::Unconfirmed => 3,
    }
}

/// The lower, the better the account's time.
fn weakness(backup: &Backup) -> impl Ord {
    let Figures { time, doubts, .. } = backup.figures();
    (
        time.exact().is_none(),
        time.upper_bound().is_none(),
        time.basis().unwrap_or(Basis::Stated),
        doubts.clock_is_assumed,
        backup.is_from_its_file(),
        doubt_about_status(backup),
    )
}

/// A bare file name would go on to fit the backups of its namesakes too.
fn with_the_fuller_name<'a>(better: &'a Backup, other: &'a Backup) -> &'a Backup {
    let fullness = |backup: &Backup| {
        let name = backup.database.as_deref();
        name.map(|name| file_name(name) != name)
    };
    if fullness(other) > fullness(better) {
        other
    } else {
        better
    }
}

/// Has the better time and the surer status, and what else either account knows.
fn merged(earlier: &Backup, later: &Backup) -> Backup {
    if is_repeat(earlier, later) {
        // A sheet's row holds the least.
        let is_a_row = earlier.file.is_none()
            && earlier
                .evidence()
                .is_none_or(|evidence| evidence.timeline.is_empty());
        return if is_a_row {
            later.clone()
        } else {
            earlier.clone()
        };
    }
    let (better, other) = if weakness(later) < weakness(earlier) {
        (later, earlier)
    } else {
        (earlier, later)
    };
    let surer = if doubt_about_status(other) < doubt_about_status(better) {
        other
    } else {
        better
    };
    let size = surer.size().or(better.size()).or(other.size());
    let details = |backup: &Backup| backup.details.as_deref().cloned().unwrap_or_default();
    Backup {
        origin: better.origin.clone(),
        saved_in: better.saved_in.clone(),
        server: better.server.clone(),
        tool: better.tool,
        database: with_the_fuller_name(better, other).database.clone(),
        file: better.file.clone().or(other.file.clone()),
        started: [better.started, other.started]
            .into_iter()
            .flatten()
            .min_by_key(|started| !started.has_time()),
        outcome: Outcome::new(
            surer.status(),
            Figures {
                size,
                ..better.figures()
            },
            surer.outcome.cause().cloned(),
        ),
        mode: better.mode.or(other.mode),
        remarks: [
            &better.remarks[..],
            &[Remark::AlsoRecorded(Some(other.origin.clone()))],
        ]
        .concat(),
        details: Details::or(details(better), details(other)).shared(),
        live: better.live.clone(),
    }
}
