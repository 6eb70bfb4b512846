//! The duration of one run, from the lines around it.

use super::runs::{Origin, Run};
use super::script::ScriptLine;
use crate::ingest::date::DateOrder;
use crate::ingest::stamp::{Span, Stamp};
use crate::model::{Basis, Seconds, file_name};
use chrono::Timelike;

/// A stamp this long after the start is likelier the next night's than this backup's end.
const NEXT_NIGHT: Seconds = Seconds(20.0 * 3600.0);
const LONG_PAUSE: Seconds = Seconds(6.0 * 3600.0);
/// Below this, stamps to the minute could be off by a fifth or more.
const SHORTEST_BY_MINUTES: Seconds = Seconds(300.0);

/// A run, the script's lines on each side up to the neighbouring runs, and those runs.
pub struct Setting<'a> {
    pub run: &'a Run,
    pub before: Vec<&'a ScriptLine>,
    pub after: Vec<&'a ScriptLine>,
    pub previous: Option<&'a Run>,
    pub next: Option<&'a Run>,
    /// The nearest stamps on the far side of other runs.
    pub beyond: [Option<Stamp>; 2],
}

#[derive(Default)]
pub struct Timing {
    pub start: Option<Stamp>,
    pub end: Option<Stamp>,
    pub seconds: Option<(Seconds, Basis)>,
    pub at_most: Option<Seconds>,
    pub is_by_minutes: bool,
    pub order: Option<DateOrder>,
}

/// A stamp beside a run, and whether nothing else lies between them.
#[derive(Clone, Copy)]
struct Edge<'a> {
    stamp: Stamp,
    is_direct: bool,
    line: Option<&'a ScriptLine>,
}

fn is_other_work(line: &ScriptLine) -> bool {
    line.says.other_work
        && line.invocation.is_none()
        && !line
            .listing
            .as_ref()
            .is_some_and(|listing| listing.is_columnar)
}

fn is_pair(start: &ScriptLine, end: &ScriptLine) -> bool {
    let says_only = |line: &ScriptLine, start: bool| {
        (line.says.start, line.says.end) == (start, !start) && !line.says.other_work
    };
    says_only(start, true) && says_only(end, false) && end.number <= start.number + 2
}

fn other_database(run: &Run, neighbour: Option<&Run>) -> bool {
    let names = run.database().zip(neighbour.and_then(Run::database));
    neighbour.is_some_and(|other| other.invocation.is_restore)
        || names.is_some_and(|(own, other)| file_name(own) != file_name(other))
}

