//! `gbakmeter compare`

use super::analyze::Reading;
use super::baseline::readable_baselines;
use super::output::{Ending, Output};
use super::values;
use crate::model::{Measurements, Moment, Percent};
use crate::store::baseline;
use crate::store::saved::Keep;
use crate::verdict::{Judged, Limits, Tolerances, compare, judge};
use anyhow::{Result, ensure};
use chrono::NaiveDate;
use std::collections::HashSet;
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

/// Moves what is dated `at` or later to a second side, and drops what has no date.
fn split_off(before: &mut Measurements, at: NaiveDate) -> Measurements {
    fn split<T>(records: &mut Vec<T>, at: NaiveDate, started: fn(&T) -> Option<Moment>) -> Vec<T> {
        records.retain(|record| started(record).is_some());
        records
            .extract_if(.., |record| started(record).map(Moment::date) >= Some(at))
            .collect()
    }
    let backups = split(&mut before.backups, at, |backup| backup.started);
    let probes = split(&mut before.probes, at, |probe| probe.started);
    let commits = split(&mut before.commits, at, |test| test.started);
    let benchmarks = split(&mut before.benchmarks, at, |run| run.started);
    let mut sessions: HashSet<Option<&str>> =
        backups.iter().map(|backup| backup.session()).collect();
    sessions.extend(probes.iter().map(|probe| probe.session.as_deref()));
    sessions.extend(benchmarks.iter().map(|run| run.session.as_deref()));
    let conditions = before
        .conditions
        .extract_if(.., |conditions| {
            sessions.contains(&conditions.session.as_deref())
        })
        .collect();
    Measurements {
        backups,
        probes,
        commits,
        benchmarks,
        conditions,
        ..Measurements::default()
    }
}

/// The older baselines beside one, which show how much the days differ.
fn baselines_before(path: &Path) -> Option<Vec<Measurements>> {
    let own = path
        .canonicalize()
        .ok()
        .filter(|path| baseline::is_baseline(path))?;
    Some(readable_baselines(own.parent()?, Some(&own)))
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let read = |path: &Path| {
        args.reading
            .read(&[path.to_owned()], Keep::WhatVerdictsNeed)
    };
    let mut before = read(&args.before)?;
    let after = match (args.at, &args.after) {
        (Some(at), _) => split_off(&mut before, at),
        (None, Some(path)) => read(path)?,
        (None, None) => Measurements::default(),
    };
    let wanted = if args.at.is_some() {
        "dated result"
    } else {
        "result"
    };
    ensure!(!before.is_empty(), "there is no {wanted} before the change");
    ensure!(!after.is_empty(), "there is no {wanted} after the change");

    let earlier = baselines_before(&args.before).unwrap_or_default();
    let judge = |side| judge(side, Limits::default());
    let earlier: Vec<Judged<'_>> = earlier.iter().map(judge).collect();
    let usual = Tolerances::default();
    let tolerances = Tolerances {
        throughput: args.tolerance.unwrap_or(usual.throughput),
        latency: args.latency_tolerance.unwrap_or(usual.latency),
    };
    let compared = compare(&judge(&before), &judge(&after), &earlier, tolerances);
    ensure!(
        !compared.pairings.is_empty(),
        "the two sides have no measurement in common; see what each holds with `gbakmeter analyze`"
    );
    // What could not be read may be the very runs that got worse.
    let ending = if compared.has_unreadable_input() {
        Ending::Failed
    } else {
        Ending::Compared
    };
    output.finish(compared, ending)
}
