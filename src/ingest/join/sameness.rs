//! Whether two accounts are of one backup.

use super::file_names::{Uses, differing_folders, name_of};
use crate::ingest::spellings::{may_be_one, may_differ_by_code_page};
use crate::model::{Backup, Bytes, Figures, MB, Moment, Quantity, Seconds, Status, Time};

/// A script's stamp and gbak's header can be this far apart and still mean the same start.
pub const SAME_START: Seconds = Seconds(120.0);
pub const STARTING_UP: Seconds = Seconds(3.0);
/// `ls -h` and the like are off by up to this part of a size.
const ROUNDING: f64 = 0.1;
/// Backups of empty databases all have the same size, so a smaller size identifies none.
const TELLING_SIZE: Bytes = Bytes(MB);

/// None unless both have a time of day.
pub fn gap_between(first: Option<Moment>, second: Option<Moment>) -> Option<Seconds> {
    let gap = first?.exact_clock()? - second?.exact_clock()?;
    Some(Seconds(gap.as_seconds_f64()).abs())
}

/// The very same record, as when a saved report lies beside its inputs. CSV rounds the time.
pub fn is_repeat(first: &Backup, second: &Backup) -> bool {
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

/// `uses` are those of the second one's file name.
pub fn is_same(first: &Backup, second: &Backup, uses: Option<&Uses>) -> bool {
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
        _ if !same_size && uses.is_some_and(|uses| uses.are_of_two_jobs(first, second)) => false,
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
            (same_name && (signs.start.is_some() || uses.is_some_and(Uses::is_unique)))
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

/// Jobs that start together can each fit one account. The lower, the better the fit.
pub fn unlikeness(first: &Backup, second: &Backup) -> impl Ord + use<> {
    (
        differing_folders(first, second).is_some(),
        first.finished() != second.finished(),
    )
}
