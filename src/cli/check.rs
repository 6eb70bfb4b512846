//! `gbakmeter check`

use super::database::{Access, preflight};
use super::output::{Ending, Output};
use super::probe;
use super::series::Series;
use super::session::Session;
use crate::measure::Interrupted;
use crate::measure::connection::local_file;
use crate::measure::destination::Target;
use crate::model::{Code, Note};
use crate::reference::known_error;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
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
    let connection = args.access.connect(&args.database);
    let mut session = Session::interruptible()?;
    let named = connection.as_ref().map_or_else(
        |_| local_file(&args.database, Some(Path::new("."))),
        |connection| connection.file(None),
    );
    let job = connection.and_then(|connection| args.access.job(connection, &[], Some(SAMPLE)));
    let facts = job.as_ref().ok().and_then(|job| job.facts.clone());
    let file = job.as_ref().ok().and_then(|job| job.database_file()).or(named);
    session.add_preflight(preflight(file.as_deref(), Some(&args.folder), facts.as_ref())?);

    let is_remote = job.as_ref().is_ok_and(|job| job.connection.route.is_remote());
    let sampled = job.and_then(|job| {
        let target = Target::resolve(&args.folder, false, job.connection.route)?;
        Series { job: &job, target: &target, cold: false }.once(&mut session, None)
    });
    let reason = match sampled {
        Err(error) if error.is::<Interrupted>() => return Err(error),
        Err(error) => Some(format!("{error:#}")),
        Ok(()) => {
            session.report.backups.pop_if(|backup| !backup.status.finished()).and_then(|backup| backup.error)
        }
    };
    if let Some(reason) = &reason {
        let advice =
            known_error(reason).map(|known| format!(" {} {}", known.cause, known.fix)).unwrap_or_default();
        session.report.notes.push(
            Note::new(Code::Skipped, format!("The sample backup was skipped.{advice}")).with_detail(reason),
        );
    }
    // With neither a backup nor a file, a write test alone would look like an answer about the database.
    ensure!(
        reason.is_none() || file.is_some() || is_remote,
        "{} could be neither backed up nor found: {}",
        args.database,
        reason.unwrap_or_default()
    );
    probe::after_backup(&mut session, file.as_deref(), Some(&args.folder), facts.as_ref(), &plan)?;
    output.finish(session.report, Ending::Done)
}
