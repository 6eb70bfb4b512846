//! What a wrapped gbak says, learned without ever making it wait or fail.
//!
//! What goes to a file is read back afterwards. What goes to a terminal or a pipe is gone, so there
//! standard error goes to a spool, and a courier process passes it on. That is done only where the
//! stream carries nothing but errors, so that the backup's outcome cannot depend on it.

use crate::firebird::transcript::Transcript;
use crate::measure::backup::writer::Writer;
use crate::measure::helper::Helper;
use crate::os::{self, Spool, Standard};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant, SystemTime};

const COURIER_BEAT: Duration = Duration::from_millis(50);
/// A launcher may leave a process behind that holds the spool open, and so keeps the courier.
const TIME_TO_DELIVER: Duration = Duration::from_millis(300);
/// File times lag the clock by a tick.
const FILE_TIME_SLACK: Duration = Duration::from_millis(10);

pub struct Messages {
    /// Files that our streams lead to, each read from where it ended before the command.
    logs: Vec<File>,
    /// The file of `-y`.
    own_log: Option<PathBuf>,
    may_spool: bool,
    courier: Option<Courier>,
}

struct Courier {
    process: Child,
    /// Shares its position with the courier's own copy.
    spool: File,
}

impl Messages {
    pub fn of(writer: &Writer) -> Self {
        let gbak = &writer.command;
        let mut streams = vec![Standard::Error];
        if !gbak.writes_to_stdout() && os::streams_are_joined() != crate::model::Answer::Yes {
            streams.insert(0, Standard::Output);
        }
        let own_log = gbak
            .value("y")
            .zip(writer.folder.as_ref())
            .map(|(name, folder)| folder.join(name));
        // With the backup on standard output, the verbose lines go to standard error.
        let has_more_than_errors =
            gbak.writes_to_stdout() && gbak.is_verbose() && own_log.is_none();
        let names_a_stream = |name: &str| {
            name != "/dev/null" && (name.starts_with("/dev/") || name.starts_with("/proc/"))
        };
        let may_spool =
            !has_more_than_errors && !gbak.files().chain(gbak.value("y")).any(names_a_stream);
        Self {
            logs: streams.into_iter().filter_map(log_behind).collect(),
            own_log,
            may_spool,
            courier: None,
        }
    }

    /// Gives the command a spool as its standard error, where that is needed and harmless.
    pub fn catch_errors(&mut self, command: &mut Command) {
        let Some(stream) = os::duplicate(Standard::Error).filter(os::takes_writes) else {
            return;
        };
        if self.may_spool
            && let Ok(spool) = Spool::new()
            && let Ok(courier) = Courier::start(spool.reader, stream)
        {
            command.stderr(spool.writer);
            self.courier = Some(courier);
        }
    }

    /// Waits until the errors have been passed on, and returns all that was said.
    pub fn finish(self, started: SystemTime) -> Transcript {
        // gbak refuses a log that exists, so an older one is about another backup.
        let is_fresh = |log: &PathBuf| {
            let modified = log
                .metadata()
                .ok()
                .filter(|log| log.is_file())
                .and_then(|log| log.modified().ok());
            modified >= started.checked_sub(FILE_TIME_SLACK)
        };
        let own_log = self
            .own_log
            .filter(is_fresh)
            .and_then(|log| File::open(log).ok());
        let spool = self.courier.and_then(|courier| courier.finish().ok());
        let mut transcript = Transcript::default();
        for file in own_log.into_iter().chain(self.logs).chain(spool) {
            for line in BufReader::new(file).split(b'\n').map_while(Result::ok) {
                transcript.push_text(&crate::firebird::text(&line), None);
            }
        }
        transcript
    }
}

fn log_behind(stream: Standard) -> Option<File> {
    let stream = os::duplicate(stream)
        .filter(|stream| stream.metadata().is_ok_and(|stream| stream.is_file()))?;
    let mut log = os::reopen(&stream).ok()?;
    log.seek(SeekFrom::End(0)).ok()?;
    Some(log)
}

impl Courier {
    fn start(spool: File, stream: File) -> io::Result<Self> {
        let mut command = Helper::Courier.command()?;
        command
            .stdin(spool.try_clone()?)
            .stdout(Stdio::null())
            .stderr(stream);
        Ok(Self {
            process: command.spawn()?,
            spool,
        })
    }

    /// Returns the spool, to be read from its start.
    fn finish(mut self) -> io::Result<File> {
        let whole = os::reopen(&self.spool)?;
        let since = Instant::now();
        // A good backup says nothing, and then there is nothing to wait for.
        if whole.metadata()?.len() == 0 && !Spool::is_being_written(&self.spool) {
            self.process.kill()?;
        }
        while self.process.try_wait()?.is_none() {
            if since.elapsed() > TIME_TO_DELIVER {
                return Ok(whole);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        // Had the courier been killed, the rest would still be here.
        deliver(&mut self.spool);
        Ok(whole)
    }
}

fn deliver(spool: &mut impl Read) {
    if let Some(mut stream) = os::duplicate(Standard::Error) {
        io::copy(spool, &mut stream).ok();
    }
}

/// The courier's own work: its standard input is the spool.
pub fn pass_errors_on() {
    let Some(mut spool) = os::duplicate(Standard::Input) else {
        return;
    };
    while Spool::is_being_written(&spool) {
        deliver(&mut spool);
        std::thread::sleep(COURIER_BEAT);
    }
    deliver(&mut spool);
}
