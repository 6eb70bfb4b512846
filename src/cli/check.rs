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
use crate::model::{
    Backup, Bytes, DatabaseFacts, Failure, Fault, Incident, MB, Measurements, ProcessorTest, Route,
};
use crate::reference::fault_of;
use crate::verdict::{Wanted, bytes_read, experiments_wanted};
use crate::words::Trouble;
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
    /// A path, an alias, host[/port]:path, inet://host/path or xnet://path
    database: String,
    /// The folder that backups go to; nothing is left in it
    #[arg(default_value = ".")]
    folder: PathBuf,
    #[command(flatten)]
    disks: disks::Options,
    #[command(flatten)]
    access: Access,
}

/// A check under way.
struct Check {
    session: Session,
    disks: Disks,
    target: Target,
    facts: Option<DatabaseFacts>,
    idle_cores: Option<u32>,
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
    ensure!(
        connection.route != Route::RemoteService,
        "a sample cannot be taken with --service from another machine; leave it out, and `check` tries -se by itself"
    );
    let mut session = Session::interruptible()?;
    let target = Target::resolve(&args.folder, false, connection.route)?;
    let job = match Job::new(connection.clone(), &target, &[], Extent::Brief) {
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
    let disks = Disks::new(file.as_deref(), facts.as_ref(), login, folder, plan)?;
    let preflight = preflight(file.as_deref(), folder, facts.as_ref())?;
    let idle_cores = preflight
        .idle_cores
        .filter(|_| !connection.route.is_remote());
    session.add_preflight(preflight);
    let mut check = Check {
        session,
        disks,
        target,
        facts,
        idle_cores,
    };

    check.begin()?;
    let sample = match job.and_then(|job| Ok((take_sample(&job, &check.target)?, job))) {
        // The other tests need only a login.
        Ok((sample, _)) if lacks_the_right(&sample.backup) && check.disks.login.is_some() => {
            check.skip_the_sample(Trouble::MayNotBackUp.to_string())
        }
        // A refused login or a damaged database is the finding, and no disk test may hide it.
        Ok((sample, _)) if !sample.backup.finished() => {
            check.session.forget_tests();
            check.session.add_measured(sample, None);
            return output.finish(check.session.measured, Ending::Failed);
        }
        Ok(sample) => Some(sample),
        Err(error) if error.is::<Interrupted>() => return Err(error),
        Err(error) => {
            // A write test alone would look like an answer about the database.
            if let Some(reason) =
                refusal.filter(|reason| file.is_none() || is_a_known_fault(reason))
            {
                bail!(
                    "the server did not let us in ({reason}), and no backup was possible: {error:#}"
                );
            }
            ensure!(
                file.is_some() || check.disks.login.is_some(),
                "{} could be neither backed up nor found: {error:#}",
                args.database
            );
            check.skip_the_sample(format!("{error:#}"))
        }
    };
    output.finish(check.complete(sample)?, Ending::Done)
}

impl Check {
    /// The tests that a sample would disturb.
    fn begin(&mut self) -> Result<()> {
        self.disks.test_commits(&mut self.session)?;
        self.disks.leave_the_unreadable_to_the_server();
        self.disks
            .read_through_the_server(&mut self.session, Login::random_reads);
        Ok(())
    }

    fn skip_the_sample(&mut self, reason: String) -> Option<(Measured, Job)> {
        let detail = Some(reason);
        self.session
            .measured
            .incidents
            .push(Incident::SampleSkipped { detail });
        None
    }

    fn complete(mut self, sample: Option<(Measured, Job)>) -> Result<Measurements> {
        let database = self.facts.and_then(|facts| facts.bytes).unwrap_or_default();
        let unread = match &sample {
            Some((sample, _)) => left_unread(&sample.backup, database),
            None => database,
        };
        if unread >= WORTH_READING {
            self.disks
                .read_through_the_server(&mut self.session, |login| login.sequential_reads(unread));
        }
        if let Some((mut sample, job)) = sample {
            let in_the_server_too = self.disks.login.as_ref().and_then(Login::processor_share);
            let test = ProcessorTest {
                share: in_the_server_too.unwrap_or_else(processor::own_share),
                idle_cores: self.idle_cores,
            };
            sample.add_experiments(|experiments| experiments.processor = Some(test));
            take_again(&job, &self.target, &mut sample)?;
            self.session.add_measured(sample, None);
        }
        self.disks.test_reads_and_writes(&mut self.session)?;
        self.session.require_a_result()?;
        let mut measured = self.session.measured;
        measured.probes.sort_by_key(|probe| probe.pattern);
        Ok(measured)
    }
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

fn lacks_the_right(sample: &Backup) -> bool {
    sample.outcome.cause().and_then(fault_of) == Some(Fault::NoBackupRights)
}

/// Without isql, a server can also refuse only our own client, and then the disk tests are still of use.
fn is_a_known_fault(refusal: &str) -> bool {
    let text = refusal.to_owned();
    fault_of(&Failure::Said { text }).is_some()
}
