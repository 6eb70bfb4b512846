//! The limit on how many records one command reads.

use anyhow::{Result, ensure};
use memchr::memmem::Finder;
use std::io::Read;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A thousand databases, each night for ten years, make 3.7 million.
pub const MOST_RECORDS: usize = 5_000_000;
/// Past this, the inputs are worth counting before more of them is read.
const MANY_RECORDS: usize = 20_000;

#[derive(Debug, thiserror::Error)]
#[error(
    "the input holds over 5 million records; give fewer files at a time, such as one server's or one year's"
)]
pub struct TooMany;

/// Counting records is many times quicker than reading them, and takes no memory. So once there
/// are many, all the inputs are counted, and too many are refused before they fill the memory.
pub struct Budget<'a> {
    spent: AtomicUsize,
    count_all: &'a (dyn Fn() -> usize + Sync),
    counted: OnceLock<usize>,
}

impl<'a> Budget<'a> {
    /// `count_all` may leave out an input that can be read only once.
    pub fn new(count_all: &'a (dyn Fn() -> usize + Sync)) -> Self {
        Self {
            spent: AtomicUsize::new(0),
            count_all,
            counted: OnceLock::new(),
        }
    }

    pub fn spend(&self, records: usize) -> Result<()> {
        if self.spent.fetch_add(records, Relaxed) + records > MANY_RECORDS {
            self.counted.get_or_init(self.count_all);
        }
        self.check()
    }

    pub fn check(&self) -> Result<()> {
        ensure!(
            self.spent().max(self.counted.get().copied().unwrap_or(0)) <= MOST_RECORDS,
            TooMany
        );
        Ok(())
    }

    pub fn spent(&self) -> usize {
        self.spent.load(Relaxed)
    }
}

/// What stands once in each record of a kind of text.
#[derive(Clone, Copy)]
pub struct Marks(&'static [&'static str]);

impl Marks {
    pub const LOG: Self = Self(&["bytes written", "Exiting before completion"]);
    pub const SHEET: Self = Self(&["\n"]);
    pub const SAVED: Self = Self(&["\"status\"", "\"pattern\""]);
}

/// Spends a record for each mark that passes through it. A mark that two reads cut in half goes uncounted.
pub struct Counted<'a, R> {
    inner: R,
    marks: Vec<Finder<'static>>,
    budget: &'a Budget<'a>,
}

impl<'a, R> Counted<'a, R> {
    pub fn new(inner: R, marks: Marks, budget: &'a Budget<'a>) -> Self {
        Self {
            inner,
            marks: marks.0.iter().map(Finder::new).collect(),
            budget,
        }
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let records = self
            .marks
            .iter()
            .map(|mark| mark.find_iter(&buffer[..length]).count())
            .sum();
        self.budget.spend(records).map_err(std::io::Error::other)?;
        Ok(length)
    }
}
