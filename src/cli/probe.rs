//! `gbakmeter probe`

use super::database::Account;
use super::disks::{self, Disks};
use super::output::{self, Ending, Output};
use super::session::Session;
use super::values;
use crate::firebird::address::Address;
use crate::firebird::fdb;
use crate::measure::connection::{Connection, local_file};
use crate::measure::probe::{Plan, fio};
use crate::model::Bytes;
use crate::os;
use anyhow::{Context, Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  gbakmeter probe /db/erp.fdb /backup
  gbakmeter probe /db --fio --profile server
  gbakmeter probe --print-job > backup.fio";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Profile {
    /// What a backup needs: one request at a time
    Backup,
    /// Also a busy server's deep queues; needs fio
    Server,
}

/// Test the disks directly: reads and commits on the first volume, flushed writes on the second
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A database, which is only read, or a folder on its volume
    #[arg(value_name = "DATABASE|FOLDER", required_unless_present = "print_job")]
    source: Option<PathBuf>,
    /// The backup folder [default: the first if it is a folder, else the current one]
    folder: Option<PathBuf>,
    /// Use fio, on scratch files only
    #[arg(long)]
    fio: bool,
    #[arg(long, default_value = "backup")]
    profile: Profile,
    /// Print the fio job for a sysadmin, and test nothing
    #[arg(long)]
    print_job: bool,
    /// The length of each test [default: until steady, 5s at most]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// The largest scratch file [default: 1GB, and half the free space at most]
    #[arg(long, value_parser = values::size)]
    size: Option<Bytes>,
    #[command(
        flatten,
        next_help_heading = "To time commits through the server, for host:path"
    )]
    account: Account,
}

/// A file or a folder, also behind an alias or `localhost:`.
fn local_source(given: &Path) -> Result<PathBuf> {
    let address = Address::parse(&given.to_string_lossy());
    let source = match &address.server {
        _ if given.try_exists().unwrap_or(true) => Some(given.to_owned()),
        Some(server) if !server.is_this_machine(os::host_name().as_deref()) => {
            bail!(
                "a disk can only be probed on its own machine; run this on {}",
                server.host
            )
        }
        _ => local_file(&address.path, None),
    };
    let source = source.with_context(|| {
        format!(
            "there is no {}; give a database's file or a folder",
            given.display()
        )
    })?;
    let is_other_file = !source.is_dir() && fdb::read(&source).is_ok_and(|facts| facts.is_none());
    ensure!(
        !is_other_file,
        "{} is not a Firebird database; to test its volume, give its folder",
        source.display()
    );
    Ok(source)
}

/// Only an address with a host says for certain which server may be asked.
fn connection_to(given: &Path, account: &Account) -> Result<Option<Connection>> {
    let name = given.to_string_lossy();
    if given.exists() || Address::parse(&name).server.is_none() {
        return Ok(None);
    }
    let mut connection = Connection::resolve(&name, false, false)?;
    account.sign(&mut connection, false)?;
    Ok(Some(connection))
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let deep_queues = args.profile == Profile::Server;
    let (Some(source), false) = (&args.source, args.print_job) else {
        return output::print(fio::job_file(deep_queues).as_bytes()).map(|()| 0);
    };
    let connection = connection_to(source, &args.account)?;
    let source = local_source(source)?;
    let folder = args.folder.as_deref().unwrap_or(if source.is_dir() {
        &source
    } else {
        Path::new(".")
    });
    ensure!(
        folder.is_dir(),
        "{} is not a folder; the write test needs one",
        folder.display()
    );
    ensure!(
        args.size.is_none_or(|size| size >= Bytes(4 << 20)),
        "--size must be 4MB or more"
    );
    let plan = Plan {
        time: args.time,
        scratch_size: args.size,
        deep_queues,
        ..disks::plan(args.fio || deep_queues)?
    };
    let mut session = Session::interruptible()?;
    let facts = fdb::facts(&source);
    let disks = Disks::new(
        Some(&source),
        facts.as_ref(),
        connection.as_ref(),
        Some(folder),
        plan,
    )?;
    disks.test_all(&mut session)?;
    session.require_a_result()?;
    output.finish(session.measured, Ending::Done)
}
