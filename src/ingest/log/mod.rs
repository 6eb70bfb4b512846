//! Logs of gbak, nbackup and the scripts around them.
//!
//! `skim` picks lines, `runs` groups them, `timing` and `backups` read each run in its setting.

mod backups;
mod runs;
mod script;
mod shell;
mod skim;
mod timing;

pub use skim::for_each_block;

use super::benchmark;
use super::budget::Budget;
use super::found::Found;
use crate::firebird::output::{Line, Message};
use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;
use runs::{Item, Runs};
use script::ScriptLine;
use skim::Kept;
use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// How many lines from any sign of a backup a script's lines are still read.
const REACH: usize = 60;
/// Each worker's share of a large file at one time, which bounds the memory.
const PORTION_BYTES: u64 = 4 << 20;
const MOST_WORKERS: usize = 4;
const ITEMS_HELD: usize = 2000;
const LARGEST_BENCHMARK_TEXT: usize = 32 << 20;

static SIGN_OF_BACKUP: LazyLock<Regex> =
    LazyLock::new(|| crate::ingest::pattern(r"(?i-u)gbak|nbackup|\.[fgn]bk|time elapsed"));

pub struct LogReader<'a> {
    source: Arc<str>,
    /// Whether to read every line, as the times of tables need.
    thorough: bool,
    line_number: usize,
    runs: Runs,
    /// Items before this have been made into backups.
    collected: usize,
    /// The latest lines, in case a backup turns out to follow them.
    recent: VecDeque<(usize, String)>,
    reach_left: usize,
    /// A line of gbak's that a mail program wrapped.
    wrapped: Option<(usize, String)>,
    benchmark_text: Option<(usize, String)>,
    found: Found,
    budget: &'a Budget<'a>,
}

impl<'a> LogReader<'a> {
    pub fn new(source: &str, thorough: bool, budget: &'a Budget<'a>) -> Self {
        Self {
            budget,
            source: source.into(),
            thorough,
            line_number: 0,
            runs: Runs::default(),
            collected: 0,
            recent: VecDeque::new(),
            reach_left: 0,
            wrapped: None,
            benchmark_text: None,
            found: Found::default(),
        }
    }

    pub fn read_stream(mut self, stream: impl Read) -> Found {
        let result = for_each_block(stream, |lines| {
            let mut kept = Kept::default();
            if !self.thorough {
                kept.skim(lines);
                self.thorough = sums_deltas(&kept);
            }
            if self.thorough {
                kept = Kept::default();
                kept.keep_all(lines);
            }
            self.take(&kept);
            self.budget.check()
        });
        self.finish(result)
    }

    /// Skims portions of a large plain file side by side.
    pub fn read_large_file(mut self, path: &Path, length: u64) -> Result<Found> {
        let starts: Vec<u64> = (0..length).step_by(PORTION_BYTES as usize).collect();
        for wave in starts.chunks(rayon::current_num_threads().min(MOST_WORKERS) * 2) {
            self.budget.check()?;
            for kept in wave
                .par_iter()
                .map(|&start| skim_portion(path, start))
                .collect::<Vec<_>>()
            {
                match kept {
                    Ok(kept) if sums_deltas(&kept) => {
                        return Ok(Self::new(&self.source, true, self.budget)
                            .read_stream(File::open(path)?));
                    }
                    Ok(kept) => self.take(&kept),
                    Err(error) => return Ok(self.finish(Err(error))),
                }
            }
        }
        Ok(self.finish(Ok(())))
    }

    fn take(&mut self, kept: &Kept) {
        let text = crate::firebird::text(&kept.text);
        if self.benchmark_text.is_none() && benchmark::occurs_in(&text) {
            self.benchmark_text = Some((self.line_number, String::new()));
        }
        if let Some((_, pasted)) = self
            .benchmark_text
            .as_mut()
            .filter(|(_, pasted)| pasted.len() < LARGEST_BENCHMARK_TEXT)
        {
            pasted.push_str(&text);
        }
        let mut lines = text.split('\n');
        for &(skipped, count) in &kept.stretches {
            self.line_number += skipped;
            if let Some(run) = self.runs.current().filter(|_| skipped > 0) {
                run.transcript.has_gaps = true;
            }
            for line in lines.by_ref().take(count) {
                self.line_number += 1;
                // A bare carriage return ends a line too, as far as its meaning goes.
                for part in line.split('\r').filter(|part| !part.is_empty()) {
                    self.take_line(&cleaned(part));
                }
            }
        }
        if self.runs.items.len() > ITEMS_HELD {
            self.collect(false);
        }
    }

