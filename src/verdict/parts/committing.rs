//! Committing to the database, by empty commits or by page writes to a scratch file.
//!
//! A quick commit clears the disk. A slow one may be the work of a starved processor or of other users.

use super::transfers::{LARGEST_PAGE, by_target};
use super::{Part, Way, is_starved, worst};
use crate::model::{CommitTest, Incident, Micros, Obstacle, Pattern, Probe, Quantity};
use crate::reference::is_late;
use crate::verdict::DiskVerdict;

/// A server's own housekeeping begins a transaction now and then. This many for each of ours are users.
const BUSY_WITH_USERS: f64 = 0.1;
/// A commit that changes a row writes about this many pages, one after another.
const WRITES_IN_A_REAL_COMMIT: f64 = 3.0;

pub fn committing(probes: &[&Probe], commits: &[&CommitTest], incidents: &[Incident]) -> Part {
    let page_writes = probes
        .iter()
        .copied()
        .filter(|probe| is_like_a_commit(probe));
    let mut parts: Vec<Part> = by_target(page_writes)
        .into_iter()
        .filter_map(by_page_writes)
        .collect();
    let mut commits = commits.to_vec();
    commits.sort_by(|a, b| a.latency_us.order(&b.latency_us));
    if let Some(test) = commits.get(commits.len() / 2)
        && (parts.is_empty() || doubt_about_commits(test).is_none())
    {
        parts.insert(0, by_commits(test));
    }
    let skipped = incidents.iter().rev().find_map(|incident| match incident {
        Incident::CommitTestSkipped { obstacle } => Some(*obstacle),
        _ => None,
    });
    worst(parts).unwrap_or(Part::untested(skipped.unwrap_or(Obstacle::NotRun)))
}

/// What else could have made the commits slow.
pub fn doubt_about_commits(test: &CommitTest) -> Option<Obstacle> {
    if !is_late(test.p10_latency_us) {
        None
    } else if is_starved(test.processor_share) {
        Some(Obstacle::BusyProcessor)
    } else if had_other_users(test) {
        Some(Obstacle::OtherUsers)
    } else {
        None
    }
}

fn had_other_users(test: &CommitTest) -> bool {
    test.other_transactions as f64 > test.count as f64 * BUSY_WITH_USERS
}

fn by_commits(test: &CommitTest) -> Part {
    let is_disturbed = had_other_users(test) || is_starved(test.processor_share);
    // The quickest commits are those that did not have to queue.
    let latency = if is_disturbed && is_late(test.latency_us) {
        test.p10_latency_us
    } else {
        test.latency_us
    };
    let part = Part {
        tested_by: Some(Way::Server),
        latency_us: Some(latency),
        volume: test.volume.clone(),
        ..Part::untested(Obstacle::NotRun)
    };
    if !is_late(latency) {
        return part.rated(DiskVerdict::Ok);
    }
    let mut of_the_disk = latency;
    if had_other_users(test) {
        // Ours queued behind theirs. What the disk gave to all of them is the most that it can be blamed for.
        let transactions = (test.count + test.other_transactions) as f64;
        let each = Micros::from(test.seconds) / transactions;
        of_the_disk = latency.min(each) / WRITES_IN_A_REAL_COMMIT;
    }
    if is_late(of_the_disk) {
        part.too_late(of_the_disk, test.delivered_mb_per_s, test.processor_share)
    } else {
        part.unproven(doubt_about_commits(test).unwrap_or(Obstacle::OtherUsers))
    }
}

fn is_like_a_commit(probe: &Probe) -> bool {
    matches!(
        probe.pattern,
        Pattern::RandomWrite | Pattern::SequentialWrite
    ) && probe.depth == Some(1)
        && probe.block_bytes.is_some_and(|block| block <= LARGEST_PAGE)
        && probe.time_per_request().is_some()
        && (probe.direct != Some(false) || probe.is_ours())
}

fn by_page_writes(mut probes: Vec<&Probe>) -> Option<Part> {
    probes.sort_by(|a, b| b.mb_per_s.order(&a.mb_per_s));
    let probe = probes.get(probes.len() / 2)?;
    if probe.reached_only_memory() {
        return Some(Part::untested(Obstacle::InMemory));
    }
    let latency = probe.time_per_request()?;
    let part = Part {
        latency_us: Some(latency),
        page: probe.block_bytes,
        ..Part::tested_as(probe)
    };
    Some(if is_late(latency) {
        part.too_late(latency, probe.delivered_mb_per_s, probe.processor_share)
    } else if probe.is_ours() {
        part.rated(DiskVerdict::Ok)
    } else {
        // Another tool may not have waited for the disk's own cache.
        part.rated(DiskVerdict::LikelyOk)
    })
}
