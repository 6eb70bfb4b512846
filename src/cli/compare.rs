//! `gbakmeter compare`

use super::analyze::Reading;
use super::baseline::readable_baselines;
use super::output::{Ending, Output};
use super::values;
use crate::model::{Code, Moment, Note, Percent, Report};
use crate::store::baseline;
use crate::verdict::{self, Tolerances};
use anyhow::{Result, ensure};
use chrono::NaiveDate;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  gbakmeter compare baselines/2025-03-01_120000 baselines/2025-03-18_120000
  gbakmeter compare fio-before/ fio-after/
  gbakmeter compare logs/ --at 2025-03-18";

/// Say whether it got slower after a change; exit 1 if so
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A baseline, or anything that analyze reads
    before: PathBuf,
    /// The same, after the change
    #[arg(required_unless_present = "at", conflicts_with = "at")]
    after: Option<PathBuf>,
    /// Split one history: this date and later is "after"
    #[arg(long, value_name = "DATE", value_parser = values::date)]
    at: Option<NaiveDate>,
    /// A smaller change is no change [default: 5]
    #[arg(long, value_name = "PERCENT", value_parser = values::percent)]
    tolerance: Option<Percent>,
    /// The same for latency [default: 10]
    #[arg(long, value_name = "PERCENT", value_parser = values::percent)]
    latency_tolerance: Option<Percent>,
    #[command(flatten)]
    reading: Reading,
}

/// Moves what is dated `at` or later into a second report, and drops what has no date.
fn split_off(before: &mut Report, at: NaiveDate) -> Report {
    fn split<T>(records: &mut Vec<T>, at: NaiveDate, started: fn(&T) -> Option<Moment>) -> Vec<T> {
        records.retain(|record| started(record).is_some());
        records.extract_if(.., |record| started(record).map(Moment::date) >= Some(at)).collect()
    }
    let mut after = Report {
        backups: split(&mut before.backups, at, |backup| backup.started),
        probes: split(&mut before.probes, at, |probe| probe.started),
        benchmarks: split(&mut before.benchmarks, at, |run| run.started),
        ..Report::default()
    };
    let sessions = after
        .backups
        .iter()
        .map(|backup| &backup.session)
        .chain(after.probes.iter().map(|probe| &probe.session));
    let sessions: std::collections::HashSet<_> =
        sessions.chain(after.benchmarks.iter().map(|run| &run.session)).collect();
    after.conditions =
        before.conditions.extract_if(.., |conditions| sessions.contains(&conditions.session)).collect();
    after
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let read = |path: &Path| args.reading.read(&[path.to_owned()]);
    let mut before = read(&args.before)?;
    let mut after = match (args.at, &args.after) {
        (Some(at), _) => split_off(&mut before, at),
        (None, Some(path)) => read(path)?,
        (None, None) => Report::default(),
    };
    let mut notes = Vec::new();
    for (name, side) in [("before", &mut before), ("after", &mut after)] {
        ensure!(
            !side.is_empty(),
            "there is no {}result {name} the change",
            if args.at.is_some() { "dated " } else { "" }
        );
        verdict::judge(side);
        let failed = side.backups.iter().filter(|backup| !backup.status.finished()).count();
        notes.extend((failed > 0).then(|| {
            Note::new(
                Code::FailedRun,
                format!("Backups that failed {name} the change, and are not counted: {failed}."),
            )
        }));
        notes.extend(side.notes.iter().chain(side.benchmarks.iter().flat_map(|run| &run.notes)).cloned());
        notes.extend(
            side.probes
                .iter()
                .flat_map(|probe| &probe.notes)
                .filter(|note| note.code != Code::ScratchFile)
                .cloned(),
        );
    }
    let own = args.before.canonicalize().ok().filter(|path| baseline::is_baseline(path));
    let earlier =
        own.as_deref().and_then(|own| Some(readable_baselines(own.parent()?, Some(own)))).unwrap_or_default();
    let usual = Tolerances::default();
    let tolerances = Tolerances {
        throughput: args.tolerance.unwrap_or(usual.throughput),
        latency: args.latency_tolerance.unwrap_or(usual.latency),
    };
    let comparisons = verdict::compare(&before, &after, &earlier, tolerances);
    ensure!(
        !comparisons.is_empty(),
        "the two sides have no measurement in common; see what each holds with `gbakmeter analyze`"
    );
    let differences = verdict::differences(&before, &after);
    let report = Report { comparisons, differences, notes, ..Report::default() };
    // What could not be read may be the very runs that got worse.
    let ending = if report.has_note(Code::Unreadable) { Ending::Failed } else { Ending::Compared };
    output.finish(report, ending)
}
