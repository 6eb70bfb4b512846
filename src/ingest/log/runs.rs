//! Turns lines into a sequence of runs with the script's lines between them.

use super::REACH;
use super::script::ScriptLine;
use super::shell::Invocation;
use crate::firebird::output::{Line, Message};
use crate::firebird::transcript::Transcript;
use crate::ingest::stamp::Stamp;
use crate::model::{Seconds, Tool};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// The tool's own lines.
    Output,
    /// An echoed command.
    Command,
    /// A script's line that says a backup starts.
    Phrase,
}

#[derive(Debug)]
pub struct Run {
    pub origin: Origin,
    pub line: usize,
    pub quoted: bool,
    /// What is known apart from the output.
    pub invocation: Invocation,
    pub transcript: Transcript,
    /// What nbackup prints.
    pub elapsed: Option<Seconds>,
    /// The stamps that a logger put on the first and the closing line.
    pub first_stamp: Option<Stamp>,
    pub closing_stamp: Option<Stamp>,
    /// Its lines are mixed with another backup's.
    pub is_tangled: bool,
    pub has_exited: bool,
    has_body: bool,
    /// Whether it has more than errors.
    has_begun: bool,
}

#[derive(Debug)]
pub enum Item {
    Script(Box<ScriptLine>),
    Run(Box<Run>),
    /// Lines that were not read, because no backup was near.
    Gap,
}

impl Item {
    pub fn script(&self) -> Option<&ScriptLine> {
        if let Self::Script(line) = self {
            Some(line)
        } else {
            None
        }
    }

    pub fn run(&self) -> Option<&Run> {
        if let Self::Run(run) = self {
            Some(run)
        } else {
            None
        }
    }
}

impl Run {
    fn new(origin: Origin, line: usize, quoted: bool, invocation: Invocation) -> Box<Self> {
        Box::new(Self {
            origin,
            line,
            quoted,
            invocation,
            transcript: Transcript::default(),
            elapsed: None,
            first_stamp: None,
            closing_stamp: None,
            is_tangled: false,
            has_exited: false,
            has_body: false,
            has_begun: false,
        })
    }

    pub fn database(&self) -> Option<&str> {
        self.transcript
            .database
            .as_deref()
            .or(self.invocation.database.as_deref())
    }

    pub fn files(&self) -> &[String] {
        if self.transcript.files.is_empty() {
            &self.invocation.files
        } else {
            &self.transcript.files
        }
    }

    pub fn is_only_errors(&self) -> bool {
        self.origin == Origin::Output && !self.has_begun
    }

    /// Whether a line of gbak's belongs to this run. `interrupted` is whether a script spoke in between.
    fn continues_with(&self, message: Message<'_>, interrupted: bool) -> bool {
        let (is_restore, closed) = (self.invocation.is_restore, self.transcript.closed);
        let is_open = !closed && !self.has_exited && !is_restore;
        let is_fresh = is_open
            && !self.has_body
            && self.database().is_none()
            && self.transcript.error.is_none()
            && !interrupted;
        match message {
            _ if self.origin != Origin::Output || self.invocation.tool != Tool::Gbak => false,
            Message::Version => false,
            Message::Header(_) | Message::Readied(_) => is_fresh,
            Message::Restoring => is_fresh || (is_restore && !interrupted),
            Message::PageSize(..) | Message::Workers(_) if is_restore => true,
            Message::Creating(_) => is_open && !self.has_body,
            // After the closing line, an error may be the next night's failure to attach.
            Message::Error(_) => !closed && !self.has_exited && !interrupted,
            Message::Exiting => !closed && !interrupted,
            Message::Total | Message::FileIsOk | Message::Other => !interrupted || is_open,
            _ => is_open,
        }
    }
}

#[derive(Default)]
pub struct Runs {
    pub items: Vec<Item>,
    /// The position of the latest run with output of its own, and of the one before it.
    latest: [Option<usize>; 2],
}

impl Runs {
    fn run_at(&mut self, position: Option<usize>) -> Option<&mut Run> {
        if let Item::Run(run) = self.items.get_mut(position?)? {
            Some(run)
        } else {
            None
        }
    }

    pub fn current(&mut self) -> Option<&mut Run> {
        self.run_at(self.latest[0])
    }

    fn open(&mut self, number: usize, quoted: bool, tool: Tool) {
        self.latest = [Some(self.items.len()), self.latest[0]];
        self.items.push(Item::Run(Run::new(
            Origin::Output,
            number,
            quoted,
            Invocation {
                tool,
                ..Invocation::default()
            },
        )));
    }

