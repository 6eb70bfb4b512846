//! Times one `gbak -b -g` of our own.

use super::connection::Connection;
use super::destination::{Destination, Target};
use super::relay::Relay;
use super::sampler::{Output, Sampler, Subject};
use super::supervise::{Listener, Supervised};
use super::{Interrupted, Progress, describe_progress, room};
use crate::firebird::command::GbakCommand;
use crate::model::*;
use crate::os;
use crate::reference::METHOD;
use anyhow::{Context, Result, anyhow, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// Free space and Ctrl-C are looked at this often at least.
const GUARD_INTERVAL: Duration = Duration::from_millis(100);

/// A backup that can be run any number of times.
pub struct Job {
    pub connection: Connection,
    pub facts: Option<DatabaseFacts>,
    /// Stop after this long.
    pub sample: Option<Duration>,
    gbak: PathBuf,
    switches: Vec<String>,
    facts_note: Option<Note>,
}

pub struct Measured {
    pub backup: Backup,
    /// What gbak printed.
    pub raw: Vec<u8>,
}

enum Ending {
    Exited(Instant),
    SampleTaken,
    Stopped(anyhow::Error),
}

/// Refuses extra switches that would make gbak do something other than this backup.
pub fn check_switches(extra: &[String]) -> Result<()> {
    let command = GbakCommand::parse(extra);
    ensure!(
        !command.is_restore(),
        "a restore switch would overwrite a database; only backup switches can follow `--`"
    );
    ensure!(
        command.database().is_none(),
        "only switches can follow `--` here; to time your own command, use `gbakmeter run -- gbak …`"
    );
    ensure!(!command.lacks_a_value(), "the last switch needs a value");
    let own = [
        ("password", "ISC_PASSWORD or --password-file"),
        ("fetch_password", "--password-file"),
        ("user", "--user"),
        ("service", "--service"),
        ("y", "`gbakmeter run -- gbak …`"),
    ];
    own.iter()
        .find(|(switch, _)| command.has(switch))
        .map_or(Ok(()), |(switch, way)| Err(anyhow!("in place of -{switch}, use {way}")))
}

impl Job {
    pub fn new(gbak: PathBuf, connection: Connection, extra: &[String], sample: Option<Duration>) -> Self {
        // Since Firebird 3, a repeated switch is an error.
        let given = GbakCommand::parse(extra);
        let ours = [
            ("-b", given.has("backup_database")),
            ("-g", given.has("garbage_collect")),
            ("-v", given.is_verbose()),
        ];
        let ours = ours.iter().filter(|(_, is_given)| !is_given).map(|(switch, _)| (*switch).to_owned());
        let (facts, facts_note) = connection.facts();
        Self {
            switches: ours.chain(extra.iter().cloned()).collect(),
            gbak,
            connection,
            facts,
            facts_note,
            sample,
        }
    }

    pub fn database_file(&self) -> Option<PathBuf> {
        self.connection.file(self.facts.as_ref())
    }

    fn expected_bytes(&self) -> Option<Bytes> {
        Some(self.facts.as_ref()?.bytes?.times(METHOD.backup_share_of_database.0))
    }

    /// Refuses unless `copies` whole backups fit.
    pub fn require_room(&self, target: &Target, copies: usize) -> Result<()> {
        let mode = GbakCommand::parse(&self.switches).mode();
        let is_whole = self.sample.is_none() && !mode.partial && !mode.compressed;
        let needed = self.expected_bytes().filter(|_| is_whole).unwrap_or_default().times(copies as f64);
        target.folder().map_or(Ok(()), |folder| room::require(folder, needed))
    }

    pub fn drop_cache(&self) -> Result<()> {
        let file = self.database_file().context("--cold needs the database's file on this machine")?;
        os::drop_from_cache(&file).with_context(|| format!("cannot drop {} from the cache", file.display()))
    }

    pub fn run(&self, target: &Target, progress: Progress<'_>) -> Result<Measured> {
        let has_statistics = GbakCommand::parse(&self.switches).has("statistics");
        let measured = self.attempt(target, !has_statistics, progress)?;
        // gbak before 2.5.5 has no -st.
        let lacks_statistics = measured
            .backup
            .error
            .as_ref()
            .is_some_and(|error| error.to_lowercase().contains("unknown switch \"st"));
        if lacks_statistics && !has_statistics { self.attempt(target, false, progress) } else { Ok(measured) }
    }

    fn command(&self, destination: &Destination, statistics: bool) -> Command {
        let mut command = Command::new(&self.gbak);
        command.args(&self.switches).args(if statistics { &["-st", "TDRW"][..] } else { &[] });
        self.connection.add_to(&mut command);
        // With no terminal and nothing to read, the disk-full prompt fails instead of waiting.
        command.arg(&destination.argument).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn attempt(&self, target: &Target, statistics: bool, progress: Progress<'_>) -> Result<Measured> {
        super::check_interrupt()?;
        let (route, switches) = (self.connection.route, GbakCommand::parse(&self.switches));
        let mut destination = Destination::prepare(target, route, self.sample.is_some())?;
        let backup = target.folder().map(Path::to_owned);
        let subject = Subject {
            route: Some(route),
            mode: switches.mode(),
            port: self.connection.port(),
            database: self.database_file(),
            backup,
        };
        let mut sampler = Sampler::prepare(subject, false);

        let (started, began) = (Moment::now(), Instant::now());
        let child = os::spawn_isolated(&mut self.command(&destination, statistics));
        let mut gbak =
            Supervised::new(child.with_context(|| {
                format!("cannot start {}; give its path with --gbak", self.gbak.display())
            })?);
        let (relay, mut listener) = (destination.start_relay(&mut gbak.child), Listener::default());
        gbak.child.stdout.take().into_iter().for_each(|stream| listener.listen(stream, std::io::sink()));
        gbak.child.stderr.take().into_iter().for_each(|stream| listener.listen(stream, std::io::sink()));
        sampler.begin(Some(gbak.child.id()));

        let mut written = Bytes(0);
        let ending = loop {
            if let Some(ended) = gbak.wait(sampler.rest().min(GUARD_INTERVAL)) {
                break Ending::Exited(ended);
            }
            let output = output_of(relay.as_ref(), &destination, target);
            sampler.tick(output);
            let before = std::mem::replace(&mut written, output.bytes.unwrap_or_default());
            if let Some(ending) =
                self.reason_to_stop(began, target, Bytes(written.0.saturating_sub(before.0)), relay.as_ref())
            {
                break ending;
            }
            progress(self.describe(&listener, output.bytes, began.elapsed()));
        };
        let (route, evidence) = (sampler.route, sampler.finish());
        let (end, relayed) = self.wind_up(&ending, &mut gbak, relay, &destination);
        let exit = gbak.status()?;
        let heard = listener.finish();

        let mut backup = heard.transcript.into_backup();
        if let Ending::Stopped(error) = ending {
            return Err(relayed
                .and_then(Result::err)
                .map_or(error, |cause| anyhow!(cause).context("cannot write the backup")));
        }
        let relayed = relayed.transpose().context("cannot write the backup")?;
        let is_sample = matches!(ending, Ending::SampleTaken);
        let size = relayed.or(backup.bytes).or(output_of(None, &destination, target).bytes);
        if (exit.success() || is_sample) && size > Some(Bytes(0)) {
            (backup.status, backup.error, backup.bytes) =
                (if is_sample { Status::Unconfirmed } else { Status::Ok }, None, size);
            (backup.seconds, backup.basis) =
                (Some((end - began).into()), Some(if is_sample { Basis::Sampled } else { Basis::Measured }));
            backup.evidence = Some(Box::new(evidence));
        } else {
            let silence = if is_sample {
                "gbak wrote nothing in the time given".to_owned()
            } else {
                format!("gbak ended with {exit}")
            };
            backup = Backup {
                status: Status::Failed,
                error: Some(backup.error.filter(|_| !is_sample).unwrap_or(silence)),
                ..Backup::default()
            };
        }
        backup.file = if backup.status == Status::Ok {
            destination.keep(target)?.map(|file| file.display().to_string())
        } else {
            None
        };
        self.describe_backup(&mut backup, &switches, target, relayed.is_some());
        Ok(Measured { backup: Backup { started: Some(started), route, ..backup }, raw: heard.raw })
    }

    fn reason_to_stop(
        &self,
        began: Instant,
        target: &Target,
        growth: Bytes,
        relay: Option<&Relay>,
    ) -> Option<Ending> {
        // As much again may be written before the next look, and more before gbak has stopped.
        let is_filling = |folder: &&Path| {
            self.sample.is_none()
                && growth > Bytes(0)
                && room::usable(folder).is_some_and(|usable| usable < growth.times(2.0))
        };
        if os::interrupted() {
            Some(Ending::Stopped(Interrupted.into()))
        } else if let Some(folder) = target.folder().filter(is_filling) {
            Some(Ending::Stopped(anyhow!(
                "stopped the backup before the disk was full: {} has too little free space. Choose another folder",
                folder.display()
            )))
        } else {
            let is_over = self.sample.is_some_and(|time| began.elapsed() >= time);
            is_over.then_some(Ending::SampleTaken).filter(|_| !relay.is_some_and(Relay::has_ended))
        }
    }

    /// Ends gbak and the relay, and returns when the last byte reached the disk.
    fn wind_up(
        &self,
        ending: &Ending,
        gbak: &mut Supervised,
        relay: Option<Relay>,
        destination: &Destination,
    ) -> (Instant, Option<std::io::Result<Bytes>>) {
        let is_service = self.connection.route.is_service();
        let has_exited = matches!(ending, Ending::Exited(_));
        if !has_exited && !is_service {
            os::terminate(&mut gbak.child);
        }
        // A server that failed before it opened the pipe never closes it.
        if !has_exited || !gbak.status().is_ok_and(|exit| exit.success()) {
            relay.iter().for_each(Relay::stop);
        }
        let relayed = relay.map(Relay::finish);
        let end =
            if let (Ending::Exited(ended), None) = (ending, &relayed) { *ended } else { Instant::now() };
        // A signal stops only the service manager's client. The server stops at its next write to
        // a closed pipe, or when its attachment is cancelled.
        if is_service
            && gbak.wait(Duration::from_millis(if destination.is_servers { 0 } else { 1000 })).is_none()
        {
            let port = os::sockets_of(gbak.child.id()).first().map(|socket| socket.local_port);
            if let Some((monitor, port)) = self.connection.monitor().zip(port) {
                (0..10).any(|_| {
                    monitor.cancel_service_from(port).is_err()
                        || gbak.wait(Duration::from_millis(200)).is_some()
                });
            }
        }
        gbak.stop();
        (end, relayed)
    }

    fn describe(&self, listener: &Listener, bytes: Option<Bytes>, elapsed: Duration) -> String {
        let heard = listener.so_far();
        let by_size = bytes.zip(self.expected_bytes()).and_then(|(bytes, expected)| bytes.share_of(expected));
        let facts = self.facts.as_ref().and_then(|facts| facts.page_bytes.zip(facts.bytes));
        let by_pages = heard
            .transcript
            .pages_read()
            .zip(facts)
            .and_then(|(pages, (page, whole))| page.times(pages as f64).share_of(whole));
        let done = self
            .sample
            .map(|time| elapsed.div_duration_f64(time))
            .or(by_pages.or(by_size).map(|share| share.0));
        describe_progress(bytes, elapsed.into(), heard.transcript.current_table(), done)
    }

    fn describe_backup(
        &self,
        backup: &mut Backup,
        switches: &GbakCommand,
        target: &Target,
        is_relayed: bool,
    ) {
        backup.source = "run".to_owned();
        backup.database = Some(self.connection.name.clone());
        backup.switches = switches.reported_switches();
        backup.mode = Mode { piped: false, ..switches.mode().or(backup.mode) };
        backup.facts = self.facts.clone().map(Box::new).or(backup.facts.take());
        if let Some(password) =
            self.connection.credentials.password.as_ref().filter(|password| password.len() > 3)
        {
            backup.error =
                backup.error.take().map(|error| error.replace(&format!("\"{password}\""), "\"***\""));
        }
        if !backup.status.finished() {
            return;
        }
        backup.notes.extend(self.facts_note.clone());
        if is_relayed {
            backup.note(Code::Relayed, "The backup came through a pipe and was written past the cache as it came, so there is no long final flush.");
        }
        let asked = if let Target::Kept { file, .. } | Target::OnServer(file) = target {
            Some(file.display().to_string())
        } else {
            None
        };
        if let Some(file) = backup.file.clone().filter(|file| Some(file) != asked.as_ref()) {
            let message = "The server would overwrite any file with the name given, so the backup has the time in its name.";
            backup.notes.push(Note::new(Code::Renamed, message).with_detail(file));
        }
    }
}

fn output_of(relay: Option<&Relay>, destination: &Destination, target: &Target) -> Output {
    let size = || {
        target
            .folder()
            .and_then(|_| destination.argument.metadata().ok())
            .map(|metadata| Bytes(metadata.len()))
    };
    Output {
        bytes: relay.map(Relay::received).or_else(size),
        modified: None,
        relay_is_waiting: relay.map(Relay::is_waiting_for_disk),
    }
}
