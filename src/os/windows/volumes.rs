//! Volumes and their counters.

use super::{narrow, wide};
use crate::model::{Bytes, Volume};
use crate::os::{DeviceCounters, InFlight, Space};
use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Duration;
use windows_sys::Win32::Storage::FileSystem::{
    GetDiskFreeSpaceExW, GetDriveTypeW, GetVolumeInformationW, GetVolumePathNameW,
};
use windows_sys::Win32::System::IO::DeviceIoControl;
use windows_sys::Win32::System::Ioctl::{
    DISK_PERFORMANCE, IOCTL_DISK_PERFORMANCE, IOCTL_STORAGE_GET_DEVICE_NUMBER,
    STORAGE_DEVICE_NUMBER,
};

const DRIVE_REMOTE: u32 = 4;
const DRIVE_RAMDISK: u32 = 6;

pub fn volume_of(path: &Path) -> Option<Volume> {
    let path = wide(std::path::absolute(path).ok()?);
    let (mut root, mut filesystem) = ([0; 1024], [0; 64]);
    // SAFETY: the strings end in zero, and each buffer goes with its length.
    let kind = unsafe {
        (GetVolumePathNameW(path.as_ptr(), root.as_mut_ptr(), 1024) != 0).then_some(())?;
        GetVolumeInformationW(
            root.as_ptr(),
            null_mut(),
            0,
            null_mut(),
            null_mut(),
            null_mut(),
            filesystem.as_mut_ptr(),
            64,
        );
        GetDriveTypeW(root.as_ptr())
    };
    let mount = narrow(&root);
    let drive = mount.trim_start_matches(r"\\?\").trim_end_matches('\\');
    let device = (drive.len() == 2 && kind != DRIVE_REMOTE).then(|| drive.to_uppercase());
    let number = |drive: &String| {
        query::<STORAGE_DEVICE_NUMBER>(&open_drive(drive)?, IOCTL_STORAGE_GET_DEVICE_NUMBER)
    };
    let disk = device
        .as_ref()
        .and_then(number)
        .map(|number| format!("disk {}", number.DeviceNumber));
    Some(Volume {
        filesystem: match kind {
            DRIVE_REMOTE => "network share".to_owned(),
            DRIVE_RAMDISK => "ramfs".to_owned(),
            _ => narrow(&filesystem),
        },
        options: String::new(),
        disks: disk.or(device.clone()).into_iter().collect(),
        device,
        mount,
    })
}

pub fn space_of(folder: &Path) -> Option<Space> {
    // A share's name needs the closing backslash.
    let folder = wide(std::path::absolute(folder).ok()?.join(""));
    let (mut free, mut total) = (0, 0);
    // SAFETY: the string ends in zero, and the other pointers are to live integers or null.
    let known =
        unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &raw mut free, &raw mut total, null_mut()) }
            != 0;
    known.then_some(Space {
        free: Bytes(free),
        total: Bytes(total),
    })
}

/// Windows has no choice of I/O scheduler.
pub fn disk_facts(_disk: &str) -> Vec<(&'static str, String)> {
    Vec::new()
}

/// With no access asked for, any user may open a volume and query it.
fn open_drive(drive: &str) -> Option<File> {
    File::options()
        .access_mode(0)
        .open(format!(r"\\.\{drive}"))
        .ok()
}

fn query<T: Default>(drive: &File, code: u32) -> Option<T> {
    let (mut answer, mut length) = (T::default(), 0);
    let (output, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
    // SAFETY: `answer` is a plain C structure of the size given, and the call is synchronous.
    let done = unsafe {
        DeviceIoControl(
            drive.as_raw_handle(),
            code,
            null(),
            0,
            output,
            size,
            &raw mut length,
            null_mut(),
        )
    };
    (done != 0 && length == size).then_some(answer)
}

pub struct Device(File);

impl Device {
    pub fn open(volume: &Volume) -> Option<Self> {
        open_drive(volume.device.as_ref()?).map(Self)
    }

    /// Only a volume's own counters are open to an ordinary user.
    pub fn under(volume: &Volume) -> Option<Vec<Self>> {
        Self::open(volume).map(|device| vec![device])
    }

    pub fn counters(&self) -> Option<DeviceCounters> {
        let counters: DISK_PERFORMANCE = query(&self.0, IOCTL_DISK_PERFORMANCE)?;
        Some(DeviceCounters {
            read: Bytes(counters.BytesRead.try_into().ok()?),
            written: Bytes(counters.BytesWritten.try_into().ok()?),
            writes: counters.WriteCount.into(),
            busy: Duration::from_micros(
                u64::try_from(counters.QueryTime - counters.IdleTime).ok()? / 10,
            ),
        })
    }

    /// The queue's depth is shown, but not its direction.
    pub fn in_flight(&self) -> Option<InFlight> {
        None
    }
}
