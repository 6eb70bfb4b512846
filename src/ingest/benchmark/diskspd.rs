//! diskspd's text, or tables cut out of it.

use super::{Pasted, number};
use crate::model::{Bytes, Engine, Measurements, Micros, Pattern, Probe, Seconds};

#[derive(Clone, Copy, Default, PartialEq)]
enum Table {
    /// Reads and writes together, as in a table that has lost its title.
    #[default]
    Total,
    Reads,
    Writes,
}

#[derive(Default)]
struct Test {
    seconds: Option<f64>,
    threads: Option<f64>,
    depth: Option<f64>,
    is_random: Option<bool>,
    is_mixed: bool,
    direct: Option<bool>,
    table: Table,
    has_latency: bool,
    /// Positions in the report of each table's result.
    total: Option<usize>,
    reads_and_writes: [Option<usize>; 2],
}

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let mut test = Test::default();
    for (line, &text) in pasted.lines.iter().enumerate() {
        if text.starts_with("Input parameters") {
            test = Test::default();
        } else if let Some(row) = text.strip_prefix("total:") {
            test.add_result(pasted, line, row, measured);
        } else if text.starts_with("95th") || text.starts_with("99th") {
            test.add_percentile(text, measured);
        } else {
            test.note_setting(text);
        }
    }
}

fn figures_in(row: &str) -> Vec<Option<f64>> {
    row.split('|').map(|cell| number(cell.trim())).collect()
}

fn milliseconds(figure: f64) -> Micros {
    Micros(figure * 1000.0)
}

impl Test {
    fn note_setting(&mut self, text: &str) {
        let last_figure = || number(text.rsplit([' ', '\t']).next()?.trim_end_matches('s'));
        match text {
            "Total IO" => self.table = Table::Total,
            "Read IO" => self.table = Table::Reads,
            "Write IO" => self.table = Table::Writes,
            _ if text.starts_with("actual test time") => self.seconds = last_figure(),
            _ if text.starts_with("thread count") => self.threads = last_figure(),
            _ if text.starts_with("number of outstanding I/O") => self.depth = last_figure(),
            _ if text.starts_with("using random I/O") => self.is_random = Some(true),
            _ if text.starts_with("using ") && text.contains("sequential I/O") => {
                self.is_random = Some(false)
            }
            _ if text.starts_with("performing mix") => self.is_mixed = true,
            _ if text.starts_with("software ") && text.contains("disabled") => {
                self.direct = Some(true)
            }
            _ if text.starts_with("using software") => self.direct = Some(false),
            _ if text.starts_with("thread |") => self.has_latency = text.contains("AvgLat"),
            _ if text.contains("diskspd") && text.contains(" -") => self.note_command(text),
            _ => {}
        }
    }

    /// People paste the command and the tables, and leave out what lies between.
    fn note_command(&mut self, command: &str) {
        let value = |switch: &str| {
            command
                .split(' ')
                .find_map(|word| word.strip_prefix(switch))
        };
        let figure = |switch: &str| value(switch).and_then(number);
        *self = Self {
            threads: figure("-t").or(figure("-F")).or(Some(1.0)),
            depth: figure("-o").or(Some(2.0)),
            is_random: Some(value("-r").is_some()),
            is_mixed: figure("-w").is_some_and(|share| share > 0.0 && share < 100.0),
            direct: value("-S")
                .or(value("-h"))
                .map(|caches| !caches.starts_with('b')),
            ..Self::default()
        };
    }

    /// The total stands only until a table of reads or writes follows it.
    fn add_result(
        &mut self,
        pasted: &Pasted<'_>,
        line: usize,
        row: &str,
        measured: &mut Measurements,
    ) {
        let Some(probe) = self.probe(pasted, line, &figures_in(row)) else {
            return;
        };
        if self.table != Table::Total
            && let Some(total) = self.total.take()
        {
            measured.probes.truncate(total);
        }
        let position = Some(measured.probes.len());
        match self.table {
            Table::Total => {
                self.total = position;
                self.reads_and_writes = [None; 2];
            }
            table => self.reads_and_writes[usize::from(table == Table::Writes)] = position,
        }
        measured.probes.push(probe);
    }

    fn add_percentile(&self, row: &str, measured: &mut Measurements) {
        for (figure, position) in figures_in(row)
            .into_iter()
            .skip(1)
            .zip(self.reads_and_writes)
        {
            let Some(probe) = position.and_then(|position| measured.probes.get_mut(position))
            else {
                continue;
            };
            if row.starts_with("95th") {
                probe.p95_latency_us = figure.map(milliseconds);
            } else {
                probe.p99_latency_us = figure.map(milliseconds);
            }
        }
    }

    fn probe(&self, pasted: &Pasted<'_>, line: usize, figures: &[Option<f64>]) -> Option<Probe> {
        let [Some(bytes), Some(requests), Some(speed), iops, rest @ ..] = figures else {
            return None;
        };
        if *speed <= 0.0 {
            return None;
        }
        // The column is in MiB/s in every version, whatever its heading says.
        let seconds = Seconds(
            self.seconds
                .unwrap_or(Bytes(*bytes as u64).megabytes() / speed),
        );
        let pattern = match self.is_random {
            Some(is_random) if !self.is_mixed && self.table != Table::Total => {
                Pattern::of(is_random, self.table == Table::Writes)
            }
            _ => Pattern::Unknown,
        };
        let latency = if self.has_latency {
            rest.first().copied().flatten()
        } else {
            None
        };
        Some(Probe {
            engine: Engine::Diskspd,
            pattern,
            block_bytes: Some(Bytes((bytes / requests) as u64)),
            depth: self
                .depth
                .zip(self.threads)
                .map(|(depth, threads)| (depth * threads) as u32),
            iops: *iops,
            mean_latency_us: latency.map(milliseconds),
            direct: self.direct,
            ..pasted.probe(line, Bytes(*bytes as u64), seconds)?
        })
    }
}
