//! The options that every command has: where its report goes, and the exit code.

use super::report_file::{check_history, check_replaceable, folder_of, is_plain_file, is_same_name, replace};
use super::values;
use crate::model::{Moment, Report, Seconds, Speed};
use crate::render::nagios::{self, State};
use crate::render::{self, Format, plain};
use crate::store::history;
use crate::verdict::{self, Gate, Limits};
use anyhow::{Context, Result, ensure};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

pub const ERROR: i32 = 2;

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// [default: by the extension of --output, else text]
    #[arg(long, short, global = true, ignore_case = true)]
    format: Option<Format>,
    /// Write the report to a file; an earlier report is replaced, any other file refused
    #[arg(long, short, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also append the report to a history, as one line of JSON
    #[arg(long, global = true, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Exit 1 if a database's latest backup failed or was slower than this
    #[arg(long, global = true, value_name = "MB_PER_S", value_parser = values::speed)]
    fail_below: Option<Speed>,
    /// Exit 1 if a database's latest backup failed or is older than this, such as 26h
    #[arg(long, global = true, value_name = "TIME", value_parser = values::seconds)]
    max_age: Option<Seconds>,
    /// Replace the names of hosts, databases, tables and paths
    #[arg(long, global = true)]
    anonymize: bool,
}

/// What a command adds to the exit code.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Done,
    /// The comparison is a gate.
    Compared,
    Failed,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Stdout,
    /// Standard output again: a table goes on without its headings.
    Continued,
    Stderr,
}

pub fn warn(message: &str) {
    writeln!(io::stderr(), "gbakmeter: {}", plain(message)).ok();
}

/// A reader that has seen enough, such as `head`, is no error.
fn unless_closed(result: io::Result<()>) -> Result<()> {
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the report")
        }
        _ => Ok(()),
    }
}

pub fn print(bytes: &[u8]) -> Result<()> {
    unless_closed(io::stdout().write_all(bytes))
}

pub fn usage_error(error: &clap::Error) -> i32 {
    error.print().ok();
    // To a monitoring system, 2 would mean that the backup is in trouble.
    let is_monitored =
        std::env::args_os().any(|argument| argument == "nagios" || argument == "--format=nagios");
    if is_monitored && error.use_stderr() {
        print(format!("{}\n", State::Unknown.line("bad arguments")).as_bytes()).ok();
        return State::Unknown.exit_code();
    }
    error.exit_code()
}

impl Output {
    fn format(&self) -> Format {
        self.format.or(self.output.as_deref().and_then(Format::of_file)).unwrap_or(Format::Text)
    }

    fn limits(&self) -> Limits {
        Limits { floor: self.fail_below, max_age: self.max_age, now: Moment::now().unix_time() }
    }

    pub fn goes_to_file(&self) -> bool {
        self.output.is_some()
    }

    /// Not /dev/stdout or the like.
    pub fn goes_to_plain_file(&self) -> bool {
        self.output.as_deref().is_some_and(|path| !path.exists() || is_plain_file(path))
    }

    /// Refuses to send the report to a file that the command is about to make.
    pub fn keep_clear_of(&self, file: &Path) -> Result<()> {
        let collides = self.output.iter().chain(&self.record).any(|path| is_same_name(path, file));
        ensure!(!collides, "{} is the backup; give the report a name of its own", file.display());
        Ok(())
    }

    /// Finds out before a long measurement that its report would have nowhere to go.
    pub fn check_files(&self) -> Result<()> {
        let is_one_file =
            self.output.as_deref().zip(self.record.as_deref()).is_some_and(|(a, b)| is_same_name(a, b));
        ensure!(!is_one_file, "--output and --record need different files");
        for path in self.output.iter().chain(&self.record) {
            ensure!(!path.is_dir(), "{} is a folder; name a file in it", path.display());
            let is_usable = path.exists() || tempfile::tempfile_in(folder_of(path)).is_ok();
            ensure!(
                is_usable,
                "cannot create {}; check that its folder exists and may be written",
                path.display()
            );
        }
        self.record.as_deref().map_or(Ok(()), check_history)?;
        self.output.as_deref().map_or(Ok(()), check_replaceable)
    }

