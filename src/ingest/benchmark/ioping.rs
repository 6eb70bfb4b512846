//! ioping's statistics. It sends one request at a time, and by default reads 4 KB at random.

use super::{Pasted, number};
use crate::ingest::quantity::size_unit;
use crate::model::{Bytes, Engine, KB, MB, Measurements, Micros, Pattern, Probe, Speed};

/// `-L` makes the requests sequential, and larger than this.
const LARGEST_RANDOM_BLOCK: f64 = 100.0 * KB as f64;

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let mut switches = String::new();
    for (line, text) in pasted.lines.iter().enumerate() {
        if let Some((_, arguments)) = text.split_once("ioping -") {
            let arguments = format!("-{arguments}");
            switches = arguments
                .split(' ')
                .filter(|word| word.starts_with('-'))
                .collect();
        }
        if text.contains("requests completed in") {
            measured.probes.extend(probe_at(pasted, line, &switches));
        }
    }
}

/// `9 requests completed in 2.3 ms, 36 KiB read, 3.9 k iops, 15.2 MiB/s`
fn probe_at(pasted: &Pasted<'_>, line: usize, switches: &str) -> Option<Probe> {
    let text = pasted.lines[line];
    let mut parts = text.rsplit(", ");
    let (speed, unit) = parts.next()?.trim_end_matches("/s").split_once(' ')?;
    let bytes_per_s = number(speed)? * size_unit(&unit.to_lowercase())?;
    let iops = match parts.next()?.trim_end_matches(" iops").split_once(' ') {
        Some((thousands, "k")) => number(thousands)? * 1e3,
        Some((millions, _)) => number(millions)? * 1e6,
        None => number(text.rsplit(", ").nth(1)?.trim_end_matches(" iops"))?,
    };
    let block = bytes_per_s / iops.max(1.0);
    let is_random = block <= LARGEST_RANDOM_BLOCK && !switches.contains('L');
    Some(Probe {
        engine: Engine::Ioping,
        pattern: Pattern::of(
            is_random,
            text.contains("written") || switches.contains('W'),
        ),
        // Both figures are rounded, and a block is a power of two.
        block_bytes: Some(Bytes(block.log2().round().exp2() as u64)),
        depth: Some(1),
        mb_per_s: Speed(bytes_per_s / MB as f64),
        iops: Some(iops),
        mean_latency_us: pasted.lines[line..]
            .iter()
            .take(3)
            .find_map(|text| mean_latency(text)),
        direct: switches.contains('C').then_some(false),
        origin: pasted.place(line),
        ..Probe::default()
    })
}

/// `min/avg/max/mdev = 7.72 ms / 13.2 ms / 20.1 ms / 4.77 ms`
fn mean_latency(text: &str) -> Option<Micros> {
    let (figure, unit) = text
        .strip_prefix("min/avg/max/mdev = ")?
        .split(" / ")
        .nth(1)?
        .split_once(' ')?;
    let (_, worth) = [("ns", 1e-3), ("us", 1.0), ("ms", 1e3), ("s", 1e6)]
        .into_iter()
        .find(|(known, _)| *known == unit)?;
    Some(Micros(number(figure)? * worth))
}
