//! What the measurements mean. Every function here is pure.

mod band;
mod cause;
mod caveats;
mod compare;
mod conclusion;
mod cross_check;
mod disk;
mod explain;
mod explain_trend;
mod gate;
mod history;
mod metrics;
mod stats;
mod trend;

pub use band::{band_of, figure, is_concerning};
pub use compare::{Tolerances, compare, differences};
pub use explain::headline;
pub use explain_trend::{describe_change, describe_growth};
pub use gate::{Gate, Limits};

use crate::model::{Backup, Basis, Report, Seconds, Share, Tool};
use crate::reference::METHOD;

/// Fills in every verdict of a report from its measurements.
pub fn judge(report: &mut Report) {
    report.backups.iter_mut().for_each(rate);
    report.databases = history::histories(&report.backups);
    report.changes = report.databases.iter().flat_map(|history| history.changes.clone()).collect();
    report.cross_check = cross_check::apply(report);
    (report.summaries, report.streams) = (metrics::summaries(report), metrics::streams(&report.backups));
    report.comparisons.iter_mut().for_each(compare::judge);
    report.conclusion = conclusion::conclude(report);
}

/// Fills in the verdicts that follow from one backup alone.
pub fn rate(backup: &mut Backup) {
    let bytes = backup.bytes.filter(|_| backup.status.finished());
    backup.mb_per_s = bytes.zip(backup.seconds).and_then(|(bytes, time)| bytes.per(time));
    let bound = backup.at_most_seconds.filter(|_| backup.seconds.is_none());
    backup.at_least_mb_per_s = bytes.zip(bound).and_then(|(bytes, time)| bytes.per(time));

    let rated = backup.mb_per_s.filter(|_| backup.tool == Tool::Gbak);
    backup.band = rated.map(band_of);
    backup.share_of_reference = rated.map(|speed| Share(speed.0 / METHOD.reference.speed().0));
    backup.nearest_case = rated.and_then(band::nearest_case);
    backup.projected_seconds = projection(backup);

    backup.cache = cause::cache(backup);
    backup.limited_by = cause::limit(backup);
    backup.notes.retain(|note| !note.code.is_derived());
    let caveats = caveats::of(backup);
    backup.notes.extend(caveats);
    backup.disk = disk::verdict(backup, None);
}

/// The time of a full backup at a sample's speed.
fn projection(backup: &Backup) -> Option<Seconds> {
    let speed = backup.mb_per_s.filter(|_| backup.basis == Some(Basis::Sampled))?;
    let (sample, database) = (backup.bytes?, backup.database_bytes()?);
    // The share of the pages that the sample covered is a better guide than the 60% rule,
    // but gbak's page count includes other users' reads.
    let pages = backup.pages_read.filter(|&pages| pages > 0 && !caveats::server_was_shared(backup));
    let whole = match pages.zip(backup.facts.as_ref()?.page_bytes) {
        Some((pages, page)) => sample.times(1.0 / page.times(pages as f64).share_of(database)?.0),
        None => database.times(METHOD.backup_share_of_database.0),
    };
    Some(speed.time_for(whole.max(sample)))
}
