//! The time that a run took. Each rule gives an exact time or a bound.

use super::{Case, Entry, Read, answers};
use crate::ingest::log::event::{Event, Kind};
use crate::ingest::log::setting::Step;
use crate::ingest::sentence::Subject;
use crate::ingest::stamp::Stamp;
use crate::model::{Basis, Rule, Seconds, Time};

/// Below this, stamps to the minute could be off by a fifth or more.
const SHORTEST_BY_MINUTES: Seconds = Seconds(300.0);
/// Two stamps to the second may be this much short of the truth.
const STAMP_SLACK: Seconds = Seconds(2.0);

#[derive(Debug, Clone, Copy)]
pub struct Timing {
    pub time: Time,
    pub is_rounded: bool,
    /// Where the rule has a start of its own.
    pub start: Option<Stamp>,
}

pub(super) const RULES: &[Entry<Timing>] = &[
    Entry {
        rule: Rule::Statistics,
        apply: statistics,
        sample: "gbak: 62.500 0.001 closing file, committing, and finishing. 512 bytes written",
    },
    Entry {
        rule: Rule::WrapperLine,
        apply: wrapper_line,
        sample: "gbakmeter: a.fdb: 10.2 MB/s, SLOW (6.0 GB in 10 min)",
    },
    Entry {
        rule: Rule::TimeCommand,
        apply: time_command,
        sample: "time gbak -b a.fdb a.fbk\nreal 5m0.000s",
    },
    Entry {
        rule: Rule::Period,
        apply: period,
        sample: "gbak -b a.fdb a.fbk\nExecuted between 17.03.2025 23:00:01 and 23:14:21",
    },
    Entry {
        rule: Rule::SummaryStamps,
        apply: summary_stamps,
        sample: "gbak -b a.fdb a.fbk\nStart time: 02:00:00\nEnd time: 02:10:00",
    },
    Entry {
        rule: Rule::EnclosingStamps,
        apply: enclosing_stamps,
        sample: "02:00:00 gbak -b a.fdb a.fbk\n02:10:00 compressing",
    },
    Entry {
        rule: Rule::StatedTime,
        apply: stated_time,
        sample: "gbak -b a.fdb a.fbk\nBackup took 5 min 3 s",
    },
    Entry {
        rule: Rule::MinuteStamps,
        apply: minute_stamps,
        sample: "02:00\ngbak -b a.fdb a.fbk\n02:30",
    },
];

/// The first exact time that the stamps allow, or else the tightest bound.
pub fn timing_of(case: &Case<'_>) -> Option<(Rule, Read<Timing>)> {
    let longest = case.edges.span().map(|(start, end, span)| {
        span.seconds
            + if start.stamp.has_seconds && end.stamp.has_seconds {
                STAMP_SLACK
            } else {
                Seconds::MINUTE
            }
    });
    let mut tightest: Option<(Rule, Read<Timing>)> = None;
    for (rule, read) in answers(RULES, case) {
        match read.value.time {
            Time::Exact(_, Basis::Statistics) => return Some((rule, read)),
            // A longer time is that of the whole script.
            Time::Exact(time, _) if longest.is_none_or(|longest| time <= longest) => {
                return Some((rule, read));
            }
            Time::AtMost(bound, _)
                if tightest
                    .is_none_or(|(_, known)| known.value.time.upper_bound() > Some(bound)) =>
            {
                tightest = Some((rule, read));
            }
            _ => {}
        }
    }
    tightest
}

impl Timing {
    fn new(time: Seconds, is_exact: bool, basis: Basis) -> Self {
        let time = if is_exact {
            Time::Exact(time, basis)
        } else {
            Time::AtMost(time, basis)
        };
        Self {
            time,
            is_rounded: false,
            start: None,
        }
    }

    /// `is_alone` if the stamps enclose no other work.
    fn between(start: Stamp, end: Stamp, is_alone: bool) -> Option<Self> {
        let span = start
            .until(end)
            .filter(|span| span.seconds > Seconds::ZERO)?;
        let is_rounded = !start.has_seconds || !end.has_seconds;
        let is_exact =
            is_alone && !span.may_be_shorter && (!is_rounded || span.seconds > SHORTEST_BY_MINUTES);
        let time = if is_rounded && !is_exact {
            span.seconds + Seconds::MINUTE
        } else {
            span.seconds
        };
        Some(Self {
            is_rounded: is_rounded && is_exact,
            ..Self::new(time, is_exact, Basis::Stamps)
        })
    }
}

fn statistics(case: &Case<'_>) -> Option<Read<Timing>> {
    let output = case.setting.run.output.as_ref()?;
    let time = output.elapsed.or(output.transcript.total_time())?;
    Some(Read {
        value: Timing::new(time, true, Basis::Statistics),
        lines: [output.closing_line?, output.last_line],
    })
}

