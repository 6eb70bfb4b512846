//! `sysbench fileio`, 0.4 to 1.1.

use super::{Pasted, number};
use crate::ingest::quantity::{Context, parse_size};
use crate::model::{Bytes, Engine, Measurements, Pattern, Probe, Seconds, Speed};

#[derive(Default)]
struct Test {
    threads: Option<u32>,
    block: Option<Bytes>,
    is_random: bool,
    /// Reads and writes share the time, so neither's rate is the disk's.
    is_mixed: bool,
    is_direct: bool,
}

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let mut test = Test::default();
    for (line, &text) in pasted.lines.iter().enumerate() {
        let after = |opening: &str| text.strip_prefix(opening).map(str::trim);
        if let Some(threads) = after("Number of threads:") {
            test = Test {
                threads: threads.parse().ok(),
                ..Test::default()
            };
        } else if let Some(flags) = after("Extra file open flags:") {
            // Versions differ: a name, a place in a list, or O_DIRECT's own value.
            test.is_direct = flags.contains("direct") || ["3", "4000", "16384"].contains(&flags);
        } else if let Some(block) = after("Block size") {
            test.block = size(block);
        } else if let Some(mode) = after("Doing ") {
            test.is_random = mode.starts_with("random");
            test.is_mixed = mode.contains("r/w");
        }
        for (is_write, speed) in speeds_in(pasted, line) {
            if speed > Speed(0.0) {
                measured.probes.push(Probe {
                    origin: pasted.place(line),
                    seconds: total_time(pasted, line),
                    ..test.probe(is_write, speed)
                });
            }
        }
    }
}

fn size(text: &str) -> Option<Bytes> {
    parse_size(
        text,
        Context {
            decimal_mark: Some('.'),
            ..Context::PLAIN
        },
    )
    .ok()
}

fn total_time(pasted: &Pasted<'_>, line: usize) -> Option<Seconds> {
    let time = pasted.lines[line..]
        .iter()
        .take(12)
        .find_map(|text| text.strip_prefix("total time:"))?;
    number(time.trim().trim_end_matches('s')).map(Seconds)
}

/// Each result on a line, and whether it is of writing.
fn speeds_in(pasted: &Pasted<'_>, line: usize) -> Vec<(bool, Speed)> {
    let words: Vec<&str> = pasted.lines[line].split_whitespace().collect();
    match words[..] {
        [way @ ("read," | "written,"), "MiB/s:", speed]
        | [way @ ("read:" | "write:"), _, speed, "MiB/s", ..] => {
            Vec::from_iter(number(speed).map(|speed| (way.starts_with('w'), Speed(speed))))
        }
        ["Read", read, "Written", written, "Total", ..] => {
            let speed = |amount| size(amount)?.per(total_time(pasted, line)?);
            [(false, read), (true, written)]
                .into_iter()
                .filter_map(|(is_write, amount)| Some((is_write, speed(amount)?)))
                .collect()
        }
        _ => Vec::new(),
    }
}

impl Test {
    fn probe(&self, is_write: bool, speed: Speed) -> Probe {
        Probe {
            engine: Engine::Sysbench,
            pattern: Pattern::of(self.is_random, is_write),
            block_bytes: self.block,
            depth: if self.is_mixed { None } else { self.threads },
            mb_per_s: speed,
            iops: self.block.map(|block| speed.0 / block.megabytes()),
            direct: Some(self.is_direct),
            ..Probe::default()
        }
    }
}
