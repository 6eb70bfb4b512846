//! fio's text, from 2.x and 3.x.

use super::fio::{Jobs, block_of, pattern_of};
use super::{Pasted, number, pattern};
use crate::model::{Bytes, Engine, Measurements, Micros, Probe, Quantity, Seconds};
use regex::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Two figures of three digits each differ by less than this factor.
const ROUNDING: f64 = 1.01;

static SETUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(.+): \(g=[0-9]+\): rw=([a-z]+),.*ioengine=([a-z_0-9]+), iodepth=([0-9]+)")
});
static JOB: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+): \(groupid=([0-9]+), jobs=([0-9]+)\): err= *([0-9]+)"));
static OLD_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<way>read|write) ?: io=(?<size>[0-9.]+) ?(?<unit>[KMGT]?)B,.*iops=(?<iops>[0-9.]+) ?(?<times>[kK]?).*runt= *(?<time>[0-9]+)msec",
    )
});
static NEW_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<way>read|write): IOPS=(?<iops>[0-9.]+)(?<times>[kM]?), BW=(?<speed>[0-9.]+)(?<per>[KMGT]?).*\((?<size>[0-9.]+)(?<unit>[KMGT]?)i?B/(?<time>[0-9]+)msec",
    )
});
static LATENCY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^clat (?:percentiles )?\(([num])sec\):(?:.*avg= *([0-9.]+))?"));
static PERCENTILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(9[59])\.00th=\[ *([0-9]+)\]"));

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let (mut jobs, mut run) = (Jobs::default(), 0);
    let mut setups: HashMap<String, (String, Option<u32>)> = HashMap::new();
    let (mut job, mut direct) = (None, None);
    for (line, &text) in pasted.lines.iter().enumerate() {
        run += usize::from(text.starts_with("Run status group") || text.starts_with("Starting "));
        if text.contains("fio ") && text.contains(" -") {
            direct = text.contains("-rw=").then(|| {
                ["-direct=1", "fsync=1", "-sync=1"]
                    .iter()
                    .any(|&option| text.contains(option))
            });
        } else if let Some(found) = SETUP.captures(text) {
            let depth = if found[3].contains("sync") {
                Some(1)
            } else {
                found[4].parse().ok()
            };
            setups.insert(found[1].to_owned(), (found[2].to_owned(), depth));
        } else if let Some(found) = JOB.captures(text) {
            measured
                .incidents
                .extend((&found[4] != "0").then(|| pasted.failure(line)));
            job = Some(found).filter(|found| &found[4] == "0");
        } else if let (Some(job), Some(found)) = (
            &job,
            OLD_RESULT
                .captures(text)
                .or_else(|| NEW_RESULT.captures(text)),
        ) {
            let setup = setups.get(&job[1]);
            let probe = result(pasted, line, &found).map(|probe| Probe {
                pattern: pattern_of(
                    setup.map(|(mode, _)| mode.as_str()).or(Some(&job[1])),
                    setup.is_some(),
                    &found["way"],
                ),
                depth: setup.and_then(|(_, depth)| (*depth)?.checked_mul(job[3].parse().ok()?)),
                direct,
                ..probe
            });
            jobs.add(
                &format!("{run} {} {}", &job[1], &job[2]),
                &found["way"],
                probe,
            );
        }
    }
    measured.probes.extend(jobs.into_probes());
}

/// Old versions print KB for KiB.
fn unit_of(letter: &str) -> Option<Bytes> {
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|unit| *unit == letter)?;
    Some(Bytes(1 << (10 * power)))
}

fn result(pasted: &Pasted<'_>, line: usize, found: &regex::Captures<'_>) -> Option<Probe> {
    let seconds = Seconds(number(&found["time"])? / 1000.0);
    let mut bytes = unit_of(&found["unit"])?.times(number(&found["size"])?);
    if let (Some(speed), Some(per)) = (found.name("speed"), found.name("per")) {
        // fio 3.1 prints a total of 21.99 as 21.0, and its speed rightly.
        let by_speed = unit_of(per.as_str())?.times(number(speed.as_str())? * seconds.value());
        if by_speed > bytes.times(ROUNDING) {
            bytes = by_speed;
        }
    }
    let iops = number(&found["iops"])?
        * [("k", 1e3), ("K", 1e3), ("M", 1e6)]
            .iter()
            .find(|(times, _)| *times == &found["times"])
            .map_or(1.0, |times| times.1);
    let mut probe = pasted.probe(line, bytes, seconds)?;
    probe.engine = Engine::Fio;
    probe.iops = Some(iops);
    probe.block_bytes = block_of(&probe, probe.iops);

    // Each line names its own unit.
    let mut per_unit = 1.0;
    let is_latency = |text: &&&str| {
        ["slat", "clat", "lat", "|"]
            .iter()
            .any(|&opening| text.starts_with(opening))
    };
    for text in pasted.lines[line + 1..].iter().take_while(is_latency) {
        if let Some(found) = LATENCY.captures(text) {
            per_unit = [("n", 0.001), ("m", 1000.0)]
                .iter()
                .find(|(unit, _)| *unit == &found[1])
                .map_or(1.0, |unit| unit.1);
            probe.mean_latency_us = probe.mean_latency_us.or(found
                .get(2)
                .and_then(|mean| Some(Micros(number(mean.as_str())? * per_unit))));
        }
        for found in PERCENTILE.captures_iter(text) {
            let slot = if &found[1] == "95" {
                &mut probe.p95_latency_us
            } else {
                &mut probe.p99_latency_us
            };
            *slot = slot.or(number(&found[2]).map(|value| Micros(value * per_unit)));
        }
    }
    Some(probe)
}
