//! What a disk delivers to everyone while we test it.

use crate::model::{Bytes, KB, Volume};
use crate::os::{self, Device};
use std::time::Duration;

const LOOK: Duration = Duration::from_millis(150);
/// Less than this during a look is housekeeping.
const OTHER_READER: Bytes = Bytes(512 * KB);

/// Whether anything reads while we do not. Without that, the machine's total says nothing of other
/// load: a volume that is a file on another volume has each of our own reads counted twice.
pub fn machine_is_reading() -> Option<bool> {
    let before = os::machine_read()?;
    std::thread::sleep(LOOK);
    Some(os::machine_read()? - before >= OTHER_READER)
}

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
            None if !volume.is_networked() && machine_is_reading() == Some(true) => Self::Machine,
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
