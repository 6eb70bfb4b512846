//! `hdparm -t`. The cached reads of `-T` are a test of memory.

use super::{Pasted, number};
use crate::model::{Bytes, Engine, MB, Measurements, Pattern, Probe, Seconds};

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    for (line, text) in pasted.lines.iter().enumerate() {
        measured.probes.extend(probe_in(pasted, line, text));
    }
}

/// `Timing buffered disk reads:  64 MB in 12.82 seconds =  4.99 MB/sec`
fn probe_in(pasted: &Pasted<'_>, line: usize, text: &str) -> Option<Probe> {
    let (_, result) = text.split_once("disk reads")?;
    let words: Vec<&str> = result.split_once(':')?.1.split_whitespace().collect();
    let [size, "MB", "in", seconds, ..] = words[..] else {
        return None;
    };
    Some(Probe {
        engine: Engine::Hdparm,
        pattern: Pattern::SequentialRead,
        depth: Some(1),
        // It empties the cache first.
        direct: Some(true),
        ..pasted.probe(
            line,
            Bytes(MB).times(number(size)?),
            Seconds(number(seconds)?),
        )?
    })
}