    fn take_line(&mut self, text: &str) {
        let (mut number, mut text) = (self.line_number, Cow::from(text));
        if let Some((first_number, first_half)) = self.wrapped.take() {
            if Line::parse(&text).is_none()
                && ["for backup", "written"]
                    .iter()
                    .any(|&ending| text.trim_end().ends_with(ending))
            {
                (number, text) = (
                    first_number,
                    format!(
                        "{} {}",
                        first_half.trim_end(),
                        text.trim_start_matches(['>', ' '])
                    )
                    .into(),
                );
            } else if let Some(line) = Line::parse(&first_half) {
                self.runs.push_output(first_number, &line);
            }
        }
        // "02:00 gbak: starting" is a script's line, though it has gbak's tag.
        let is_scripts = |line: &Line<'_>| {
            line.message == Message::Other
                && line.times[0].is_none()
                && text.contains("gbak: ")
                && !text.contains("gbak:  ")
        };
        let line = Line::parse(&text).filter(|line| !is_scripts(line));
        if line.is_some() || SIGN_OF_BACKUP.is_match(&text) {
            for (number, earlier) in std::mem::take(&mut self.recent) {
                self.take_script_line(number, &earlier);
            }
            self.reach_left = REACH;
        }
        match line {
            Some(Line {
                message: Message::Readied(None) | Message::Closing(None),
                ..
            }) => self.wrapped = Some((number, text.into_owned())),
            Some(line) => self.runs.push_output(number, &line),
            None if text.trim().is_empty() => {}
            None if self.reach_left > 0 => {
                self.reach_left -= 1;
                self.take_script_line(number, &text);
            }
            None => {
                if self.recent.len() == REACH
                    && self.recent.pop_front().is_some()
                    && !matches!(self.runs.items.last(), Some(Item::Gap))
                {
                    self.runs.items.push(Item::Gap);
                }
                self.recent.push_back((number, text.into_owned()));
            }
        }
    }

    fn take_script_line(&mut self, number: usize, text: &str) {
        if !self.runs.push_nbackup(number, text) {
            let line = ScriptLine::parse(number, text);
            self.found
                .evidence
                .add(line.stamp.and_then(|stamp| stamp.date?.proves()));
            self.runs.push_script(line);
        }
    }

    /// Makes backups of the runs whose surroundings are complete, and forgets what is no longer needed.
    fn collect(&mut self, is_last: bool) {
        self.runs.rearrange(backups::merge_introductions);
        let items = &self.runs.items;
        let is_anchor = |at: &usize| items[*at].script().is_none();
        let mut anchors = (self.collected..items.len().saturating_sub(backups::NEIGHBOURHOOD))
            .rev()
            .filter(is_anchor);
        let Some(end) = (if is_last {
            Some(items.len())
        } else {
            anchors.nth(4)
        }) else {
            return;
        };
        let known = self.found.measured.backups.len();
        for position in self.collected..end {
            backups::collect(items, position, &self.source, &mut self.found);
        }
        // An overspent budget is noticed before the next block is read.
        self.budget
            .spend(self.found.measured.backups.len() - known)
            .ok();
        let needless = (0..end.saturating_sub(backups::NEIGHBOURHOOD))
            .rfind(is_anchor)
            .unwrap_or(0);
        self.runs.rearrange(|items| drop(items.drain(..needless)));
        self.collected = end - needless;
    }

    fn finish(mut self, result: Result<()>) -> Found {
        self.take_line("");
        self.collect(true);
        if let Some((first_line, text)) = &self.benchmark_text {
            self.found
                .measured
                .absorb(benchmark::read(text, &self.source, *first_line));
        }
        if let Err(error) = result {
            self.found.unreadable(&self.source, &error);
        }
        self.found
    }
}

/// With `-st D` alone, the time is the sum of a column and every line counts.
fn sums_deltas(kept: &Kept) -> bool {
    let tagged = |at: usize| kept.text[..at].trim_ascii_end().ends_with(b"gbak:");
    memchr::memmem::find_iter(&kept.text, "delta").any(tagged)
}

/// Skims the lines that start within one portion of a file.
fn skim_portion(path: &Path, start: u64) -> Result<Kept> {
    let mut file = File::open(path)?;
    let mut line_start_from = |offset: u64| -> Result<u64> {
        let Some(before) = offset.checked_sub(1) else {
            return Ok(0);
        };
        file.seek(SeekFrom::Start(before))?;
        let mut rest = BufReader::with_capacity(1024, (&file).take(skim::LONGEST_LINE as u64));
        Ok(before + rest.skip_until(b'\n')? as u64)
    };
    let (end, start) = (
        line_start_from(start + PORTION_BYTES)?,
        line_start_from(start)?,
    );
    file.seek(SeekFrom::Start(start))?;
    let mut kept = Kept::default();
    for_each_block(file.take(end.saturating_sub(start)), |lines| {
        kept.skim(lines);
        Ok(())
    })?;
    Ok(kept)
}

/// A line without colour codes and control characters, and out of Docker's JSON wrapping.
fn cleaned(line: &str) -> Cow<'_, str> {
    #[derive(serde::Deserialize)]
    struct DockerLine {
        log: String,
        time: String,
    }
    if line.starts_with("{\"log\":")
        && let Ok(docker) = serde_json::from_str::<DockerLine>(line)
    {
        return format!("{} {}", docker.time, docker.log.trim_end()).into();
    }
    if line.bytes().any(|byte| byte < b' ' && byte != b'\t') {
        return anstream::adapter::strip_str(line).to_string().into();
    }
    // Mail programs put no-break spaces into what is pasted.
    if line.contains('\u{a0}') {
        line.replace('\u{a0}', " ").into()
    } else {
        line.into()
    }
}
