//! Notices a live server, so that a probe can keep out of its way.

use crate::model::Volume;
use crate::os::Device;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const LOOK: Duration = Duration::from_millis(250);
/// More than a journal's own housekeeping makes in that time.
const BUSY_WRITES: u64 = 12;

/// Who else uses the disk under test.
pub struct Neighbours {
    /// A database on that disk, and its last change.
    database: Option<(PathBuf, SystemTime)>,
    pub database_is_live: bool,
    disk_is_written: bool,
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

impl Neighbours {
    pub fn look(volume: Option<&Volume>, database: Option<&Path>) -> Result<Self> {
        let is_near = |file: &&Path| {
            volume
                .zip(crate::os::volume_of(file))
                .is_none_or(|(own, other)| *own == other || own.shares_disk_with(&other))
        };
        let database = database.filter(is_near).and_then(|file| Some((file.to_owned(), modified(file)?)));
        let device = volume.and_then(Device::open);
        let writes = || device.as_ref().and_then(Device::counters).map(|counters| counters.writes);
        let before = writes();
        crate::measure::pause(LOOK)?;
        let disk_is_written =
            before.zip(writes()).is_some_and(|(before, after)| after >= before + BUSY_WRITES);
        let mut neighbours = Self { database, database_is_live: false, disk_is_written };
        neighbours.are_writing();
        Ok(neighbours)
    }

    /// Once a writer has shown itself, the rest of the probe is paced.
    pub fn are_writing(&mut self) -> bool {
        self.database_is_live = self.database_is_live
            || self.database.as_ref().is_some_and(|(file, last)| modified(file) != Some(*last));
        self.database_is_live || self.disk_is_written
    }
}
