//! Times the user's own gbak command without changing what it does.

use super::sampler::{Output, Sampler};
use super::supervise::{Listener, Supervised};
use super::writer::Writer;
use crate::firebird::command::{GbakCommand, is_not_a_file};
use crate::firebird::fbk::PART_LABEL;
use crate::model::{Backup, Basis, Bytes, Moment, Status, file_name};
use crate::os;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

/// The position of gbak in a command such as `nice gbak …`, and what follows it.
pub fn find_gbak(command: &[OsString]) -> Option<(usize, GbakCommand)> {
    let words = super::as_text(command);
    let is_gbak = |word: &str| file_name(word).to_lowercase().starts_with("gbak") && !word.contains(" -");
    let position = words.iter().position(|word| is_gbak(word))?;
    Some((position, GbakCommand::parse(&words[position + 1..])))
}

/// The files that the command writes, where we can see them.
struct Files {
    paths: Vec<PathBuf>,
    /// Their size and last change before the command ran.
    before: Output,
    stdout: Option<std::fs::File>,
}

impl Files {
    fn of(writer: &Writer) -> Self {
        let stdout = os::raw_stdout()
            .ok()
            .filter(|file| writer.command.writes_to_stdout() && file.metadata().is_ok_and(|m| m.is_file()));
        let paths = writer
            .command
            .files()
            .filter(|name| !is_not_a_file(name))
            .filter_map(|name| writer.place_of(name));
        let mut files = Self { paths: paths.collect(), before: Output::default(), stdout };
        files.before = files.now();
        files
    }

    fn now(&self) -> Output {
        let all = self
            .paths
            .iter()
            .filter_map(|path| path.metadata().ok())
            .chain(self.stdout.iter().filter_map(|file| file.metadata().ok()));
        let all: Vec<_> = all.filter(std::fs::Metadata::is_file).collect();
        let label = if self.paths.len() > 1 { PART_LABEL.0 } else { 0 };
        let bytes =
            (!all.is_empty()).then(|| Bytes(all.iter().map(|file| file.len().saturating_sub(label)).sum()));
        Output {
            bytes,
            modified: all.iter().filter_map(|file| file.modified().ok()).max(),
            relay_is_waiting: None,
        }
    }

    /// While an old file is overwritten in place, its size says nothing.
    fn progress(&self) -> Output {
        let now = self.now();
        Output {
            bytes: now.bytes.filter(|_| now.bytes != self.before.bytes || now.bytes == Some(Bytes(0))),
            ..now
        }
    }

    fn written(&self) -> Option<Bytes> {
        let now = Some(self.now()).filter(|now| *now != self.before)?;
        let appended_to = self.stdout.as_ref().and(self.before.bytes).unwrap_or_default();
        now.bytes?.0.checked_sub(appended_to.0).map(Bytes)
    }
}

/// Returns gbak's exit code, and the backup if the command made one.
pub fn wrap(words: &[OsString]) -> io::Result<(i32, Option<Backup>)> {
    let Some((program, arguments)) = words.split_first() else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let mut command = Command::new(program);
    command.args(arguments);
    let Some((position, gbak)) = find_gbak(words).filter(|(_, gbak)| gbak.is_backup()) else {
        return Ok((os::exit_code(os::spawn_with_our_signals(&mut command)?.wait()?), None));
    };
    let writer = Writer { id: None, started: None, command: gbak, folder: std::env::current_dir().ok() };
    let files = Files::of(&writer);
    // Output is intercepted only where nothing else can show the size.
    let is_counted =
        writer.command.writes_to_stdout() && files.stdout.is_none() && !io::stdout().is_terminal();
    let is_overheard = files.paths.is_empty()
        && !writer.command.writes_to_stdout()
        && writer.command.is_verbose()
        && !writer.command.has("y");
    let passed_on = os::raw_stdout().ok().filter(|_| is_counted || is_overheard);
    if passed_on.is_some() {
        command.stdout(Stdio::piped());
    }
    // Whatever goes wrong in measuring, the backup goes on.
    let sampler = catch_unwind(|| Sampler::prepare(writer.subject(files.paths.first().cloned()), false));

    let (started, began) = (SystemTime::now(), Instant::now());
    let mut child = Supervised::new(os::spawn_with_our_signals(&mut command)?);
    let (mut listener, mut counter) = (Listener::default(), None);
    match child.child.stdout.take().map(os::into_file).zip(passed_on) {
        Some((mut pipe, mut onward)) if is_counted => {
            os::widen_pipe(&pipe);
            counter = Some(std::thread::spawn(move || io::copy(&mut pipe, &mut onward).ok().map(Bytes)));
        }
        Some((pipe, onward)) => listener.listen(pipe, onward),
        None => {}
    }
    let observe = |mut sampler: Sampler| {
        let launched = || {
            Writer::all()
                .find(|other| {
                    other.command.database() == writer.command.database()
                        && other.started >= started.checked_sub(Duration::from_millis(50))
                })?
                .id
        };
        let client = if position == 0 {
            Some(child.child.id())
        } else {
            child.wait(Duration::from_millis(100)).map_or_else(launched, |_| None)
        };
        sampler.begin(client);
        while child.wait(sampler.rest()).is_none() {
            sampler.tick(files.progress());
        }
        (sampler.route, sampler.finish())
    };
    let measured = catch_unwind(AssertUnwindSafe(|| sampler.ok().map(observe))).unwrap_or(None);
    let (exit, ended) = (child.status()?, child.wait(Duration::ZERO).unwrap_or_else(Instant::now));
    let counted = counter.and_then(|thread| thread.join().ok().flatten());
    if let Some(log) = writer
        .command
        .value("y")
        .and_then(|name| writer.folder.as_ref().map(|folder| folder.join(name)))
        .filter(|log| is_fresh(log, started))
    {
        std::fs::File::open(log).into_iter().for_each(|log| listener.listen(log, io::sink()));
    }

    let mut backup = listener.finish().transcript.into_backup();
    if backup.basis.is_none() {
        // Without gbak's own statistics, the times of a log read afterwards are those of the reading.
        backup.tables.clear();
    }
    if exit.success() {
        let (route, evidence) = measured.unzip();
        (backup.status, backup.error, backup.bytes) =
            (Status::Ok, None, counted.or(files.written()).or(backup.bytes));
        (backup.seconds, backup.basis) = (Some((ended - began).into()), Some(Basis::Measured));
        (backup.route, backup.evidence) = (route.flatten(), evidence.map(Box::new));
    } else {
        backup = Backup {
            status: Status::Failed,
            error: backup.error.or(Some(format!("gbak ended with {exit}"))),
            ..Backup::default()
        };
    }
    writer.describe(&mut backup);
    (backup.source, backup.started) = ("run".to_owned(), Some(Moment::from(started)));
    backup.file = writer.command.files().next().map(str::to_owned);
    Ok((os::exit_code(exit), Some(backup)))
}

/// gbak refuses a log that exists, so an older one is about another backup.
fn is_fresh(log: &std::path::Path, started: SystemTime) -> bool {
    let modified =
        log.metadata().ok().filter(std::fs::Metadata::is_file).and_then(|metadata| metadata.modified().ok());
    modified >= started.checked_sub(Duration::from_millis(10))
}
