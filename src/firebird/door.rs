//! Logs in to a database by whichever client its server lets in.

use super::address::Server;
use super::client::{Client, Credentials, Isql, Silence, connect_by_tcp};
use super::install;
use anyhow::{Result, anyhow, ensure};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

#[derive(Clone)]
pub struct Door {
    pub server: Server,
    /// None unless the server is reached by TCP.
    pub port: Option<u16>,
    pub database: String,
    pub credentials: Credentials,
    /// The one that the user named, if any.
    pub gbak: Option<PathBuf>,
    /// Set once it was needed. A server counts refused logins, so ours is not offered again.
    pub isql: Arc<OnceLock<PathBuf>>,
}

impl Door {
    /// With the port spelled out, which each version would otherwise take from its own settings.
    pub fn address(&self) -> String {
        let port = self.port.map(|port| port.to_string());
        let server = Server {
            port: port.or(self.server.port.clone()),
            ..self.server.clone()
        };
        server.prefix(&self.database)
    }

    pub fn enter(&self, patience: Duration) -> Result<Client> {
        ensure!(!self.credentials.lack_a_password(), "no password was given");
        let by_isql = |program: &PathBuf| {
            Isql::start(program, &self.address(), &self.credentials, patience).map(Client::Isql)
        };
        if let Some(program) = self.isql.get() {
            return by_isql(program);
        }
        let refusal = match self.port {
            Some(port) if self.credentials.user.is_some() => {
                match connect_by_tcp(&self.server.host, port, &self.database, &self.credentials) {
                    Ok(client) => return Ok(client),
                    Err(refusal) => refusal,
                }
            }
            _ => anyhow!(
                "this kind of login needs Firebird's isql, and none that works lies beside gbak"
            ),
        };
        let Some(program) = install::isql(self.gbak.as_deref()) else {
            return Err(refusal);
        };
        match by_isql(&program) {
            Ok(client) => {
                self.isql.set(program).ok();
                Ok(client)
            }
            Err(error) if error.is::<Silence>() => Err(refusal),
            Err(error) => Err(error),
        }
    }
}
