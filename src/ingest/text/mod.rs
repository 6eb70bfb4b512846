//! A text of any size, line by line: `skim` leaves out what is routine, and `regions` gives the rest
//! to its readers.

mod blocks;
pub mod own_reports;
mod regions;
mod routine;
mod skim;
pub mod tables;

pub use blocks::{LargeFile, decoded, for_each_block};

use super::found::Found;
use super::source::Source;
use anyhow::Result;
use own_reports::OwnReports;
use rayon::prelude::*;
use regions::Regions;
use skim::Kept;
use std::io::Read;

const MOST_WORKERS: usize = 4;

pub struct TextReader<'a> {
    source: Source<'a>,
    own_reports: OwnReports,
    regions: Regions,
}

impl<'a> TextReader<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self {
            source,
            own_reports: OwnReports::default(),
            regions: Regions::new(source.name, source.options),
        }
    }

    pub fn read_stream(mut self, stream: impl Read) -> Found {
        let result = self.take_stream(stream);
        self.finish(result)
    }

    fn take_stream(&mut self, stream: impl Read) -> Result<()> {
        for_each_block(stream, |lines| {
            let mut kept = Kept::default();
            if !self.source.thorough {
                kept.skim(lines);
                self.source.thorough = kept.needs_every_line();
            }
            if self.source.thorough {
                kept = Kept::default();
                kept.keep(lines);
            }
            self.take(&kept)
        })
    }

    pub fn read_large_file(mut self, file: LargeFile<'_>) -> Found {
        let result = self.take_portions(file);
        self.finish(result)
    }

    /// Portions are skimmed side by side, and read in their order.
    fn take_portions(&mut self, file: LargeFile<'_>) -> Result<()> {
        let portions: Vec<u64> = (0..file.portions()).collect();
        for wave in portions.chunks(rayon::current_num_threads().min(MOST_WORKERS) * 2) {
            let skimmed: Vec<_> = wave
                .par_iter()
                .map(|&number| skim_portion(file, number))
                .collect();
            for (&number, kept) in wave.iter().zip(skimmed) {
                let kept = kept?;
                if self.source.thorough || kept.needs_every_line() {
                    self.take_stream(file.portion(number)?)?;
                } else {
                    self.take(&kept)?;
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, kept: &Kept) -> Result<()> {
        let text = text_of_a_log(&kept.text);
        self.regions.look_ahead(&text);
        let mut omissions = kept.omissions.iter().peekable();
        for (position, line) in text.split_terminator('\n').enumerate() {
            if let Some(omission) = omissions.next_if(|omission| omission.after == position) {
                self.own_reports.flush(&mut |line| self.regions.push(line));
                self.regions.omit(omission.lines);
            }
            self.own_reports
                .push(line, &mut |line| self.regions.push(line));
        }
        self.source
            .budget
            .spend(self.regions.take_count_of_records())
    }

    fn finish(mut self, result: Result<()>) -> Found {
        self.own_reports.flush(&mut |line| self.regions.push(line));
        let mut found = self.regions.finish();
        if self.own_reports.were_seen && found.measured.is_empty() {
            found.pass_over_own_report(self.source.name);
        }
        if let Err(error) = result {
            found.unreadable(self.source.name, &error);
        }
        found
    }
}

/// Our own reports are UTF-8, also in a log whose script writes a code page. Decoded as one text,
/// the lines of either would spoil those of the other.
fn text_of_a_log(bytes: &[u8]) -> String {
    let lines = Vec::from_iter(
        bytes
            .split_inclusive(|&byte| byte == b'\n')
            .map(|line| str::from_utf8(line).map_err(|_| line)),
    );
    let in_a_code_page = Vec::from_iter(lines.iter().filter_map(|line| line.err())).concat();
    let decoded = crate::firebird::text(&in_a_code_page);
    let mut decoded = decoded.split_inclusive('\n');
    lines
        .into_iter()
        .filter_map(|line| line.ok().or_else(|| decoded.next()))
        .collect()
}

fn skim_portion(file: LargeFile<'_>, number: u64) -> Result<Kept> {
    let mut kept = Kept::default();
    for_each_block(file.portion(number)?, |lines| {
        kept.skim(lines);
        Ok(())
    })?;
    Ok(kept)
}
