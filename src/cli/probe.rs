//! `gbakmeter probe`

use super::output::{self, Ending, Output};
use super::progress::ProgressLine;
use super::session::Session;
use super::values;
use crate::firebird::address::Address;
use crate::firebird::fdb;
use crate::measure::connection::local_file;
use crate::measure::probe::{Plan, Probed, fio, probe};
use crate::model::{Bytes, DatabaseFacts, Incident};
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

/// Test the disks directly: reads on the first volume, flushed writes on the second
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
}

pub fn plan(uses_fio: bool) -> Result<Plan> {
    Ok(Plan {
        fio: uses_fio.then(fio::find).transpose()?,
        ..Plan::default()
    })
}

fn run(
    session: &mut Session,
    source: Option<&Path>,
    folder: Option<&Path>,
    plan: &Plan,
) -> Result<()> {
    let line = ProgressLine::new();
    session.add_probes(probe(source, folder, plan, &|text| line.show(&text))?);
    Ok(())
}

/// Probes the disks that a backup used, as far as they are on this machine.
pub fn after_backup(
    session: &mut Session,
    file: Option<&Path>,
    folder: Option<&Path>,
    facts: Option<&DatabaseFacts>,
    plan: &Plan,
) -> Result<()> {
    if file.is_none() {
        session.add_probes(Probed {
            incidents: vec![Incident::DatabaseFileNotHere],
            ..Probed::default()
        });
    }
    run(
        session,
        file,
        folder,
        &Plan {
            page: facts.and_then(|facts| facts.page_bytes),
            ..plan.clone()
        },
    )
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

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let deep_queues = args.profile == Profile::Server;
    let (Some(source), false) = (&args.source, args.print_job) else {
        return output::print(fio::job_file(deep_queues).as_bytes()).map(|()| 0);
    };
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
        ..plan(args.fio || deep_queues)?
    };
    let mut session = Session::interruptible()?;
    run(&mut session, Some(&source), Some(folder), &plan)?;
    session.require_a_result()?;
    output.finish(session.measured, Ending::Done)
}
