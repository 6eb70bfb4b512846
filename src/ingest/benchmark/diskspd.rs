//! diskspd's text.

use super::{Pasted, number};
use crate::model::{Bytes, Engine, Measurements, Micros, Pattern, Probe, Seconds};

#[derive(Default)]
struct Test {
    seconds: Option<f64>,
    threads: Option<f64>,
    depth: Option<f64>,
    is_random: Option<bool>,
    is_mixed: bool,
    direct: Option<bool>,
    /// Positions in the report of the read and the write result.
    results: [Option<usize>; 2],
}

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let (mut test, mut is_write, mut has_latency) = (Test::default(), None, false);
    for (line, &text) in pasted.lines.iter().enumerate() {
        let last_figure = || number(text.rsplit([' ', '\t']).next()?.trim_end_matches('s'));
        let opens = |opening: &str| text.starts_with(opening);
        let cells = || text.split('|').map(str::trim);
        match () {
            () if opens("Input parameters") => test = Test::default(),
            () if opens("actual test time") => test.seconds = last_figure(),
            () if opens("thread count") => test.threads = last_figure(),
            () if opens("number of outstanding I/O") => test.depth = last_figure(),
            () if opens("using ")
                && (text.contains("random I/O") || text.contains("sequential I/O")) =>
            {
                test.is_random = Some(text.contains("random"))
            }
            () if opens("performing mix") => test.is_mixed = true,
            () if opens("software ") && text.contains("disabled") => test.direct = Some(true),
            () if opens("using software") => test.direct = Some(false),
            () if ["Total IO", "Read IO", "Write IO"].contains(&text) => {
                is_write = (text != "Total IO").then_some(text == "Write IO")
            }
            () if opens("thread |") => has_latency = text.contains("AvgLat"),
            () if opens("total:") => {
                let figures: Vec<Option<f64>> = cells()
                    .map(|cell| number(cell.trim_start_matches("total:").trim()))
                    .collect();
                if let Some((is_write, probe)) = is_write.and_then(|is_write| {
                    Some((
                        is_write,
                        test.probe(pasted, line, is_write, &figures, has_latency)?,
                    ))
                }) {
                    test.results[usize::from(is_write)] = Some(measured.probes.len());
                    measured.probes.push(probe);
                }
            }
            () if opens("95th") || opens("99th") => {
                for (cell, position) in cells().skip(1).zip(test.results) {
                    let Some(probe) = position.map(|position| &mut measured.probes[position])
                    else {
                        continue;
                    };
                    *(if opens("95th") {
                        &mut probe.p95_latency_us
                    } else {
                        &mut probe.p99_latency_us
                    }) = number(cell).map(|ms| Micros(ms * 1000.0));
                }
            }
            () => {}
        }
    }
}

impl Test {
    fn probe(
        &self,
        pasted: &Pasted<'_>,
        line: usize,
        is_write: bool,
        figures: &[Option<f64>],
        has_latency: bool,
    ) -> Option<Probe> {
        let [Some(bytes), Some(requests), _, iops, rest @ ..] = figures else {
            return None;
        };
        Some(Probe {
            engine: Engine::Diskspd,
            pattern: self
                .is_random
                .filter(|_| !self.is_mixed)
                .map_or(Pattern::Unknown, |random| Pattern::of(random, is_write)),
            block_bytes: Some(Bytes((bytes / requests) as u64)),
            depth: self
                .depth
                .zip(self.threads)
                .map(|(depth, threads)| (depth * threads) as u32),
            iops: *iops,
            mean_latency_us: rest
                .first()
                .copied()
                .flatten()
                .filter(|_| has_latency)
                .map(|ms| Micros(ms * 1000.0)),
            direct: self.direct,
            ..pasted.probe(line, Bytes(*bytes as u64), Seconds(self.seconds?))?
        })
    }
}
