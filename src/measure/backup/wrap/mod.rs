//! Times the user's own gbak command without changing what it does.
//!
//! The command inherits our streams, signal settings and limits as we got them. Nothing that it
//! writes passes through this process, and it does not depend on this process to go on.

mod files;
mod messages;
mod restore;

pub use messages::pass_errors_on;
pub use restore::run_restore;

use super::conclude::{Elapsed, Ending, Observation, Product, conclude};
use super::writer::Writer;
use crate::firebird::command::GbakCommand;
use crate::firebird::transcript::Transcript;
use crate::measure::sample::Sampler;
use crate::model::{Backup, Bytes, Evidence, Failure, Origin, Quantity, Route, Seconds};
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
/// The header's date is cut to whole seconds, and may come from another machine's clock.
const EARLIEST_HEADER: Seconds = Seconds(2.0);
/// What any launcher takes, and the share of a long command that changes no rating.
const USUAL_LAUNCH: Seconds = Seconds(0.25);
const NEGLIGIBLE_SHARE: f64 = 0.02;
const SHORTEST_SEARCH_PAUSE: Duration = Duration::from_millis(10);
const LONGEST_SEARCH_PAUSE: Duration = Duration::from_secs(1);

/// A run of gbak within the user's command.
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

fn writer_of(gbak: &GbakCommand) -> Writer {
    Writer {
        id: None,
        started: None,
        command: gbak.clone(),
        folder: std::env::current_dir().ok(),
    }
}

/// Returns the command's process, and when it started by both clocks.
fn start(
    command: &mut Command,
    inheritance: Inheritance,
    messages: &mut Messages,
) -> io::Result<(Wrapped, SystemTime, Instant)> {
    messages.catch_errors(command);
    let (started, began) = (SystemTime::now(), Instant::now());
    let child = Wrapped::start(command, inheritance);
    // Our copy of the spool's writing end must not keep the courier waiting.
    command.stderr(std::process::Stdio::inherit());
    Ok((child?, started, began))
}

/// Runs the command to its end. Fails only if it cannot be started.
pub fn run(plan: Plan<'_>) -> io::Result<Ended> {
    let writer = writer_of(plan.gbak);
    let files = Files::of(&writer);
    let mut messages = Messages::of(&writer);
    let sampler = catch_unwind(|| Sampler::prepare(writer.subject(files.first()), false));

    let (mut child, started, began) = start(plan.command, plan.inheritance, &mut messages)?;

    // Whatever goes wrong in measuring, we go on waiting for the command.
    let watch = || {
        Some(watch(
            &mut child,
            sampler.ok()?,
            &writer,
            &files,
            plan.has_launcher,
            started,
        ))
    };
    let watched = catch_unwind(AssertUnwindSafe(watch)).unwrap_or(None);
    while !child.ends_within(LONGEST_SEARCH_PAUSE) {}
    let elapsed = began.elapsed();
    Ok(Ended {
        status: child.status()?,
        writer,
        files,
        messages,
        watched,
        started,
        elapsed,
    })
}