impl<'a> Setting<'a> {
    /// The lines after the run, up to the first other work.
    pub fn aftermath(&self) -> impl Iterator<Item = &'a ScriptLine> {
        let is_own = |line: &&ScriptLine| {
            !is_other_work(line) && line.invocation.is_none() && (!line.says.start || line.says.end)
        };
        self.after.iter().copied().take_while(is_own)
    }

    fn start(&self) -> Option<Edge<'a>> {
        let at = self
            .before
            .iter()
            .rposition(|line| line.clock().is_some() && line.quoted == self.run.quoted)?;
        let (line, between) = (self.before[at], &self.before[at + 1..]);
        let announces_other =
            is_other_work(line) && !line.says.other_work_ended && !line.says.backup;
        // With one stamp a night, the nearest before a backup may be the end of last night's.
        let is_shared =
            self.previous.is_some() && !self.before[..at].iter().any(|line| line.clock().is_some());
        let ends_previous = (line.says.end && !line.says.start)
            || (is_shared && !line.says.start && line.invocation.is_none());
        if ends_previous && is_shared && !other_database(self.run, self.previous) {
            return None;
        }
        // A start and an end with nothing between them are about another run.
        let opened = self.before[..at]
            .iter()
            .rfind(|line| line.clock().is_some());
        if opened.is_some_and(|opened| is_pair(opened, line)) {
            return None;
        }
        let is_direct = !announces_other
            && !between
                .iter()
                .any(|line| is_other_work(line) && !line.says.backup);
        Some(Edge {
            stamp: line.clock()?,
            is_direct,
            line: Some(line),
        })
    }

    fn end(&self) -> Option<Edge<'a>> {
        let at = self
            .after
            .iter()
            .position(|line| line.clock().is_some() && line.quoted == self.run.quoted)?;
        let (line, between) = (self.after[at], &self.after[..at]);
        let is_shared = self.next.is_some()
            && !self.after[at + 1..]
                .iter()
                .any(|line| line.clock().is_some());
        let starts_backup = line.says.start && !line.says.end && !is_other_work(line);
        if (is_shared || starts_backup)
            && !line.says.end
            && !is_other_work(line)
            && !other_database(self.run, self.next)
        {
            return None;
        }
        let is_direct = !line.says.other_work_ended
            && !self.run.invocation.is_chained
            && !between.iter().any(|line| is_other_work(line));
        Some(Edge {
            stamp: line.clock()?,
            is_direct,
            line: Some(line),
        })
    }

    /// A start and an end that are both printed after the run.
    fn summary(&self) -> Option<[Edge<'a>; 2]> {
        let mut stamped = self
            .after
            .iter()
            .copied()
            .take_while(|line| !is_other_work(line))
            .filter(|line| line.clock().is_some());
        let (start, end) = stamped
            .next()
            .zip(stamped.next())
            .filter(|(start, end)| is_pair(start, end))?;
        let edge = |line: &'a ScriptLine| {
            Some(Edge {
                stamp: line.clock()?,
                is_direct: true,
                line: Some(line),
            })
        };
        (start.says.is_label && self.start().is_none()).then_some([edge(start)?, edge(end)?])
    }

    /// A logger's stamps on gbak's own lines, unless buffering gave them all the same time.
    fn edges(&self) -> (Option<Edge<'a>>, Option<Edge<'a>>) {
        if let Some([start, end]) = self.summary() {
            return (Some(start), Some(end));
        }
        let own = |stamp: Option<Stamp>| {
            stamp
                .filter(|stamp| stamp.time.is_some())
                .map(|stamp| Edge {
                    stamp,
                    is_direct: true,
                    line: None,
                })
        };
        let (first, closing, start) = (
            own(self.run.first_stamp),
            own(self.run.closing_stamp),
            self.start(),
        );
        let apart = |from: Option<Edge<'_>>, to: Option<Edge<'_>>| {
            Some(from?.stamp.until(to?.stamp)?.seconds)
        };
        let is_live = apart(first, closing) > Some(Seconds(1.0)) && self.run.database().is_some();
        let announced = start.is_some_and(|edge| {
            edge.is_direct
                && edge
                    .line
                    .is_some_and(|line| line.says.start || line.invocation.is_some())
        });
        let start = match () {
            () if first.is_none()
                || apart(start, first).is_some_and(|lead| lead <= Seconds(2.0)) =>
            {
                start
            }
            // Output that arrives in chunks is late by part of the run, not by hours.
            () if is_live && (!announced || apart(start, first) > apart(first, closing)) => first,
            () => start.map(|edge| Edge {
                is_direct: announced,
                ..edge
            }),
        };
        // Stamps around several databases' backups, or a backup and its test restore, bound each.
        let beyond = |side: usize, lines: &[&ScriptLine], neighbour| {
            let is_unstamped = lines.iter().all(|line| line.clock().is_none());
            let stamp = self.beyond[side]
                .filter(|_| is_unstamped && other_database(self.run, neighbour))?;
            Some(Edge {
                stamp,
                is_direct: false,
                line: None,
            })
        };
        let end = closing
            .or_else(|| self.end())
            .or_else(|| beyond(1, &self.after, self.next));
        (
            start.or_else(|| beyond(0, &self.before, self.previous)),
            end,
        )
    }

    fn plausible(&self, span: Span, start: Edge<'_>, end: Edge<'_>) -> bool {
        let says_end = end.line.is_none_or(|line| line.says.end);
        let says_start = start
            .line
            .is_none_or(|line| line.says.start || line.invocation.is_some());
        // After a dated start, a bare clock in unknown words may be the time taken.
        if start.stamp.date.is_some() && end.stamp.date.is_none() && !says_end {
            return false;
        }
        let speakers = start
            .line
            .zip(end.line)
            .and_then(|(start, end)| start.speaker.as_ref().zip(end.speaker.as_ref()));
        if speakers.is_some_and(|(first, second)| first != second) && !(says_start && says_end) {
            return false;
        }
        let has_neighbour =
            (!says_end && self.next.is_some()) || (!says_start && self.previous.is_some());
        let is_lone =
            |lines: &[&ScriptLine]| lines.iter().filter(|line| line.clock().is_some()).count() == 1;
        let is_shared = (self.next.is_some() && !says_end && is_lone(&self.after))
            || (self.previous.is_some() && !says_start && is_lone(&self.before));
        (!has_neighbour || span.seconds < NEXT_NIGHT) && (!is_shared || span.seconds < LONG_PAUSE)
    }

    pub fn timing(&self) -> Timing {
        let (start, end) = if self.run.is_tangled {
            (None, None)
        } else {
            self.edges()
        };
        let mut timing = Timing {
            end: end.filter(|edge| edge.is_direct).map(|edge| edge.stamp),
            ..Timing::default()
        };
        let dated = || {
            self.before
                .iter()
                .rev()
                .take(3)
                .find(|line| line.quoted == self.run.quoted && !line.says.end)?
                .stamp
        };
        timing.start = match start {
            Some(edge) if edge.is_direct && !self.repeats_a_stamp(edge.stamp) => Some(edge.stamp),
            Some(edge) => Some(edge.stamp.date_only()),
            None => dated()
                .or(self.run.first_stamp)
                .or(timing.end)
                .map(Stamp::date_only),
        };
        if let Some((start, end)) = start.zip(end)
            && let Some(span) = start
                .stamp
                .until(end.stamp)
                .filter(|&span| self.plausible(span, start, end))
        {
            timing.order = span.order;
            timing.is_by_minutes = !start.stamp.has_seconds || !end.stamp.has_seconds;
            // Other work that starts on the hour, hours later, is a job of its own.
            let on_the_hour = end
                .stamp
                .time
                .is_some_and(|time| time.minute() == 0 && time.second() < 3);
            let is_scheduled = on_the_hour
                && span.seconds > Seconds(3600.0)
                && end.line.is_some_and(|line| {
                    !line.says.end && (line.says.other_work || line.says.start)
                });
            let is_exact =
                start.is_direct && end.is_direct && !span.may_be_shorter && !is_scheduled;
            if is_exact
                && span.seconds
                    > if timing.is_by_minutes {
                        SHORTEST_BY_MINUTES
                    } else {
                        Seconds(0.0)
                    }
            {
                timing.seconds = Some((span.seconds, Basis::Stamps));
            } else if span.seconds > Seconds(0.0) {
                timing.at_most = Some(Seconds(
                    span.seconds.0 + if timing.is_by_minutes { 60.0 } else { 0.0 },
                ));
            }
        }
        self.add_durations(&mut timing);
        timing
    }

    /// A script that keeps its stamp in a variable prints the same one for every backup.
    fn repeats_a_stamp(&self, stamp: Stamp) -> bool {
        let all_equal = |lines: &[&ScriptLine]| {
            lines
                .iter()
                .filter_map(|line| line.clock())
                .take(2)
                .all(|other| other == stamp)
        };
        self.previous
            .is_some_and(|run| run.origin == Origin::Output)
            && all_equal(&self.before)
            && self.end().is_some_and(|end| end.stamp == stamp)
    }

    /// `time` beats stamps; a script's own figure may cover more than the backup, so it comes last.
    fn add_durations(&self, timing: &mut Timing) {
        let since_start = self
            .before
            .iter()
            .rev()
            .take_while(|line| line.timed.is_none() && line.stated.is_none());
        let follows_other_work = since_start.into_iter().any(|line| is_other_work(line));
        let timed = self.aftermath().find_map(|line| line.timed);
        let stated = self.aftermath().find_map(|line| line.stated);
        match (timed, stated) {
            _ if self.run.is_tangled => {}
            (Some(time), _) if self.run.invocation.is_chained => timing.at_most = Some(time),
            // A `time` that is much longer than the stamps timed the whole script.
            (Some(time), _)
                if timing.seconds.is_none_or(|(stamps, _)| {
                    time.0 < stamps.0 + 60.0 && (timing.is_by_minutes || time.0 < stamps.0 + 2.0)
                }) =>
            {
                timing.seconds = Some((time, Basis::Stamps));
                timing.is_by_minutes = false;
            }
            (_, Some(time)) if timing.seconds.is_none() && follows_other_work => {
                timing.at_most = Some(time)
            }
            (_, Some(time)) if timing.seconds.is_none() => {
                timing.seconds = Some((time, Basis::Stated))
            }
            _ => {}
        }
        timing.at_most = timing.at_most.filter(|_| timing.seconds.is_none());
    }
}
