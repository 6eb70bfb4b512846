//! Counters, direct I/O, volumes and processes: one folder per system behind one interface.
//!
//! Whatever a system or an account does not show is `None` or empty, never zero.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

use crate::model::Bytes;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

/// Direct I/O needs buffers, offsets and lengths that are multiples of the sector size.
pub const ALIGNMENT: usize = 4096;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether the user has asked us to stop since `catch_interrupts`.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

#[derive(Debug, Clone, Copy)]
pub struct Space {
    pub free: Bytes,
    pub total: Bytes,
}

/// Totals since boot.
#[derive(Debug, Clone, Copy)]
pub struct DeviceCounters {
    pub read: Bytes,
    pub written: Bytes,
    pub writes: u64,
    pub busy: Duration,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct InFlight {
    pub reads: bool,
    pub writes: bool,
}

/// Totals since boot over all processors, in a unit of the system's choosing.
#[derive(Debug, Clone, Copy)]
pub struct ProcessorTimes {
    pub total: u64,
    pub idle: u64,
    pub stolen: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(windows, allow(dead_code, reason = "Windows shows no states"))]
pub enum ThreadState {
    /// Running, or ready to.
    Runnable,
    /// Waiting for a device.
    Blocked,
    Asleep,
    /// The system does not say.
    Hidden,
}

#[derive(Debug, Clone, Copy)]
pub struct Thread {
    pub id: u32,
    pub state: ThreadState,
    pub cpu: Duration,
    /// Since boot.
    pub born: Duration,
}

#[derive(Debug, Clone)]
pub struct Process {
    pub id: u32,
    /// Empty where the system does not show them.
    pub arguments: Vec<String>,
    pub started: Option<SystemTime>,
}

#[derive(Debug, Clone, Copy)]
pub struct Socket {
    pub local_port: u16,
    pub listening: bool,
}
