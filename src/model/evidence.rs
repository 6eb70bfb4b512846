//! What the system showed while a backup ran.

use super::{Bytes, Named, Quantity, Seconds, Share, Speed};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

/// Where a backup's time went. The shares add up to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TimeShares {
    pub running: Share,
    /// Ready to run with no processor to run on; includes steal and throttling.
    pub cpu_wait: Share,
    pub read_wait: Share,
    /// Writing the backup, the final flush included.
    pub write_wait: Share,
    /// Writing to the database.
    pub database_write_wait: Share,
    /// Blocked while both disks were at work.
    pub disk_wait: Share,
    /// The server was both computing and waiting, so some of that was for other users.
    pub mixed: Share,
    /// Asleep, hidden, or blocked with no device to account for it.
    pub unexplained: Share,
}

/// The fields of `TimeShares`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Activity {
    Running,
    CpuWait,
    ReadWait,
    WriteWait,
    DatabaseWriteWait,
    DiskWait,
    Mixed,
    Unexplained,
}
impl Named for Activity {}

impl TimeShares {
    /// The activities that took `least` of the time or more, the largest first.
    pub fn at_least(&self, least: Share) -> Vec<(Activity, Share)> {
        let mut shares = vec![
            (Activity::Running, self.running),
            (Activity::CpuWait, self.cpu_wait),
            (Activity::ReadWait, self.read_wait),
            (Activity::WriteWait, self.write_wait),
            (Activity::DatabaseWriteWait, self.database_write_wait),
            (Activity::DiskWait, self.disk_wait),
            (Activity::Mixed, self.mixed),
            (Activity::Unexplained, self.unexplained),
        ];
        shares.retain(|(_, share)| *share >= least);
        shares.sort_by(|(_, a), (_, b)| b.order(a));
        shares
    }

    pub fn on_database_disk(&self) -> Share {
        self.read_wait + self.database_write_wait
    }

    pub fn on_any_disk(&self) -> Share {
        self.on_database_disk() + self.write_wait + self.disk_wait
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Volume {
    pub mount: String,
    pub filesystem: String,
    pub options: String,
    /// The block device; none for tmpfs, NFS or overlay.
    pub device: Option<String>,
    /// The whole disks under that device.
    pub disks: Vec<String>,
}

impl Volume {
    pub fn is_memory(&self) -> bool {
        let device = self.device.as_deref().unwrap_or_default();
        matches!(self.filesystem.as_str(), "tmpfs" | "ramfs" | "devtmpfs")
            || device.starts_with("zram")
            || device.starts_with("ram")
    }

    /// Whether another machine can have its files open.
    pub fn is_networked(&self) -> bool {
        const FAMILIES: [&str; 12] = [
            "nfs", "cifs", "smb", "network", "ceph", "fuse.", "9p", "virtiofs", "vboxsf", "ocfs2",
            "gfs2", "lustre",
        ];
        FAMILIES
            .iter()
            .any(|family| self.filesystem.starts_with(family))
    }

    pub fn shares_disk_with(&self, other: &Self) -> bool {
        self.disks.iter().any(|disk| other.disks.contains(disk))
    }

    /// The name that a hosting team knows it by.
    pub fn label(&self) -> &str {
        self.device.as_deref().unwrap_or(&self.filesystem)
    }
}

/// A volume's traffic during the backup, from every process.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VolumeUse {
    /// The runs in a history share it.
    pub volume: Arc<Volume>,
    pub read: Option<Bytes>,
    pub written: Option<Bytes>,
    pub busy: Option<Share>,
    /// Whether something was reading from it just before the backup.
    pub read_before: Option<bool>,
}

/// A stretch of the backup.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Slice {
    pub until: Seconds,
    pub mb_per_s: Option<Speed>,
    pub time: TimeShares,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub samples: u64,
    pub observed: Seconds,
    pub time: TimeShares,
    pub flush: Option<Seconds>,
    pub steal: Option<Share>,
    pub throttled: Option<Share>,
    /// How often gbak slept and woke: on a connection, its round trips.
    pub wakeups: Option<u64>,
    /// Bytes that the engine's own process drew from devices, where its counters are open to us.
    pub engine_read: Option<Bytes>,
    /// Where the database's device has no counters: whether anything on the machine was reading just before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine_read_before: Option<bool>,
    /// If so, what the whole machine read meanwhile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machine_read: Option<Bytes>,
    /// Whether the threads that read the database could be seen.
    pub engine_seen: bool,
    /// The system showed processor time alone, so `running` is a lower bound.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub waits_are_hidden: bool,
    /// Then, what gbak and the whole server used together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub computing_at_most: Option<Share>,
    /// Whether the server had other clients.
    pub other_clients: Option<bool>,
    pub database_volume: Option<VolumeUse>,
    pub backup_volume: Option<VolumeUse>,
    pub timeline: Vec<Slice>,
}

impl Evidence {
    pub fn volumes(&self) -> impl Iterator<Item = &VolumeUse> {
        self.database_volume.iter().chain(&self.backup_volume)
    }

    pub fn on_one_disk(&self) -> bool {
        let both = self
            .database_volume
            .as_ref()
            .zip(self.backup_volume.as_ref());
        both.is_some_and(|(database, backup)| database.volume.shares_disk_with(&backup.volume))
    }
}
