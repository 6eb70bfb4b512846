//! A segment of a log: one backup or restore, and the events up to the next.

use super::event::{Event, Kind, Names};
use super::output::Output;
use super::shell::Invocation;
use super::wrapper::Rated;
use crate::ingest::sentence::Subject;
use crate::ingest::stamp::Stamp;
use crate::model::{Mode, Tool, file_name};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Work {
    Backup,
    Restore,
    /// Something started, and no line has yet said what.
    Unknown,
    /// The start of a log, or what follows a gap.
    Nothing,
}

#[derive(Debug)]
pub struct Run {
    pub work: Work,
    /// Its first line.
    pub line: usize,
    pub is_quoted: bool,
    pub events: Vec<Event>,
    /// Where among the events gbak itself ran, as closely as the log shows.
    pub core: Range<usize>,
    pub command: Option<Invocation>,
    pub output: Option<Box<Output>>,
    /// As the script's lines give them.
    pub names: Names,
    pub names_gbak: bool,
    /// The stamp of its start, as far as that was known when it was opened or announced.
    pub began: Option<Stamp>,
}

impl Work {
    pub fn of(subject: Subject) -> Self {
        match subject {
            Subject::Restore => Self::Restore,
            Subject::Backup | Subject::Gbak => Self::Backup,
            Subject::OtherWork | Subject::Chore | Subject::Unnamed => Self::Unknown,
        }
    }
}

impl Run {
    pub fn new(work: Work, line: usize, is_quoted: bool) -> Self {
        Self {
            work,
            line,
            is_quoted,
            events: Vec::new(),
            core: 0..0,
            command: None,
            output: None,
            names: Names::default(),
            names_gbak: false,
            began: None,
        }
    }

    /// A later line shows more closely where gbak started.
    pub fn start_here(&mut self) {
        self.core = self.events.len()..self.events.len();
    }

    /// The events after gbak ran.
    pub fn trail(&self) -> &[Event] {
        &self.events[self.core.end..]
    }

    pub fn is_named(&self) -> bool {
        matches!(self.work, Work::Backup | Work::Restore)
    }

    pub fn has_ended(&self) -> bool {
        self.trail().iter().any(Event::is_end)
    }

    pub fn has_failed(&self) -> bool {
        let script_says_so = self
            .trail()
            .iter()
            .filter_map(Event::own_act)
            .any(|act| act.is_failure());
        script_says_so
            || self
                .output
                .as_ref()
                .is_some_and(|output| output.error_line.is_some())
    }

    pub fn rated(&self) -> Option<(usize, &Rated)> {
        self.events.iter().find_map(|event| match &event.kind {
            Kind::Rated(rated) => Some((event.line, &**rated)),
            _ => None,
        })
    }

    /// Whether the log shows where gbak ran, and not only where a job with a backup in it started.
    pub fn is_located(&self) -> bool {
        self.output.is_some() || self.command.is_some() || self.rated().is_some()
    }

    /// The tool's own lines, unless they came after the script had reported the end.
    pub fn live_output(&self) -> Option<&Output> {
        let output = self.output.as_deref()?;
        self.trail()
            .first()
            .is_none_or(|event| event.line > output.first_line)
            .then_some(output)
    }

    pub fn is_tangled(&self) -> bool {
        self.output.as_ref().is_some_and(|output| output.is_tangled)
    }

    pub fn is_chained(&self) -> bool {
        self.command
            .as_ref()
            .is_some_and(|command| command.is_chained)
    }

    pub fn tool(&self) -> Tool {
        let commanded = self.command.as_ref().map(|command| command.tool);
        commanded
            .or(self.output.as_ref().map(|output| output.tool))
            .unwrap_or_default()
    }

    pub fn mode(&self) -> Mode {
        let printed = self.output.as_ref().map(|output| output.transcript.mode());
        printed
            .unwrap_or_default()
            .or(self.command.as_ref().map_or_default(|command| command.mode))
    }

    pub fn database(&self) -> Option<&str> {
        let printed = self
            .output
            .as_ref()
            .and_then(|output| output.transcript.database.as_deref());
        let commanded = self
            .command
            .as_ref()
            .and_then(|command| command.database.as_deref());
        printed.or(commanded).or(self.names.database.as_deref())
    }

    pub fn files(&self) -> &[String] {
        match (&self.output, &self.command) {
            (Some(output), _) if !output.transcript.files.is_empty() => &output.transcript.files,
            (_, Some(command)) if !command.files.is_empty() => &command.files,
            _ => self.names.file.as_slice(),
        }
    }

    /// Whether a line with these names cannot be about this run.
    pub fn conflicts_with(&self, database: Option<&str>, file: Option<&str>) -> bool {
        // A restore's lines name the original database as often as the new one.
        let other_database = self.work != Work::Restore && differ(self.database(), database);
        let other_file = file.is_some()
            && !self.files().is_empty()
            && self.files().iter().all(|own| differ(Some(own), file));
        other_database || other_file
    }

    /// Whether a neighbour is another step of the same job, and not the same backup on another night.
    pub fn is_other_step_than(&self, neighbour: &Self) -> bool {
        let is_restore = |run: &Self| run.work == Work::Restore;
        is_restore(self) != is_restore(neighbour) || differ(self.database(), neighbour.database())
    }
}

/// An alias and the file that it stands for are alike up to the extension.
fn differ(first: Option<&str>, second: Option<&str>) -> bool {
    let (Some(first), Some(second)) = (first.map(file_name), second.map(file_name)) else {
        return false;
    };
    let is_alias_of = |alias: &str, file: &str| {
        file.rsplit_once('.')
            .is_some_and(|(stem, _)| stem.eq_ignore_ascii_case(alias))
    };
    !first.eq_ignore_ascii_case(second)
        && !is_alias_of(first, second)
        && !is_alias_of(second, first)
}
