//! The output of other benchmarks, pasted or saved.

mod crystal;
mod dd;
mod diskspd;
mod fio;
mod fio_text;
mod load;

use super::pattern;
use crate::model::{Bytes, Code, Note, Probe, Report, Seconds};
use regex::Regex;
use std::sync::LazyLock;

/// Whether a text may hold a result.
pub fn occurs_in(text: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#""fio version"|groupid=|\(Q=|I/O per s|B/s|Б/c|Б/с|o/s|Requests/sec|General statistics:"#)
    });
    SIGNS.is_match(text)
}

/// A text and where it came from.
struct Pasted<'a> {
    /// Trimmed, and without mail quoting.
    lines: Vec<&'a str>,
    source: &'a str,
    lines_before: usize,
}

impl Pasted<'_> {
    fn place(&self, line: usize) -> String {
        format!("{}:{}", self.source, self.lines_before + line + 1)
    }

    /// A probe that moved `bytes` in `seconds`. Printed rates are rounded, and some are wrong.
    fn probe(&self, line: usize, bytes: Bytes, seconds: Seconds) -> Option<Probe> {
        let (mb_per_s, source) = (bytes.per(seconds)?, self.place(line));
        Some(Probe { mb_per_s, bytes: Some(bytes), seconds: Some(seconds), source, ..Probe::default() })
    }

    fn failure(&self, line: usize) -> Note {
        Note::new(Code::FailedRun, "A run had errors, so it is not counted.").with_detail(self.place(line))
    }
}

/// A number with either decimal mark.
fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn read(text: &str, source: &str, lines_before: usize) -> Report {
    let lines = text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end()).collect();
    let (pasted, mut report) = (Pasted { lines, source, lines_before }, Report::default());
    type Reader = fn(&Pasted<'_>, &mut Report);
    let readers: [(&str, Reader); 7] = [
        ("\"fio version\"", fio::read),
        ("groupid=", fio_text::read),
        ("(Q=", crystal::read),
        ("I/O per s", diskspd::read),
        ("/", dd::read),
        ("General statistics:", load::read_sysbench),
        ("Requests/sec", load::read_wrk),
    ];
    readers.iter().filter(|(sign, _)| text.contains(sign)).for_each(|(_, read)| read(&pasted, &mut report));
    report
}
