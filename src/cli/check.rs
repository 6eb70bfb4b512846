//! `gbakmeter check`

use super::database::{Access, preflight};
use super::disks::{self, Disks};
use super::output::{Ending, Output};
use super::progress::ProgressLine;
use super::session::Session;
use crate::measure::backup::own::{Extent, Job, Measured, NoGbak, Target};
use crate::measure::login::Login;
use crate::measure::probe::Plan;
use crate::measure::{Interrupted, backup, processor};
use crate::model::{Backup, Bytes, Failure, Fault, Incident, MB, ProcessorTest};
use crate::reference::fault_of;
use crate::verdict::{Wanted, bytes_read, experiments_wanted};
use anyhow::{Result, bail, ensure};
use std::path::PathBuf;

/// Less than this passes within any throttled volume's burst.
const WORTH_READING: Bytes = Bytes(16 * MB);

const EXAMPLES: &str = "\
Examples:
  gbakmeter check localhost:erp /backup
  gbakmeter check localhost:D:\\db\\erp.fdb E:\\backup -o report.html --anonymize";

/// The answer in about 20 seconds: tests reading, committing and writing the backup
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A path, an alias, host[/port]:path or inet://host/path
    database: String,
    /// The folder that backups go to; nothing is left in it
    #[arg(default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    disks: disks::Options,
    #[command(flatten)]
    access: Access,
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    ensure!(
        args.folder.is_dir(),
        "{} is not a folder; give the one that backups go to",
        args.folder.display()
    );
    let plan = Plan {
        is_brief: true,
        ..args.disks.plan()?
    };
    let connection = args.access.connect(&args.database)?;
    let mut session = Session::interruptible()?;
    let target = Target::resolve(&args.folder, false, connection.route)?;
    let job = match args
        .access
        .job(connection.clone(), &target, &[], Extent::Brief)
    {
        Err(error) if !error.is::<NoGbak>() => return Err(error),
        job => job,
    };
    let (facts, refusal) = match &job {
        Ok(job) => (job.facts.clone(), job.refusal.clone()),
        Err(_) => connection.facts(),
    };
    let file = connection.file(facts.as_ref());
    let folder = Some(args.folder.as_path());
    let login = refusal.is_none().then_some(&connection);
    let mut disks = Disks::new(file.as_deref(), facts.as_ref(), login, folder, plan)?;
    let preflight = preflight(file.as_deref(), folder, facts.as_ref())?;
    let idle_cores = preflight
        .idle_cores
        .filter(|_| !connection.route.is_remote());
    session.add_preflight(preflight);

    disks.test_commits(&mut session)?;
    let server_reads = disks.leave_the_unreadable_to_the_server();
    if server_reads {
        disks.read_through_the_server(&mut session, Login::random_reads);
    }
    let sample = job.and_then(|job| Ok((take_sample(&job, &target)?, job)));
    let sample = match sample {
        // A refused login or a damaged database is the finding, and no disk test may hide it.
        Ok((sample, _)) if !sample.backup.finished() => {
            session.forget_tests();
            session.add_measured(sample, None);
            return output.finish(session.measured, Ending::Failed);
        }
        Ok(sample) => Some(sample),
        Err(error) if error.is::<Interrupted>() => return Err(error),
        Err(error) => {
            if let Some(reason) = refusal.filter(|reason| is_a_refused_login(reason)) {
                bail!(
                    "the server refused the login ({reason}), and no backup was possible: {error:#}"
                );
            }
            // With neither a backup nor the database, a write test alone would look like an answer about it.
            ensure!(
                file.is_some() || disks.login.is_some() || connection.route.is_remote(),
                "{} could be neither backed up nor found: {error:#}",
                args.database
            );
            let detail = Some(format!("{error:#}"));
            session
                .measured
                .incidents
                .push(Incident::SampleSkipped { detail });
            None
        }
    };
    let database_bytes = facts.and_then(|facts| facts.bytes).unwrap_or_default();
    let unread = match &sample {
        Some((sample, _)) => left_unread(&sample.backup, database_bytes),
        None => database_bytes,
    };
    if server_reads && unread >= WORTH_READING {
        disks.read_through_the_server(&mut session, |login| login.sequential_reads(unread));
    }
    if let Some((mut sample, job)) = sample {
        let share = disks.login.as_ref().and_then(Login::processor_share);
        let share = share.unwrap_or_else(processor::own_share);
        sample.add_experiments(|experiments| {
            experiments.processor = Some(ProcessorTest { share, idle_cores });
        });
        take_again(&job, &target, &mut sample)?;
        session.add_measured(sample, None);
    }
    disks.test_reads_and_writes(&mut session)?;
    session.require_a_result()?;
    session.measured.probes.sort_by_key(|probe| probe.pattern);
    output.finish(session.measured, Ending::Done)
}

fn take_sample(job: &Job, target: &Target) -> Result<Measured> {
    job.require_room(target, 1)?;
    let line = ProgressLine::new();
    let began_beside_one = backup::is_one_running();
    let mut sample = job.run(target, &|text| line.show(&format!("backup: {text}")))?;
    sample.add_experiments(|experiments| {
        experiments.beside_a_backup = began_beside_one || backup::is_one_running();
    });
    Ok(sample)
}

fn left_unread(sample: &Backup, database: Bytes) -> Bytes {
    if sample.is_sample() {
        database - bytes_read(sample).unwrap_or_default()
    } else {
        Bytes::ZERO
    }
}

/// Only as far as the sample leaves something to learn.
fn take_again(job: &Job, target: &Target, sample: &mut Measured) -> Result<()> {
    let line = ProgressLine::new();
    let wanted = experiments_wanted(&sample.backup);
    if wanted == Wanted::Both {
        job.take_again(target, sample, &|text| line.show(&format!("again: {text}")))?;
    }
    if wanted != Wanted::Neither {
        job.take_by_service(target, sample, &|text| {
            line.show(&format!("with -se: {text}"))
        })?;
    }
    Ok(())
}

fn is_a_refused_login(reason: &str) -> bool {
    let text = reason.to_owned();
    fault_of(&Failure::Said { text }) == Some(Fault::Login)
}