fn wrapper_line(case: &Case<'_>) -> Option<Read<Timing>> {
    let (line, rated) = case.setting.run.rated()?;
    let time = rated.figures.time;
    // From an hour up, our own lines give no seconds.
    let is_rounded = time.exact() >= Some(Seconds::HOUR);
    let by_stamps = enclosing_stamps(case).and_then(|read| read.value.time.exact());
    let stamps_agree = by_stamps
        .zip(time.exact())
        .is_some_and(|(stamps, own)| stamps < own + Seconds::MINUTE);
    (!(is_rounded && stamps_agree)).then_some(Read::at(
        Timing {
            time,
            is_rounded,
            start: None,
        },
        line,
    ))
}

fn time_command(case: &Case<'_>) -> Option<Read<Timing>> {
    let run = case.setting.run;
    case.setting.aftermath().find_map(|event| match event.kind {
        Kind::Timed(time) if !run.is_tangled() => Some(Read::at(
            Timing::new(time, !run.is_chained(), Basis::Stamps),
            event.line,
        )),
        _ => None,
    })
}

/// A tool's record gives one period for all that it did, in whatever order it then lists that.
fn period(case: &Case<'_>) -> Option<Read<Timing>> {
    let events = &case.setting.run.events;
    let is_alone = !events.iter().any(Event::is_other_work);
    events.iter().find_map(|event| match event.kind {
        Kind::Period { start, end } => Some(Read::at(
            Timing {
                start: Some(start),
                ..Timing::between(start, end, is_alone)?
            },
            event.line,
        )),
        _ => None,
    })
}

/// A start and an end that are both printed after the run.
fn summary_stamps(case: &Case<'_>) -> Option<Read<Timing>> {
    let trail = case.setting.run.trail();
    let mut stamped = trail.iter().filter(|event| event.clock().is_some());
    let (start, end) = (stamped.next()?, stamped.next()?);
    if !start.is_start() || !end.is_end() {
        return None;
    }
    let is_alone = !trail
        .iter()
        .take_while(|event| event.line < end.line)
        .any(Event::is_other_work);
    let timing = Timing {
        start: start.stamp,
        ..Timing::between(start.stamp?, end.stamp?, is_alone)?
    };
    Some(Read {
        value: timing,
        lines: [start.line, end.line],
    })
}

fn enclosing_stamps(case: &Case<'_>) -> Option<Read<Timing>> {
    by_edges(case, true)
}

fn minute_stamps(case: &Case<'_>) -> Option<Read<Timing>> {
    by_edges(case, false)
}

fn by_edges(case: &Case<'_>, have_seconds: bool) -> Option<Read<Timing>> {
    let (start, end, _) = case.edges.span()?;
    if have_seconds != (start.stamp.has_seconds && end.stamp.has_seconds) {
        return None;
    }
    let timing = Timing::between(start.stamp, end.stamp, start.is_direct && end.is_direct)?;
    Some(Read {
        value: timing,
        lines: [start.line, end.line],
    })
}

/// A script's own figure may cover more than the backup.
fn stated_time(case: &Case<'_>) -> Option<Read<Timing>> {
    let run = case.setting.run;
    let mut is_alone = !run.is_chained() && !follows_other_work(case);
    for event in run.trail() {
        match event.kind {
            Kind::Gap => break,
            Kind::Took {
                subject: Subject::OtherWork | Subject::Chore,
                ..
            } => {}
            // After other work, a time with no subject is that work's, and bounds nothing.
            Kind::Took {
                subject: Subject::Unnamed,
                ..
            } if run
                .trail()
                .iter()
                .take_while(|earlier| earlier.line < event.line)
                .any(Event::is_other_work) => {}
            Kind::Took { time, subject } if !run.is_tangled() => {
                return Some(Read::at(
                    Timing::new(time, is_alone || subject == Subject::Gbak, Basis::Stated),
                    event.line,
                ));
            }
            _ => is_alone &= !event.is_other_work(),
        }
    }
    None
}

/// Whether other work lies between the job's start and the run. Work after last night's end is that night's.
fn follows_other_work(case: &Case<'_>) -> bool {
    let mut has_other_work = false;
    for step in case.setting.before() {
        match step {
            Step::Event(event, _) if event.own_act().is_some() && event.is_start() => break,
            Step::Event(event, _) if matches!(event.kind, Kind::Took { .. }) => break,
            Step::Event(event, _) => has_other_work |= event.is_other_work(),
            Step::Run(other) => return case.setting.run.is_other_step_than(other),
        }
    }
    has_other_work
}
