//! A `gbak -b -g` of our own: its command line, and what is known before it runs.

mod attempt;
mod choice;
mod destination;
mod extent;
mod fifo;
mod minder;
mod recognition;
mod relay;
mod retake;
mod tables;
mod target;

pub use choice::NoGbak;
pub use extent::Extent;
pub use minder::serve as mind_service;
pub use target::Target;

use super::conclude::Order;
use crate::firebird::command::GbakCommand;
use crate::firebird::monitoring::Monitor;
use crate::firebird::version::Release;
use crate::measure::connection::Connection;
use crate::measure::sample::Subject;
use crate::measure::trace::Trace;
use crate::measure::{Progress, room};
use crate::model::*;
use crate::os;
use crate::reference::METHOD;
use anyhow::{Context, Result, bail, ensure};
use attempt::Attempt;
use choice::Gbak;
use destination::Destination;
use fifo::{Fifo, Unreachable};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

/// A backup that can be run any number of times.
#[derive(Clone)]
pub struct Job {
    pub connection: Connection,
    pub facts: Option<DatabaseFacts>,
    pub extent: Extent,
    gbak: Gbak,
    switches: Vec<String>,
    /// Why the server gave no facts.
    pub refusal: Option<String>,
}

pub struct Measured {
    pub backup: Backup,
    /// What gbak printed.
    pub raw: Vec<u8>,
    /// Of a sample's table data.
    trace: Trace,
    /// In which a sample was cut off.
    last_table: Option<String>,
}

impl Measured {
    /// Only a backup that finished has any.
    pub fn add_experiments(&mut self, add: impl FnOnce(&mut Experiments)) {
        if self.backup.finished() {
            let live = self.backup.live.get_or_insert_default();
            add(live.experiments.get_or_insert_default());
        }
    }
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
    for (switch, way) in own {
        ensure!(!command.has(switch), "in place of -{switch}, use {way}");
    }
    Ok(())
}

impl Job {
    pub fn new(
        mut connection: Connection,
        target: &Target,
        extra: &[String],
        extent: Extent,
    ) -> Result<Self> {
        check_switches(extra)?;
        // Since Firebird 3, a repeated switch is an error.
        let given = GbakCommand::parse(extra);
        let ours = [
            ("-b", given.has("backup_database")),
            ("-g", given.has("garbage_collect")),
        ];
        let ours = ours
            .iter()
            .filter(|(_, is_given)| !is_given)
            .map(|(switch, _)| (*switch).to_owned());
        connection.credentials.role = given.value("role").map(str::to_owned);
        let (facts, refusal) = connection.facts();
        let gbak = match &connection.gbak {
            Some(path) => choice::given(path)?,
            None => {
                // A service makes the backup with the server's own code, whichever gbak asks for it.
                let is_kept =
                    !matches!(target, Target::Throwaway(_)) && !connection.route.is_service();
                choice::find(
                    facts.as_ref(),
                    is_kept || connection.route == Route::Embedded,
                )?
            }
        };
        connection.require_exclusive_engine(gbak.version())?;
        let switches = ours.chain(extra.iter().cloned()).collect();
        Ok(Self {
            switches,
            gbak,
            connection,
            facts,
            refusal,
            extent,
        })
    }

    /// A backup that the server writes itself may start only if we could cancel it.
    fn monitor_for_cancelling(&self) -> Result<Monitor> {
        if let Some(reason) = &self.refusal {
            bail!(
                "gbakmeter cannot log in to the server ({reason}), so it could not stop a backup that the server writes. \
                 If the server was only slow, try again. Otherwise check the login, or leave out --service"
            );
        }
        let monitor = self
            .connection
            .monitor()
            .context("--service needs a server")?;
        monitor.require_right_to_cancel().context(
            "gbakmeter could not stop a backup that the server writes, so leave out --service. The reason",
        )?;
        Ok(monitor)
    }

    pub fn database_file(&self) -> Option<PathBuf> {
        self.connection.file(self.facts.as_ref())
    }

    fn expected_bytes(&self) -> Option<Bytes> {
        Some(
            self.facts
                .as_ref()?
                .bytes?
                .times(METHOD.backup_share_of_database.value()),
        )
    }

