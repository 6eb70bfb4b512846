//! The reads and writes of the built-in probe.

use super::stopwatch::Operation;
use crate::measure::block::{Block, block_of};
use crate::model::{Bytes, MB};
use crate::os::{ALIGNMENT, DirectFile};
use std::io;
use std::time::{Duration, Instant};

pub const LARGE_BLOCK: Bytes = Bytes(MB);

pub struct Reads<'a> {
    file: &'a DirectFile,
    buffer: Block,
    blocks: u64,
    /// None for random reads.
    next: Option<u64>,
}

impl<'a> Reads<'a> {
    pub fn random(file: &'a DirectFile, written: Bytes, page: Bytes) -> Self {
        let page = page.max(Bytes(ALIGNMENT as u64));
        Self {
            file,
            buffer: block_of(page),
            blocks: (written.0 / page.0).max(1),
            next: None,
        }
    }

    /// From a random place, since a host caches the start of a file first.
    pub fn sequential(file: &'a DirectFile, written: Bytes) -> Self {
        let block = LARGE_BLOCK.min(Bytes(1 << written.0.max(1).ilog2()));
        let reads = Self::random(file, written, block);
        Self {
            next: Some(fastrand::u64(..reads.blocks)),
            ..reads
        }
    }
}

impl Operation for Reads<'_> {
    fn block(&self) -> Bytes {
        Bytes(self.buffer.len() as u64)
    }

    fn step(&mut self) -> io::Result<Option<Duration>> {
        let block = self.next.unwrap_or_else(|| fastrand::u64(..self.blocks));
        self.next = self.next.map(|next| (next + 1) % self.blocks);
        let (offset, start) = (block * self.block().0, Instant::now());
        self.file.read_at(&mut self.buffer, offset)?;
        let latency = start.elapsed();
        Ok(is_written(&self.buffer).then_some(latency))
    }
}

/// Space that was never written reads as zeros, at memory speed. Every database page starts with its type.
fn is_written(block: &[u8]) -> bool {
    block[..16] != [0; 16]
}

/// Where a database's pages end and its preallocated space begins.
pub fn written_length(file: &DirectFile, page: Bytes) -> io::Result<Bytes> {
    let mut buffer = block_of(page.max(Bytes(ALIGNMENT as u64)));
    let size = buffer.len() as u64;
    let (mut written, mut unwritten) = (0, file.file.metadata()?.len() / size);
    while written + 1 < unwritten {
        let middle = written.midpoint(unwritten);
        file.read_at(&mut buffer, middle * size)?;
        if is_written(&buffer) {
            written = middle;
        } else {
            unwritten = middle;
        }
    }
    Ok(Bytes(unwritten * size))
}

/// Writes data that neither compresses nor repeats, and starts over at `limit`.
pub struct Writes<'a> {
    file: &'a DirectFile,
    buffer: Block,
    limit: Bytes,
    total: u64,
}

impl<'a> Writes<'a> {
    pub fn new(file: &'a DirectFile, limit: Bytes) -> Self {
        let mut buffer = block_of(LARGE_BLOCK);
        fastrand::fill(&mut buffer);
        Self {
            file,
            buffer,
            limit,
            total: 0,
        }
    }

    pub fn written(&self) -> Bytes {
        Bytes(self.total).min(self.limit)
    }
}

impl Operation for Writes<'_> {
    fn block(&self) -> Bytes {
        LARGE_BLOCK
    }

    fn step(&mut self) -> io::Result<Option<Duration>> {
        // A different start for every sector defeats deduplication.
        for sector in self.buffer.as_chunks_mut::<ALIGNMENT>().0 {
            fastrand::fill(&mut sector[..16]);
        }
        let start = Instant::now();
        self.file
            .write_at(&self.buffer, self.total % self.limit.0)?;
        if !self.file.direct {
            self.flush()?;
        }
        self.total += LARGE_BLOCK.0;
        Ok(Some(start.elapsed()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.file.sync_data()
    }

    fn writes(&self) -> bool {
        true
    }
}

/// Overwrites single pages and waits for each to be safe on the disk, as a commit does.
pub struct PageWrites<'a> {
    file: &'a DirectFile,
    buffer: Block,
}

impl<'a> PageWrites<'a> {
    /// The file must have been filled with one large block.
    pub fn new(file: &'a DirectFile, page: Bytes) -> Self {
        let mut buffer = block_of(page.max(Bytes(ALIGNMENT as u64)));
        fastrand::fill(&mut buffer);
        Self { file, buffer }
    }
}

impl Operation for PageWrites<'_> {
    fn block(&self) -> Bytes {
        Bytes(self.buffer.len() as u64)
    }

    fn step(&mut self) -> io::Result<Option<Duration>> {
        fastrand::fill(&mut self.buffer[..16]);
        let size = self.block().0;
        let offset = fastrand::u64(..LARGE_BLOCK.0 / size) * size;
        let start = Instant::now();
        self.file.write_at(&self.buffer, offset)?;
        self.file.file.sync_data()?;
        Ok(Some(start.elapsed()))
    }

    fn writes(&self) -> bool {
        true
    }

    fn is_light(&self) -> bool {
        true
    }
}
