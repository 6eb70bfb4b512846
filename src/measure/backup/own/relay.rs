//! Takes a backup from a pipe and writes it past the cache.
//!
//! Closing the pipe stops even a server, and the time spent waiting for the disk is known exactly.

use crate::measure::block::{Block, block_of};
use crate::measure::trace::Trace;
use crate::model::{Bytes, MB};
use crate::os::{self, ALIGNMENT, DirectFile};
use std::fs::File;
use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Enough that reading goes on during a write, and few enough to drain quickly on a slow disk.
const BLOCKS: usize = 4;
const FLUSH_INTERVAL: Duration = Duration::from_millis(80);
/// Where a flush holds up the writes, one after this much costs even a hard disk little.
const MOST_UNFLUSHED: Bytes = Bytes(32 * MB);

#[derive(Default)]
struct Shared {
    received: AtomicU64,
    is_waiting_for_disk: AtomicBool,
    must_stop: AtomicBool,
    trace: Mutex<Trace>,
}

pub struct Relay {
    shared: Arc<Shared>,
    writer: JoinHandle<io::Result<()>>,
}

impl Relay {
    /// With `ring`, the file stays that small and is overwritten from its start.
    pub fn start(pipe: File, file: DirectFile, ring: Option<Bytes>, began: Instant) -> Self {
        let shared = Arc::<Shared>::default();
        let (to_writer, filled) = mpsc::channel();
        let (to_reader, emptied) = mpsc::channel();
        for _ in 0..BLOCKS {
            to_reader.send(block_of(Bytes(MB))).ok();
        }
        os::widen_pipe(&pipe);
        let for_reader = shared.clone();
        std::thread::spawn(move || read(pipe, began, &for_reader, &emptied, &to_writer));
        Self {
            shared,
            writer: std::thread::spawn(move || write(&file, ring, &filled, &to_reader)),
        }
    }

    pub fn received(&self) -> Bytes {
        Bytes(self.shared.received.load(Relaxed))
    }

    pub fn trace(&self) -> Trace {
        let trace = self.shared.trace.lock();
        trace.unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn is_waiting_for_disk(&self) -> bool {
        self.shared.is_waiting_for_disk.load(Relaxed)
    }

    pub fn has_ended(&self) -> bool {
        self.writer.is_finished()
    }

    /// Closes the pipe without reading the rest.
    pub fn stop(&self) {
        self.shared.must_stop.store(true, Relaxed);
    }

    /// Waits until all that was received is on the disk.
    pub fn finish(self) -> io::Result<Bytes> {
        self.writer
            .join()
            .map_err(|_| io::Error::other("the writer failed"))??;
        Ok(Bytes(self.shared.received.load(Relaxed)))
    }
}

fn read(
    mut pipe: File,
    began: Instant,
    shared: &Shared,
    emptied: &mpsc::Receiver<Block>,
    to_writer: &mpsc::Sender<(Block, usize)>,
) {
    let mut is_open = true;
    while is_open {
        shared.is_waiting_for_disk.store(true, Relaxed);
        let Ok(mut block) = emptied.recv() else {
            return;
        };
        shared.is_waiting_for_disk.store(false, Relaxed);
        let mut length = 0;
        while is_open && length < block.len() {
            is_open = !shared.must_stop.load(Relaxed);
            if is_open && os::is_readable_within(&pipe, Duration::from_millis(50)) {
                let read = pipe.read(&mut block[length..]).unwrap_or(0);
                length += read;
                is_open = read > 0;
                if is_open {
                    let received = shared.received.fetch_add(read as u64, Relaxed) + read as u64;
                    let mut trace = shared.trace.lock().unwrap_or_else(PoisonError::into_inner);
                    trace.add(began.elapsed(), Bytes(received));
                }
            }
        }
        is_open &= to_writer.send((block, length)).is_ok();
    }
}

fn write(
    file: &DirectFile,
    ring: Option<Bytes>,
    filled: &mpsc::Receiver<(Block, usize)>,
    to_reader: &mpsc::Sender<Block>,
) -> io::Result<()> {
    let (finished, until_finished) = mpsc::channel::<()>();
    let mut total = 0;
    std::thread::scope(|scope| {
        // A disk's own cache is emptied as we go, so that little is left when gbak ends.
        let flusher = scope.spawn(move || {
            while os::CAN_FLUSH_BESIDE_WRITES
                && until_finished.recv_timeout(FLUSH_INTERVAL)
                    == Err(mpsc::RecvTimeoutError::Timeout)
            {
                file.file.sync_data()?;
            }
            Ok(())
        });
        let still_writing = finished;
        for (block, length) in filled {
            file.write_at(
                &block[..length.next_multiple_of(ALIGNMENT)],
                ring.map_or(total, |ring| total % ring.0),
            )?;
            total += length as u64;
            let is_due = !os::CAN_FLUSH_BESIDE_WRITES && total.is_multiple_of(MOST_UNFLUSHED.0);
            if !file.direct || is_due {
                file.file.sync_data()?;
            }
            to_reader.send(block).ok();
        }
        drop(still_writing);
        flusher
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the flusher failed")))
    })?;
    if ring.is_none() {
        file.file.set_len(total)?;
    }
    file.file.sync_data()
}
