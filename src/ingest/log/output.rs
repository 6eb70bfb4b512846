//! The lines that gbak or nbackup printed in one run.

use crate::firebird::output::{Line, Message};
use crate::firebird::transcript::Transcript;
use crate::ingest::stamp::Stamp;
use crate::model::{Seconds, Tool};

/// Errors that only a restore has.
const RESTORE_ERRORS: [&str; 5] = [
    "already exists",
    "backup description record",
    "could not drop",
    "cannot commit index",
    "failed to create database",
];

#[derive(Debug, Default)]
pub struct Output {
    pub tool: Tool,
    pub transcript: Transcript,
    /// What nbackup prints.
    pub elapsed: Option<Seconds>,
    pub is_restore: bool,
    /// Whether it has more than errors.
    pub has_begun: bool,
    pub has_exited: bool,
    has_body: bool,
    /// Its lines are mixed with another backup's.
    pub is_tangled: bool,
    pub first_line: usize,
    pub last_line: usize,
    pub closing_line: Option<usize>,
    pub error_line: Option<usize>,
    /// The stamps that a logger put on the first line, on a restore's turn to the indexes, and on the closing line.
    pub first_stamp: Option<Stamp>,
    pub indexes_stamp: Option<Stamp>,
    pub closing_stamp: Option<Stamp>,
}

/// A line of nbackup's.
#[derive(Clone, Copy)]
pub enum NbackupLine<'a> {
    Elapsed(Seconds),
    Pages,
    Error(&'a str),
}

impl<'a> NbackupLine<'a> {
    /// Its errors have no tag, so most count only where it `was_commanded`.
    pub fn parse(text: &'a str, was_commanded: bool) -> Option<Self> {
        let (label, figure) = text
            .trim_end()
            .trim_end_matches(" sec")
            .rsplit_once([' ', '\t'])?;
        let label = label.trim_end();
        if label.ends_with("time elapsed") {
            return Some(Self::Elapsed(Seconds(figure.parse::<u32>().ok()?.into())));
        }
        if label.ends_with("page reads") || label.ends_with("page writes") {
            return Some(Self::Pages);
        }
        let is_error = text.starts_with("PROBLEM ON \"")
            || (was_commanded
                && ["Error ", "Failure:", "ERROR:"]
                    .iter()
                    .any(|&opening| text.contains(opening)));
        is_error.then_some(Self::Error(text.trim()))
    }
}

impl Output {
    pub fn new(tool: Tool, first_line: usize, first_stamp: Option<Stamp>) -> Self {
        Self {
            tool,
            first_line,
            first_stamp,
            ..Self::default()
        }
    }

    pub fn is_open(&self) -> bool {
        !self.transcript.closed && !self.has_exited
    }

    /// How long a restore went on after its last row.
    pub fn index_time(&self) -> Option<Seconds> {
        let by_stamps = || Some(self.indexes_stamp?.until(self.closing_stamp?)?.seconds);
        let time = self.transcript.index_time().or_else(by_stamps)?;
        (self.transcript.closed && time >= Seconds::ZERO).then_some(time)
    }

    pub fn has_restore_error(&self) -> bool {
        let error = self.transcript.error.as_deref().unwrap_or_default();
        RESTORE_ERRORS.iter().any(|words| error.contains(words))
    }

    /// Whether a line of gbak's belongs to this run. `is_interrupted` is whether a script spoke in between.
    pub fn continues_with(&self, message: Message<'_>, is_interrupted: bool) -> bool {
        let is_fresh =
            self.is_open() && !self.has_begun && self.transcript.error.is_none() && !is_interrupted;
        let is_alike =
            self.is_open() && (!self.has_begun || self.is_restore == message.is_of_a_restore());
        // After a backup's closing line, an error may be the next night's failure to attach.
        let may_yet_fail = !is_interrupted && (!self.transcript.closed || self.is_restore);
        match message {
            _ if self.tool != Tool::Gbak => false,
            Message::Version => false,
            Message::Header(_) | Message::Readied(_) => is_fresh,
            Message::Creating(_) => is_alike && !self.has_body,
            // A restore opens each part of a split backup as it gets there.
            Message::Opened(file) => {
                is_fresh
                    || (is_alike
                        && !is_interrupted
                        && self.transcript.files.iter().all(|known| known != file))
            }
            Message::Workers(_) | Message::PageSize(..) => self.is_open(),
            Message::Error(text) if self.transcript.closed => {
                may_yet_fail && text.starts_with("Database is not online")
            }
            Message::Error(_) => may_yet_fail && !self.has_exited,
            Message::Exiting => may_yet_fail,
            Message::Total | Message::FileIsOk | Message::Other => {
                !is_interrupted || self.is_open()
            }
            _ => is_alike && (self.transcript.error.is_none() || !is_interrupted),
        }
    }

    pub fn push(&mut self, number: usize, line: &Line<'_>) {
        self.transcript.push(line, None);
        self.last_line = number;
        self.is_restore |= line.message.is_of_a_restore();
        match line.message {
            Message::Error(_) | Message::Exiting => {
                self.error_line.get_or_insert(number);
                self.has_exited |= line.message == Message::Exiting;
            }
            Message::Header(_)
            | Message::Version
            | Message::Other
            | Message::Total
            | Message::FileIsOk => {}
            Message::Closing(_) | Message::GoingHome => {
                self.closing_line = Some(number);
                self.has_begun = true;
            }
            message => {
                self.has_begun = true;
                self.has_body |= matches!(
                    message,
                    Message::Writing | Message::TableData(_) | Message::Records(_)
                );
            }
        }
    }

    pub fn push_nbackup(&mut self, number: usize, line: NbackupLine<'_>) {
        self.last_line = number;
        match line {
            NbackupLine::Elapsed(time) => {
                self.elapsed = (time > Seconds::ZERO).then_some(time);
                self.closing_line = Some(number);
                self.transcript.closed = true;
                self.has_begun = true;
            }
            NbackupLine::Error(text) => {
                self.transcript.add_error(text);
                self.error_line.get_or_insert(number);
            }
            NbackupLine::Pages => {}
        }
    }
}
