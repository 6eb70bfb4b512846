//! Mounts, and the block devices under them.

use super::read_text;
use crate::model::{Bytes, Volume};
use crate::os::{DeviceCounters, InFlight, Space};
use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The kernel counts in these whatever a device's own sector size.
const SECTOR: u64 = 512;

/// The mount that a path lies on, and its mount point. Works inside a folder that we may not enter, too.
fn mount_of(path: &Path) -> Option<(PathBuf, procfs::process::MountInfo)> {
    let path = std::path::absolute(path).ok()?;
    let resolve = |known: &Path| {
        Some(
            known
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(known).ok()?),
        )
    };
    let path = path.ancestors().find_map(resolve)?;
    let mounts = procfs::process::Process::myself().ok()?.mountinfo().ok()?;
    let unescaped = |point: &Path| PathBuf::from(point.to_string_lossy().replace("\\040", " "));
    let above = mounts
        .into_iter()
        .map(|mount| (unescaped(&mount.mount_point), mount));
    above
        .filter(|(point, _)| path.starts_with(point))
        .max_by_key(|(point, _)| point.as_os_str().len())
}

pub(super) fn mount_number_of(path: &Path) -> Option<String> {
    mount_of(path).map(|(_, mount)| mount.majmin)
}

/// The whole disks under a device given as `major:minor`.
pub(super) fn disks_numbered(major_minor: &str) -> Vec<String> {
    device_folder(major_minor)
        .as_deref()
        .map_or_default(whole_disks)
}

pub fn volume_of(path: &Path) -> Option<Volume> {
    let (point, mount) = mount_of(path)?;
    // btrfs and FUSE report a number of their own; their source names the real device.
    let by_source = || {
        let number = Path::new(
            mount
                .mount_source
                .as_ref()
                .filter(|source| source.starts_with("/dev/"))?,
        )
        .metadata()
        .ok()?
        .rdev();
        device_folder(&format!(
            "{}:{}",
            rustix::fs::major(number),
            rustix::fs::minor(number)
        ))
    };
    let folder = device_folder(&mount.majmin).or_else(by_source);
    let options = mount.mount_options.iter().chain(&mount.super_options);
    let options: std::collections::BTreeSet<String> = options
        .map(|(name, value)| {
            value
                .as_ref()
                .map_or(name.clone(), |value| format!("{name}={value}"))
        })
        .collect();
    Some(Volume {
        mount: point.display().to_string(),
        filesystem: mount.fs_type.clone(),
        options: Vec::from_iter(options).join(","),
        device: folder.as_deref().and_then(name_of),
        disks: folder.as_deref().map_or_default(whole_disks),
    })
}

fn device_folder(major_minor: &str) -> Option<PathBuf> {
    Path::new("/sys/dev/block")
        .join(major_minor)
        .canonicalize()
        .ok()
}

fn name_of(folder: &Path) -> Option<String> {
    Some(folder.file_name()?.to_string_lossy().into_owned())
}

/// Follows partitions, LVM and RAID down to the disks.
fn whole_disks(folder: &Path) -> Vec<String> {
    if folder.join("partition").exists()
        && let Some(disk) = folder.parent()
    {
        return whole_disks(disk);
    }
    let members = folder
        .join("slaves")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let disks: Vec<String> = members
        .filter_map(|member| member.path().canonicalize().ok())
        .flat_map(|m| whole_disks(&m))
        .collect();
    if disks.is_empty() {
        name_of(folder).into_iter().collect()
    } else {
        disks
    }
}

pub fn space_of(folder: &Path) -> Option<Space> {
    let stats = rustix::fs::statvfs(folder)
        .ok()
        .filter(|stats| stats.f_blocks > 0)?;
    let bytes = |blocks: u64| Bytes(blocks.saturating_mul(stats.f_frsize));
    Some(Space {
        free: bytes(stats.f_bavail),
        total: bytes(stats.f_blocks),
    })
}

/// A disk's model and I/O scheduler.
pub fn disk_facts(disk: &str) -> Vec<(&'static str, String)> {
    let read = |name: &str| read_text(Path::new("/sys/class/block").join(disk).join(name));
    let chosen = |choices: String| {
        Some(
            choices
                .split(['[', ']'])
                .nth(1)
                .unwrap_or(&choices)
                .to_owned(),
        )
    };
    let facts = [
        ("disk model", read("device/model")),
        ("I/O scheduler", read("queue/scheduler").and_then(chosen)),
        (
            "disk read-ahead",
            read("queue/read_ahead_kb").map(|size| size + " KB"),
        ),
        ("disk write cache", read("queue/write_cache")),
    ];
    facts
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
        .collect()
}

/// Keeps the counter files open, so that a sample is one read.
pub struct Device {
    stat: File,
    in_flight: File,
}

impl Device {
    pub fn open(volume: &Volume) -> Option<Self> {
        Self::named(volume.device.as_ref()?)
    }

    /// The whole disks under a volume, which also count the work of its neighbours.
    pub fn under(volume: &Volume) -> Option<Vec<Self>> {
        volume.disks.iter().map(|disk| Self::named(disk)).collect()
    }

    fn named(name: &str) -> Option<Self> {
        let folder = Path::new("/sys/class/block").join(name);
        // With `iostats` off the counters stand still. Older kernels count for LVM and RAID regardless.
        let is_stacked = folder.join("dm").exists() || folder.join("md").exists();
        if read_text(folder.join("queue/iostats")).as_deref() == Some("0") && !is_stacked {
            return None;
        }
        let device = Self {
            stat: File::open(folder.join("stat")).ok()?,
            in_flight: File::open(folder.join("inflight")).ok()?,
        };
        // Mounting it must have read something, so zero means that it does not count (multipath NVMe).
        (device.counters()?.read > Bytes(0)).then_some(device)
    }

    pub fn counters(&self) -> Option<DeviceCounters> {
        let [_, _, read, _, writes, _, written, _, _, busy] = numbers(&self.stat)?;
        let (read, written) = (Bytes(read * SECTOR), Bytes(written * SECTOR));
        Some(DeviceCounters {
            read,
            written,
            writes,
            busy: Duration::from_millis(busy),
        })
    }

    pub fn in_flight(&self) -> Option<InFlight> {
        numbers(&self.in_flight).map(|[reads, writes]| InFlight {
            reads: reads > 0,
            writes: writes > 0,
        })
    }
}

fn numbers<const COUNT: usize>(file: &File) -> Option<[u64; COUNT]> {
    let mut buffer = [0; 512];
    let length = file.read_at(&mut buffer, 0).ok()?;
    let words = str::from_utf8(&buffer[..length])
        .ok()?
        .split_whitespace()
        .take(COUNT);
    words
        .map(|word| word.parse().ok())
        .collect::<Option<Vec<u64>>>()?
        .try_into()
        .ok()
}
