//! `gbakmeter run -- gbak …`

use super::output::{Output, Stream, warn};
use super::session::Session;
use crate::firebird::command::{GbakCommand, find_gbak, is_gbak};
use crate::firebird::output::leaves_its_line_open;
use crate::measure::as_text;
use crate::measure::backup::wrap;
use crate::model::{Answer, Failure, Measurements};
use crate::os::{self, Inheritance};
use crate::verdict::judge;
use anyhow::Result;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// A report that cannot be written in this time, as to a locked history, must not hold up the user's script.
const TIME_TO_REPORT: Duration = Duration::from_secs(10);

/// What we add to the user's log, warnings included.
const MOST_LINES: usize = 3;

/// The user's command may hold a password in any form. Its own process shows what it chooses to; ours shows nothing.
pub fn hide_command(words: &[OsString]) {
    if let Some(dashes) = words.iter().position(|word| word == "--") {
        os::hide_arguments(dashes + 1);
    }
}

/// Ends as the command does, whatever becomes of the report. Returns only if it cannot be started.
pub fn execute(words: &[OsString], has_own_options: bool, output: &Output) -> i32 {
    let inheritance = Inheritance::hold_signals();
    let texts = as_text(words);
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    let reporter = Reporter {
        output,
        may_print: !may_send_backup_to_stderr(&texts),
    };

    let found = find_gbak(&texts)
        .filter(|(_, gbak)| gbak.means_to_back_up() || gbak.source_and_target().is_some());
    let Some((position, gbak)) = found else {
        reporter.warn("the command is not a gbak backup or restore, so it is not timed");
        return reporter.not_started(&texts[0], &inheritance.become_command(&mut command));
    };
    let no_room = || "the limit on processes leaves no room to measure".to_owned();
    if let Some(reason) = os::reason_not_to_measure().or((!os::has_tasks_to_spare()).then(no_room))
    {
        reporter.warn(&format!("{reason}, so the backup is not rated"));
        return reporter.not_started(&texts[0], &inheritance.become_command(&mut command));
    }

    let has_launcher = position > 0 || !is_gbak(&texts[0]);
    let plan = wrap::Plan {
        command: &mut command,
        gbak: &gbak,
        has_launcher,
        inheritance,
    };
    let later_warnings = usize::from(has_own_options);
    let ran = if gbak.is_restore() {
        wrap::run_restore(plan).map(|ended| {
            reporter.report_end(&gbak, ended.status, later_warnings, |session| {
                session.add_restore(ended.describe())
            })
        })
    } else {
        wrap::run(plan).map(|ended| {
            reporter.report_end(&gbak, ended.status, later_warnings, |session| {
                session.add_backup(ended.describe(), None)
            })
        })
    };
    let status = match ran {
        Ok(status) => status,
        Err(error) => {
            if !gbak.is_restore() {
                reporter.report(&gbak, 1, |session| {
                    session.add_backup(wrap::not_started(&gbak, &texts[0], &error), None)
                });
            }
            return reporter.not_started(&texts[0], &error);
        }
    };
    if has_own_options {
        reporter.warn("your command runs unchanged, so only the report options apply");
    }
    os::exit_as(status)
}

/// With `… stdout 2>&1`, a word from us would end up inside the backup.
fn may_send_backup_to_stderr(words: &[String]) -> bool {
    let mentions = |stream: &str| words.iter().any(|word| word.contains(stream));
    mentions("/dev/stderr") || (mentions("stdout") && os::streams_are_joined() != Answer::No)
}

/// Our first line would be glued to gbak's last.
fn has_an_open_line(measured: &Measurements) -> bool {
    let of_backups = measured.backups.iter().map(|backup| &backup.outcome);
    let of_restores = measured.restores.iter().map(|restore| &restore.outcome);
    of_backups.chain(of_restores).any(|outcome| {
        matches!(outcome.cause(), Some(Failure::Said { text }) if leaves_its_line_open(text))
    })
}

struct Reporter<'a> {
    output: &'a Output,
    may_print: bool,
}

impl Reporter<'_> {
    fn warn(&self, message: &str) {
        if self.may_print {
            warn(message);
            // A closed pipe or a full file answers with a signal, which must not reach the command.
            os::discard_own_signals();
        }
    }

    /// The code that a shell would give.
    fn not_started(&self, program: &str, error: &io::Error) -> i32 {
        self.warn(&format!("cannot start {program}: {error}"));
        if error.kind() == ErrorKind::NotFound {
            127
        } else {
            126
        }
    }

    /// Makes sure first that we end with the command's `status`, which it returns.
    fn report_end(
        &self,
        gbak: &GbakCommand,
        status: ExitStatus,
        later_warnings: usize,
        fill: impl FnOnce(&mut Session),
    ) -> ExitStatus {
        os::exit_as_by(status, TIME_TO_REPORT);
        self.report(gbak, later_warnings, fill);
        status
    }

    /// `later_warnings` are the lines that the caller will add.
    fn report(&self, gbak: &GbakCommand, later_warnings: usize, fill: impl FnOnce(&mut Session)) {
        let lines = MOST_LINES - later_warnings;
        if let Ok(Err(error)) =
            catch_unwind(AssertUnwindSafe(|| self.record_and_show(gbak, fill, lines)))
        {
            self.warn(&format!("{error:#}"));
        }
    }

    fn record_and_show(
        &self,
        gbak: &GbakCommand,
        fill: impl FnOnce(&mut Session),
        lines: usize,
    ) -> Result<()> {
        let mut session = Session::new();
        fill(&mut session);
        let target = gbak.source_and_target().map(|(_, database)| database);
        for file in gbak
            .files()
            .chain(target)
            .chain(gbak.value("y"))
            .chain(gbak.database())
        {
            self.output.keep_clear_of(Path::new(file))?;
        }
        if self.may_print && !self.output.goes_to_file() && has_an_open_line(&session.measured) {
            writeln!(io::stderr()).ok();
        }
        let judged = judge(&session.measured, self.output.limits());
        let recorded = self.output.record(&judged);
        if self.may_print || self.output.goes_to_plain_file() {
            let lines = lines - usize::from(recorded.is_err());
            self.output.show(&judged, Stream::Stderr { lines })?;
        }
        recorded
    }
}
