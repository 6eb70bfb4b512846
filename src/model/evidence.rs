//! What the system showed while a backup ran.

use super::{Bytes, Seconds, Share, Speed};
use serde::{Deserialize, Serialize};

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

impl TimeShares {
    pub fn labelled(&self) -> [(&'static str, Share); 8] {
        [
            ("running", self.running),
            ("waiting for a processor", self.cpu_wait),
            ("waiting on reads", self.read_wait),
            ("waiting on writes", self.write_wait),
            ("writing to the database", self.database_write_wait),
            ("waiting on either disk", self.disk_wait),
            ("mixed with other users' work", self.mixed),
            ("waiting on something unseen", self.unexplained),
        ]
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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
        matches!(self.filesystem.as_str(), "tmpfs" | "ramfs" | "devtmpfs")
            || self
                .device
                .as_ref()
                .is_some_and(|device| device.starts_with("zram") || device.starts_with("ram"))
    }

    /// Whether another machine can have its files open.
    pub fn is_networked(&self) -> bool {
        const FAMILIES: [&str; 12] = [
            "nfs", "cifs", "smb", "network", "ceph", "fuse.", "9p", "virtiofs", "vboxsf", "ocfs2", "gfs2",
            "lustre",
        ];
        FAMILIES.iter().any(|family| self.filesystem.starts_with(family))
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
    pub volume: Volume,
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
    /// Whether the threads that read the database could be seen.
    pub engine_seen: bool,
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
        let both = self.database_volume.as_ref().zip(self.backup_volume.as_ref());
        both.is_some_and(|(database, backup)| database.volume.shares_disk_with(&backup.volume))
    }
}
