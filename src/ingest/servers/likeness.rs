//! Whether two records of one night and one database's name are of the same run.

use super::group::Record;
use crate::ingest::join::{SAME_START, STARTING_UP, gap_between, sizes_agree};
use crate::model::{Figures, Quantity, Seconds, Share};

/// One database changes by less than this within a day.
const DAILY_CHANGE: Share = Share(0.1);
/// Two clocks of one kind agree to within this part of a run.
const CLOCK_ERROR: Share = Share(0.01);
/// A script's stamps also enclose the attaching, the last flush and small chores.
const SCRIPT_OVERHEAD: Share = Share(0.25);

/// The most alike first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    CannotTell,
    /// Two servers with one schedule can fail in the same second.
    BothFailed,
    /// Two runs of about one size, one after the other.
    InTurns,
    Rival,
}

pub fn likeness(first: Record<'_>, second: Record<'_>) -> Likeness {
    let finished = [first, second].map(|record| record.outcome().status().finished());
    let figures = [first, second].map(whole_figures);
    let size = sizes_agree(figures[0], figures[1]);
    let gap = gap_between(first.started(), second.started());
    // A file may have been cut since its log was written.
    let are_of_one_kind = first.is_from_its_file() == second.is_from_its_file();
    let starts_differ =
        gap > Some(SAME_START) && !encloses(first, second) && !encloses(second, first);
    let differ = size == Some(false)
        || starts_differ
        || times_differ(figures[0], figures[1])
        || (are_of_one_kind && finished[0] != finished[1]);

    if starts_differ && take_turns(first, second) {
        Likeness::InTurns
    } else if differ {
        Likeness::Rival
    } else if are_of_one_kind && finished == [false, false] {
        Likeness::BothFailed
    } else if size.is_some() || gap.is_some() {
        Likeness::Same
    } else {
        Likeness::CannotTell
    }
}

/// How far a failed run got says nothing here.
fn whole_figures(record: Record<'_>) -> Figures {
    let outcome = record.outcome();
    if outcome.status().finished() {
        outcome.figures()
    } else {
        Figures::default()
    }
}

fn times_differ(first: Figures, second: Figures) -> bool {
    let (Some(a), Some(b)) = (first.time.exact(), second.time.exact()) else {
        return false;
    };
    // A script's account of the whole job has no size, and a copied file may have another zone's dates.
    let is_comparable = first.size.is_some() == second.size.is_some()
        && !first.doubts.clock_is_assumed
        && !second.doubts.clock_is_assumed;
    let is_one_clock = first.time.basis() == second.time.basis() && first.doubts == second.doubts;
    let slack = if is_one_clock {
        STARTING_UP + a.max(b) * CLOCK_ERROR.value()
    } else {
        SAME_START + a.max(b) * SCRIPT_OVERHEAD.value()
    };
    is_comparable && (a - b).abs() > slack
}

/// Whether `inner` started while `outer` ran.
fn started_during(outer: Record<'_>, inner: Record<'_>) -> bool {
    let clock = |record: Record<'_>| record.started()?.exact_clock();
    let time = outer.outcome().figures().time;
    let (Some(start), Some(other), Some(length)) = (
        clock(outer),
        clock(inner),
        time.exact().or(time.upper_bound()),
    ) else {
        return false;
    };
    (Seconds::ZERO..length).contains(&Seconds((other - start).as_seconds_f64()))
}

/// A script's account of a job in which gbak was a later step.
fn encloses(job: Record<'_>, backup: Record<'_>) -> bool {
    job.outcome().status().finished()
        && whole_figures(job).size.is_none()
        && whole_figures(backup).size.is_some()
        && started_during(job, backup)
}

fn take_turns(first: Record<'_>, second: Record<'_>) -> bool {
    let sizes = whole_figures(first).size.zip(whole_figures(second).size);
    let are_of_one_size =
        sizes.is_none_or(|(a, b)| a.max(b) - a.min(b) < a.times(DAILY_CHANGE.value()));
    are_of_one_size && !started_during(first, second) && !started_during(second, first)
}
