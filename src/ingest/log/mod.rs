//! Logs of gbak, nbackup and the scripts around them.
//!
//! `envelope` unwraps a line. `script`, `shell` and `wrapper` turn it into events, unless it is the
//! tool's own `output`. `segment` groups those into runs, `rules` read each run in its `setting`,
//! and `records` keeps the result.

mod edges;
mod envelope;
mod event;
mod output;
mod reach;
mod records;
mod rules;
mod run;
mod script;
mod segment;
mod setting;
mod shell;
mod wrapper;

use super::Options;
use super::found::Found;
use super::secrets::quotable;
use super::stamp::StampReader;
use crate::firebird::output::{Line, Message};
use crate::model::Tool;
use envelope::Unwrapped;
use event::{Event, Kind};
use output::NbackupLine;
use reach::Reach;
use records::Records;
use script::ScriptReader;
use segment::Segmenter;
use setting::{NEIGHBOURS, Setting};
use std::sync::Arc;
use wrapper::{OwnLines, Reading};

/// Runs are read this many at a time, and then forgotten.
const RUNS_HELD: usize = 200;

pub struct LogReader {
    reach: Reach,
    own_lines: OwnLines,
    script: ScriptReader,
    segmenter: Segmenter,
    records: Records,
    /// The first half of a line of gbak's that a mail program wrapped.
    wrapped: Option<(usize, Unwrapped<'static>)>,
    /// The segmenter's runs before this one have been read.
    next_run: usize,
    counted_records: usize,
    has_output: bool,
}

impl LogReader {
    pub fn new(source: &Arc<str>, options: &Options) -> Self {
        Self {
            reach: Reach::default(),
            own_lines: OwnLines::default(),
            script: ScriptReader {
                stamps: StampReader::new(options.zone.is_some()),
            },
            segmenter: Segmenter::new(),
            records: Records::new(source, options.explains),
            wrapped: None,
            next_run: 0,
            counted_records: 0,
            has_output: false,
        }
    }

    /// Whether a line may be about a backup.
    pub fn may_concern(line: &str) -> bool {
        reach::has_sign(line)
    }

    /// Whether any line so far was gbak's own.
    pub fn has_output(&self) -> bool {
        self.has_output
    }

    pub fn push(&mut self, number: usize, raw: &str) {
        for line in envelope::lines_in(raw) {
            let mut line = envelope::unwrap(line);
            let glued = line.take_glued();
            self.push_unwrapped(number, line);
            if let Some(glued) = glued {
                self.push_unwrapped(number, glued);
            }
        }
        if self.segmenter.earlier.len() > RUNS_HELD {
            self.read_runs(self.segmenter.earlier.len() - NEIGHBOURS);
        }
    }

    /// The line belongs to something else, such as a benchmark.
    pub fn push_gap(&mut self, line: usize) {
        self.reach.forget();
        self.segmenter.push(Event {
            line,
            stamp: None,
            is_quoted: false,
            kind: Kind::Gap,
        });
    }

    pub fn note_omission(&mut self) {
        self.segmenter.note_omission();
    }

    fn push_unwrapped(&mut self, number: usize, line: Unwrapped<'_>) {
        if let Some((first_number, mut first_half)) = self.wrapped.take() {
            let is_second_half = tool_line(&line.text).is_none()
                && ["for backup", "written"]
                    .iter()
                    .any(|&ending| line.text.trim_end().ends_with(ending));
            if is_second_half {
                first_half.text = format!("{} {}", first_half.text.trim_end(), line.text).into();
            }
            if let Some(whole) = tool_line(&first_half.text) {
                self.push_output(first_number, &first_half, &whole);
            }
            if is_second_half {
                return;
            }
        }
        match tool_line(&line.text) {
            Some(Line {
                message: Message::Readied(None) | Message::Closing(None),
                ..
            }) => self.wrapped = Some((number, line.into_owned())),
            Some(parsed) => self.push_output(number, &line, &parsed),
            None if line.text.trim().is_empty() => {}
            None => self.push_other(number, line),
        }
    }

