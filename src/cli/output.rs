//! The options that every command has: where its report goes, and the exit code.

use super::report_file::{
    check_history, check_replaceable, folder_of, is_plain_file, is_same_name, replace,
};
use super::{language, values};
use crate::model::{Measurements, Moment, Seconds, Speed};
use crate::render::nagios::{self, State};
use crate::render::{self, Format, Manner, plain};
use crate::store::history;
use crate::store::saved::Keep;
use crate::verdict::{Gate, Judged, Limits, judge};
use crate::words::Phrase;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::mem::ManuallyDrop;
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
    /// The time that a backup may take, such as 6h; shows when it will no longer fit
    #[arg(long, global = true, value_name = "TIME", value_parser = values::seconds_with_unit)]
    window: Option<Seconds>,
    #[command(flatten)]
    language: language::Choice,
    /// Replace the names of hosts, databases, tables and paths
    #[arg(long, global = true)]
    anonymize: bool,
    /// Show the whole text report, not only one screen
    #[arg(long, global = true)]
    verbose: bool,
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
    /// The log of a wrapped command, where a text gets at most this many lines.
    Stderr {
        lines: usize,
    },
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
        self.format
            .or(self.output.as_deref().and_then(Format::of_file))
            .unwrap_or(Format::Text)
    }

    pub fn limits(&self) -> Limits {
        Limits {
            floor: self.fail_below,
            max_age: self.max_age,
            window: self.window,
            ..Limits::default()
        }
    }

    fn manner(&self) -> Manner {
        Manner {
            format: self.format(),
            language: self.language.of_reports(),
            is_verbose: self.verbose,
        }
    }

    pub fn check_language(&self) {
        if self.format().is_translated()
            && let Some(complaint) = self.language.complaint()
        {
            warn(&format!("{complaint:#}"));
        }
    }

    /// Only JSON shows everything of a history's older backups.
    pub fn keep(&self) -> Keep {
        if self.format() == Format::Json || self.record.is_some() {
            Keep::Everything
        } else {
            Keep::WhatVerdictsNeed
        }
    }

    pub fn goes_to_file(&self) -> bool {
        self.output.is_some()
    }

    /// Not /dev/stdout or the like.
    pub fn goes_to_plain_file(&self) -> bool {
        self.output
            .as_deref()
            .is_some_and(|path| !path.exists() || is_plain_file(path))
    }

    /// Refuses to send the report to a file that the command is about to make.
    pub fn keep_clear_of(&self, file: &Path) -> Result<()> {
        let collides = self
            .output
            .iter()
            .chain(&self.record)
            .any(|path| is_same_name(path, file));
        ensure!(
            !collides,
            "{} is the backup; give the report a name of its own",
            file.display()
        );
        Ok(())
    }

    /// Finds out before a long measurement that its report would have nowhere to go.
    pub fn check_files(&self) -> Result<()> {
        let is_one_file = self
            .output
            .as_deref()
            .zip(self.record.as_deref())
            .is_some_and(|(a, b)| is_same_name(a, b));
        ensure!(!is_one_file, "--output and --record need different files");
        for path in self.output.iter().chain(&self.record) {
            ensure!(
                !path.is_dir(),
                "{} is a folder; name a file in it",
                path.display()
            );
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
    pub fn finish(&self, mut measured: Measurements, ending: Ending) -> Result<i32> {
        measured.created.get_or_insert_with(Moment::now);
        let recorded = match self.record {
            Some(_) => self.record(&judge(&measured, self.limits())),
            None => Ok(()),
        };
        if self.anonymize {
            measured = render::anonymize(measured);
        }
        // The process is about to end, and a large report takes a while to free.
        let judged = ManuallyDrop::new(judge(Box::leak(Box::new(measured)), self.limits()));
        self.write(&judged, Stream::Stdout)?;
        recorded?;
        // A job's log would otherwise have an error code and no word about it.
        if let Some(path) = &self.output
            && (ending == Ending::Failed || judged.measured.is_empty())
            && !io::stderr().is_terminal()
        {
            self.tell_of_the_file(&judged, path);
        }
        Ok(self.exit_code(&judged, ending))
    }

    pub fn record(&self, judged: &Judged<'_>) -> Result<()> {
        let Some(path) = &self.record else {
            return Ok(());
        };
        if judged.measured.is_empty() {
            return Ok(());
        }
        check_history(path)?;
        history::append(path, judged)
            .with_context(|| format!("cannot record in {}", path.display()))
    }

    pub fn show(&self, judged: &Judged<'_>, stream: Stream) -> Result<()> {
        if self.anonymize {
            // Verdicts hold names too, so they are drawn again from the measurements without names.
            let nameless = render::anonymize(judged.measured.clone());
            return self.write(&judge(&nameless, judged.limits), stream);
        }
        self.write(judged, stream)
    }

    fn write(&self, judged: &Judged<'_>, stream: Stream) -> Result<()> {
        if let Some(path) = &self.output {
            return self.write_file(judged, path);
        }
        let manner = self.manner();
        unless_closed(match (stream, manner.format) {
            (Stream::Stderr { lines }, Format::Text) if !self.verbose => {
                let words = self.language.of_log_lines().words();
                for line in render::log_lines(judged, words).iter().take(lines) {
                    warn(line);
                }
                Ok(())
            }
            (Stream::Stderr { .. }, Format::Text) => buffered(judged, manner, anstream::stderr()),
            (Stream::Stderr { .. }, _) => buffered(judged, manner, io::stderr()),
            (Stream::Stdout, Format::Text) => buffered(judged, manner, anstream::stdout()),
            (Stream::Continued, Format::Text) => {
                writeln!(io::stdout()).and_then(|()| buffered(judged, manner, anstream::stdout()))
            }
            (Stream::Continued, Format::Csv) => write_without_headings(judged, manner),
            (Stream::Stdout | Stream::Continued, _) => {
                buffered(judged, manner, io::stdout().lock())
            }
        })
    }

    fn write_file(&self, judged: &Judged<'_>, path: &Path) -> Result<()> {
        // The name may have been taken while we measured.
        check_replaceable(path)?;
        let manner = self.manner();
        let is_signed = self.goes_to_plain_file();
        let write = |file: &mut File| {
            if !matches!(manner.format, Format::Text | Format::Markdown) {
                return buffered(judged, manner, file);
            }
            let mut coloured = Vec::new();
            render::render(judged, manner, &mut coloured)?;
            let mut content = anstream::adapter::strip_bytes(&coloured).into_vec();
            if is_signed {
                content.extend(render::signature(&content, manner.format).into_bytes());
            }
            file.write_all(&content)
        };
        replace(path, write).with_context(|| format!("cannot write {}", path.display()))?;
        if io::stderr().is_terminal() {
            self.tell_of_the_file(judged, path);
        }
        Ok(())
    }

    fn tell_of_the_file(&self, judged: &Judged<'_>, path: &Path) {
        let words = self.manner().words();
        warn(&words.say(&Phrase::WrittenTo {
            headline: judged.conclusion.headline.clone(),
            path: path.display().to_string(),
        }));
        if let Some(answer) = render::answer(judged, words) {
            warn(&answer);
        }
    }

    pub fn exit_code(&self, judged: &Judged<'_>, ending: Ending) -> i32 {
        if self.format() == Format::Nagios {
            return nagios::state(judged).exit_code();
        }
        if ending == Ending::Failed || judged.measured.is_empty() {
            return ERROR;
        }
        let mut gate = judged.limits.of_report(judged);
        if let (Ending::Compared, Some((verdict, _))) = (ending, judged.conclusion.compared) {
            gate = gate.max(verdict.into());
        }
        match gate {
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
            format!(
                "{}\n",
                State::Unknown.line(if self.anonymize { "error" } else { &message })
            )
            .as_bytes(),
        )
        .ok();
        State::Unknown.exit_code()
    }
}

fn buffered(judged: &Judged<'_>, manner: Manner, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    render::render(judged, manner, &mut out)?;
    out.flush()
}

fn write_without_headings(judged: &Judged<'_>, manner: Manner) -> io::Result<()> {
    let mut table = Vec::new();
    render::render(judged, manner, &mut table)?;
    let first_row = memchr::memchr(b'\n', &table).map_or(0, |end| end + 1);
    io::stdout().write_all(&table[first_row..])
}