    pub fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Item>)) {
        change(&mut self.items);
        let has_output = |at: &usize| {
            self.items[*at]
                .run()
                .is_some_and(|run| run.origin == Origin::Output)
        };
        let mut latest = (0..self.items.len()).rev().filter(has_output);
        self.latest = [latest.next(), latest.next()];
    }

    pub fn push_output(&mut self, number: usize, line: &Line<'_>) {
        let since = self.latest[0].map_or(self.items.len(), |position| position + 1);
        let speaks = |item: &Item| {
            item.script().is_none_or(|said| {
                line.prefix.len() < 8 && said.stamp.is_some() || said.says.backup
            })
        };
        let interrupted = self.items[since..].iter().any(speaks);
        if line.message == Message::FileIsOk
            && self.current().is_some_and(|run| run.is_only_errors())
        {
            // The errors were about closing the database, after a good backup.
            self.items.truncate(since - 1);
            self.latest = [self.latest[1], None];
            return;
        }
        if self
            .current()
            .is_some_and(|run| run.continues_with(line.message, interrupted))
        {
            self.items.truncate(since);
        } else if matches!(
            line.message,
            Message::Total | Message::FileIsOk | Message::Other
        ) {
            return;
        } else {
            let is_tangled =
                matches!(line.message, Message::Closing(_)) && !interrupted && self.untangle();
            self.open(number, line.prefix.starts_with('>'), Tool::Gbak);
            if let Some(run) = self.current() {
                (run.first_stamp, run.is_tangled) = (Stamp::find(line.prefix), is_tangled);
            }
        }
        let Some(run) = self.current() else { return };
        run.transcript.push(line, None);
        run.has_begun |= !matches!(
            line.message,
            Message::Error(_)
                | Message::Exiting
                | Message::Header(_)
                | Message::Version
                | Message::Other
        );
        match line.message {
            Message::Restoring => run.invocation.is_restore = true,
            Message::Closing(_) => {
                (run.line, run.closing_stamp) = (number, Stamp::find(line.prefix))
            }
            Message::Exiting => run.has_exited = true,
            Message::Writing | Message::TableData(_) | Message::Records(_) => run.has_body = true,
            _ => {}
        }
    }

    /// A second closing line after two starts: two backups wrote into one log at once, and
    /// nothing says which ended first.
    fn untangle(&mut self) -> bool {
        let [later, earlier] = self.latest;
        let was_left_open = |run: &mut Run| {
            !run.transcript.closed && run.transcript.error.is_none() && !run.invocation.is_restore
        };
        let Some(earlier) = earlier.filter(|_| self.run_at(earlier).is_some_and(was_left_open))
        else {
            return false;
        };
        self.items[earlier] = Item::Gap;
        self.run_at(later)
            .map(|run| run.is_tangled = true)
            .is_some()
    }

    /// Returns whether the line was nbackup's.
    pub fn push_nbackup(&mut self, number: usize, text: &str) -> bool {
        let after = |opening: &str| text.split_once(opening).map(|(_, rest)| rest.trim());
        let elapsed = after("time elapsed")
            .and_then(|rest| rest.strip_suffix("sec")?.trim().parse::<u32>().ok());
        let commanded = self
            .items
            .iter()
            .rev()
            .take(4)
            .find_map(Item::run)
            .is_some_and(|run| {
                run.origin == Origin::Command && run.invocation.tool == Tool::Nbackup
            });
        let is_error = text.contains("PROBLEM ON \"")
            || (commanded
                && ["Error ", "Failure:", "ERROR:"]
                    .iter()
                    .any(|&opening| text.contains(opening)));
        if elapsed.is_none() && !is_error {
            return after("page reads")
                .or(after("page writes"))
                .is_some_and(|pages| pages.parse::<u64>().is_ok());
        }
        let follows_error = self
            .items
            .iter()
            .rev()
            .take(8)
            .take_while(|item| item.script().is_none_or(|line| line.stamp.is_none()))
            .find_map(Item::run);
        if !(is_error
            && follows_error
                .is_some_and(|run| run.is_only_errors() && run.invocation.tool == Tool::Nbackup))
        {
            self.open(number, text.starts_with('>'), Tool::Nbackup);
        }
        if let Some(run) = self.current() {
            (run.transcript.closed, run.has_begun) = (!is_error, !is_error);
            run.elapsed = elapsed
                .filter(|&seconds| seconds > 0)
                .map(|seconds| Seconds(seconds.into()));
            if is_error {
                run.transcript.add_error(text.trim());
            }
        }
        true
    }

    pub fn push_script(&mut self, mut line: ScriptLine) {
        // `date /t` and `time /t` print a line each.
        if let Some(stamp) = line.stamp.as_mut().filter(|stamp| stamp.date.is_none()) {
            let before = self
                .items
                .iter()
                .rev()
                .take(2)
                .map_while(Item::script)
                .find_map(|line| line.stamp);
            let is_just_before = |before: &Stamp| {
                before
                    .time
                    .zip(stamp.time)
                    .is_none_or(|(then, now)| (0..60).contains(&(now - then).num_seconds()))
            };
            stamp.date = before.filter(is_just_before).and_then(|before| before.date);
        }
        let says = line.says;
        let announces = says.start
            && !says.end
            && !says.other_work
            && (says.backup || line.backup_file.is_some());
        let run = match line.invocation.clone() {
            Some(invocation) => Some((Origin::Command, invocation)),
            None => (announces && line.clock().is_some()).then(|| {
                let (database, files) = (
                    line.database.clone(),
                    line.backup_file.iter().cloned().collect(),
                );
                (
                    Origin::Phrase,
                    Invocation {
                        database,
                        files,
                        ..Invocation::default()
                    },
                )
            }),
        };
        let run = run.map(|(origin, invocation)| {
            Item::Run(Run::new(origin, line.number, line.quoted, invocation))
        });
        self.items.push(Item::Script(Box::new(line)));
        self.items.extend(run);
        self.shorten_monologue();
    }

    /// Of a long stretch of script lines, only the ends can be near a run.
    fn shorten_monologue(&mut self) {
        let length = self.items.len();
        if length.is_multiple_of(REACH)
            && let Some(start) = length.checked_sub(3 * REACH)
            && self.items[start..]
                .iter()
                .all(|item| item.script().is_some())
        {
            let follows_gap = self.items[..start]
                .iter()
                .rev()
                .find(|item| item.script().is_none())
                .is_some_and(|item| matches!(item, Item::Gap));
            let needless = if follows_gap { start } else { start + REACH }..length - REACH;
            self.items
                .splice(needless, (!follows_gap).then_some(Item::Gap));
        }
    }
}
