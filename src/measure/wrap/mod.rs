//! Times the user's own gbak command without changing what it does.
//!
//! The command inherits our streams, signal settings and limits as we got them. Nothing that it
//! writes passes through this process, and it does not depend on this process to go on.

mod files;
mod messages;

pub use messages::pass_errors_on;

use super::sampler::Sampler;
use super::writer::Writer;
use crate::firebird::command::GbakCommand;
use crate::firebird::transcript::Transcript;
use crate::model::{Answer, Backup, Basis, Bytes, Code, Evidence, Moment, Route, Seconds, Status};
use crate::os::{self, Inheritance, Wrapped};
use files::{Files, Written};
use messages::Messages;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant, SystemTime};

/// A wait that overruns by this much means that we were paused, and may have missed the end.
const LONGEST_OVERRUN: Duration = Duration::from_secs(1);
/// A process's start is known to a clock tick.
const START_SLACK: Duration = Duration::from_millis(50);
const SHORTEST_SEARCH_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_SEARCH_PAUSE: Duration = Duration::from_secs(1);

/// A gbak backup within the user's command.
pub struct Plan<'a> {
    pub command: &'a mut Command,
    pub gbak: &'a GbakCommand,
    /// Another program starts gbak, as in `nice gbak …`.
    pub has_launcher: bool,
    pub inheritance: Inheritance,
}

/// A command that has ended. `describe` it only after the exit code is safe.
pub struct Ended {
    pub status: ExitStatus,
    writer: Writer,
    files: Files,
    messages: Messages,
    watched: Option<Watched>,
    started: SystemTime,
    elapsed: Duration,
}

/// What was seen while it ran.
struct Watched {
    /// When gbak itself started, if its process was found. A launcher may first wait, as flock does.
    gbak_started: Option<SystemTime>,
    gbak_runs_on: bool,
    passed_to_write: Option<Bytes>,
    saw_the_end: bool,
    route: Option<Route>,
    evidence: Evidence,
}

pub fn writer_of(gbak: &GbakCommand) -> Writer {
    Writer { id: None, started: None, command: gbak.clone(), folder: std::env::current_dir().ok() }
}

/// Runs the command to its end. Fails only if it cannot be started.
pub fn run(plan: Plan<'_>) -> io::Result<Ended> {
    let writer = writer_of(plan.gbak);
    let files = Files::of(&writer);
    let mut messages = Messages::of(&writer);
    let sampler = catch_unwind(|| Sampler::prepare(writer.subject(files.first()), false));

    messages.catch_errors(plan.command);
    let (started, began) = (SystemTime::now(), Instant::now());
    let child = Wrapped::start(plan.command, plan.inheritance);
    // Our copy of the spool's writing end must not keep the courier waiting.
    plan.command.stderr(std::process::Stdio::inherit());
    let mut child = child?;

    // Whatever goes wrong in measuring, we go on waiting for the command.
    let watch = || Some(watch(&mut child, sampler.ok()?, &writer, &files, plan.has_launcher, started));
    let watched = catch_unwind(AssertUnwindSafe(watch)).unwrap_or(None);
    while !child.ends_within(LONGEST_SEARCH_PAUSE) {}
    let elapsed = began.elapsed();
    Ok(Ended { status: child.status()?, writer, files, messages, watched, started, elapsed })
}

fn watch(
    child: &mut Wrapped,
    mut sampler: Sampler,
    writer: &Writer,
    files: &Files,
    has_launcher: bool,
    started: SystemTime,
) -> Watched {
    let mut gbak = if has_launcher { None } else { Some((child.id(), started)) };
    sampler.begin(gbak.map(|(id, _)| id));
    let mut search_pause = SHORTEST_SEARCH_PAUSE;
    let saw_the_end = loop {
        let (pause, since) = (if gbak.is_some() { sampler.rest() } else { search_pause }, Instant::now());
        if child.ends_within(pause) {
            break since.elapsed() < pause + LONGEST_OVERRUN;
        }
        if gbak.is_none() {
            gbak = launched(writer, started);
            gbak.inspect(|&(id, _)| sampler.begin(Some(id)));
            search_pause = (search_pause * 3 / 2).min(LONGEST_SEARCH_PAUSE);
        }
        sampler.tick(files.progress());
        if since.elapsed() > pause + LONGEST_OVERRUN && child.ends_within(Duration::ZERO) {
            break false;
        }
    };
    Watched {
        gbak_started: gbak.map(|(_, at)| at.max(started)),
        gbak_runs_on: gbak.is_some_and(|(id, _)| id != child.id() && !os::threads(id).is_empty()),
        // A process's count includes that of the children it has reaped.
        passed_to_write: gbak.and_then(|_| os::bytes_written(child.id())),
        saw_the_end,
        route: sampler.route,
        evidence: sampler.finish(),
    }
}

/// The process that a launcher has started for our command, and when.
fn launched(writer: &Writer, started: SystemTime) -> Option<(u32, SystemTime)> {
    let is_ours = |other: &Writer| {
        other.command.database() == writer.command.database()
            && other.command.files().eq(writer.command.files())
            && other.started >= started.checked_sub(START_SLACK)
    };
    let gbak = Writer::all().find(is_ours)?;
    gbak.id.zip(gbak.started)
}

