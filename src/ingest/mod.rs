//! Records from files: logs, backups, sheets, archives, saved reports and benchmark output.

mod backup_file;
pub mod benchmark;
mod budget;
mod date;
mod found;
mod inputs;
mod join;
mod listing;
mod log;
mod own_words;
mod patterns;
mod prose;
pub mod quantity;
mod restores;
mod secrets;
mod sentence;
mod servers;
mod sheet;
mod source;
mod spaces;
mod spellings;
pub mod stamp;
mod text;

pub use date::DateOrder;
pub use patterns::Patterns;
pub use sheet::{Kind as ColumnKind, estimated_from_database};

use crate::model::{Basis, Explanation, Measurements, Rule};
use crate::store::saved::Keep;
use anyhow::Result;
use budget::Budget;
use found::Found;
use rayon::prelude::*;
use servers::Fleet;
use source::Source;
use std::path::{Path, PathBuf};

/// Files are read this many at a time, which bounds what waits to be merged.
const BATCH: usize = 128;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub date_order: Option<DateOrder>,
    /// gbak's time zone, where it is not this machine's.
    pub zone: Option<chrono::FixedOffset>,
    pub patterns: Option<Patterns>,
    pub columns: Vec<(ColumnKind, String)>,
    /// The worth of a bare number, in bytes.
    pub size_unit: Option<f64>,
    /// The worth of a bare number, in seconds.
    pub duration_unit: Option<f64>,
    pub keep: Keep,
    /// Each folder directly under an input is one server.
    pub is_a_fleet: bool,
    /// Keep the rule and the lines behind each record.
    pub explains: bool,
    /// Skim nothing. The records are the same, as the tests check.
    pub reads_every_line: bool,
}

/// Reads everything under `paths`; an input that cannot be read becomes an incident.
/// `progress` is told how many files are done, and of how many.
pub fn read(
    paths: &[PathBuf],
    options: &Options,
    progress: impl Fn(usize, usize),
) -> Result<Measurements> {
    let files: Vec<_> = paths
        .iter()
        .flat_map(|path| inputs::files_under(path))
        .collect();
    let fleet = options.is_a_fleet.then(|| inputs::fleet_in(paths));
    let read_all = |thorough| {
        read_files(&files, options, thorough, &progress)
            .map(|measured| identified(measured, fleet.as_ref()))
    };
    let measured = read_all(options.reads_every_line)?;
    // Skimming skips the lines that time each table, which a lone backup has room to show.
    if matches!(&measured.backups[..], [only] if only.basis() == Some(Basis::Statistics) && only.tables().is_empty())
        && files.iter().all(|(path, _)| path.is_file())
    {
        return read_all(true);
    }
    Ok(measured)
}

/// Each record with its server, counted once, and each restore with its database.
fn identified(mut measured: Measurements, fleet: Option<&Fleet>) -> Measurements {
    restores::drop_resaved(&mut measured.restores);
    servers::tell_apart(&mut measured, fleet);
    join::join(&mut measured.backups);
    restores::attach(&mut measured.restores, &measured.backups);
    restores::join(&mut measured.restores);
    measured
}

/// The records in the files that can be read a second time, as far as the limit.
fn count_records(files: &[(PathBuf, Result<()>)], options: &Options) -> usize {
    let budget = Budget::new(&|| 0);
    let source = Source {
        name: "",
        options,
        thorough: false,
        depth: 0,
        budget: &budget,
        only_counts: true,
    };
    for (path, _) in files
        .iter()
        .filter(|(path, _)| path.is_file() && budget.check().is_ok())
    {
        source.read_file(path).ok();
    }
    budget.spent()
}

/// Reads one input that is already open.
pub fn read_stream(stream: impl std::io::Read, name: &str, options: &Options) -> Measurements {
    let mut found = Found::default();
    found.take(
        name,
        Source {
            name,
            options,
            thorough: options.reads_every_line,
            depth: 0,
            budget: &Budget::new(&|| 0),
            only_counts: false,
        }
        .read_stream(stream),
        options.date_order,
    );
    identified(finish(Found::default(), found, options), None)
}

fn read_one(path: &Path, options: &Options, thorough: bool, budget: &Budget<'_>) -> Result<Found> {
    let name = path.to_string_lossy();
    let source = Source {
        name: &name,
        options,
        thorough,
        depth: 0,
        budget,
        only_counts: false,
    };
    if path == Path::new("-") {
        return Source {
            name: "stdin",
            ..source
        }
        .read_stream(std::io::stdin().lock());
    }
    let mut found = source.read_file(path)?;
    if let [only] = &mut found.measured.backups[..] {
        only.started = only
            .started
            .or(date::date_in_name(&name).map(crate::model::Moment::Date));
    }
    Ok(found)
}

fn read_files(
    files: &[(PathBuf, Result<()>)],
    options: &Options,
    thorough: bool,
    progress: impl Fn(usize, usize),
) -> Result<Measurements> {
    let count_all = || count_records(files, options);
    let budget = Budget::new(&count_all);
    let read = |(path, listed): &(PathBuf, Result<()>)| match listed {
        Ok(()) => read_one(path, options, thorough, &budget),
        Err(error) => Err(anyhow::anyhow!("{error}")),
    };
    // One night's log may not show its order of day and month, but its neighbours' do.
    let (mut folder, mut in_folder, mut all) = (None, Found::default(), Found::default());
    for (number, batch) in files.chunks(BATCH).enumerate() {
        progress(number * BATCH, files.len());
        let results: Vec<_> = if let [only] = batch {
            vec![read(only)]
        } else {
            batch.par_iter().map(read).collect()
        };
        budget.check()?;
        for ((path, _), result) in batch.iter().zip(results) {
            if folder != path.parent() {
                all.absorb_folder(std::mem::take(&mut in_folder));
                folder = path.parent();
            }
            in_folder.take(&path.to_string_lossy(), result, options.date_order);
        }
    }
    Ok(finish(all, in_folder, options))
}

fn finish(mut all: Found, last_folder: Found, options: &Options) -> Measurements {
    all.absorb_folder(last_folder);
    all.weigh_hearsay();
    let mut measured = all.measured;
    let of_files = backup_file::into_backups(all.backup_files, options.zone);
    if options.explains {
        let rules = [Rule::FileEnd, Rule::FileLength, Rule::FileTimes];
        let explained = of_files
            .iter()
            .map(|(_, backup)| Explanation::of_one_place(&backup.origin, rules, &[]));
        measured.explanations.extend(explained);
    }
    if !of_files.is_empty() {
        let mut placed: Vec<_> = of_files
            .into_iter()
            .chain(measured.backups.into_iter().enumerate())
            .collect();
        placed.sort_by_cached_key(|(position, _)| *position);
        measured.backups = placed.into_iter().map(|(_, backup)| backup).collect();
    }
    measured
}

/// Compiles one of our own patterns.
fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the tests compile every pattern")
}
