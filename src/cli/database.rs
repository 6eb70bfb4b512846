//! The options that say how to reach a database.

use crate::firebird::monitoring::Credentials;
use crate::measure::backup::own::{Extent, Job, Target};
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
    /// [default: ISC_USER, else SYSDBA]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// A file whose first line is the password [default: ISC_PASSWORD, else ask]
    #[arg(long, value_name = "FILE")]
    password_file: Option<PathBuf>,
}

impl Access {
    pub fn connect(&self, database: &str) -> Result<Connection> {
        let mut connection = Connection::resolve(database, self.embedded, self.service)?;
        let mut credentials = self.account.credentials()?;
        if credentials.password.is_none()
            && connection.route != Route::Embedded
            && std::io::stdin().is_terminal()
        {
            let typed = rpassword::prompt_password(format!("Password of {}: ", credentials.user))?;
            credentials.password = Some(typed).filter(|typed| !typed.is_empty());
        }
        connection.credentials = credentials;
        Ok(connection)
    }

    pub fn job(
        &self,
        connection: Connection,
        target: &Target,
        extra: &[String],
        extent: Extent,
    ) -> Result<Job> {
        Job::new(self.gbak.as_deref(), connection, target, extra, extent)
    }
}

impl Account {
    /// As far as they were given. It asks for nothing.
    pub fn credentials(&self) -> Result<Credentials> {
        let from_environment = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let user = self.user.clone().or(from_environment("ISC_USER"));
        let in_file = self.password_file.as_deref().map(read_password);
        Ok(Credentials {
            user: user.unwrap_or("SYSDBA".to_owned()),
            password: in_file.transpose()?.or(from_environment("ISC_PASSWORD")),
            role: None,
        })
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
