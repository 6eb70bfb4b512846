//! Reading the database and writing the backup, by their tests.

use super::{Part, Way, worst};
use crate::model::{Bytes, Engine, Incident, KB, Obstacle, Pattern, Probe, Quantity};
use crate::reference::{is_concerning, is_late, outlasts_a_burst};
use crate::verdict::DiskVerdict;

pub const LARGEST_PAGE: Bytes = Bytes(32 * KB);
/// With smaller blocks, a sequential test measures latency and not throughput.
const SMALLEST_SEQUENTIAL_BLOCK: Bytes = Bytes(64 * KB);

/// gbak reads one page at a time, and writes in large blocks.
fn is_like_gbak(probe: &Probe) -> bool {
    match probe.pattern {
        _ if probe.engine == Engine::Server => true,
        Pattern::RandomRead => probe.depth == Some(1) && probe.block_bytes <= Some(LARGEST_PAGE),
        _ => probe
            .block_bytes
            .is_none_or(|block| block >= SMALLEST_SEQUENTIAL_BLOCK),
    }
}

/// The middle one by speed, among those that reached a disk with the shallowest queue.
pub fn typical<'a>(probes: &[&'a Probe], pattern: Pattern) -> Option<&'a Probe> {
    let mut usable = probes.to_vec();
    usable.retain(|probe| {
        probe.pattern == pattern && probe.direct != Some(false) && is_like_gbak(probe)
    });
    let shallowest = usable.iter().map(|probe| probe.depth).min()?;
    usable.retain(|probe| probe.depth == shallowest);
    usable.sort_by(|a, b| a.mb_per_s.order(&b.mb_per_s));
    usable.get(usable.len() / 2).copied()
}

/// Our own tests of each of a database's files. Pasted ones are taken to be of one disk.
pub fn by_target<'a>(probes: impl Iterator<Item = &'a Probe>) -> Vec<Vec<&'a Probe>> {
    let target = |probe: &'a Probe| probe.target.as_ref().filter(|_| probe.is_ours());
    let mut groups: Vec<Vec<&Probe>> = Vec::new();
    for probe in probes {
        match groups
            .iter_mut()
            .find(|group| target(group[0]) == target(probe))
        {
            Some(group) => group.push(probe),
            None => groups.push(vec![probe]),
        }
    }
    groups
}

pub fn reading(probes: &[&Probe], incidents: &[Incident]) -> Part {
    let reads = probes
        .iter()
        .copied()
        .filter(|probe| probe.pattern.is_read());
    let mut parts: Vec<Part> = by_target(reads)
        .iter()
        .map(|group| reading_one_file(group))
        .collect();
    let was_skipped = |incident: &Incident| {
        matches!(
            incident,
            Incident::ReadTestSkipped { .. } | Incident::DatabaseFileNotHere
        )
    };
    if incidents.iter().any(was_skipped) {
        parts.push(Part::untested(Obstacle::NoAccess));
    }
    worst(parts).unwrap_or(Part::untested(Obstacle::NotRun))
}

fn reading_one_file(probes: &[&Probe]) -> Part {
    let random = typical(probes, Pattern::RandomRead);
    let sequential = typical(probes, Pattern::SequentialRead);
    let part = Part {
        mb_per_s: sequential.map(|probe| probe.mb_per_s),
        latency_us: random.and_then(|probe| probe.mean_latency_us),
        page: random.and_then(|probe| probe.block_bytes),
        ..Part::tested_as(probes[0])
    };
    let mut weaknesses = Vec::new();
    if let Some(probe) = sequential.filter(|probe| is_concerning(probe.mb_per_s)) {
        weaknesses.push(part.clone().too_slow(probe));
    }
    if let (Some(probe), Some(latency)) = (random, part.latency_us)
        && is_late(latency)
    {
        weaknesses.push(part.clone().too_late(
            latency,
            probe.delivered_mb_per_s,
            probe.processor_share,
        ));
    }
    if let Some(weak) = worst(weaknesses) {
        return weak;
    }
    if part.tested_by == Some(Way::Server) {
        return by_the_server(part, probes);
    }
    if probes.iter().any(|probe| probe.reached_only_memory()) {
        return part.unproven(Obstacle::InMemory);
    }
    let Some(random) = random.filter(|_| part.latency_us.is_some()) else {
        return part;
    };
    // A paced test can miss a cap, and a host's cache can hold a scratch file.
    let was_paced = probes.iter().any(|probe| probe.paced);
    let is_proof = random.on_database_file && !was_paced && !is_concerning(random.mb_per_s);
    part.rated(if is_proof {
        DiskVerdict::Ok
    } else {
        DiskVerdict::LikelyOk
    })
}

/// A cache may have answered some of it, so this is never proof.
fn by_the_server(part: Part, probes: &[&Probe]) -> Part {
    // A fast disk that is read ahead looks like a cache. Then the random reads must show that it was none.
    let is_of_the_disk = |probe: &Probe| probe.direct == Some(true) || part.latency_us.is_some();
    let has_read_enough = |probe: &Probe| {
        let figures = probe.bytes.zip(probe.seconds);
        figures.is_some_and(|(size, time)| outlasts_a_burst(size, time))
    };
    let telling = probes.iter().find(|probe| {
        probe.pattern == Pattern::SequentialRead && is_of_the_disk(probe) && has_read_enough(probe)
    });
    let part = Part {
        mb_per_s: telling.map(|probe| probe.mb_per_s),
        ..part
    };
    if telling.is_some() {
        part.rated(DiskVerdict::LikelyOk)
    } else {
        part.unproven(Obstacle::Cached)
    }
}

pub fn writing(probes: &[&Probe], incidents: &[Incident]) -> Part {
    let Some(probe) = typical(probes, Pattern::SequentialWrite) else {
        let is_in_memory = |probe: &&Probe| {
            probe.pattern == Pattern::SequentialWrite && probe.reached_only_memory()
        };
        let was_skipped = |incident| matches!(incident, &Incident::WriteTestSkipped { .. });
        return Part::untested(if probes.iter().any(is_in_memory) {
            Obstacle::InMemory
        } else if incidents.iter().any(was_skipped) {
            Obstacle::NoAccess
        } else {
            Obstacle::NotRun
        });
    };
    let part = Part {
        mb_per_s: Some(probe.mb_per_s),
        ..Part::tested_as(probe)
    };
    if is_concerning(probe.mb_per_s) {
        part.too_slow(probe)
    } else if probe.paced {
        part.rated(DiskVerdict::LikelyOk)
    } else {
        part.rated(DiskVerdict::Ok)
    }
}
