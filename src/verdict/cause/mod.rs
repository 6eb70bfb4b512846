//! What held a backup back. Counters and experiments meet in one rule.

mod counters;
mod experiments;

pub use counters::{has_enough_samples, is_chatty, round_trips_per_mb, share_of_computing};
pub use experiments::{Wanted, experiments_wanted, shortage_of_processor};

use super::cache::Cache;
use super::parts::Parts;
use crate::model::{Backup, Named};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Limit {
    DatabaseDisk,
    BackupDisk,
    Disk,
    Cpu,
    Connection,
    GarbageCollection,
    Unknown,
}
impl Named for Limit {}

/// What showed the limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Proof {
    Counters,
    /// The backup ran at the speed that a test found for a slow disk.
    DiskTest,
    FromCache,
    ShareOfProcessor,
    ByService,
    /// Neither the disks nor the connection made a difference.
    NothingElse,
}

impl Limit {
    pub fn is_disk(self) -> bool {
        matches!(self, Self::DatabaseDisk | Self::BackupDisk | Self::Disk)
    }

    pub fn is_other_than_a_disk(self) -> bool {
        matches!(self, Self::Cpu | Self::Connection | Self::GarbageCollection)
    }
}

/// The first that answers decides. A wait that was seen comes before one that was inferred, and a slow
/// disk before all else, since no other change can make the backup faster than its disk.
pub fn cause_of(backup: &Backup, cache: Option<Cache>, tested: Option<&Parts>) -> (Limit, Proof) {
    let counted = counters::limit_of(backup);
    if counted.is_disk() || counted == Limit::GarbageCollection {
        return (counted, Proof::Counters);
    }
    if let Some(disk) =
        tested.and_then(|parts| experiments::slow_disk_at_its_limit(backup, cache, parts))
    {
        return (disk, Proof::DiskTest);
    }
    match experiments::limit_of(backup, cache, tested) {
        Some((Limit::Cpu, Proof::NothingElse)) if counted != Limit::Unknown => {
            (counted, Proof::Counters)
        }
        Some(found) => found,
        None => (counted, Proof::Counters),
    }
}