    fn push_output(&mut self, number: usize, line: &Unwrapped<'_>, parsed: &Line<'_>) {
        self.has_output = true;
        self.come_within_reach(line);
        self.keep_text(number, &line.text);
        self.segmenter
            .push_output(number, parsed, line.is_quoted, &mut self.script.stamps);
    }

    fn push_other(&mut self, number: usize, line: Unwrapped<'_>) {
        if self.reach.is_renewed_by(&line) {
            self.come_within_reach(&line);
        }
        if self.reach.takes(&line) {
            self.push_script_line(number, &line);
        } else {
            self.reach.hold(number, line.into_owned());
        }
    }

    fn come_within_reach(&mut self, sign: &Unwrapped<'_>) {
        let (has_gap, held) = self.reach.renew(sign);
        if let (true, Some((first, _))) = (has_gap, held.front()) {
            self.push_gap(*first);
        }
        for (number, line) in held {
            self.push_script_line(number, &line);
        }
    }

    fn push_script_line(&mut self, number: usize, line: &Unwrapped<'_>) {
        self.keep_text(number, &line.text);
        let is_quoted = line.is_quoted;
        match self.own_lines.read(number, &line.text) {
            Reading::NotOurs => {}
            Reading::Ours => return,
            Reading::Rated(number, rated) => {
                let prefix = line
                    .text
                    .split_once("gbakmeter: ")
                    .map(|(prefix, _)| prefix);
                let stamp = prefix.and_then(|prefix| self.script.stamps.read(prefix));
                return self.segmenter.push(Event {
                    line: number,
                    stamp,
                    is_quoted,
                    kind: Kind::Rated(Box::new(rated)),
                });
            }
        }
        let run = self.segmenter.current();
        if let Some(nbackups) = NbackupLine::parse(
            &line.text,
            run.tool() == Tool::Nbackup && run.trail().is_empty(),
        ) {
            return self.segmenter.push_nbackup(number, nbackups, is_quoted);
        }
        let mut events = Vec::new();
        self.script.read(number, line, &mut events);
        for event in events {
            self.segmenter.push(event);
        }
    }

    fn keep_text(&mut self, number: usize, text: &str) {
        if let Some(lines) = &mut self.records.quotable {
            lines.insert(number, quotable(text));
        }
    }

    /// Reads the runs before `end`, and forgets those that no later run will look at.
    fn read_runs(&mut self, end: usize) {
        let runs = &mut self.segmenter.earlier;
        for at in self.next_run..end {
            self.records.add(Setting {
                run: &runs[at],
                earlier: &runs[..at],
                later: &runs[at + 1..],
                habits: self.segmenter.habits,
            });
        }
        let needless = end.saturating_sub(NEIGHBOURS);
        if let (Some(lines), Some(oldest)) = (&mut self.records.quotable, runs.get(needless)) {
            *lines = lines.split_off(&oldest.line);
        }
        runs.drain(..needless);
        self.next_run = end - needless;
    }

    pub fn take_count_of_records(&mut self) -> usize {
        let measured = &self.records.found.measured;
        let count = measured.backups.len() + measured.restores.len();
        count - std::mem::replace(&mut self.counted_records, count)
    }

    pub fn finish(mut self) -> Found {
        self.push_unwrapped(usize::MAX, envelope::unwrap(""));
        self.segmenter.finish();
        self.read_runs(self.segmenter.earlier.len());
        self.records
            .found
            .evidence
            .merge(self.script.stamps.evidence);
        self.records.finish()
    }
}

/// "02:00 gbak: starting" is a script's line, though it has gbak's tag.
fn tool_line(text: &str) -> Option<Line<'_>> {
    let line = Line::parse(text)?;
    let is_scripts = line.message == Message::Other
        && line.times[0].is_none()
        && text.contains("gbak: ")
        && !text.contains("gbak:  ")
        && !text.contains("gbak: WARNING");
    // Our wrapper quotes gbak's error.
    (!is_scripts && !line.prefix.contains("gbakmeter: ")).then_some(line)
}
