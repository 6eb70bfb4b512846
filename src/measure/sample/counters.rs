//! Counters that are read again and again while a backup runs.

use crate::model::{Bytes, MB, Share, VolumeUse};
use crate::os::{self, Device, DeviceCounters, InFlight};
use std::path::Path;
use std::time::Duration;

const LOOK_BEFORE: Duration = Duration::from_millis(30);
/// Less than this during that look is a file system's housekeeping.
const OTHER_READER: Bytes = Bytes(MB);

/// A volume, and its device's counters.
pub struct Watched {
    used: VolumeUse,
    device: Option<Device>,
    first: Option<DeviceCounters>,
    last: Option<DeviceCounters>,
}

impl Watched {
    pub fn new(path: &Path) -> Option<Self> {
        let volume = os::volume_of(path)?;
        let device = Device::open(&volume);
        let first = device.as_ref().and_then(Device::counters);
        Some(Self {
            used: VolumeUse {
                volume: volume.into(),
                ..VolumeUse::default()
            },
            device,
            first,
            last: first,
        })
    }

    pub fn look_for_other_readers(&mut self) {
        let Some(device) = &self.device else { return };
        self.first = device.counters();
        std::thread::sleep(LOOK_BEFORE);
        let has_queued_reads = device.in_flight().is_some_and(|queued| queued.reads);
        self.last = device.counters();
        if let (Some(first), Some(last)) = (self.first, self.last) {
            self.used.read_before =
                Some(has_queued_reads || last.read - first.read >= OTHER_READER);
        }
        self.first = self.last;
    }

    pub fn has_other_readers(&self) -> bool {
        self.used.read_before == Some(true)
    }

    pub fn may_have_other_readers(&self) -> bool {
        self.used.read_before != Some(false)
    }

    /// Whether a thread can wait for it without that showing.
    pub fn is_unseen(&self) -> bool {
        self.device.is_none() && !self.used.volume.is_memory()
    }

    /// A fast device finishes between two looks, so what it has just done stands in for an empty queue.
    pub fn activity(&mut self) -> Option<InFlight> {
        let device = self.device.as_ref()?;
        let queued = device.in_flight()?;
        let now = device.counters()?;
        let before = self.last.replace(now)?;
        let recent = InFlight {
            reads: now.read > before.read,
            writes: now.written > before.written,
        };
        Some(if queued == InFlight::default() {
            recent
        } else {
            queued
        })
    }

    pub fn finish(mut self, observed: Duration) -> VolumeUse {
        if let (Some(first), Some(last)) =
            (self.first, self.device.and_then(|device| device.counters()))
        {
            self.used.read = last.read.since(first.read);
            self.used.written = last.written.since(first.written);
            self.used.busy = last
                .busy
                .checked_sub(first.busy)
                .map(|busy| Share(busy.div_duration_f64(observed).min(1.0)));
        }
        self.used
    }
}

/// The first and the latest reading of a counter.
pub struct Counter<T>(Option<(T, T)>);

impl<T: Copy + PartialEq> Counter<T> {
    pub fn new() -> Self {
        Self(None)
    }

    /// Returns whether it has moved.
    pub fn update(&mut self, now: Option<T>) -> Option<bool> {
        let now = now?;
        let (_, latest) = self.0.get_or_insert((now, now));
        Some(std::mem::replace(latest, now) != now)
    }

    pub fn ends(&self) -> Option<(T, T)> {
        self.0
    }
}
