//! Where a line of gbak's or nbackup's belongs.

use super::{LONG_PAUSE, Segmenter};
use crate::firebird::output::{Line, Message};
use crate::ingest::log::event::{Event, Kind};
use crate::ingest::log::output::{NbackupLine, Output};
use crate::ingest::log::run::Work;
use crate::ingest::sentence::Subject;
use crate::ingest::stamp::{Stamp, StampReader};
use crate::model::Tool;

/// A shorter text before gbak's tag is no stamp.
const SHORTEST_STAMP: usize = 8;

impl Segmenter {
    pub fn push_output(
        &mut self,
        number: usize,
        line: &Line<'_>,
        is_quoted: bool,
        stamps: &mut StampReader,
    ) {
        let message = line.message;
        let is_stamped = line.prefix.len() >= SHORTEST_STAMP;
        let is_interrupted = self.is_interrupted(is_stamped);
        let mut own_stamp = || {
            if is_stamped {
                stamps.read(line.prefix)
            } else {
                None
            }
        };
        if message == Message::FileIsOk {
            return self.withdraw_errors();
        }
        if self.output_continues(message, is_interrupted) {
            self.current.core.end = self.current.core.end.max(self.events_before_live_line());
        } else {
            let is_a_second_closing = matches!(message, Message::Closing(_)) && !is_interrupted;
            let opens_nothing = matches!(message, Message::Total | Message::Other);
            if opens_nothing || (is_a_second_closing && self.close_tangled_run(number, line)) {
                return;
            }
            let output = Output::new(Tool::Gbak, number, own_stamp());
            self.begin_output(output, message, is_quoted);
        }
        let Some(output) = &mut self.current.output else {
            return;
        };
        output.push(number, line);
        if message == Message::CreatingIndexes {
            output.indexes_stamp = own_stamp();
        }
        if matches!(
            message,
            Message::Closing(_) | Message::GoingHome | Message::Exiting
        ) {
            output.closing_stamp = own_stamp();
            self.now = output.closing_stamp.or(self.now);
        }
        if output.is_restore || (!output.has_begun && output.has_restore_error()) {
            self.current.work = Work::Restore;
        } else if output.has_begun {
            self.current.work = Work::Backup;
        }
    }

    pub fn push_nbackup(&mut self, number: usize, line: NbackupLine<'_>, is_quoted: bool) {
        let output = self.current.output.as_ref();
        let goes_on = output.is_some_and(|output| {
            output.tool == Tool::Nbackup && (output.is_open() || matches!(line, NbackupLine::Pages))
        });
        if !goes_on || self.is_interrupted(false) {
            if matches!(line, NbackupLine::Pages) {
                return;
            }
            self.begin_output(
                Output::new(Tool::Nbackup, number, None),
                Message::Writing,
                is_quoted,
            );
        }
        if let Some(output) = &mut self.current.output {
            output.push_nbackup(number, line);
        }
    }

    /// Routine lines were left out, so nothing may be added up from the others.
    pub fn note_omission(&mut self) {
        if let Some(output) = &mut self.current.output {
            output.transcript.has_gaps = true;
        }
    }

    fn events_since_output(&self) -> impl Iterator<Item = &Event> {
        let last_line = self
            .current
            .output
            .as_ref()
            .map_or(0, |output| output.last_line);
        self.current
            .events
            .iter()
            .rev()
            .take_while(move |event| event.line > last_line)
    }

    /// Where a logger stamps every line, a stamp alone is no word of the script's.
    fn is_interrupted(&self, is_stamped: bool) -> bool {
        self.events_since_output().any(|event| {
            let is_named = event.own_act().is_some() && !event.is_about(Subject::Unnamed);
            is_named
                || matches!(event.kind, Kind::Gap | Kind::Rated(_))
                || (event.stamp.is_some() && !is_stamped)
        })
    }

