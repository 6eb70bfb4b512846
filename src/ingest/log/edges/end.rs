//! The stamp after a run.

use super::{Edge, edge_at};
use crate::ingest::log::event::{Event, Kind};
use crate::ingest::log::run::Run;
use crate::ingest::log::segment::{LONG_PAUSE, MOMENT};
use crate::ingest::log::setting::{Setting, Step};
use crate::ingest::sentence::{Act, Subject};
use crate::model::Seconds;
use chrono::Timelike;
use std::ops::ControlFlow::{self, Break, Continue};

/// A scheduler starts its job within this many seconds of the hour.
const SCHEDULE_SLACK: u32 = 3;

/// What the lines passed so far show of gbak.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Progress {
    /// It prints nothing, so it may still be running.
    Silent,
    Done,
    /// The script has said so, on a line with no stamp.
    SaidToEnd,
}

/// A walk onwards from a run.
struct Search<'a> {
    setting: Setting<'a>,
    start: Option<Edge>,
    progress: Progress,
    has_other_work: bool,
    /// Stamps that may come before the end of a silent gbak or after it, each with its event.
    unsure: Vec<(Edge, &'a Event)>,
}

/// The first stamp that shows gbak to be done.
pub fn end_of(setting: Setting<'_>, start: Option<Edge>) -> Option<Edge> {
    let progress = if setting.run.live_output().is_some() {
        Progress::Done
    } else {
        Progress::Silent
    };
    let mut search = Search {
        setting,
        start,
        progress,
        has_other_work: false,
        unsure: Vec::new(),
    };
    match setting.after().try_for_each(|step| search.take(step)) {
        Break(Some(end)) => Some(end),
        Break(None) | Continue(()) => search.end_of_silence(),
    }
}

impl<'a> Search<'a> {
    fn age(&self, edge: Edge) -> Option<Seconds> {
        self.start?.until(edge)
    }

    /// The last unsure stamp, if gbak has had time to run before it.
    fn candidate(&self) -> Option<Edge> {
        self.unsure
            .last()
            .map(|(edge, _)| *edge)
            .filter(|edge| self.age(*edge) > Some(MOMENT))
    }

    fn take(&mut self, step: Step<'a>) -> ControlFlow<Option<Edge>> {
        let run = self.setting.run;
        match step {
            // Stamps around several databases' backups, or a backup and its test restore, bound each.
            Step::Run(other) if run.is_other_step_than(other) && self.unsure.is_empty() => {
                self.has_other_work = true;
                self.advance(Progress::Done);
                Continue(())
            }
            Step::Run(_) => Break(None),
            Step::Event(event, holder) => {
                let next = (event.is_start() && !std::ptr::eq(holder, run)).then_some(holder);
                match edge_at(self.setting, event) {
                    Some(edge) => self.take_stamped(edge, event, next),
                    None => self.take_unstamped(event, next),
                }
            }
        }
    }

    fn advance(&mut self, progress: Progress) {
        if progress > self.progress {
            self.progress = progress;
        }
    }

    /// `next` is the run that the event starts, if it starts one.
    fn take_unstamped(&mut self, event: &Event, next: Option<&Run>) -> ControlFlow<Option<Edge>> {
        // `date; echo finished`
        if (event.is_end() || next.is_some()) && self.candidate().is_some() {
            return Break(None);
        }
        if event.is_end() {
            self.advance(Progress::SaidToEnd);
        } else if event.is_a_result() {
            self.advance(Progress::Done);
        }
        self.has_other_work |= event.is_other_work();
        Continue(())
    }

    fn take_stamped(
        &mut self,
        edge: Edge,
        event: &'a Event,
        next: Option<&Run>,
    ) -> ControlFlow<Option<Edge>> {
        let run = self.setting.run;
        let follows_a_pause = self
            .candidate()
            .is_some_and(|last| last.until(edge) >= Some(LONG_PAUSE));
        if follows_a_pause || next.is_some_and(|next| !waits_for(next, run)) {
            return Break(None);
        }
        let is_silent = self.progress == Progress::Silent;
        if is_silent && is_outdone(event, run) {
            self.unsure.push((edge, event));
            return Continue(());
        }
        if event.is_other_work() && is_silent {
            // Other work right after a job's announcement comes before its backup.
            let comes_first =
                !run.is_located() && !run.names_gbak && self.age(edge) < Some(Seconds::MINUTE);
            self.has_other_work |= comes_first;
        }
        let is_next_work =
            next.is_some() || (event.is_other_work() && !(is_silent && self.has_other_work));
        let is_worded = event.is_end() || self.progress == Progress::SaidToEnd;
        if is_silent && !is_worded && !is_next_work && !event.is_a_result() {
            self.unsure.push((edge, event));
            return Continue(());
        }
        if !is_worded && !is_next_work && is_lone(self.setting, edge) {
            return Break(None);
        }
        let edge = Edge { is_worded, ..edge };
        Break(Some(if self.is_direct(edge, event) {
            edge
        } else {
            edge.indirect()
        }))
    }

