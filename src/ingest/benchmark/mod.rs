//! The output of other benchmarks, pasted or saved.

mod crystal;
mod dd;
mod diskspd;
mod fio;
mod fio_text;
mod load;

use super::pattern;
use crate::model::{Bytes, Incident, Measurements, Origin, Probe, Seconds};
use regex::Regex;
use std::sync::{Arc, LazyLock};

/// Whether a text may hold a result.
pub fn occurs_in(text: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#""fio version"|groupid=|\(Q=|I/O per s|B/s|Б/c|Б/с|o/s|Requests/sec|General statistics:"#,
        )
    });
    SIGNS.is_match(text)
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
    type Reader = fn(&Pasted<'_>, &mut Measurements);
    let readers: [(&str, Reader); 7] = [
        ("\"fio version\"", fio::read),
        ("groupid=", fio_text::read),
        ("(Q=", crystal::read),
        ("I/O per s", diskspd::read),
        ("/", dd::read),
        ("General statistics:", load::read_sysbench),
        ("Requests/sec", load::read_wrk),
    ];
    for (sign, read) in readers {
        if text.contains(sign) {
            read(&pasted, &mut measured);
        }
    }
    measured
}
