//! Decides how gbak reaches a database, so that nobody is locked out of it.

use super::litter::Litter;
use crate::firebird::address::{Address, Server};
use crate::firebird::monitoring::{Credentials, Monitor};
use crate::firebird::{fdb, install};
use crate::model::{Code, DatabaseFacts, Note, Route};
use crate::os;
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Connection {
    /// As the user gave it, but a file by its full path.
    pub name: String,
    pub route: Route,
    pub credentials: Credentials,
    address: Address,
    /// Settings for the embedded engine in place of the installed ones.
    settings: Option<Litter>,
}

/// The local file behind a path or an alias. `folder` is what a relative path starts from.
pub fn local_file(path: &str, folder: Option<&Path>) -> Option<PathBuf> {
    let as_given = Some(PathBuf::from(path)).filter(|path| path.is_absolute());
    // A server in a container has paths of its own. One that we may not look at can still be ours.
    let as_given = as_given.filter(|path| path.try_exists().unwrap_or(true));
    let relative = || folder.map(|folder| folder.join(path)).filter(|path| path.exists());
    as_given.or_else(|| install::resolve_alias(path)).or_else(relative)
}

/// The port of the server that runs on this machine, if one does.
fn running_server(file: Option<&Path>) -> Result<Option<u16>> {
    let configured = install::configured_port();
    if os::sockets().iter().any(|socket| socket.listening && socket.local_port == configured) {
        return Ok(Some(configured));
    }
    let mut servers: Vec<u32> =
        os::processes_named(&install::SERVER_NAMES).iter().map(|process| process.id).collect();
    if servers.is_empty() {
        return Ok(None);
    }
    let holders = file.map(os::lock_holders).unwrap_or_default();
    if servers.iter().any(|server| holders.contains(server)) {
        servers.retain(|server| holders.contains(server));
    }
    let listening = servers.into_iter().flat_map(os::sockets_of).filter(|socket| socket.listening);
    match Vec::from_iter(listening.map(|socket| socket.local_port).collect::<std::collections::BTreeSet<_>>())
        [..]
    {
        [port] => Ok(Some(port)),
        _ => bail!(
            "a Firebird server is running here, but its port is unclear. Give the database as \
             localhost/PORT:PATH; or, if no server uses this file, add --embedded"
        ),
    }
}

impl Connection {
    pub fn resolve(database: &str, embedded: bool, service: bool) -> Result<Self> {
        let is_file = Path::new(database).is_file();
        let mut address = if is_file {
            Address { server: None, path: database.to_owned() }
        } else {
            Address::parse(database)
        };
        let mut name = database.to_owned();
        if address.server.is_none() {
            if is_file || database.contains(['/', '\\']) || database.starts_with('-') {
                name = std::path::absolute(database)?
                    .to_str()
                    .context("the database's path is not valid Unicode")?
                    .to_owned();
                ensure!(
                    cfg!(windows) || !name.contains(':'),
                    "Firebird takes a colon in {name} for the end of a host's name; give an alias or a link"
                );
                address.path.clone_from(&name);
            }
            if !embedded {
                address.server =
                    running_server(local_file(&address.path, None).as_deref())?.map(Server::on_loopback);
            }
        }
        ensure!(
            !address.path.is_empty() && !address.path.starts_with('-'),
            "`{database}` names no database; give a path, an alias or host:path"
        );
        let route =
            match address.server.as_ref().map(|server| server.is_this_machine(os::host_name().as_deref())) {
                Some(_) if embedded => bail!("--embedded takes a plain path, with no host before it"),
                None if service => bail!(
                    "--service needs a server, and none is running here; give the database as host:path"
                ),
                None => Route::Embedded,
                Some(true) if service => Route::LocalService,
                Some(true) => Route::LocalServer,
                Some(false) if service => Route::RemoteService,
                Some(false) => Route::RemoteServer,
            };
        Ok(Self { name, route, credentials: Credentials::default(), address, settings: None })
    }

    pub fn port(&self) -> Option<u16> {
        let server = self.address.server.as_ref()?;
        server.port_number().or_else(|| Some(install::configured_port()))
    }

    pub fn monitor(&self) -> Option<Monitor> {
        let (server, database) = (self.address.server.clone()?, self.address.path.clone());
        os::use_builtin_name_lookup();
        Some(Monitor { server, port: self.port()?, database, credentials: self.credentials.clone() })
    }

    /// The database's file, if it is on this machine.
    pub fn file(&self, facts: Option<&DatabaseFacts>) -> Option<PathBuf> {
        let path = facts.and_then(|facts| facts.path.as_deref()).unwrap_or(&self.address.path);
        local_file(path, None).filter(|_| !self.route.is_remote())
    }

    /// From the server, or else from the file; the note says why the server gave none.
    pub fn facts(&self) -> (Option<DatabaseFacts>, Option<Note>) {
        let from_file = || fdb::facts(&self.file(None)?);
        match self.monitor().map(|monitor| monitor.facts()) {
            Some(Ok(facts)) => (Some(facts), None),
            Some(Err(error)) => {
                let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
                (
                    from_file(),
                    Some(
                        Note::new(Code::NoFacts, "The server did not give the database's facts.")
                            .with_detail(reason),
                    ),
                )
            }
            None => (from_file(), None),
        }
    }

    /// Lets several embedded engines open the file at once, which the default server mode forbids.
    pub fn share_embedded_engine(&mut self) -> Result<()> {
        let Some(root) = install::root().filter(|_| self.route == Route::Embedded) else { return Ok(()) };
        let settings = Litter::in_folder(&std::env::temp_dir())?;
        let build = || {
            std::fs::create_dir(settings.path())?;
            for entry in root.read_dir()?.flatten().filter(|entry| entry.file_name() != "firebird.conf") {
                os::link(&entry.path(), &settings.path().join(entry.file_name()))?;
            }
            let installed = std::fs::read(root.join("firebird.conf"))?;
            std::fs::write(
                settings.path().join("firebird.conf"),
                [&installed[..], b"\nServerMode = SuperClassic\n"].concat(),
            )
        };
        build().context("several backups at once need a server here; give the database as localhost:PATH")?;
        self.settings = Some(settings);
        Ok(())
    }

    /// Names the database, and passes the credentials where `ps` does not show them.
    pub fn add_to(&self, command: &mut Command) {
        command.env("ISC_USER", &self.credentials.user);
        command.envs(self.credentials.password.iter().map(|password| ("ISC_PASSWORD", password)));
        command.envs(self.settings.iter().map(|settings| ("FIREBIRD", settings.path())));
        match &self.address.server {
            Some(server) if self.route.is_service() => {
                command.arg("-se").arg(server.prefix("service_mgr")).arg(&self.address.path)
            }
            Some(_) if self.name.contains("://") => command.arg(&self.name),
            Some(server) => command.arg(server.prefix(&self.address.path)),
            None => command.arg(&self.address.path),
        };
    }
}
