//! What a disk delivers to everyone while we test it.

use crate::model::{Bytes, Volume};
use crate::os::{self, Device};

pub enum Meter {
    Disk(Device),
    /// It cannot tell one disk from another, so it may see a load that is elsewhere.
    Machine,
    Blind,
}

/// Totals since boot.
#[derive(Clone, Copy)]
pub struct Totals {
    read: Bytes,
    written: Bytes,
}

impl Meter {
    /// `reads` is whether the test reads. The machine's count of writes can hold each of them twice.
    pub fn on(volume: Option<&Volume>, reads: bool) -> Self {
        let Some(volume) = volume else {
            return Self::Blind;
        };
        // The members of a mirror each count the same write.
        let device = match volume.disks[..] {
            [_] => Device::under(volume).and_then(|mut disks| disks.pop()),
            _ => Device::open(volume),
        };
        match device {
            Some(device) => Self::Disk(device),
            None if reads && !volume.is_networked() => Self::Machine,
            None => Self::Blind,
        }
    }

    pub fn totals(&self) -> Option<Totals> {
        match self {
            Self::Disk(device) => {
                let counters = device.counters()?;
                Some(Totals {
                    read: counters.read,
                    written: counters.written,
                })
            }
            Self::Machine => Some(Totals {
                read: os::machine_read()?,
                written: Bytes::ZERO,
            }),
            Self::Blind => None,
        }
    }

    /// In the busier direction: a volume's limits on reading and on writing can be separate.
    pub fn since(&self, earlier: Option<Totals>) -> Option<Bytes> {
        let (earlier, now) = (earlier?, self.totals()?);
        Some((now.read - earlier.read).max(now.written - earlier.written))
    }
}
