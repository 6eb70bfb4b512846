//! The stamps on each side of a run, and how closely they enclose it.

use super::event::{Event, Kind};
use super::run::Run;
use super::segment::{LONG_PAUSE, MINUTE, MOMENT, NEXT_NIGHT};
use super::setting::{Setting, Step};
use crate::ingest::sentence::{Act, Subject};
use crate::ingest::stamp::{Span, Stamp};
use crate::model::Seconds;
use chrono::Timelike;

const HOUR: Seconds = Seconds(3600.0);
/// A scheduler starts its job within this many seconds of the hour.
const SCHEDULE_SLACK: u32 = 3;

#[derive(Debug, Clone, Copy)]
pub struct Edge {
    pub stamp: Stamp,
    pub line: usize,
    /// No other work lies between it and the run.
    pub is_direct: bool,
    /// Its line says that it is a start, or an end.
    is_worded: bool,
    /// It is the only stamp between two nights, so it tells a start and bounds nothing.
    is_lone: bool,
    speaker: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Edges {
    pub start: Option<Edge>,
    pub end: Option<Edge>,
}

impl Edge {
    fn of_line(stamp: Stamp, line: usize) -> Self {
        Self {
            stamp,
            line,
            is_direct: true,
            is_worded: true,
            is_lone: false,
            speaker: None,
        }
    }

    fn until(self, later: Self) -> Option<Seconds> {
        Some(self.stamp.until(later.stamp)?.seconds)
    }

    fn indirect(self) -> Self {
        Self {
            is_direct: false,
            ..self
        }
    }
}

impl Edges {
    pub fn of(setting: Setting<'_>) -> Self {
        if setting.run.is_tangled() {
            return Self::default();
        }
        let scripts_start = start_of(setting);
        let output = setting.run.live_output();
        let on_line = |stamp: Option<Stamp>, line| {
            Some(Edge::of_line(
                stamp.filter(|stamp| stamp.time.is_some())?,
                line,
            ))
        };
        let first = output.and_then(|output| on_line(output.first_stamp, output.first_line));
        let closing = output.and_then(|output| {
            on_line(
                output.closing_stamp,
                output.closing_line.unwrap_or(output.last_line),
            )
        });
        let has_head = output.is_some_and(|output| output.transcript.database.is_some());
        let start = match first {
            Some(first) => start_beside_logger(scripts_start, first, closing.filter(|_| has_head)),
            None => scripts_start,
        };
        let mut end = closing.or_else(|| end_of(setting, start));
        if setting.run.is_chained() {
            end = end.map(Edge::indirect);
        }
        Self { start, end }
    }

    /// The time between the two, if they can be of one run.
    pub fn span(self) -> Option<(Edge, Edge, Span)> {
        let (start, end) = self.start.zip(self.end)?;
        let span = start.stamp.until(end.stamp)?;
        let are_worded = start.is_worded && end.is_worded;
        // After a dated start, a bare clock in unknown words may be the time taken.
        let may_be_a_duration =
            start.stamp.date.is_some() && end.stamp.date.is_none() && !end.is_worded;
        let is_a_chat = start
            .speaker
            .zip(end.speaker)
            .is_some_and(|(first, second)| first != second);
        let is_plausible = !start.is_lone
            && !may_be_a_duration
            && !is_a_chat
            && (are_worded || span.seconds < NEXT_NIGHT);
        // A script that keeps its stamp in a variable prints the same one throughout.
        (is_plausible && span.seconds > Seconds::ZERO).then_some((start, end, span))
    }
}

/// A logger stamps gbak's lines as they arrive, and a pipe may hold them back until the end.
fn start_beside_logger(scripts: Option<Edge>, first: Edge, closing: Option<Edge>) -> Option<Edge> {
    let lead = scripts.and_then(|start| start.until(first));
    if lead.is_some_and(|lead| lead <= Seconds(2.0)) && scripts.is_some_and(|start| start.is_direct)
    {
        return scripts;
    }
    let length = closing.and_then(|closing| first.until(closing));
    let is_announced = scripts.is_some_and(|start| start.is_direct && start.is_worded);
    // Output that arrives in chunks is late by part of the run, not by hours.
    if length > Some(Seconds(1.0)) && (!is_announced || lead > length) {
        return Some(first);
    }
    scripts.map(|start| {
        if is_announced {
            start
        } else {
            start.indirect()
        }
    })
}

fn edge_at(setting: Setting<'_>, event: &Event) -> Option<Edge> {
    let stamp = event
        .clock()
        .filter(|_| event.is_quoted == setting.run.is_quoted)?;
    let speaker = if let Kind::Chat { speaker } = event.kind {
        Some(speaker)
    } else {
        None
    };
    Some(Edge {
        is_worded: false,
        speaker,
        ..Edge::of_line(stamp, event.line)
    })
}

/// The nearest stamp before the run.
fn start_of(setting: Setting<'_>) -> Option<Edge> {
    let mut is_direct = true;
    let mut steps = setting.before();
    loop {
        let (event, holder) = match steps.next()? {
            // Stamps around several databases' backups, or a backup and its test restore, bound each.
            Step::Run(other) if setting.run.is_other_step_than(other) => {
                is_direct = false;
                continue;
            }
            Step::Run(_) => return None,
            Step::Event(event, holder) => (event, holder),
        };
        let Some(edge) = edge_at(setting, event) else {
            is_direct &= !event.is_other_work();
            continue;
        };
        let ends_something = event.claim().is_some_and(|claim| claim.act.is_end());
        let edge = Edge {
            is_direct: is_direct && (!event.is_other_work() || ends_something),
            is_worded: event.is_start(),
            ..edge
        };
        let is_own = std::ptr::eq(holder, setting.run);
        return if is_own || edge.is_worded {
            Some(edge)
        } else {
            start_among_others(setting, edge, event, steps)
        };
    }
}

/// A stamp that the run before holds may be that run's last. `further` are the steps back from it.
fn start_among_others<'a>(
    setting: Setting<'a>,
    edge: Edge,
    event: &Event,
    further: impl Iterator<Item = Step<'a>>,
) -> Option<Edge> {
    let mut earliest = edge;
    let mut has_pause = false;
    for step in further {
        match step {
            Step::Run(other) if setting.run.is_other_step_than(other) => return Some(edge),
            Step::Run(_) if earliest.line == edge.line => {
                let is_start = setting.habits.stamps_lead && event.claim().is_none();
                return is_start.then_some(Edge {
                    is_lone: true,
                    ..edge
                });
            }
            // After the night's pause, the lines are tonight's.
            Step::Run(_) => {
                return (has_pause || matches!(event.kind, Kind::Stamp)).then_some(edge);
            }
            Step::Event(before, _) => {
                if let Some(before) = edge_at(setting, before) {
                    has_pause |= before.stamp.pause_until(earliest.stamp) >= Some(LONG_PAUSE);
                    earliest = before;
                }
            }
        }
    }
    // With no run before it, an end is that of a run which the log does not show.
    (!event.is_end()).then_some(edge)
}

