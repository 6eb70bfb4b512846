//! The options that say how to reach a database.

use crate::firebird::client::Credentials;
use crate::firebird::monitoring::Monitor;
use crate::measure::conditions::Preflight;
use crate::measure::connection::Connection;
use crate::model::{DatabaseFacts, Place, Route};
use anyhow::{Context, Result, ensure};
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Connection")]
pub struct Access {
    /// Let the server make the backup (gbak -se)
    #[arg(long, conflicts_with = "embedded")]
    service: bool,
    /// Open the file directly even if a server may use it; this locks its users out
    #[arg(long)]
    embedded: bool,
    /// The gbak to run [default: the one of the server's version]
    #[arg(long, value_name = "PATH")]
    gbak: Option<PathBuf>,
    #[command(flatten)]
    account: Account,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct Account {
    /// [default: ISC_USER; else on Windows your own account, if it may back up; else SYSDBA]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// A file whose first line is the password [default: ISC_PASSWORD, else ask]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
    /// Log in as your Windows account, whatever ISC_USER says
    #[arg(long, conflicts_with_all = ["user", "password_file"])]
    trusted: bool,
}

impl Access {
    pub fn connect(&self, database: &str) -> Result<Connection> {
        let mut connection = Connection::resolve(database, self.embedded, self.service)?;
        connection.gbak.clone_from(&self.gbak);
        let has_a_server = connection.route != Route::Embedded;
        let can_ask = has_a_server && std::io::stdin().is_terminal();
        self.account.sign(&mut connection, can_ask)?;
        if can_ask
            && connection.credentials.password.is_none()
            && let Some(user) = &connection.credentials.user
        {
            let typed = rpassword::prompt_password(format!("Password of {user}: "))?;
            connection.credentials.password = Some(typed).filter(|typed| !typed.is_empty());
        }
        Ok(connection)
    }
}

impl Account {
    /// Gives a new connection its credentials; with none, its login is a trusted one. It asks for nothing.
    /// `can_ask` is whether the caller could.
    pub fn sign(&self, connection: &mut Connection, can_ask: bool) -> Result<()> {
        if self.trusted {
            return Ok(());
        }
        let inherited = Credentials::inherited();
        let user = self.user.clone().or(inherited.user);
        let in_file = self.password_file.as_deref().map(read_password);
        let password = in_file.transpose()?.or(inherited.password);
        // Where no password can be asked for, Windows' own account is all that is left to try.
        let will_do = |monitor: Monitor| !can_ask || monitor.may_back_up().unwrap_or(false);
        let is_nobody_named = user.is_none() && password.is_none();
        if cfg!(windows) && is_nobody_named && connection.monitor().is_some_and(will_do) {
            return Ok(());
        }
        connection.credentials = Credentials {
            user: user.or(Some("SYSDBA".to_owned())),
            password,
            role: None,
        };
        Ok(())
    }
}

fn read_password(path: &Path) -> Result<String> {
    let mut text = String::new();
    let read = std::fs::File::open(path).and_then(|file| {
        encoding_rs_io::DecodeReaderBytes::new(file)
            .take(4096)
            .read_to_string(&mut text)
    });
    read.with_context(|| format!("cannot read the password file {}", path.display()))?;
    let password = text.lines().next().unwrap_or_default();
    ensure!(
        !password.is_empty(),
        "the first line of {} is empty; put the password there",
        path.display()
    );
    Ok(password.to_owned())
}

pub fn preflight(
    file: Option<&Path>,
    folder: Option<&Path>,
    facts: Option<&DatabaseFacts>,
) -> Result<Preflight> {
    let mut preflight = Preflight::gather(&[(Place::Database, file), (Place::Backup, folder)])?;
    preflight.add_firebird(facts, file.is_some());
    Ok(preflight)
}
