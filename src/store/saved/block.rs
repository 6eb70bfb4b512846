//! Cuts a history into blocks of whole records, and parses one.

use super::RECORD_OPENING;
use crate::model::{GB, Measurements};
use crate::store::wire::{FORMAT, Incoming};
use crate::words::Trouble;
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::io::Read;

const BLOCK_BYTES: u64 = 1 << 20;
/// One report cannot be cut, and is held whole.
const LARGEST_REPORT: u64 = GB;

pub struct Blocks<R> {
    stream: R,
    /// Read, and not yet handed out.
    rest: Vec<u8>,
}

impl<R: Read> Blocks<R> {
    pub fn new(stream: R) -> Self {
        Self {
            stream,
            rest: Vec::new(),
        }
    }

    pub fn next_few(&mut self, count: usize) -> Result<Vec<Vec<u8>>> {
        let mut blocks = Vec::new();
        while blocks.len() < count {
            let block = self.next()?;
            if block.is_empty() {
                break;
            }
            blocks.push(block);
        }
        Ok(blocks)
    }

    /// Empty at the end.
    fn next(&mut self) -> Result<Vec<u8>> {
        let line_of_a_record = format!("\n{RECORD_OPENING}");
        let mut block = std::mem::take(&mut self.rest);
        loop {
            let searched = block.len();
            block.reserve(BLOCK_BYTES as usize);
            let added = self
                .stream
                .by_ref()
                .take(BLOCK_BYTES)
                .read_to_end(&mut block)?;
            if (added as u64) < BLOCK_BYTES {
                return Ok(block);
            }
            ensure!((block.len() as u64) < LARGEST_REPORT, Trouble::TooLarge);
            if let Some(line_end) =
                memchr::memmem::rfind(&block[searched..], line_of_a_record.as_bytes())
            {
                self.rest = block.split_off(searched + line_end + 1);
                return Ok(block);
            }
        }
    }
}

pub enum Record {
    Whole(Box<Measurements>),
    /// Counted from 0 in its block.
    Damaged {
        line: usize,
    },
}

pub struct Parsed {
    pub records: Vec<Record>,
    pub lines: usize,
}

pub fn parse(block: &[u8]) -> Result<Parsed> {
    let text = String::from_utf8_lossy(block);
    let mut parsed = Parsed {
        records: Vec::new(),
        lines: 0,
    };
    let mut rest = &text[..];
    let mut length = 0;
    loop {
        let next = rest[length..].trim_start();
        let passed = &rest.as_bytes()[..rest.len() - next.len()];
        parsed.lines += memchr::memchr_iter(b'\n', passed).count();
        rest = next;
        if rest.is_empty() {
            return Ok(parsed);
        }
        length = match first_report(rest)? {
            Some((report, length)) => {
                parsed.records.push(Record::Whole(Box::new(report)));
                length
            }
            None => {
                parsed.records.push(Record::Damaged { line: parsed.lines });
                length_of_damage(rest)
            }
        };
    }
}

/// The report that a text starts with, and its length. None if it is damaged.
fn first_report(text: &str) -> Result<Option<(Measurements, usize)>> {
    if !text.starts_with('{') {
        return Ok(None);
    }
    let mut reports = serde_json::Deserializer::from_str(text).into_iter::<Incoming>();
    let Some(Ok(report)) = reports.next() else {
        require_known(format_of(text))?;
        return Ok(None);
    };
    require_known(report.format)?;
    let length = reports.byte_offset();
    // The end of a cut line can be an object too, but only a report has one of these.
    let is_report = text.starts_with(RECORD_OPENING) || text[..length].contains("\"backups\"");
    Ok(is_report.then(|| (report.into(), length)))
}

/// A report in a newer format may not parse as ours, and is not damaged for that.
fn format_of(text: &str) -> Option<u32> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let version = serde_json::Deserializer::from_str(text)
        .into_iter::<Version>()
        .next()?;
    Some(version.ok()?.format)
}

fn require_known(format: Option<u32>) -> Result<()> {
    let format = format.unwrap_or(FORMAT);
    ensure!(
        format <= FORMAT,
        Trouble::NewerFormat {
            format: format.into(),
            known: FORMAT.into()
        }
    );
    Ok(())
}

/// Where the next report may start after a damaged one.
fn length_of_damage(text: &str) -> usize {
    let may_start_a_report = |&at: &usize| {
        at > 0 && (text[..at].ends_with('\n') || text[at..].starts_with(RECORD_OPENING))
    };
    text.match_indices('{')
        .map(|(at, _)| at)
        .find(may_start_a_report)
        .unwrap_or(text.len())
}
