//! A `gbak -b -g` of our own: its command line, and what is known before it runs.

use super::attempt::Attempt;
use super::connection::Connection;
use super::destination::Destination;
use super::fifo::{Fifo, Unreachable};
use super::sampler::Subject;
use super::target::Target;
use super::{Progress, choice, room};
use crate::firebird::command::GbakCommand;
use crate::firebird::monitoring::Monitor;
use crate::model::*;
use crate::os;
use crate::reference::METHOD;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// A backup that can be run any number of times.
pub struct Job {
    pub connection: Connection,
    pub facts: Option<DatabaseFacts>,
    /// Stop after this long.
    pub sample: Option<Duration>,
    pub(super) gbak: PathBuf,
    switches: Vec<String>,
    facts_note: Option<Note>,
}

pub struct Measured {
    pub backup: Backup,
    /// What gbak printed.
    pub raw: Vec<u8>,
}

/// Refuses extra switches that would make gbak do something other than this backup.
fn check_switches(extra: &[String]) -> Result<()> {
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
    /// `gbak` is the one that the user named, if any.
    pub fn new(
        gbak: Option<&Path>,
        mut connection: Connection,
        target: &Target,
        extra: &[String],
        sample: Option<Duration>,
    ) -> Result<Self> {
        check_switches(extra)?;
        // Since Firebird 3, a repeated switch is an error.
        let given = GbakCommand::parse(extra);
        let ours = [
            ("-b", given.has("backup_database")),
            ("-g", given.has("garbage_collect")),
            ("-v", given.is_verbose()),
        ];
        let ours = ours.iter().filter(|(_, is_given)| !is_given).map(|(switch, _)| (*switch).to_owned());
        connection.credentials.role = given.value("role").map(str::to_owned);
        let (facts, facts_note) = connection.facts();
        let gbak = match gbak {
            Some(path) => choice::given(path)?,
            None => {
                // A service makes the backup with the server's own code, whichever gbak asks for it.
                let is_kept = !matches!(target, Target::Throwaway(_)) && !connection.route.is_service();
                choice::find(facts.as_ref(), is_kept || connection.route == Route::Embedded)?
            }
        };
        connection.require_exclusive_engine(&gbak)?;
        let switches = ours.chain(extra.iter().cloned()).collect();
        Ok(Self { switches, gbak, connection, facts, facts_note, sample })
    }

    /// A backup that the server writes itself may start only if we could cancel it.
    pub(super) fn monitor_for_cancelling(&self) -> Result<Monitor> {
        if let Some(note) = &self.facts_note {
            bail!(
                "gbakmeter cannot log in to the server ({}), so it could not stop a backup that the server writes. \
                 Check the login, or leave out --service",
                note.detail.as_deref().unwrap_or_default()
            );
        }
        let monitor = self.connection.monitor().context("--service needs a server")?;
        monitor.require_right_to_cancel().context(
            "gbakmeter could not stop a backup that the server writes, so leave out --service. The reason",
        )?;
        Ok(monitor)
    }

    /// The server's words, if it refused our own login.
    pub fn refused_login(&self) -> Option<&str> {
        let reason = self.facts_note.as_ref()?.detail.as_deref()?;
        reason.to_lowercase().contains("user name and password").then_some(reason)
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

    pub(super) fn command(&self, destination: &Destination, statistics: bool) -> Command {
        let mut command = Command::new(&self.gbak);
        command.args(&self.switches).args(if statistics { &["-st", "TDRW"][..] } else { &[] });
        self.connection.add_to(&mut command);
        // With no terminal and nothing to read, the disk-full prompt fails instead of waiting.
        command.arg(&destination.argument).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(super) fn subject(&self, target: &Target) -> Subject {
        Subject {
            route: Some(self.connection.route),
            mode: GbakCommand::parse(&self.switches).mode(),
            port: self.connection.port(),
            database: self.database_file(),
            backup: target.folder().map(Path::to_owned),
        }
    }

    /// The share that is done, by the clock for a sample, else by pages read, else by size.
    pub(super) fn share_done(
        &self,
        bytes: Option<Bytes>,
        pages: Option<u64>,
        elapsed: Duration,
    ) -> Option<f64> {
        let by_pages = || {
            let facts = self.facts.as_ref()?;
            facts.page_bytes?.times(pages? as f64).share_of(facts.bytes?)
        };
        let by_amount = by_pages().or_else(|| bytes?.share_of(self.expected_bytes()?));
        self.sample.map(|time| elapsed.div_duration_f64(time)).or(by_amount.map(|share| share.0))
    }

    fn attempt_with_each_pipe(
        &self,
        target: &Target,
        statistics: bool,
        progress: Progress<'_>,
    ) -> Result<Measured> {
        for place in Fifo::places(target.folder().unwrap_or(target.path())) {
            match Attempt::run(self, target, statistics, &place, progress) {
                Err(error) if error.is::<Unreachable>() => {}
                result => return result,
            }
        }
        Err(Unreachable.into())
    }

    fn attempt(&self, target: &Target, statistics: bool, progress: Progress<'_>) -> Result<Measured> {
        let mut measured = self.attempt_with_each_pipe(target, statistics, progress)?;
        let (backup, switches) = (&mut measured.backup, GbakCommand::parse(&self.switches));
        backup.source = "run".to_owned();
        backup.database = Some(self.connection.name.clone());
        backup.switches = switches.reported_switches();
        backup.mode = Mode { piped: false, ..switches.mode().or(backup.mode) };
        backup.facts = self.facts.clone().map(Box::new).or(backup.facts.take());
        backup.notes.extend(self.facts_note.clone().filter(|_| backup.status.finished()));
        Ok(measured)
    }
}
