//! CrystalDiskMark 3 to 8, and KDiskMark, which imitates it.

use super::{Pasted, number, pattern};
use crate::model::{Bytes, Engine, KB, MB, Measurements, Micros, Pattern, Probe, Speed};
use regex::Regex;
use std::sync::LazyLock;

static ROW: LazyLock<Regex> = LazyLock::new(|| {
    let test = r"^(?<order>Sequential|SEQ|Random|RND) *(?<way>Read|Write)? *(?:(?<block>[0-9]+) ?(?<unit>[KM])i?B)? *";
    let queue = r"(?:\((?:QD?= *(?<depth>[0-9]+),? *)?(?:T= *(?<threads>[0-9]+))?\))? *: *(?<speed>[0-9.,]+) MB/s";
    pattern(&format!(
        r"{test}{queue}(?: *\[ *(?<iops>[0-9.,]+) IOPS\])?(?: *< *(?<latency>[0-9.,]+) us>)?"
    ))
});

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let mut heading = None;
    for (line, text) in pasted.lines.iter().enumerate() {
        if let Some((name, _)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            heading = Some(name);
        }
        let Some(found) = ROW.captures(text) else {
            continue;
        };
        let figure = |name: &str| number(found.name(name)?.as_str());
        // A skipped test prints zero.
        let Some(speed) = figure("speed").filter(|speed| *speed > 0.0) else {
            continue;
        };
        let unit = if found.name("unit").is_some_and(|unit| unit.as_str() == "M") {
            MB
        } else {
            KB
        };
        measured.probes.push(Probe {
            engine: Engine::CrystalDiskMark,
            pattern: match found.name("way").map(|way| way.as_str()).or(heading) {
                Some(way @ ("Read" | "Write")) => {
                    Pattern::of(found["order"].starts_with('R'), way == "Write")
                }
                _ => Pattern::Unknown,
            },
            block_bytes: figure("block").map(|block| Bytes(unit).times(block)),
            depth: Some((figure("threads").unwrap_or(1.0) * figure("depth").unwrap_or(1.0)) as u32),
            // Its MB is a million bytes.
            mb_per_s: Speed(speed * 1e6 / MB as f64),
            iops: figure("iops"),
            mean_latency_us: figure("latency").map(Micros),
            origin: pasted.place(line),
            ..Probe::default()
        });
    }
}
