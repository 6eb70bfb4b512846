//! Decides how gbak reaches a database, so that nobody is locked out of it.

use super::owner::{Doubt, Owner, Sighting};
use crate::firebird::address::{Address, DEFAULT_PORT, Server};
use crate::firebird::client::Credentials;
use crate::firebird::door::Door;
use crate::firebird::monitoring::Monitor;
use crate::firebird::version::Version;
use crate::firebird::{fdb, install};
use crate::model::{DatabaseFacts, Route};
use crate::os;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub struct Connection {
    /// As the user gave it, but a file by its full path.
    pub name: String,
    pub route: Route,
    pub credentials: Credentials,
    /// The one that the user named, if any.
    pub gbak: Option<PathBuf>,
    isql: Arc<OnceLock<PathBuf>>,
    address: Address,
    /// The user asked for the embedded engine, though a server may use the file.
    may_have_a_server: bool,
}

/// The local file behind a path or an alias. `folder` is what a relative path starts from.
pub fn local_file(path: &str, folder: Option<&Path>) -> Option<PathBuf> {
    let as_given = Some(PathBuf::from(path)).filter(|path| path.is_absolute());
    // A server in a container has paths of its own. One that we may not look at can still be ours.
    let as_given = as_given.filter(|path| path.try_exists().unwrap_or(true));
    let relative = || {
        folder
            .map(|folder| folder.join(path))
            .filter(|path| path.exists())
    };
    as_given
        .or_else(|| install::resolve_alias(path))
        .or_else(relative)
}

/// A path or an alias as the engine must be given it: a file by its full path.
fn plain_name(database: &str) -> Result<String> {
    let path = Path::new(database);
    if !path.exists() && !database.contains(['/', '\\']) && !database.starts_with('-') {
        return Ok(database.to_owned());
    }
    let whole = std::path::absolute(path)?;
    let name = whole
        .to_str()
        .context("the database's path is not valid Unicode")?;
    ensure!(
        cfg!(windows) || !name.contains(':'),
        "Firebird takes a colon in {name} for the end of a host's name; give an alias or a link"
    );
    Ok(name.to_owned())
}

/// What to type in place of a plain path, such as `localhost/3050:erp`.
fn spellings(sighting: &Sighting, path: &str) -> String {
    let mut ports: Vec<String> = sighting.likely_ports().iter().map(u16::to_string).collect();
    if ports.is_empty() {
        ports.push("PORT".to_owned());
    }
    ports
        .iter()
        .map(|port| format!("localhost/{port}:{path}"))
        .collect::<Vec<_>>()
        .join(" or ")
}

fn refusal(doubt: Doubt, sighting: &Sighting, path: &str) -> anyhow::Error {
    anyhow!(
        "cannot tell which server uses {path}: {doubt}. A wrong guess would lock its users out. \
         Give the database with its own server's port, as {}. If no server uses this file, add --embedded",
        spellings(sighting, path)
    )
}