fn watch(
    child: &mut Wrapped,
    mut sampler: Sampler,
    writer: &Writer,
    files: &Files,
    has_launcher: bool,
    started: SystemTime,
) -> Watched {
    let mut gbak = if has_launcher {
        None
    } else {
        Some((child.id(), started))
    };
    sampler.begin(gbak.map(|(id, _)| id));
    let mut search_pause = SHORTEST_SEARCH_PAUSE;
    let saw_the_end = loop {
        let pause = if gbak.is_some() {
            sampler.rest()
        } else {
            search_pause
        };
        let since = Instant::now();
        if child.ends_within(pause) {
            break since.elapsed() < pause + LONGEST_OVERRUN;
        }
        if gbak.is_none() {
            gbak = launched(writer, started);
            if let Some((id, _)) = gbak {
                sampler.begin(Some(id));
            }
            // Only a gbak that runs for under a tenth of the wait before it is missed.
            search_pause = (search_pause * 11 / 10).min(LONGEST_SEARCH_PAUSE);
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
        // The same words in another folder are another backup. Another account's folder is hidden.
        (other.folder.is_none() || other.folder == writer.folder)
            && other.command.database() == writer.command.database()
            && other.command.files().eq(writer.command.files())
            && other.started >= started.checked_sub(START_SLACK)
    };
    let gbak = Writer::all().find(is_ours)?;
    gbak.id.zip(gbak.started)
}

/// The record of a command that could not be started.
pub fn not_started(gbak: &GbakCommand, program: &str, error: &io::Error) -> Backup {
    conclude(Observation {
        origin: Origin::Run,
        order: writer_of(gbak).order(),
        started: SystemTime::now().into(),
        ending: Ending::Failed(Failure::NotStarted {
            program: program.to_owned(),
            reason: error.to_string(),
        }),
        product: Product::Nothing,
        elapsed: Elapsed::Exactly(Seconds::ZERO),
        transcript: Transcript::default(),
        route: None,
        evidence: None,
        remarks: Vec::new(),
    })
}

impl Ended {
    pub fn describe(self) -> Backup {
        let written = self.files.written();
        let gbak_started = self.gbak_started(written.as_ref());
        let ending = self.ending();
        let product = self.product(written.as_ref());
        let elapsed = self.elapsed_since(gbak_started);
        conclude(Observation {
            origin: Origin::Run,
            order: self.writer.order(),
            started: gbak_started.unwrap_or(self.started).into(),
            ending,
            product,
            elapsed,
            transcript: self.messages.finish(self.started),
            route: self.watched.as_ref().and_then(|watched| watched.route),
            evidence: self.watched.map(|watched| watched.evidence),
            remarks: Vec::new(),
        })
    }

    /// A gbak that was not found shows in its header whether it started with the command.
    fn gbak_started(&self, written: Option<&Written>) -> Option<SystemTime> {
        if let Some(Watched {
            gbak_started: Some(started),
            ..
        }) = self.watched
        {
            return Some(started);
        }
        let wait = -written?.start?.until(self.started);
        is_no_wait(wait, self.elapsed.into()).then_some(self.started)
    }

    fn ending(&self) -> Ending {
        if !self.status.success() {
            return Ending::Failed(Failure::Ended {
                status: self.status.to_string(),
            });
        }
        // With -se, gbak ends with 0 even if it could not write to `stdout`.
        let gbak = &self.writer.command;
        let ignores_write_errors = gbak.has("service") && gbak.writes_to_stdout();
        match self.watched {
            Some(Watched {
                gbak_runs_on: true, ..
            }) => Ending::RunsOn,
            Some(Watched {
                gbak_started: Some(_),
                ..
            }) if !ignores_write_errors => Ending::Succeeded,
            _ => Ending::EndedQuietly,
        }
    }

    fn product(&self, written: Option<&Written>) -> Product {
        match written {
            Some(written) => Product::Files(written.files),
            None if self.files.are_in_sight() => Product::Nothing,
            None => self.piped().unwrap_or(Product::OutOfSight),
        }
    }

    /// A piped backup is nearly all that gbak writes, unless its own engine also collects garbage.
    fn piped(&self) -> Option<Product> {
        let gbak = &self.writer.command;
        let watched = self.watched.as_ref()?;
        let is_embedded = watched.route == Some(Route::Embedded);
        if !gbak.writes_to_stdout() || (is_embedded && gbak.mode().collects_garbage == Some(true)) {
            return None;
        }
        let written = watched
            .passed_to_write
            .filter(|written| *written > Bytes::ZERO)?;
        Some(Product::Piped {
            written,
            is_exact: !is_embedded && !gbak.is_verbose(),
        })
    }

    fn elapsed_since(&self, gbak_started: Option<SystemTime>) -> Elapsed {
        let Some(gbak_started) = gbak_started else {
            return Elapsed::AtMost(self.elapsed.into());
        };
        let launchers_time = gbak_started
            .duration_since(self.started)
            .unwrap_or_default();
        let time = self.elapsed.saturating_sub(launchers_time).into();
        match self.watched {
            Some(Watched {
                saw_the_end: false, ..
            }) => Elapsed::AtMost(time),
            _ => Elapsed::Exactly(time),
        }
    }
}

/// `wait` runs from the command's start to the second that the backup's header names.
fn is_no_wait(wait: Seconds, elapsed: Seconds) -> bool {
    -EARLIEST_HEADER <= wait && wait <= USUAL_LAUNCH.max(elapsed * NEGLIGIBLE_SHARE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_counts_unless_it_is_small_beside_the_whole() {
        let is_none = |wait, elapsed| is_no_wait(Seconds(wait), Seconds(elapsed));
        assert!(is_none(-0.9, 0.02) && is_none(1.9, 600.0));
        assert!(!is_none(1.9, 3.5) && !is_none(-3600.0, 600.0));
    }
}
