//! `gbakmeter check`

use super::database::{Access, preflight};
use super::output::{Ending, Output};
use super::probe;
use super::series::Series;
use super::session::Session;
use crate::measure::Interrupted;
use crate::measure::backup::own::NoGbak;
use crate::measure::backup::own::Target;
use crate::model::Incident;
use anyhow::{Result, bail, ensure};
use std::path::PathBuf;
use std::time::Duration;

/// With the probes and a server that is slow to answer or to stop, this keeps the whole under a minute.
const SAMPLE: Duration = Duration::from_secs(20);

const EXAMPLES: &str = "\
Examples:
  gbakmeter check localhost:erp /backup
  gbakmeter check localhost:D:\\db\\erp.fdb E:\\backup -o report.html --anonymize";

/// The one-minute triage: sample a real backup, test the disks, give one verdict
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A path, an alias, host[/port]:path or inet://host/path
    database: String,
    /// The folder that backups go to; nothing is left in it
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Test the disks with fio
    #[arg(long)]
    fio: bool,
    #[command(flatten)]
    access: Access,
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    ensure!(
        args.folder.is_dir(),
        "{} is not a folder; give the one that backups go to",
        args.folder.display()
    );
    let plan = probe::plan(args.fio)?;
    let connection = args.access.connect(&args.database)?;
    let mut session = Session::interruptible()?;
    let target = Target::resolve(&args.folder, false, connection.route)?;
    let named = connection.file(None);
    let is_remote = connection.route.is_remote();
    let job = match args.access.job(connection, &target, &[], Some(SAMPLE)) {
        Err(error) if !error.is::<NoGbak>() => return Err(error),
        job => job,
    };
    let facts = job.as_ref().ok().and_then(|job| job.facts.clone());
    let file = job
        .as_ref()
        .ok()
        .and_then(|job| job.database_file())
        .or(named);
    let refused_login = job
        .as_ref()
        .ok()
        .and_then(|job| job.refused_login())
        .map(str::to_owned);
    session.add_preflight(preflight(
        file.as_deref(),
        Some(&args.folder),
        facts.as_ref(),
    )?);

    match job.and_then(|job| {
        Series {
            job: &job,
            target: &target,
            cold: false,
        }
        .once(&mut session, None)
    }) {
        Err(error) if error.is::<Interrupted>() => return Err(error),
        // With neither a backup nor a file, a write test alone would look like an answer about the database.
        Err(error) if file.is_none() && !is_remote => {
            bail!(
                "{} could be neither backed up nor found: {error:#}",
                args.database
            )
        }
        Err(error) => {
            if let Some(reason) = refused_login {
                bail!(
                    "the server refused the login ({reason}), and no backup was possible: {error:#}"
                );
            }
            session.measured.incidents.push(Incident::SampleSkipped {
                detail: Some(format!("{error:#}")),
            });
        }
        Ok(()) => {}
    }
    // A refused login or a damaged database is the finding, and no disk test may hide it.
    if session.has_failed() {
        return output.finish(session.measured, Ending::Failed);
    }
    probe::after_backup(
        &mut session,
        file.as_deref(),
        Some(&args.folder),
        facts.as_ref(),
        &plan,
    )?;
    session.require_a_result()?;
    output.finish(session.measured, Ending::Done)
}
