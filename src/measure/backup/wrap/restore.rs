//! Times the user's own restore. Its files are never opened: one of them is a database.

use super::messages::Messages;
use super::{LONGEST_OVERRUN, LONGEST_SEARCH_PAUSE, Plan, start, writer_of};
use crate::firebird::command::GbakCommand;
use crate::firebird::output::error_of_a_restore;
use crate::measure::backup::conclude::masked;
use crate::model::{Basis, Failure, Figures, Origin, Outcome, Restore, Status, Time, file_name};
use std::io;
use std::process::ExitStatus;
use std::time::{Duration, Instant, SystemTime};

/// These start gbak at once and end with its code. Another launcher may wait, or hide a failure.
const PLAIN_LAUNCHERS: [&str; 8] = [
    "nice", "ionice", "env", "sudo", "timeout", "nohup", "chrt", "taskset",
];

/// A command that has ended. `describe` it only after the exit code is safe.
pub struct EndedRestore {
    pub status: ExitStatus,
    gbak: GbakCommand,
    messages: Messages,
    started: SystemTime,
    elapsed: Duration,
    saw_the_end: bool,
    is_gbak_alone: bool,
}

/// Runs the command to its end. Fails only if it cannot be started.
pub fn run_restore(plan: Plan<'_>) -> io::Result<EndedRestore> {
    let program = plan.command.get_program().to_string_lossy().into_owned();
    let may_wait = plan
        .command
        .get_args()
        .any(|word| word.to_string_lossy().ends_with("flock"));
    let is_gbak_alone =
        !plan.has_launcher || (PLAIN_LAUNCHERS.contains(&file_name(&program)) && !may_wait);

    let mut messages = Messages::of(&writer_of(plan.gbak));
    let (mut child, started, began) = start(plan.command, plan.inheritance, &mut messages)?;
    let mut since = Instant::now();
    while !child.ends_within(LONGEST_SEARCH_PAUSE) {
        since = Instant::now();
    }
    Ok(EndedRestore {
        elapsed: began.elapsed(),
        saw_the_end: since.elapsed() < LONGEST_SEARCH_PAUSE + LONGEST_OVERRUN,
        status: child.status()?,
        gbak: plan.gbak.clone(),
        messages,
        started,
        is_gbak_alone,
    })
}

impl EndedRestore {
    pub fn describe(self) -> Restore {
        let transcript = self.messages.finish(self.started);
        let status = if !self.status.success() || transcript.error.is_some() {
            Status::Failed
        } else if self.is_gbak_alone || transcript.closed {
            Status::Ok
        } else {
            Status::Unconfirmed
        };
        let secrets: Vec<String> = self.gbak.secrets().map(str::to_owned).collect();
        let cause = match transcript.cause_of_failure() {
            Some(text) => Failure::Said {
                text: masked(error_of_a_restore(&text), &secrets),
            },
            None => Failure::Ended {
                status: self.status.to_string(),
            },
        };
        let time = if self.is_gbak_alone && self.saw_the_end {
            Time::Exact(self.elapsed.into(), Basis::Measured)
        } else {
            Time::AtMost(self.elapsed.into(), Basis::Measured)
        };
        let (file, database) = self.gbak.source_and_target().unzip();
        let outcome = Outcome::new(status, Figures::new(None, time), Some(cause));
        Restore {
            database: database.map(str::to_owned),
            file: file.map(str::to_owned),
            started: Some(self.started.into()),
            is_partial: self.gbak.mode().partial,
            index_time: transcript.index_time(),
            ..Restore::new(Origin::Run, outcome)
        }
    }
}