/// A backup that failed, with no password in its cause.
pub fn failure(writer: &Writer, cause: &str, started: SystemTime) -> Backup {
    let from_environment = std::env::var("ISC_PASSWORD").ok();
    let secrets = writer.command.secrets().chain(from_environment.as_deref());
    let mut cause = cause.to_owned();
    for secret in secrets.filter(|secret| !secret.is_empty()) {
        cause = masked(&cause, secret);
    }
    named(Backup { status: Status::Failed, error: Some(cause), ..Backup::default() }, writer, started)
}

/// gbak echoes a mistyped switch in capitals. Hiding a part of a longer word would give the password away.
fn masked(text: &str, secret: &str) -> String {
    let pattern = format!(r"(?i)\b{{start-half}}{}\b{{end-half}}", regex::escape(secret));
    match regex::Regex::new(&pattern) {
        Ok(secret) => secret.replace_all(text, "***").into_owned(),
        Err(_) => "***".to_owned(),
    }
}

fn named(mut backup: Backup, writer: &Writer, started: SystemTime) -> Backup {
    writer.describe(&mut backup);
    backup.source = "run".to_owned();
    backup.started = Some(Moment::from(started));
    backup.file = writer.command.files().next().filter(|_| backup.database.is_some()).map(str::to_owned);
    backup
}

impl Ended {
    pub fn describe(self) -> Backup {
        let transcript = self.messages.finish(self.started);
        if !self.status.success() {
            let cause = transcript.cause_of_failure().unwrap_or(format!("gbak ended with {}", self.status));
            return failure(&self.writer, &cause, self.started);
        }
        let written = self.files.written();
        // A script may hide gbak's exit code. A whole file shows that an error in a shared log is another job's.
        let is_whole = written.as_ref().is_some_and(|written| written.is_whole == Answer::Yes);
        if let Some(error) = transcript.error.as_ref().filter(|_| !transcript.closed && !is_whole) {
            return failure(&self.writer, error, self.started);
        }
        let gbak_started = self.watched.as_ref().and_then(|watched| watched.gbak_started);
        let start = gbak_started.or(written.as_ref().and_then(|written| written.start_near(self.started)));
        let time = self
            .elapsed
            .saturating_sub(start.and_then(|at| at.duration_since(self.started).ok()).unwrap_or_default());

        let mut backup = Backup {
            status: status(&transcript, written.as_ref(), self.watched.as_ref(), self.files.are_in_sight()),
            error: None,
            ..transcript.into_backup()
        };
        // With -se, gbak ends with 0 even if it could not write to `stdout`.
        let gbak = &self.writer.command;
        if backup.status == Status::Ok && gbak.has("service") && gbak.writes_to_stdout() && !is_whole {
            backup.status = Status::Unconfirmed;
        }
        if backup.basis.is_none() {
            // Without gbak's own statistics, a log that is read afterwards shows no times.
            backup.tables.clear();
        }
        backup.bytes =
            written.map(|written| written.bytes).or(backup.bytes).filter(|_| backup.status.finished());
        if start.is_some() && self.watched.as_ref().is_none_or(|watched| watched.saw_the_end) {
            (backup.seconds, backup.basis) = (Some(Seconds::from(time)), Some(Basis::Measured));
        } else if backup.seconds.is_none() {
            (backup.at_most_seconds, backup.basis) = (Some(Seconds::from(time)), Some(Basis::Measured));
        }
        if let Some(watched) = self.watched {
            if backup.bytes.is_none() {
                add_piped_size(&mut backup, &self.writer.command, &watched);
            }
            (backup.route, backup.evidence) = (watched.route, Some(Box::new(watched.evidence)));
        }
        named(backup, &self.writer, start.unwrap_or(self.started))
    }
}

/// Of a command that ended with 0. A launcher can do that without waiting for gbak, or without starting it.
fn status(
    transcript: &Transcript,
    written: Option<&Written>,
    watched: Option<&Watched>,
    expects_files: bool,
) -> Status {
    let is_whole = written.map_or(Answer::CannotTell, |written| written.is_whole);
    let was_seen = watched.is_some_and(|watched| watched.gbak_started.is_some());
    // Files that we can see, and that have not changed, are no backup.
    let made_nothing = expects_files && written.is_none() && !was_seen && !transcript.closed;
    if made_nothing || watched.is_some_and(|watched| watched.gbak_runs_on) || is_whole == Answer::No {
        Status::Incomplete
    } else if transcript.closed || is_whole == Answer::Yes || was_seen {
        Status::Ok
    } else {
        Status::Unconfirmed
    }
}

/// A piped backup is nearly all that gbak writes, unless its own engine also collects garbage.
fn add_piped_size(backup: &mut Backup, gbak: &GbakCommand, watched: &Watched) {
    let is_embedded = watched.route == Some(Route::Embedded);
    if !gbak.writes_to_stdout() || (is_embedded && gbak.mode().collects_garbage == Some(true)) {
        return;
    }
    backup.bytes = watched.passed_to_write;
    if backup.bytes.is_some() && (is_embedded || gbak.is_verbose()) {
        backup.note(
            Code::EstimatedSize,
            "The size is all that gbak wrote, which is a little more than the backup.",
        );
    }
}
