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
use std::time::{Duration, SystemTime};

/// Direct I/O needs buffers, offsets and lengths that are multiples of the sector size.
pub const ALIGNMENT: usize = 4096;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether the user has asked us to stop since `catch_interrupts`.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// How long a clean-up may take after Ctrl-C. Whatever blocks it for longer is left to the sweepers.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(3);

/// Notes a request to stop, and ends the program if it does not do so by itself.
fn insist_on_stopping() -> ! {
    INTERRUPTED.store(true, Ordering::Relaxed);
    std::thread::sleep(TIME_TO_CLEAN_UP);
    // Standard error may be the very thing that blocks.
    std::thread::Builder::new()
        .spawn(|| eprintln!("gbakmeter: interrupted"))
        .ok();
    std::thread::sleep(Duration::from_millis(100));
    std::process::exit(2)
}

/// One of our standard streams.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Standard {
    Input,
    Output,
    Error,
}

/// A file with no name, which a child writes without ever waiting for whoever reads it.
pub struct Spool {
    pub writer: std::fs::File,
    pub reader: std::fs::File,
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
    /// Since a moment of the system's choosing.
    pub born: Duration,
}

#[derive(Debug, Clone)]
pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub name: String,
    /// Empty where the system does not show them.
    pub arguments: Vec<String>,
    pub started: Option<SystemTime>,
}

#[derive(Debug, Clone, Copy)]
pub struct Socket {
    pub local_port: u16,
    pub listening: bool,
}
