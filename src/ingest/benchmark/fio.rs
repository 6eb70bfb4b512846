//! fio's JSON, and what its two formats share.

use super::Pasted;
use crate::model::{Bytes, Engine, KB, Measurements, Micros, Pattern, Probe, Seconds};
use serde_json::Value;

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let lines = &pasted.lines;
    let is_opening = |&at: &usize| {
        lines[at] == "{"
            && lines
                .get(at + 1)
                .is_some_and(|next| next.contains("\"fio version\""))
            || lines[at].starts_with("{\"fio version\"")
    };
    let openings: Vec<usize> = (0..lines.len())
        .filter(is_opening)
        .chain([lines.len()])
        .collect();
    // Real output repeats keys, which only an untyped value takes.
    let parse = |pair: &[usize]| {
        (
            pair[0],
            serde_json::Deserializer::from_str(&lines[pair[0]..pair[1]].join("\n"))
                .into_iter::<Value>()
                .next(),
        )
    };
    let documents: Vec<(usize, Value)> = openings
        .windows(2)
        .map(parse)
        .filter_map(|(line, value)| Some((line, value?.ok()?)))
        .collect();
    for (index, (line, document)) in documents.iter().enumerate() {
        // `--status-interval` prints running totals; only the last of a run counts.
        let began = |document: &Value| {
            Some(document["timestamp"].as_i64()? - document["jobs"][0]["elapsed"].as_i64()?)
        };
        let same_run = |(_, next): &(usize, Value)| {
            began(document)
                .zip(began(next))
                .is_some_and(|(a, b)| a.abs_diff(b) <= 1)
                && next["jobs"][0]["elapsed"].as_i64() > document["jobs"][0]["elapsed"].as_i64()
        };
        if documents.get(index + 1).is_some_and(same_run) {
            continue;
        }
        let mut jobs = Jobs::default();
        let entries = document["jobs"].as_array().map_or(&[][..], Vec::as_slice);
        let group_of = |job: &Value| format!("{} {}", job["jobname"], job["groupid"]);
        for clones in entries.chunk_by(|a, b| group_of(a) == group_of(b)) {
            if clones
                .iter()
                .any(|job| job["error"].as_i64().is_some_and(|error| error != 0))
            {
                measured.incidents.push(pasted.failure(*line));
                continue;
            }
            for (job, direction) in clones
                .iter()
                .flat_map(|job| [(job, "read"), (job, "write")])
            {
                let entry = Entry {
                    job,
                    globals: &document["global options"],
                    is_whole_group: clones.len() == 1,
                };
                jobs.add(
                    &group_of(job),
                    direction,
                    probe(pasted, *line, &entry, direction),
                );
            }
        }
        measured.probes.extend(jobs.into_probes());
    }
}

struct Entry<'a> {
    job: &'a Value,
    globals: &'a Value,
    /// `group_reporting` sums a job's clones into one entry, and is not itself listed among the options.
    is_whole_group: bool,
}

