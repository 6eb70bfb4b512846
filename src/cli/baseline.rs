//! `gbakmeter baseline`

use super::database::{Access, preflight};
use super::disks::{self, Disks};
use super::output::{Ending, Output, warn};
use super::progress::ProgressLine;
use super::series::Series;
use super::session::Session;
use super::values;
use crate::ingest::benchmark;
use crate::measure::backup::own::{Extent, Job, Target};
use crate::measure::conditions::Preflight;
use crate::measure::foreign::Foreign;
use crate::measure::litter::Litter;
use crate::measure::probe::Probed;
use crate::measure::{as_text, pause};
use crate::model::{Incident, Measurements, Place};
use crate::store::baseline;
use crate::verdict::{Judged, Limits, Tolerances, compare, judge};
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  gbakmeter baseline baselines localhost:erp /backup
  gbakmeter baseline baselines /db/erp.fdb /backup --for 1m --cold
  gbakmeter baseline cpu -- sysbench cpu run";

const USAGE: &str = "\
gbakmeter baseline [OPTIONS] <OUT> <DATABASE> [FOLDER] [-- SWITCHES...]
       gbakmeter baseline [OPTIONS] <OUT> -- fio|sysbench|wrk ARGS...";

/// Repeat a measurement and save it with its conditions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub struct Args {
    /// The folder that holds the baselines
    out: PathBuf,
    /// A path, an alias, host[/port]:path or inet://host/path
    #[arg(required_unless_present = "rest")]
    database: Option<String>,
    /// The folder for the throwaway backups
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// More switches for gbak; or, with no DATABASE, a fio, sysbench or wrk command
    #[arg(last = true, value_name = "COMMAND")]
    rest: Vec<OsString>,
    /// How many runs count
    #[arg(long, value_name = "N", default_value = "3", value_parser = clap::value_parser!(u16).range(1..=100))]
    repeat: u16,
    /// The rest between runs
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = values::duration_or_zero)]
    pause: Duration,
    /// Time only the start of each backup, such as 1m
    #[arg(long = "for", value_name = "TIME", requires = "database", value_parser = values::duration)]
    sample: Option<Duration>,
    /// Drop the database from the page cache before each run (Linux); users will notice
    #[arg(long, requires = "database")]
    cold: bool,
    #[command(flatten)]
    disks: disks::Options,
    #[command(flatten)]
    access: Access,
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    // The folder is made only once there is something to keep in it.
    let existing = args
        .out
        .ancestors()
        .find(|folder| folder.exists())
        .unwrap_or(Path::new("."));
    let writable = tempfile::tempfile_in(existing);
    writable.with_context(|| format!("cannot keep baselines in {}", args.out.display()))?;
    let session = match &args.database {
        Some(database) => of_database(args, database)?,
        None => of_tool(args)?,
    };
    if session.has_failed() {
        warn("no baseline was saved");
        return output.finish(session.measured, Ending::Failed);
    }
    let judged = judge(&session.measured, Limits::default());
    let earlier = readable_baselines(&args.out, None);
    let saved = std::fs::create_dir_all(&args.out)
        .and_then(|()| Litter::in_folder(&args.out))
        .map_err(anyhow::Error::from)
        .and_then(|staging| baseline::save(&args.out, staging.path(), &judged, &session.raw));
    warn(&format!(
        "saved in {}",
        saved.context("cannot save the baseline")?.display()
    ));

    let Measurements {
        pairings,
        differences,
        ..
    } = against_the_latest_like_it(&judged, &earlier);
    output.finish(
        Measurements {
            pairings,
            differences,
            ..session.measured
        },
        Ending::Done,
    )
}

/// One folder may hold baselines of several tools.
fn against_the_latest_like_it(now: &Judged<'_>, earlier: &[Measurements]) -> Measurements {
    let earlier: Vec<Judged<'_>> = earlier
        .iter()
        .map(|baseline| judge(baseline, Limits::default()))
        .collect();
    for (position, before) in earlier.iter().enumerate().rev() {
        let compared = compare(before, now, &earlier[..position], Tolerances::default());
        if !compared.pairings.is_empty() {
            return compared;
        }
    }
    Measurements::default()
}

