//! Who holds files locked. An engine locks each database for as long as it has it open.

use super::{disks_numbered, mount_number_of};
use crate::model::Volume;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Stands for a holder that the kernel does not name.
const UNNAMED_PROCESS: u32 = 0;

fn holder(lock: &procfs::Lock) -> u32 {
    lock.pid
        .and_then(|id| id.try_into().ok())
        .unwrap_or(UNNAMED_PROCESS)
}

fn device_number(lock: &procfs::Lock) -> String {
    format!("{}:{}", lock.devmaj, lock.devmin)
}

/// The processes that hold a lock on a file; None if that cannot be seen.
pub fn lock_holders(file: &Path) -> Option<Vec<u32>> {
    let metadata = file.metadata().ok()?;
    let own_number = format!(
        "{}:{}",
        rustix::fs::major(metadata.dev()),
        rustix::fs::minor(metadata.dev())
    );
    let mut holders = Vec::new();
    for lock in procfs::locks()
        .ok()?
        .iter()
        .filter(|lock| lock.inode == metadata.ino())
    {
        // On btrfs, a file has the number of its subvolume, and its lock that of the whole file system.
        let number = device_number(lock);
        if number == own_number || Some(number) == mount_number_of(file) {
            holders.push(holder(lock));
        }
    }
    Some(holders)
}

/// The processes that hold a lock on any file that may lie on a volume's disks.
pub fn lock_holders_near(volume: &Volume) -> Option<Vec<u32>> {
    // A server keeps its lock tables in memory, wherever its databases are.
    let mounts = procfs::process::Process::myself().ok()?.mountinfo().ok()?;
    let is_memory = |number: &str| {
        mounts
            .iter()
            .any(|mount| mount.majmin == number && mount.fs_type == "tmpfs")
    };
    let may_be_near = |lock: &&procfs::Lock| {
        let number = device_number(lock);
        let disks = disks_numbered(&number);
        if disks.is_empty() {
            !is_memory(&number)
        } else {
            disks.iter().any(|disk| volume.disks.contains(disk))
        }
    };
    Some(
        procfs::locks()
            .ok()?
            .iter()
            .filter(may_be_near)
            .map(holder)
            .collect(),
    )
}