    fn is_direct(&self, end: Edge, event: &Event) -> bool {
        let ends_other_work =
            event.is_other_work() && event.claim().is_some_and(|claim| claim.act.is_end());
        // Before "backup finished", a line in unknown words is a sign of life. Before "done", it may be another step.
        let is_surely_gbaks = (event.is_end() && !event.is_about(Subject::Unnamed))
            || matches!(event.own_act(), Some(Act::Exits { .. }));
        let is_a_step = |&(inner, said): &(Edge, &Event)| {
            let lies_within = self.age(inner) > Some(MOMENT) && inner.until(end) > Some(MOMENT);
            lies_within && (said.is_about(Subject::Chore) || said.is_end() || !is_surely_gbaks)
        };
        !(self.has_other_work
            || ends_other_work
            || self.unsure.iter().any(is_a_step)
            || is_scheduled(end, self.age(end)))
    }

    /// With no word of an end, gbak ran in the only long silence. If there are several, they bound it together.
    fn end_of_silence(&self) -> Option<Edge> {
        let last = self.candidate()?;
        let first = self
            .unsure
            .iter()
            .map(|(edge, _)| *edge)
            .find(|edge| self.age(*edge) > Some(MOMENT))?;
        if is_lone(self.setting, first) {
            return None;
        }
        let is_only_silence = first.until(last) <= Some(MOMENT) && !self.has_other_work;
        Some(if is_only_silence {
            first
        } else {
            last.indirect()
        })
    }
}

/// A bare "done" or "OK" may be any step's, if the script reports the backup's end by name much later.
fn is_outdone(event: &Event, run: &Run) -> bool {
    if !event.is_about(Subject::Unnamed) || event.own_act() != Some(Act::Ends) {
        return false;
    }
    let mut later = run
        .trail()
        .iter()
        .skip_while(|other| other.line <= event.line)
        .take_while(|other| !other.is_other_work());
    let named = later.find(|other| other.is_end() && !other.is_about(Subject::Unnamed));
    let gap = named.and_then(|named| event.clock()?.until(named.clock()?));
    gap.is_some_and(|gap| gap.seconds > MOMENT)
}

/// Whether `next` can have started only when `run` was done. Where each database has an end line of
/// its own, one without it may have run beside the next.
fn waits_for(next: &Run, run: &Run) -> bool {
    let names_its_end = |event: &Event| {
        event.is_end()
            && matches!(&event.kind, Kind::Says(saying) if saying.names.database.is_some())
    };
    let may_overlap = !run.is_located()
        && !run.has_ended()
        && next.work == run.work
        && next.trail().iter().any(names_its_end);
    next.is_named() && run.is_other_step_than(next) && !may_overlap
}

/// Whether the next night's run follows `edge` with no stamp of its own.
fn is_lone(setting: Setting<'_>, edge: Edge) -> bool {
    let further = setting
        .after()
        .skip_while(|step| step.event().is_none_or(|event| event.line < edge.line));
    for step in further {
        match step {
            Step::Run(next) => {
                return !setting.run.is_other_step_than(next)
                    && next
                        .live_output()
                        .is_none_or(|output| output.first_stamp.is_none());
            }
            Step::Event(event, _) if event.line != edge.line && event.clock().is_some() => {
                return false;
            }
            Step::Event(..) => {}
        }
    }
    false
}

/// Work that starts on the hour, hours later, is a job of its own.
fn is_scheduled(edge: Edge, age: Option<Seconds>) -> bool {
    let is_on_the_hour = edge
        .stamp
        .time
        .is_some_and(|time| time.minute() == 0 && time.second() < SCHEDULE_SLACK);
    is_on_the_hour && age > Some(Seconds::HOUR) && !edge.is_worded
}