fn probe(pasted: &Pasted<'_>, line: usize, entry: &Entry<'_>, direction: &str) -> Option<Probe> {
    let Entry {
        job,
        globals,
        is_whole_group,
    } = *entry;
    let figures = &job[direction];
    let option = |name: &str| job["job options"][name].as_str().or(globals[name].as_str());
    let is_set = |name: &str| option(name).is_some_and(|value| value != "0");
    // Before 2.21, `io_bytes` held KiB.
    let unit = if figures["io_kbytes"].is_null() {
        KB
    } else {
        1
    };
    let bytes = Bytes(figures["io_bytes"].as_u64()?.checked_mul(unit)?);
    let (latency, per_micro) = if figures["clat_ns"].is_null() {
        (&figures["clat"], 1.0)
    } else {
        (&figures["clat_ns"], 1000.0)
    };
    let micros = |value: &Value| {
        value
            .as_f64()
            .filter(|value| *value > 0.0)
            .map(|value| Micros(value / per_micro))
    };
    let levels = job["iodepth_level"].as_object().into_iter().flatten();
    let reached = levels.filter_map(|(depth, share)| {
        Some((
            depth.trim_start_matches(">=").parse::<u32>().ok()?,
            share.as_f64()?,
        ))
    });
    let reached = reached
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(depth, _)| depth);
    // A synchronous engine keeps one request in flight whatever was asked for.
    let depth = if reached == Some(1) {
        reached
    } else {
        option("iodepth")
            .and_then(|depth| depth.parse().ok())
            .or(reached)
    };
    let clones = option("numjobs")
        .and_then(|count| count.parse().ok())
        .filter(|_| is_whole_group);
    let is_flushed = direction == "write"
        && ["end_fsync", "fsync", "fdatasync", "sync", "fsync_on_close"]
            .into_iter()
            .any(is_set);
    let has_options = job["job options"].is_object();
    let mode = option("rw")
        .or(option("readwrite"))
        .or(has_options.then_some("read"))
        .or(job["jobname"].as_str());
    let probe = pasted.probe(line, bytes, Seconds(figures["runtime"].as_f64()? / 1000.0))?;
    Some(Probe {
        engine: Engine::Fio,
        target: option("filename")
            .or(option("directory"))
            .map(str::to_owned),
        pattern: pattern_of(mode, has_options, direction),
        depth: depth.map(|depth: u32| depth.saturating_mul(clones.unwrap_or(1))),
        iops: figures["iops"].as_f64(),
        block_bytes: block_of(&probe, figures["iops"].as_f64()),
        mean_latency_us: micros(&latency["mean"]),
        p95_latency_us: micros(&latency["percentile"]["95.000000"]),
        p99_latency_us: micros(&latency["percentile"]["99.000000"]),
        direct: has_options
            .then(|| is_set("direct") || option("buffered") == Some("0") || is_flushed),
        ..probe
    })
}

/// `mode` is fio's `rw`, or in old versions only the job's name.
pub fn pattern_of(mode: Option<&str>, is_exact: bool, direction: &str) -> Pattern {
    match mode.map(str::to_lowercase) {
        // Reads among writes are like neither profile.
        Some(mode) if is_exact && (mode.contains("rw") || mode.contains("readwrite")) => {
            Pattern::Unknown
        }
        Some(mode) if is_exact || mode.contains("rand") || mode.contains("seq") => {
            Pattern::of(mode.contains("rand"), direction == "write")
        }
        _ => Pattern::Unknown,
    }
}

/// From the rates, since size suffixes changed their meaning between versions.
pub fn block_of(probe: &Probe, iops: Option<f64>) -> Option<Bytes> {
    let size = probe.mb_per_s.bytes_per_second() / iops.filter(|iops| *iops > 0.0)?;
    let power = size.log2().round().exp2();
    Some(Bytes(if (size / power - 1.0).abs() < 0.1 {
        power
    } else {
        size
    } as u64))
}

/// Adds up the clones that `numjobs` makes, and never jobs that ran one after another.
#[derive(Default)]
pub struct Jobs(Vec<(String, Probe)>);

impl Jobs {
    pub fn add(&mut self, group: &str, direction: &str, probe: Option<Probe>) {
        let (Some(probe), key) = (probe, format!("{group} {direction}")) else {
            return;
        };
        let Some((_, sum)) = self
            .0
            .iter_mut()
            .rev()
            .take(2)
            .find(|(known, _)| *known == key)
        else {
            return self.0.push((key, probe));
        };
        let (own, added) = (sum.iops.unwrap_or(1.0), probe.iops.unwrap_or(1.0));
        sum.mean_latency_us = sum
            .mean_latency_us
            .zip(probe.mean_latency_us)
            .map(|(a, b)| (a * own + b * added) / (own + added));
        sum.mb_per_s += probe.mb_per_s;
        sum.iops = sum.iops.map(|iops| iops + added);
        sum.depth = sum.depth.zip(probe.depth).map(|(a, b)| a.saturating_add(b));
        sum.bytes = sum.bytes.zip(probe.bytes).map(|(a, b)| a + b);
        (sum.p95_latency_us, sum.p99_latency_us) = (None, None);
    }

    pub fn into_probes(self) -> impl Iterator<Item = Probe> {
        self.0.into_iter().map(|(_, probe)| probe)
    }
}