/// The first stamp that shows gbak to be done.
fn end_of(setting: Setting<'_>, start: Option<Edge>) -> Option<Edge> {
    let run = setting.run;
    let age = |edge: Edge| start.and_then(|start| start.until(edge));
    let mut is_done = run.live_output().is_some();
    let mut has_ended = false;
    let mut is_direct = true;
    // While gbak is silent, a stamp with no known word may come before its end or after it.
    let mut unsure: Vec<(Edge, bool)> = Vec::new();
    let mut steps = setting.after();
    while let Some(step) = steps.next() {
        let (event, holder) = match step {
            Step::Run(other) if run.is_other_step_than(other) && unsure.is_empty() => {
                is_direct = false;
                is_done = true;
                continue;
            }
            Step::Run(_) => break,
            Step::Event(event, holder) => (event, holder),
        };
        let is_own = std::ptr::eq(holder, run);
        let is_next_start = event.is_start() && !is_own;
        let Some(edge) = edge_at(setting, event) else {
            if (event.is_end() || is_next_start)
                && unsure
                    .last()
                    .is_some_and(|(last, _)| age(*last) > Some(MOMENT))
            {
                break;
            }
            has_ended |= event.is_end();
            is_done |= event.is_end() || event.is_a_result();
            is_direct &= !event.is_other_work();
            continue;
        };
        let ends_other_work =
            event.is_other_work() && event.claim().is_some_and(|claim| claim.act.is_end());
        let mut edge = Edge {
            is_direct: is_direct && !ends_other_work,
            is_worded: event.is_end() || has_ended,
            ..edge
        };
        let follows_a_pause = unsure.last().is_some_and(|(last, _)| {
            age(*last) > Some(MOMENT) && last.until(edge) >= Some(LONG_PAUSE)
        });
        if follows_a_pause || (is_next_start && !waits_for(holder, run)) {
            break;
        }
        if event.is_other_work()
            && !run.is_located()
            && !run.names_gbak
            && age(edge) < Some(MINUTE)
            && !has_ended
        {
            // Other work right after the announcement comes before the backup.
            is_direct = false;
        } else if event.is_other_work() && !is_direct && !is_done {
            unsure.push((edge, false));
            continue;
        } else if is_done
            || event.is_end()
            || event.is_a_result()
            || event.is_other_work()
            || is_next_start
        {
            if !event.is_end()
                && !has_ended
                && !event.is_other_work()
                && !is_next_start
                && is_lone(setting, edge, steps)
            {
                return None;
            }
            let is_named_end = event.is_end() && !event.is_about(Subject::Unnamed);
            let is_exit = matches!(event.own_act(), Some(Act::Exits { .. }));
            let lies_within =
                |inner: Edge| age(inner) > Some(MOMENT) && inner.until(edge) > Some(MOMENT);
            let had_a_step = unsure.iter().any(|&(inner, is_chore)| {
                lies_within(inner) && (is_chore || !(is_named_end || is_exit))
            });
            edge.is_direct &= !had_a_step && !(is_scheduled(edge, age(edge)) && !event.is_end());
            return Some(edge);
        } else {
            unsure.push((edge, event.is_about(Subject::Chore)));
        }
    }
    last_of_unsure(setting, &unsure, start)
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

/// With no word of an end, gbak ran in the only long silence. If there are several, they bound it together.
fn last_of_unsure(
    setting: Setting<'_>,
    unsure: &[(Edge, bool)],
    start: Option<Edge>,
) -> Option<Edge> {
    let start = start?;
    let first = unsure
        .iter()
        .map(|(edge, _)| *edge)
        .find(|&edge| start.until(edge) > Some(MOMENT))?;
    let (last, _) = *unsure.last()?;
    let further = setting
        .after()
        .skip_while(|step| step.event().is_none_or(|event| event.line < first.line));
    if is_lone(setting, first, further) {
        return None;
    }
    Some(if first.until(last) <= Some(MOMENT) {
        first
    } else {
        last.indirect()
    })
}

/// Whether the next night's run follows with no stamp of its own. `further` are the steps after `edge`.
fn is_lone<'a>(setting: Setting<'a>, edge: Edge, further: impl Iterator<Item = Step<'a>>) -> bool {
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
    is_on_the_hour && age > Some(HOUR) && !edge.is_worded
}
