//! A gbak that somebody else's command line started.

use super::conclude::Order;
use crate::firebird::command::GbakCommand;
use crate::firebird::{fdb, install};
use crate::measure::connection::local_file;
use crate::measure::sample::Subject;
use crate::model::Route;
use crate::os;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

#[derive(Debug, Clone)]
pub struct Writer {
    pub id: Option<u32>,
    pub started: Option<SystemTime>,
    pub command: GbakCommand,
    /// Hidden if it runs under another account.
    pub folder: Option<PathBuf>,
}

impl Writer {
    /// Every gbak on this machine that is making a backup.
    pub fn all() -> impl Iterator<Item = Self> {
        let describe = |process: os::Process| {
            let command = GbakCommand::parse(process.arguments.get(1..)?);
            let writer = Self {
                id: Some(process.id),
                started: process.started,
                folder: os::working_folder(process.id),
                command,
            };
            Some(writer).filter(|writer| writer.command.is_backup())
        };
        os::processes_named(&["gbak"])
            .into_iter()
            .filter_map(describe)
    }

    /// Where command lines are hidden: the only gbak on this machine, if it started this recently.
    pub fn sole_process_within(age: Duration) -> Option<u32> {
        let [only] = &os::processes_named(&["gbak"])[..] else {
            return None;
        };
        let is_new = only.started?.elapsed().unwrap_or_default() <= age;
        (only.arguments.is_empty() && is_new).then_some(only.id)
    }

    pub fn is_alive(&self) -> bool {
        self.id.is_some_and(|id| !os::threads(id).is_empty())
    }

    pub fn route(&self) -> Option<Route> {
        self.command.route(os::host_name().as_deref())
    }

    /// On Windows, a plain path leads to a running server by shared memory: on 2.5 always, and
    /// later whenever the server has the file open. On Linux, the file's lock will tell.
    fn likeliest_route(&self) -> Option<Route> {
        let has_a_server = || !os::processes_named(&install::SERVER_NAMES).is_empty();
        match self.route()? {
            Route::Embedded if cfg!(windows) && has_a_server() => Some(Route::LocalServer),
            route => Some(route),
        }
    }

    /// Where a name on its command line points, as far as we can tell. A server has a folder of its own.
    pub fn place_of(&self, name: &str) -> Option<PathBuf> {
        match self.route()? {
            Route::RemoteService => None,
            _ if Path::new(name).is_absolute() => Some(PathBuf::from(name)),
            Route::LocalService => None,
            _ => Some(self.folder.as_ref()?.join(name)),
        }
    }

    pub fn writes(&self, file: &Path) -> bool {
        let is_it = |name: &str| match self.place_of(name) {
            Some(place) => place == file || place.canonicalize().is_ok_and(|place| place == file),
            None => {
                Path::new(name).file_name() == file.file_name()
                    && self.route() != Some(Route::RemoteService)
            }
        };
        self.command.files().any(is_it)
    }

    fn database_file(&self) -> Option<PathBuf> {
        let path = self.command.address()?.path;
        match self.route()? {
            Route::Embedded => local_file(&path, self.folder.as_deref()),
            Route::LocalServer | Route::LocalService => local_file(&path, None),
            Route::RemoteServer | Route::RemoteService => None,
        }
    }

    /// None unless it goes by TCP. On Linux a plain path may, through the server that has the file open.
    fn port(&self) -> Option<u16> {
        match self.command.address()?.server {
            Some(server) if !server.is_by_tcp() => None,
            Some(server) => server.port_number().or_else(install::implied_port),
            None if cfg!(windows) => None,
            None => install::implied_port(),
        }
    }

    pub fn subject(&self, backup: Option<PathBuf>) -> Subject {
        Subject {
            route: self.likeliest_route(),
            mode: self.command.mode(),
            port: self.port(),
            database: self.database_file(),
            backup,
            is_our_own: false,
        }
    }

    /// What the command line and the database's file show.
    pub fn order(&self) -> Order {
        let database = self.command.database();
        // Among operands that are out of order, the file's name may be a part of the password.
        let file = database.and(self.command.files().next());
        let secrets = self.command.secrets().map(str::to_owned);
        Order {
            database: database.map(str::to_owned),
            file: file.map(str::to_owned),
            switches: self.command.reported_switches(),
            mode: self.command.mode(),
            facts: self.database_file().and_then(|file| fdb::facts(&file)),
            secrets: secrets.chain(std::env::var("ISC_PASSWORD").ok()).collect(),
        }
    }
}
