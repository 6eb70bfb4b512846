//! `gbakmeter run DATABASE`

use super::database::Access;
use super::disks::{self, Disks};
use super::output::{Ending, Output};
use super::series::Series;
use super::session::Session;
use super::values;
use crate::measure::as_text;
use crate::measure::backup::own::{Extent, Job, Target};
use crate::model::{Remark, Route};
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  gbakmeter run localhost:erp /backup               a throwaway backup
  gbakmeter run localhost:erp /backup/erp.fbk       a backup to keep
  gbakmeter run localhost:erp /backup -- -par 4     with more of gbak's switches
  gbakmeter run --record history.jsonl -- gbak -b -g erp /backup/erp.fbk";

const USAGE: &str = "\
gbakmeter run [OPTIONS] <DATABASE> [TARGET] [-- SWITCHES...]
       gbakmeter run [REPORT OPTIONS] -- gbak ARGS...";

/// Time a real backup, and say what held it back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub struct Args {
    /// A path, an alias, host[/port]:path, inet://host/path or xnet://path
    #[arg(required_unless_present = "rest")]
    database: Option<String>,
    /// A folder for a throwaway backup, or a file to keep
    #[arg(default_value = ".")]
    target: PathBuf,
    /// More switches for gbak; or, with no DATABASE, a whole command to run unchanged
    #[arg(last = true, value_name = "GBAK")]
    rest: Vec<OsString>,
    #[command(flatten)]
    manner: Manner,
    #[command(flatten)]
    access: Access,
}

#[derive(clap::Args, Default, PartialEq)]
struct Manner {
    /// Replace an existing backup, once the new backup is whole
    #[arg(long)]
    overwrite: bool,
    /// Run N times; report mean, spread and a confidence interval
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=100))]
    repeat: Option<u16>,
    /// Run one backup alone, then N at once; needs a server
    #[arg(long, value_name = "N", conflicts_with = "repeat", value_parser = clap::value_parser!(u16).range(2..=16))]
    streams: Option<u16>,
    /// Time only the start of the backup, such as 20s
    #[arg(long = "for", value_name = "TIME", value_parser = values::duration)]
    sample: Option<Duration>,
    /// First drop the database from the page cache (Linux); users will notice
    #[arg(long)]
    cold: bool,
    /// Then test the disks, and cross-check
    #[arg(long)]
    probe: bool,
    /// The same, with fio
    #[arg(long)]
    fio: bool,
}

impl Args {
    pub fn wrapped_command(&self) -> Option<&[OsString]> {
        self.database.is_none().then_some(&self.rest)
    }

    pub fn has_own_options(&self) -> bool {
        self.manner != Manner::default() || self.access != Access::default()
    }
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let (manner, database) = (
        &args.manner,
        args.database.as_deref().context("give a database")?,
    );
    let connection = args.access.connect(database)?;
    let mut session = Session::interruptible()?;
    let target = Target::resolve(&args.target, manner.overwrite, connection.route)?;
    output.keep_clear_of(&args.target)?;
    let plan = disks::plan(manner.fio)?;
    let repeats = manner.repeat.filter(|&count| count > 1);
    let is_once = repeats.or(manner.streams).is_none();
    ensure!(
        is_once || matches!(target, Target::Throwaway(_)),
        "--repeat and --streams make throwaway backups; give a folder as the target"
    );
    ensure!(
        manner.streams.is_none() || connection.route != Route::Embedded,
        "--streams needs a server: several embedded engines cannot share a file safely. \
         Give the database as localhost/PORT:PATH"
    );
    let extent = manner.sample.map_or(Extent::Whole, Extent::For);
    let job = Job::new(connection, &target, &as_text(&args.rest), extent)?;
    let disks = Disks::new(
        job.database_file().as_deref(),
        job.facts.as_ref(),
        Some(&job.connection),
        target.folder(),
        plan,
    )?;

    let series = Series {
        job: &job,
        target: &target,
        cold: manner.cold,
    };
    match (repeats, manner.streams) {
        (Some(count), _) => series.repeat(&mut session, count.into(), |_| Ok(()))?,
        (_, Some(count)) => series.streams(&mut session, count.into())?,
        _ => series.once(&mut session, None)?,
    }
    if !session.has_failed() {
        if manner.probe || manner.fio {
            disks.test_all(&mut session)?;
        } else {
            // A backup never commits, and slow commits are what people feel.
            disks.commit_through_the_server(&mut session);
        }
    }
    // A script would look for the backup under the name that it gave.
    let is_displaced = session
        .measured
        .backups
        .iter()
        .any(|backup| backup.remarks.contains(&Remark::Displaced));
    let ending = if session.has_failed() || is_displaced {
        Ending::Failed
    } else {
        Ending::Done
    };
    output.finish(session.measured, ending)
}
