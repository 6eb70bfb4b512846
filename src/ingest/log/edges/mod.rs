//! The stamps on each side of a run, and how closely they enclose it.

mod end;
mod start;

use super::event::{Event, Kind};
use super::segment::NEXT_NIGHT;
use super::setting::Setting;
use crate::ingest::stamp::{Span, Stamp};
use crate::model::Seconds;
use end::end_of;
use start::start_of;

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
