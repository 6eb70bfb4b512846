//! Groups events into runs. Each event joins the latest run or opens the next; nothing is moved afterwards.

mod sayings;
mod tool_lines;

use super::event::{Event, Kind, Names};
use super::run::{Run, Work};
use super::setting::NEIGHBOURS;
use super::shell::Invocation;
use super::wrapper::Rated;
use crate::ingest::stamp::Stamp;
use crate::model::Seconds;

/// Lines this close together are about the same moment.
pub const MOMENT: Seconds = Seconds(5.0);
/// A job does not stand idle for this long between its steps.
pub const LONG_PAUSE: Seconds = Seconds(6.0 * 3600.0);
/// A stamp this long after a start is likelier the next night's than that backup's end.
pub const NEXT_NIGHT: Seconds = Seconds(20.0 * 3600.0);
/// Past this many, a run's further events say nothing of it.
const MOST_EVENTS: usize = 500;

pub struct Segmenter {
    /// The runs before the current one that the rules have not finished with.
    pub earlier: Vec<Run>,
    current: Run,
    /// The latest stamp.
    now: Option<Stamp>,
    /// The latest stamp since gbak last ran, unless it was that of an end.
    free_clock: Option<Stamp>,
    /// Names from lines that come before their run's start.
    waiting_names: Names,
    pub habits: Habits,
    /// A line that ends an earlier run, and that run. Some tools back up several databases at once.
    resumed: Option<(usize, usize)>,
}

/// What a log's first run shows of all its runs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Habits {
    is_learned: bool,
    /// A stamp stands before each run, so a lone stamp between two runs is the later one's.
    pub stamps_lead: bool,
    /// The names of a run stand before its start.
    names_lead: bool,
}

impl Segmenter {
    pub fn new() -> Self {
        Self {
            earlier: Vec::new(),
            current: Run::new(Work::Nothing, 0, false),
            now: None,
            free_clock: None,
            waiting_names: Names::default(),
            habits: Habits::default(),
            resumed: None,
        }
    }

    pub fn current(&self) -> &Run {
        &self.current
    }

    /// Ends the last run.
    pub fn finish(&mut self) {
        self.open(Work::Nothing, usize::MAX, false);
    }

    pub fn push(&mut self, mut event: Event) {
        self.date_from_the_line_before(&mut event);
        if let Some(run) = self.earlier_run_of(&event) {
            self.resumed = Some((event.line, run));
            return self.earlier[run].events.push(event);
        }
        match &event.kind {
            Kind::Says(_) => return self.push_saying(event),
            Kind::Command(command) => return self.push_command((**command).clone(), event),
            Kind::Rated(rated) => self.make_room_for_rating(rated, &event),
            Kind::Names(names) => self.take_names(names),
            Kind::Period { start, .. } => self.make_room_for_period(*start, &event),
            Kind::Stamp if self.is_stamp_of_announcement(&event) => {
                self.current.began = event.stamp;
                self.append(event);
                return self.current.start_here();
            }
            Kind::Gap
                if matches!(
                    self.current.events.last(),
                    Some(Event {
                        kind: Kind::Gap,
                        ..
                    })
                ) =>
            {
                return;
            }
            _ => {}
        }
        self.append(event);
    }

    /// The run before the current one that this event's line ends, by its database's name.
    fn earlier_run_of(&self, event: &Event) -> Option<usize> {
        if let Some((line, run)) = self.resumed
            && line == event.line
        {
            return Some(run);
        }
        let Kind::Says(saying) = &event.kind else {
            return None;
        };
        let database = Some(saying.names.database.as_deref()?);
        if !event.is_end() || !self.current.conflicts_with(database, None) {
            return None;
        }
        let is_its = |run: &Run| {
            run.work == Work::Backup
                && run.database().is_some()
                && !run.conflicts_with(database, None)
        };
        let at = (0..self.earlier.len())
            .rev()
            .take(NEIGHBOURS / 2)
            .find(|&at| is_its(&self.earlier[at]))?;
        let run = &self.earlier[at];
        let age = run
            .began
            .zip(event.stamp)
            .and_then(|(began, now)| began.pause_until(now));
        (!run.has_ended() && !run.has_failed() && age < Some(NEXT_NIGHT)).then_some(at)
    }

    fn append(&mut self, event: Event) {
        if self.current.events.len() >= MOST_EVENTS {
            self.current.events.push(Event {
                kind: Kind::Gap,
                stamp: None,
                ..event
            });
            self.open(Work::Nothing, event.line, event.is_quoted);
        }
        self.now = event.stamp.or(self.now);
        if event.clock().is_some() {
            self.free_clock = if event.is_end() { None } else { event.stamp };
        }
        self.current.events.push(event);
    }

