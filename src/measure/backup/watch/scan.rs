//! Looks at every file, for the changes that no event tells of.

use super::part::Signature;
use crate::os;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use walkdir::{DirEntry, WalkDir};

/// A scan is meant to take no more than this part of the time between scans.
const UNNOTICED: u32 = 2000;
/// Where only scans find a backup, it may take this part to keep within the longest pause.
const BEARABLE: u32 = 20;
const PAUSE_BESIDE_EVENTS: Duration = Duration::from_secs(5);
const PAUSES_WITHOUT_EVENTS: std::ops::RangeInclusive<Duration> =
    Duration::from_secs(1)..=Duration::from_secs(15);

pub type Listing = FxHashMap<PathBuf, Signature>;

/// `named` is looked at even if its folder cannot be listed.
pub fn files_in(folder: &Path, depth: usize, named: Option<&Path>) -> Listing {
    let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten();
    let files = entries
        .filter(|entry| !entry.file_type().is_dir())
        .map(DirEntry::into_path);
    let mut listing = Listing::default();
    for path in files.chain(named.map(Path::to_owned)) {
        // A listing's sizes can lag on Windows; a file's own do not.
        if let Some(signature) = path.metadata().ok().as_ref().and_then(Signature::of) {
            listing.insert(path, signature);
        }
    }
    listing
}

/// The more a scan costs, the longer the pause after it.
pub struct Schedule {
    has_events: bool,
    pub pause: Duration,
    last_scan: Instant,
}

impl Schedule {
    pub fn new(has_events: bool) -> Self {
        Self {
            has_events,
            pause: Duration::ZERO,
            last_scan: Instant::now(),
        }
    }

    pub fn is_due(&self) -> bool {
        self.last_scan.elapsed() >= self.pause
    }

    pub fn timing(&mut self, scan: impl FnOnce() -> Listing) -> Listing {
        let (began, processor_before) = (Instant::now(), os::own_cpu_time());
        let listing = scan();
        let processor = os::own_cpu_time().zip(processor_before);
        let cost = processor.map_or(began.elapsed(), |(now, before)| now - before);
        self.pause = pause_after(cost, self.has_events);
        self.last_scan = Instant::now();
        listing
    }
}

fn pause_after(cost: Duration, has_events: bool) -> Duration {
    if has_events {
        return PAUSE_BESIDE_EVENTS.max(cost * UNNOTICED);
    }
    let (shortest, longest) = PAUSES_WITHOUT_EVENTS.into_inner();
    (cost * UNNOTICED)
        .clamp(shortest, longest)
        .max(cost * BEARABLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polling_pauses_for_1_to_15_seconds_unless_a_scan_is_very_costly() {
        let pauses = [0, 2, 200, 750, 2000]
            .map(|cost| pause_after(Duration::from_millis(cost), false).as_secs());
        assert_eq!(pauses, [1, 4, 15, 15, 40]);
    }
}