    /// Judges, records and shows a report, and returns the exit code.
    pub fn finish(&self, mut report: Report, ending: Ending) -> Result<i32> {
        let recorded = self.judge_and_record(&mut report);
        self.show(&mut report, Stream::Stdout)?;
        recorded?;
        let code = self.exit_code(&report, ending);
        // The process is about to end, and a large report takes a while to free.
        std::mem::forget(report);
        Ok(code)
    }

    pub fn judge_and_record(&self, report: &mut Report) -> Result<()> {
        report.created = report.created.or(Some(Moment::now()));
        verdict::judge(report);
        let Some(path) = self.record.as_deref().filter(|_| !report.is_empty()) else { return Ok(()) };
        check_history(path)?;
        history::append(path, report).with_context(|| format!("cannot record in {}", path.display()))
    }

    pub fn show(&self, report: &mut Report, stream: Stream) -> Result<()> {
        if self.anonymize {
            render::anonymize(report);
        }
        let format = self.format();
        let write = |out: &mut dyn Write, has_colour: bool| {
            if format != Format::Text && (format, stream) != (Format::Csv, Stream::Continued) {
                let mut out = BufWriter::with_capacity(1 << 16, out);
                return render::render(report, format, self.limits(), &mut out).and_then(|()| out.flush());
            }
            let mut text = if (format, stream) == (Format::Text, Stream::Continued) {
                b"\n".to_vec()
            } else {
                Vec::new()
            };
            render::render(report, format, self.limits(), &mut text)?;
            let headings = text
                .iter()
                .position(|&byte| byte == b'\n')
                .filter(|_| format == Format::Csv)
                .map_or(0, |end| end + 1);
            out.write_all(&if has_colour {
                text
            } else {
                anstream::adapter::strip_bytes(&text[headings..]).into_vec()
            })
        };
        let is_text = format == Format::Text;
        match (&self.output, stream) {
            (Some(path), _) => {
                // The name may have been taken while we measured.
                check_replaceable(path)?;
                let is_signed =
                    matches!(format, Format::Text | Format::Markdown) && self.goes_to_plain_file();
                let write_file = |file: &mut std::fs::File| {
                    if !is_signed {
                        return write(file, false);
                    }
                    let mut content = Vec::new();
                    write(&mut content, false)?;
                    file.write_all(&content)?;
                    file.write_all(render::signature(&content, format).as_bytes())
                };
                replace(path, write_file).with_context(|| format!("cannot write {}", path.display()))?;
                if io::stderr().is_terminal() {
                    warn(&format!("{}; written to {}", report.conclusion.headline, path.display()));
                }
                Ok(())
            }
            (None, Stream::Stderr) => unless_closed(write(&mut anstream::stderr(), is_text)),
            (None, _) if is_text => unless_closed(write(&mut anstream::stdout(), true)),
            (None, _) => unless_closed(write(&mut io::stdout().lock(), false)),
        }
    }

    pub fn exit_code(&self, report: &Report, ending: Ending) -> i32 {
        if self.format() == Format::Nagios {
            return nagios::status(report, self.limits()).0.exit_code();
        }
        let compared =
            report.conclusion.outcome.filter(|_| ending == Ending::Compared).map_or(Gate::Passed, Gate::from);
        match self.limits().of_backups(report).max(compared) {
            _ if ending == Ending::Failed || report.is_empty() => ERROR,
            Gate::Passed => 0,
            Gate::Failed => 1,
            Gate::Undecided => 3,
        }
    }

    pub fn fail(&self, error: &anyhow::Error) -> i32 {
        let message = format!("{error:#}");
        warn(&message);
        if self.format() != Format::Nagios {
            return ERROR;
        }
        print(
            format!("{}\n", State::Unknown.line(if self.anonymize { "error" } else { &message })).as_bytes(),
        )
        .ok();
        State::Unknown.exit_code()
    }
}
