//! Gives each line of a text to the reader that knows it. A ticket can hold a log, a benchmark, a
//! listing and prose at once.

use crate::ingest::found::Found;
use crate::ingest::log::LogReader;
use crate::ingest::{Options, benchmark, listing, prose};
use std::sync::Arc;

const LARGEST_BENCHMARK_TEXT: usize = 32 << 20;
/// Lines between two of a benchmark's are its own too, if they are no more than this.
const LONGEST_BENCHMARK_PASSAGE: usize = 40;
/// A text with no log in it is read as a listing or as prose, up to this many lines.
const MOST_PASTED_LINES: usize = 5000;

pub struct Regions {
    name: Arc<str>,
    log: LogReader,
    /// From the first sign of a benchmark on, and the number of lines before that.
    benchmarks: Option<(String, usize)>,
    /// The lines since a benchmark's last, while it may still go on.
    passage: Option<Vec<(usize, String)>>,
    /// All the log's lines, while the text may turn out to hold no log.
    pasted: Option<Vec<(usize, String)>>,
    lines: usize,
    explains: bool,
}

impl Regions {
    pub fn new(name: &str, options: &Options) -> Self {
        let name: Arc<str> = name.into();
        Self {
            log: LogReader::new(&name, options),
            name,
            benchmarks: None,
            passage: None,
            pasted: Some(Vec::new()),
            lines: 0,
            explains: options.explains,
        }
    }

    /// A benchmark's settings come before the lines that show it to be one.
    pub fn look_ahead(&mut self, coming: &str) {
        if self.benchmarks.is_none() && benchmark::may_occur_in(coming) {
            self.benchmarks = Some((String::new(), self.lines));
        }
    }

    /// Routine lines of gbak's were left out here.
    pub fn omit(&mut self, lines: usize) {
        self.log.note_omission();
        self.lines += lines;
        self.add_to_benchmarks(std::iter::repeat_n("", lines));
    }

    pub fn push(&mut self, line: &str) {
        self.lines += 1;
        let number = self.lines;
        self.add_to_benchmarks([line]);
        if self.benchmarks.is_some() && benchmark::owns(line) {
            self.passage = Some(Vec::new());
            return self.log.push_gap(number);
        }
        if let Some(passage) = &mut self.passage
            && passage.len() < LONGEST_BENCHMARK_PASSAGE
            && !LogReader::may_concern(line)
        {
            return passage.push((number, line.to_owned()));
        }
        self.end_passage();
        self.push_to_log(number, line);
    }

    fn add_to_benchmarks<'a>(&mut self, lines: impl IntoIterator<Item = &'a str>) {
        if let Some((text, _)) = &mut self.benchmarks
            && text.len() < LARGEST_BENCHMARK_TEXT
        {
            text.extend(lines.into_iter().flat_map(|line| [line, "\n"]));
        }
    }

    fn end_passage(&mut self) {
        for (number, line) in self.passage.take().unwrap_or_default() {
            self.push_to_log(number, &line);
        }
    }

    fn push_to_log(&mut self, number: usize, line: &str) {
        self.log.push(number, line);
        if number > MOST_PASTED_LINES || self.log.has_output() {
            self.pasted = None;
        } else if let Some(pasted) = &mut self.pasted {
            pasted.push((number, line.to_owned()));
        }
    }

    /// The records found since the last call.
    pub fn take_count_of_records(&mut self) -> usize {
        self.log.take_count_of_records()
    }

    pub fn finish(mut self) -> Found {
        self.end_passage();
        let mut found = self.log.finish();
        if let Some(pasted) = &self.pasted {
            for read in [listing::read, prose::read] {
                if found.measured.backups.is_empty() {
                    read(pasted, &self.name, self.explains, &mut found);
                }
            }
        }
        if let Some((text, lines_before)) = &self.benchmarks {
            found
                .measured
                .absorb(benchmark::read(text, &self.name, *lines_before));
        }
        found
    }
}