impl Connection {
    pub fn resolve(database: &str, embedded: bool, service: bool) -> Result<Self> {
        let mut address = Address::parse(database);
        if address.may_be_a_file() && Path::new(database).is_file() {
            address.server = None;
        }
        if address.server.is_none() {
            address.path = plain_name(database)?;
        }
        ensure!(
            !address.path.is_empty() && !address.path.starts_with('-'),
            "`{database}` names no database; give a path, an alias or host:path"
        );
        let name = if address.server.is_none() {
            address.path.clone()
        } else {
            database.to_owned()
        };
        let is_remote = address
            .server
            .as_ref()
            .is_some_and(|server| !server.is_this_machine(os::host_name().as_deref()));
        let file = if is_remote {
            None
        } else {
            local_file(&address.path, None)
        };
        // Opening a pipe would block gbak, or a server, for ever. A raw device can hold a database.
        let is_no_database = |file: &Path| {
            file.metadata()
                .is_ok_and(|file| !os::can_hold_a_database(&file))
        };
        ensure!(
            !file.as_deref().is_some_and(is_no_database),
            "{name} is not a database's file"
        );

        let mut may_have_a_server = false;
        if address.server.is_none() {
            let sighting = Sighting::take(file.as_deref());
            match sighting.owner() {
                _ if embedded && sighting.file_is_in_use() => bail!(
                    "{name} is in use, so --embedded cannot open it. Give the database as {}",
                    spellings(&sighting, &name)
                ),
                Owner::Nobody => {}
                _ if embedded => may_have_a_server = true,
                Owner::Server { port } => address.server = Some(Server::on_loopback(port)),
                Owner::CannotTell(doubt) => return Err(refusal(doubt, &sighting, &name)),
            }
        }
        // Otherwise each version's gbak would take its own server's port.
        if let Some(server) = address
            .server
            .as_mut()
            .filter(|server| server.is_by_tcp() && server.port.is_none())
            && install::implied_port().is_none()
        {
            server.port = Some(DEFAULT_PORT.to_string());
        }
        let route = match (&address.server, is_remote, service) {
            (Some(_), ..) if embedded => {
                bail!("--embedded takes a plain path, with no host before it")
            }
            (None, _, true) => bail!(
                "--service needs a server, and none is running here; give the database as host:path"
            ),
            (None, _, false) => Route::Embedded,
            (Some(_), false, true) => Route::LocalService,
            (Some(_), false, false) => Route::LocalServer,
            (Some(_), true, true) => Route::RemoteService,
            (Some(_), true, false) => Route::RemoteServer,
        };
        Ok(Self {
            name,
            route,
            credentials: Credentials::default(),
            gbak: None,
            isql: Arc::default(),
            address,
            may_have_a_server,
        })
    }

    /// None unless it goes by TCP.
    pub fn port(&self) -> Option<u16> {
        let server = self.address.server.as_ref();
        let server = server.filter(|server| server.is_by_tcp())?;
        Some(
            server
                .port_number()
                .or_else(install::implied_port)
                .unwrap_or(DEFAULT_PORT),
        )
    }

    pub fn monitor(&self) -> Option<Monitor> {
        let (server, database) = (self.address.server.clone()?, self.address.path.clone());
        os::use_builtin_name_lookup();
        Some(Monitor(Door {
            server,
            port: self.port(),
            database,
            credentials: self.credentials.clone(),
            gbak: self.gbak.clone(),
            isql: self.isql.clone(),
        }))
    }

    /// The database's file, if it is on this machine.
    pub fn file(&self, facts: Option<&DatabaseFacts>) -> Option<PathBuf> {
        let path = facts
            .and_then(|facts| facts.path.as_deref())
            .unwrap_or(&self.address.path);
        if self.route.is_remote() {
            None
        } else {
            local_file(path, None)
        }
    }

    /// From the server, or else from the file; then with the reason why the server gave none.
    pub fn facts(&self) -> (Option<DatabaseFacts>, Option<String>) {
        let refusal = match self.monitor().map(|monitor| monitor.facts()) {
            Some(Ok(facts)) => return (Some(facts), None),
            Some(Err(error)) => error.to_string().lines().next().map(str::to_owned),
            None => None,
        };
        (self.file(None).and_then(|file| fdb::facts(&file)), refusal)
    }

    /// Two engines that share a file, each with a lock folder of its own, lose each other's commits.
    pub fn require_exclusive_engine(&self, gbak: Option<Version>) -> Result<()> {
        if !self.may_have_a_server {
            return Ok(());
        }
        // Before Firebird 3, the embedded engine always shares.
        let is_old = gbak.is_some_and(|version| version < Version(3, 0));
        ensure!(
            !is_old && !install::embedded_engine_may_share(),
            "in Classic and SuperClassic mode, --embedded can damage a database that a server opens meanwhile. \
             Give the database as localhost/PORT:{}, or stop the server first",
            self.address.path
        );
        Ok(())
    }

    /// Names the database, and passes the credentials.
    pub fn add_to(&self, command: &mut Command) {
        self.credentials.pass_to(command);
        match &self.address.server {
            Some(server) if self.route.is_service() => command
                .arg("-se")
                .arg(server.prefix("service_mgr"))
                .arg(&self.address.path),
            Some(_) if self.name.contains("://") && Address::parse(&self.name) == self.address => {
                command.arg(&self.name)
            }
            Some(server) => command.arg(server.prefix(&self.address.path)),
            None => command.arg(&self.address.path),
        };
    }
}
