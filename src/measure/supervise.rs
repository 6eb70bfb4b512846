//! A child process whose end is timed exactly, and that does not outlive its supervisor.

use crate::firebird::transcript::Transcript;
use crate::os;
use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// gbak with the embedded engine carries on after about half of all SIGTERMs, so it is not given long.
const LAST_WORDS: Duration = Duration::from_millis(500);
const TIME_TO_CANCEL: Duration = Duration::from_secs(2);
const LONGEST_RAW_OUTPUT: usize = 4 << 20;

pub struct Supervised {
    pub child: Child,
    exit: mpsc::Receiver<Instant>,
    ended: Option<Instant>,
    is_a_minder: bool,
}

impl Supervised {
    pub fn new(child: Child) -> Self {
        let ((sender, exit), id) = (mpsc::channel(), child.id());
        std::thread::spawn(move || {
            os::wait_for_exit(id);
            sender.send(Instant::now())
        });
        Self {
            child,
            exit,
            ended: None,
            is_a_minder: false,
        }
    }

    /// A minder is never killed: it may have to cancel its backup after we are gone.
    pub fn minder(child: Child) -> Self {
        let mut minder = Self::new(child);
        minder.is_a_minder = true;
        minder
    }

    /// When it ended, if it does so within `patience`.
    pub fn wait(&mut self, patience: Duration) -> Option<Instant> {
        self.ended = self.ended.or_else(|| self.exit.recv_timeout(patience).ok());
        self.ended
    }

    /// Asks it to stop.
    pub fn hint(&mut self) {
        if self.is_a_minder {
            self.child.stdin = None;
        } else if self.wait(Duration::ZERO).is_none() {
            os::terminate(&mut self.child);
        }
    }

    /// Asks it to stop, and then makes it. Returns false if a minder is still at work.
    pub fn stop(&mut self) -> bool {
        self.hint();
        if self.is_a_minder {
            return self.wait(TIME_TO_CANCEL).is_some();
        }
        if self.wait(LAST_WORDS).is_none() {
            self.child.kill().ok();
        }
        true
    }

    pub fn status(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.wait();
        self.ended = self.ended.or(Some(Instant::now()));
        status
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        if self.is_a_minder {
            self.hint();
        } else {
            self.stop();
            self.child.wait().ok();
        }
    }
}

#[derive(Default)]
pub struct Heard {
    pub transcript: Transcript,
    pub raw: Vec<u8>,
}

/// Reads gbak's messages as they come, so that it never blocks on them.
#[derive(Default)]
pub struct Listener {
    heard: Arc<Mutex<Heard>>,
    readers: Vec<JoinHandle<()>>,
}

impl Listener {
    pub fn listen(&mut self, stream: Option<impl Read + Send + 'static>) {
        let Some(stream) = stream else { return };
        let heard = self.heard.clone();
        let began = Instant::now();
        self.readers.push(std::thread::spawn(move || {
            let (mut stream, mut raw) = (BufReader::new(stream), Vec::new());
            while stream
                .read_until(b'\n', &mut raw)
                .is_ok_and(|length| length > 0)
            {
                let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
                heard
                    .transcript
                    .push_text(&crate::firebird::text(&raw), Some(began.elapsed().into()));
                if heard.raw.len() < LONGEST_RAW_OUTPUT {
                    heard.raw.extend_from_slice(&raw);
                }
                raw.clear();
            }
        }));
    }

    pub fn so_far(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn finish(mut self) -> Heard {
        for reader in self.readers.drain(..) {
            reader.join().ok();
        }
        std::mem::take(&mut self.so_far())
    }
}
