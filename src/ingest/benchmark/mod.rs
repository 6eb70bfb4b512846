//! The output of other benchmarks, pasted or saved.

mod crystal;
mod dd;
mod diskspd;
mod fio;
mod fio_text;
mod hdparm;
mod ioping;
mod load;
mod sysbench_fileio;
mod winsat;

use super::pattern;
use super::spaces::with_plain_spaces;
use crate::model::{Bytes, Incident, Measurements, Origin, Probe, Seconds};
use aho_corasick::{AhoCorasick, MatchKind};
use std::sync::{Arc, LazyLock};

type Reader = fn(&Pasted<'_>, &mut Measurements);

/// Each reader, and words of which its results have at least one.
const READERS: [(&[&str], Reader); 11] = [
    (&["\"fio version\""], fio::read),
    (&["groupid="], fio_text::read),
    (
        &["(Q=", "(QD=", "Sequential Read", "Sequential Write"],
        crystal::read,
    ),
    (&["I/O per s"], diskspd::read),
    (
        &["B/s", "B/c", "Б/c", "Б/с", "o/s", "B/秒", "bytes/sec"],
        dd::read,
    ),
    (&["Timing buffered", "Timing O_DIRECT"], hdparm::read),
    (
        &[
            "Disk  Random",
            "Disk  Sequential",
            "Disk Random",
            "Disk Sequential",
        ],
        winsat::read,
    ),
    (&["requests completed in"], ioping::read),
    (&["total file size"], sysbench_fileio::read),
    (&["General statistics:"], load::read_sysbench),
    (&["Requests/sec"], load::read_wrk),
];

/// Words on a benchmark's first and last lines that no log has.
const OWN_WORDS: [&str; 12] = [
    "CrystalDiskMark",
    "OS : Windows",
    "OS: Windows",
    "Input parameters:",
    "actual test time",
    "Disk stats (read",
    "ioping statistics",
    "Total Run Time",
    "Running the test with",
    "Threads fairness",
    "execution time (avg",
    "Timing cached",
];

/// Whether a text may hold a result.
pub fn may_occur_in(text: &str) -> bool {
    static SIGNS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let signs = READERS.iter().flat_map(|(signs, _)| *signs);
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(signs)
            .expect("a few short words are far from any limit")
    });
    SIGNS.find(text).is_some()
}

/// Whether a line is surely a benchmark's. A speed alone, as dd prints it, is in many logs.
pub fn owns(line: &str) -> bool {
    let telling = READERS
        .iter()
        .filter(|(signs, _)| !signs.contains(&"B/s"))
        .flat_map(|(signs, _)| *signs);
    telling.chain(&OWN_WORDS).any(|words| line.contains(words))
}

/// A text and where it came from.
struct Pasted<'a> {
    /// Trimmed, and without mail quoting.
    lines: Vec<&'a str>,
    name: Arc<str>,
    lines_before: usize,
}

impl Pasted<'_> {
    fn place(&self, line: usize) -> Origin {
        Origin::line(&self.name, self.lines_before + line + 1)
    }

    /// A probe that moved `bytes` in `seconds`. Printed rates are rounded, and some are wrong.
    fn probe(&self, line: usize, bytes: Bytes, seconds: Seconds) -> Option<Probe> {
        let mb_per_s = bytes.per(seconds)?;
        Some(Probe {
            mb_per_s,
            bytes: Some(bytes),
            seconds: Some(seconds),
            origin: self.place(line),
            ..Probe::default()
        })
    }

    fn failure(&self, line: usize) -> Incident {
        Incident::FailedRun {
            detail: Some(self.place(line).to_string()),
        }
    }
}

/// A number with either decimal mark.
fn number(text: &str) -> Option<f64> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

pub fn read(text: &str, name: &str, lines_before: usize) -> Measurements {
    // Mail programs and Markdown get into what is pasted.
    let text = with_plain_spaces(text).replace("**", "");
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end())
        .collect();
    let pasted = Pasted {
        lines,
        name: name.into(),
        lines_before,
    };
    let mut measured = Measurements::default();
    for (signs, read) in READERS {
        if signs.iter().any(|sign| text.contains(sign)) {
            read(&pasted, &mut measured);
        }
    }
    for probe in &mut measured.probes {
        if probe.depth == Some(1) {
            probe.mean_latency_us = probe.mean_latency_us.or(probe.time_per_request());
        }
    }
    measured
}