    /// A script may print a sign of life while gbak runs, but not an end, and not for hours.
    fn output_continues(&self, message: Message<'_>, is_interrupted: bool) -> bool {
        let Some(output) = &self.current.output else {
            return false;
        };
        let stamps = self.events_since_output().filter_map(Event::clock);
        let is_another_night = || {
            stamps.last().is_some_and(|first| {
                first.pause_until(self.now.unwrap_or(first)) >= Some(LONG_PAUSE)
            })
        };
        let is_over = is_interrupted
            && (self.events_since_output().any(Event::is_end)
                || is_another_night()
                || self.age_at(None) >= Some(super::NEXT_NIGHT));
        !is_over && output.continues_with(message, is_interrupted)
    }

    /// Events between two lines of a running gbak are neither its start nor its end.
    fn events_before_live_line(&self) -> usize {
        let is_running = self.current.live_output().is_some_and(Output::is_open);
        if is_running {
            self.current.events.len()
        } else {
            0
        }
    }

    fn begin_output(&mut self, output: Output, first: Message<'_>, is_quoted: bool) {
        let is_error = matches!(first, Message::Error(_) | Message::Exiting);
        let work = match first {
            _ if first.is_of_a_restore() => Work::Restore,
            // These may open either, so they are of whatever was announced.
            Message::Error(_) | Message::Exiting | Message::Header(_) | Message::Version
                if self.current.is_named() =>
            {
                self.current.work
            }
            _ => Work::Backup,
        };
        let database = if let Message::Readied(database) = first {
            database
        } else {
            None
        };
        let fits = !self.current.conflicts_with(database, None);
        if fits && self.is_printed_afterwards(work, is_error, output.first_stamp) {
            self.current.work = work;
        } else {
            let had_other_work = self.current.command.is_some()
                && self.current.trail().iter().any(Event::is_other_work);
            if !fits || had_other_work || !self.awaits(work, output.first_stamp) {
                let is_unknown = matches!(first, Message::Header(_) | Message::Version) || is_error;
                self.open(
                    if is_unknown { Work::Backup } else { work },
                    output.first_line,
                    is_quoted,
                );
            } else {
                self.current.work = work;
            }
            // The tail of a log is printed long after gbak started, and other lines may come between.
            let is_head = matches!(
                first,
                Message::Version | Message::Header(_) | Message::Readied(_) | Message::Opened(_)
            );
            if is_head || self.has_seen_other_work() {
                self.current.start_here();
            }
            self.current.core.end = self.current.events.len();
            self.current.is_quoted = is_quoted;
        }
        self.free_clock = None;
        self.now = output.first_stamp.or(self.now);
        self.current.output = Some(Box::new(output));
    }

    /// A script may report the end first, and then print gbak's log, its tail, or only its errors.
    fn is_printed_afterwards(&self, work: Work, is_error: bool, stamp: Option<Stamp>) -> bool {
        let run = &self.current;
        let Some(end) = run.trail().iter().find(|event| event.is_end()) else {
            return false;
        };
        let was_announced = run.events[..run.core.start].iter().any(Event::is_start);
        let idle = end
            .stamp
            .zip(stamp.or(self.now))
            .and_then(|(ended, now)| ended.pause_until(now));
        (run.work == work || run.work == Work::Unknown)
            && run.output.is_none()
            && run.rated().is_none()
            && idle < Some(LONG_PAUSE)
            && if is_error {
                run.has_failed() || !self.has_seen_other_work()
            } else {
                was_announced
            }
    }

    /// "Error closing database, but backup file is OK": the errors before it were no new run's.
    fn withdraw_errors(&mut self) {
        let is_only_errors = self
            .current
            .output
            .as_ref()
            .is_some_and(|output| !output.has_begun);
        if is_only_errors
            && self.current.events.is_empty()
            && let Some(closed) = self.earlier.pop()
        {
            self.current = closed;
        }
    }

    /// A second closing line after two starts: two backups wrote into one log at once, and nothing
    /// says which ended first.
    fn close_tangled_run(&mut self, number: usize, line: &Line<'_>) -> bool {
        let earlier = self.earlier.last_mut().and_then(|run| run.output.as_mut());
        let (Some(earlier), Some(later)) = (earlier, &mut self.current.output) else {
            return false;
        };
        if !earlier.is_open() || earlier.is_restore || earlier.error_line.is_some() {
            return false;
        }
        earlier.push(number, line);
        earlier.is_tangled = true;
        later.is_tangled = true;
        true
    }
}
