//! `winsat disk`, which Windows has built in.

use super::{Pasted, number};
use crate::model::{Bytes, Engine, KB, Measurements, Pattern, Probe, Speed};

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    for (line, text) in pasted.lines.iter().enumerate() {
        measured.probes.extend(probe_in(pasted, line, text));
    }
}

/// `Disk  Random 16.0 Read   245.19 MB/s   8.0`. It does not say how many requests were in flight.
fn probe_in(pasted: &Pasted<'_>, line: usize, text: &str) -> Option<Probe> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let [
        "Disk",
        order @ ("Random" | "Sequential"),
        block,
        way @ ("Read" | "Write"),
        speed,
        "MB/s",
        ..,
    ] = words[..]
    else {
        return None;
    };
    Some(Probe {
        engine: Engine::Winsat,
        pattern: Pattern::of(order == "Random", way == "Write"),
        block_bytes: Some(Bytes(KB).times(number(block)?)),
        mb_per_s: Speed(number(speed).filter(|speed| *speed > 0.0)?),
        origin: pasted.place(line),
        ..Probe::default()
    })
}
