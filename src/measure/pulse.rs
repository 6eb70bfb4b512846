//! Notices when this program, or its whole machine, has stood still.
//!
//! A request that was under way would seem to have taken all that time.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const BEAT: Duration = Duration::from_millis(20);
/// A busy processor or a quota delays a beat by less.
const STANDSTILL: Duration = Duration::from_millis(300);

struct Beats {
    last: Instant,
    has_stood_still: bool,
}

impl Beats {
    fn beat(&mut self) {
        self.has_stood_still |= self.last.elapsed() >= STANDSTILL;
        self.last = Instant::now();
    }
}

/// None where no thread can be started, and then nothing is noticed.
pub struct Pulse(Option<Arc<Mutex<Beats>>>);

impl Pulse {
    pub fn start() -> Self {
        let beats = Arc::new(Mutex::new(Beats {
            last: Instant::now(),
            has_stood_still: false,
        }));
        let while_wanted = Arc::downgrade(&beats);
        let thread = std::thread::Builder::new().spawn(move || {
            while let Some(beats) = while_wanted.upgrade() {
                beats.lock().unwrap_or_else(PoisonError::into_inner).beat();
                std::thread::sleep(BEAT);
            }
        });
        Self(thread.ok().map(|_| beats))
    }

    pub fn has_stood_still(&self) -> bool {
        let Some(beats) = &self.0 else { return false };
        let mut beats = beats.lock().unwrap_or_else(PoisonError::into_inner);
        // The other thread may not have woken yet.
        beats.beat();
        beats.has_stood_still
    }
}