    fn open(&mut self, work: Work, line: usize, is_quoted: bool) {
        let mut run = Run::new(work, line, is_quoted);
        run.names = std::mem::take(&mut self.waiting_names);
        run.began = self.free_clock.take();
        if work != Work::Nothing && !self.habits.is_learned {
            self.habits = Habits {
                is_learned: true,
                stamps_lead: run.began.is_some(),
                names_lead: !run.names.is_empty(),
            };
        }
        self.earlier.push(std::mem::replace(&mut self.current, run));
    }

    /// The time from the latest stamp to this one.
    fn pause_before(&self, stamp: Option<Stamp>) -> Option<Seconds> {
        self.now?.pause_until(stamp?)
    }

    /// The time from the start of the current run to this stamp, or else to the latest.
    fn age_at(&self, stamp: Option<Stamp>) -> Option<Seconds> {
        self.current.began?.pause_until(stamp.or(self.now)?)
    }

    /// Whether the current run is only an announcement so far, which this work may fulfil.
    fn awaits(&self, work: Work, stamp: Option<Stamp>) -> bool {
        let run = &self.current;
        let is_alike = run.work == work || run.work == Work::Unknown;
        is_alike
            && run.output.is_none()
            && run.rated().is_none()
            && !run.has_ended()
            && self.age_at(stamp) < Some(NEXT_NIGHT)
    }

    /// `date /t` and `time /t` print a line each.
    fn date_from_the_line_before(&self, event: &mut Event) {
        let Some(stamp) = event.stamp.as_mut().filter(|stamp| stamp.date.is_none()) else {
            return;
        };
        let Some(last) = self
            .current
            .events
            .last()
            .filter(|last| last.line + 2 >= event.line)
        else {
            return;
        };
        if let Some(before) = last.stamp
            && (before.time.is_none()
                || before
                    .until(*stamp)
                    .is_some_and(|span| span.seconds < Seconds::MINUTE))
        {
            stamp.date = before.date;
        }
    }

    /// `echo Starting; date`, in a log that has no stamp before its first announcement.
    fn is_stamp_of_announcement(&self, event: &Event) -> bool {
        let run = &self.current;
        let follows_announcement = run
            .events
            .last()
            .is_some_and(|last| last.is_start() && last.stamp.is_none());
        follows_announcement
            && event.clock().is_some()
            && !self.habits.stamps_lead
            && !run.is_located()
    }

    fn take_names(&mut self, names: &Names) {
        let run = &self.current;
        let is_over =
            run.has_ended() || run.output.as_ref().is_some_and(|output| !output.is_open());
        if run.work == Work::Nothing || (is_over && self.habits.names_lead) {
            let older = std::mem::replace(&mut self.waiting_names, names.clone());
            self.waiting_names.fill_from(&older);
        } else {
            self.current.names.fill_from(names);
        }
    }

    fn push_command(&mut self, command: Invocation, event: Event) {
        let work = if command.is_restore {
            Work::Restore
        } else {
            Work::Backup
        };
        let run = &self.current;
        let is_at_once = self.pause_before(event.stamp) < Some(MOMENT);
        let fits = !run.conflicts_with(
            command.database.as_deref(),
            command.files.first().map(String::as_str),
        );
        // A script may print a command and its shell echo it.
        let is_echo =
            run.command.as_ref() == Some(&command) && is_at_once && run.trail().is_empty();
        // A tool may print the command only to explain a failure.
        let explains_failure =
            run.work == work && run.has_failed() && !run.is_located() && is_at_once;
        if fits && explains_failure {
            self.current.command = Some(command);
            return;
        }
        if !(fits && self.awaits(work, event.stamp) && (run.command.is_none() || is_echo)) {
            self.open(work, event.line, event.is_quoted);
        }
        let run = &mut self.current;
        run.work = work;
        run.line = event.line;
        run.command = Some(command);
        run.began = event.stamp.or(run.began);
        self.append(event);
        self.current.start_here();
    }

    fn make_room_for_rating(&mut self, rated: &Rated, event: &Event) {
        let work = Work::of(rated.work);
        let run = &self.current;
        let follows_output = run.output.is_some()
            && run.rated().is_none()
            && run.trail().iter().all(|event| event.clock().is_none());
        let fits = !run.conflicts_with(rated.names.database.as_deref(), None);
        if !(fits && (follows_output || self.awaits(work, event.stamp))) {
            self.open(work, event.line, event.is_quoted);
        }
        self.current.work = work;
        self.current.names.fill_from(&rated.names);
    }

    fn make_room_for_period(&mut self, start: Stamp, event: &Event) {
        let run = &self.current;
        let has_one = run
            .events
            .iter()
            .any(|event| matches!(event.kind, Kind::Period { .. }));
        if has_one || run.work == Work::Nothing {
            self.open(Work::Unknown, event.line, event.is_quoted);
        }
        self.now = Some(start);
    }
}