    /// Refuses unless `copies` whole backups fit.
    pub fn require_room(&self, target: &Target, copies: usize) -> Result<()> {
        let mode = GbakCommand::parse(&self.switches).mode();
        let is_whole = self.extent == Extent::Whole && !mode.partial && !mode.compressed;
        let each = if is_whole {
            self.expected_bytes()
        } else {
            None
        };
        let needed = each.unwrap_or_default().times(copies as f64);
        target
            .folder()
            .map_or(Ok(()), |folder| room::require(folder, needed))
    }

    pub fn drop_cache(&self) -> Result<()> {
        let file = self
            .database_file()
            .context("--cold needs the database's file on this machine")?;
        let more_files = self.facts.iter().flat_map(|facts| &facts.more_files);
        for file in more_files.map(PathBuf::from).chain([file]) {
            os::drop_from_cache(&file).with_context(|| {
                format!(
                    "--cold needs Linux and the right to read {}. Leave it out, or run `gbakmeter check`, \
                     which needs only the login. The cache could not be dropped",
                    file.display()
                )
            })?;
        }
        Ok(())
    }

    pub fn run(&self, target: &Target, progress: Progress<'_>) -> Result<Measured> {
        let mut measured = self.attempt(target, progress)?;
        if measured.backup.is_sample() {
            tables::add_sizes(&self.connection, &mut measured);
        }
        Ok(measured)
    }

    /// The oldest of the programs that must understand the switches. None if one does not tell.
    fn oldest_release(&self) -> Option<Release> {
        let own = self.gbak.release?;
        if !self.connection.route.is_service() {
            return Some(own);
        }
        let of_server = Release::parse(self.facts.as_ref()?.server_version.as_deref()?)?;
        Some(own.min(of_server))
    }

    /// The switches that make gbak tell of its progress, as far as its version can.
    fn reporting_switches(&self, destination: &Destination) -> Vec<&'static str> {
        let given = GbakCommand::parse(&self.switches);
        // With `stdout`, a service has no other channel for its messages.
        let must_be_silent = destination.is_stdout()
            && (self.connection.route.is_service()
                || self
                    .gbak
                    .release
                    .is_some_and(|own| !own.is_verbose_beside_stdout()));
        let mut switches = Vec::new();
        if must_be_silent {
            return switches;
        }
        if !given.is_verbose() {
            switches.push("-v");
        }
        if !given.has("statistics") && self.oldest_release().is_some_and(Release::has_statistics) {
            switches.extend(["-st", "TDRW"]);
        }
        switches
    }

    fn command(&self, destination: &Destination) -> Command {
        let mut command = Command::new(&self.gbak.path);
        command
            .args(&self.switches)
            .args(self.reporting_switches(destination));
        self.connection.add_to(&mut command);
        // With no terminal and nothing to read, the disk-full prompt fails instead of waiting.
        command
            .arg(&destination.argument)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn subject(&self, target: &Target) -> Subject {
        Subject {
            route: Some(self.connection.route),
            mode: GbakCommand::parse(&self.switches).mode(),
            port: self.connection.port(),
            database: self.database_file(),
            backup: target.folder().map(Path::to_owned),
            is_our_own: true,
        }
    }

    /// The share that is done, by the clock for a sample, else by pages read, else by size.
    fn share_done(
        &self,
        bytes: Option<Bytes>,
        pages: Option<u64>,
        elapsed: Duration,
    ) -> Option<f64> {
        if let Some(time) = self.extent.usual_time() {
            return Some(elapsed.div_duration_f64(time));
        }
        let facts = self.facts.as_ref()?;
        let share = match (facts.page_bytes, pages) {
            (Some(page), Some(pages)) => page.times(pages as f64).share_of(facts.bytes?),
            _ => bytes?.share_of(self.expected_bytes()?),
        };
        share.map(Share::value)
    }

    fn order(&self) -> Order {
        let switches = GbakCommand::parse(&self.switches);
        Order {
            database: Some(self.connection.name.clone()),
            file: None,
            switches: switches.reported_switches(),
            mode: switches.mode(),
            facts: self.facts.clone(),
            // The password is in gbak's environment, which it never prints.
            secrets: Vec::new(),
        }
    }

    /// A local service is offered a pipe in each place, until it can reach one.
    fn attempt(&self, target: &Target, progress: Progress<'_>) -> Result<Measured> {
        for place in Fifo::places(target.folder().unwrap_or(target.path())) {
            match Attempt::run(self, target, &place, progress) {
                Err(error) if error.is::<Unreachable>() => {}
                result => return result,
            }
        }
        Err(Unreachable.into())
    }
}