/// The latest baselines in a folder, oldest first, that are older than `limit`.
pub fn readable_baselines(folder: &Path, limit: Option<&Path>) -> Vec<Measurements> {
    const MOST: usize = 30;
    let older = baseline::list(folder)
        .into_iter()
        .filter(|path| limit.is_none_or(|limit| path.file_name() < limit.file_name()));
    let paths: Vec<PathBuf> = older.collect();
    let load = |path: &PathBuf| {
        baseline::load(path)
            .inspect_err(|error| warn(&format!("{error:#}")))
            .ok()
    };
    paths[paths.len().saturating_sub(MOST)..]
        .iter()
        .filter_map(load)
        .collect()
}

fn of_database(args: &Args, database: &str) -> Result<Session> {
    ensure!(
        args.folder.is_dir(),
        "{} is not a folder; give the one that backups go to",
        args.folder.display()
    );
    let plan = args.disks.plan()?;
    let connection = args.access.connect(database)?;
    let mut session = Session::interruptible()?;
    let target = Target::resolve(&args.folder, false, connection.route)?;
    let extent = args.sample.map_or(Extent::Whole, Extent::For);
    let job = Job::new(connection, &target, &as_text(&args.rest), extent)?;
    let file = job.database_file();
    let disks = Disks::new(
        file.as_deref(),
        job.facts.as_ref(),
        Some(&job.connection),
        target.folder(),
        plan,
    )?;
    let mut preflight = preflight(file.as_deref(), target.folder(), job.facts.as_ref())?;
    preflight.set("test runs", Some(args.repeat));
    preflight.set("test sample", args.sample.map(crate::model::Seconds::from));
    preflight.set("test starts cold", Some(args.cold));
    session.add_preflight(preflight);
    Series {
        job: &job,
        target: &target,
        cold: args.cold,
    }
    .repeat(&mut session, args.repeat.into(), |session| {
        disks.test_all(session)?;
        pause(args.pause)
    })?;
    Ok(session)
}

fn of_tool(args: &Args) -> Result<Session> {
    ensure!(
        !args.disks.are_given(),
        "--fio and --scratch go with a database, not with a command after `--`"
    );
    let tool = Foreign::new(&args.rest)?;
    let mut session = Session::interruptible()?;
    let mut preflight = Preflight::gather(&[(Place::WorkingFolder, Some(Path::new(".")))])?;
    preflight.set("command", Some(tool.masked_command()));
    preflight.set("test runs", Some(args.repeat));
    session.add_preflight(preflight);
    let line = ProgressLine::new();
    let mut last_words = String::new();
    for number in 1..=args.repeat {
        pause(if number > 1 {
            args.pause
        } else {
            Duration::ZERO
        })?;
        line.show(&format!("{}: run {number} of {}", tool.name, args.repeat));
        let (succeeded, text) = tool.run()?;
        let found = benchmark::read(&text, &format!("run {number}"), 0);
        last_words = telling_line(&text).to_owned();
        session.keep_raw(&format!("{}.txt", tool.name), text.into_bytes());
        if succeeded && !found.is_empty() && found.incidents.is_empty() {
            for run in found.benchmarks {
                session.add_benchmark(run);
            }
            session.add_probes(Probed {
                probes: found.probes,
                ..Probed::default()
            });
        } else {
            session.measured.incidents.push(Incident::FailedRun {
                detail: Some(format!("{number}: {last_words}")),
            });
        }
    }
    ensure!(
        !session.measured.is_empty(),
        "no run of {} gave a result without errors, so nothing was saved: {last_words}",
        tool.name
    );
    Ok(session)
}

/// The line in which a tool says what went wrong, or else its last.
fn telling_line(output: &str) -> &str {
    let is_an_error = |line: &&str| {
        line.starts_with("fio:")
            || ["Non-2xx", "errors: c", "FATAL"]
                .iter()
                .any(|sign| line.contains(sign))
    };
    output
        .lines()
        .rfind(is_an_error)
        .or(output.lines().last())
        .unwrap_or_default()
        .trim()
}
