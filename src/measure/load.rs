//! What a disk delivers to everyone while we test it.

use crate::model::{Bytes, Volume};
use crate::os::{self, Device};

pub enum Meter {
    Disk(Device),
    /// It cannot tell one disk from another, so it may see a load that is elsewhere. It shows
    /// only reads, since the machine can count one write twice.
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
    pub fn on(volume: Option<&Volume>) -> Self {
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
            None if !volume.is_networked() => Self::Machine,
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
