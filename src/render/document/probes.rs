//! Disk tests.

use super::{Author, Block, Figure, Section, listed};
use crate::model::{Engine, Micros, Pattern, Probe, Quantity};
use crate::verdict::{CrossCheck, DiskVerdict};
use crate::words::{Column, Label, Phrase, Title};
use std::collections::HashSet;

const MOST_PROBES: usize = 30;
/// A range whose top is more than this many times its bottom holds any speed, and so says nothing.
const WIDEST_RANGE: f64 = 4.0;

impl<'a> Author<'a> {
    /// Such as "random read, 8 KB, depth 1".
    pub fn profile(self, probe: &Probe) -> String {
        let parts = [
            Some(self.say(&Phrase::Pattern {
                pattern: probe.pattern,
            })),
            probe
                .block_bytes
                .map(|block| self.words.figure(&block.to_string().replace(".0 ", " "))),
            probe.depth.map(|depth| {
                self.say(&Phrase::Depth {
                    depth: depth.into(),
                })
            }),
        ];
        listed(parts.into_iter().flatten()).unwrap_or_default()
    }

    /// Of our own repeats only the last of each, since the summary has the rest.
    pub fn shown_probes(self) -> Vec<&'a Probe> {
        let mut seen = HashSet::new();
        let latest_first = self.judged.measured.probes.iter().rev();
        let is_shown = |probe: &&'a Probe| {
            probe.session.is_none() || seen.insert((probe.profile(), &probe.target))
        };
        let mut shown: Vec<&Probe> = latest_first.filter(is_shown).collect();
        shown.reverse();
        shown.truncate(MOST_PROBES);
        shown
    }

    pub(super) fn probe_section(self) -> Section<'a> {
        let check = self.judged.cross_check.as_ref();
        let check = check.filter(|_| !self.judged.measured.probes.is_empty());
        let mut blocks = Vec::from_iter(check.map(|_| Block::Figure(Figure::Probes)));
        blocks.extend([self.probe_table(true), self.places()]);
        if let Some(check) = check {
            blocks.extend(allowance(check).map(|phrase| self.text(&phrase)));
            if matches!(check.disk, DiskVerdict::Ok | DiskVerdict::LikelyOk) {
                blocks.push(self.text(&Phrase::ShortTest));
            }
        }
        self.section(&Title::DiskTests, blocks)
    }

    pub(super) fn probe_table(self, with_percentiles: bool) -> Block<'a> {
        let milliseconds = |latency: Option<Micros>| self.value(&latency.map(Micros::milliseconds));
        let mut columns = vec![
            Column::Test,
            Column::Speed,
            Column::Iops,
            Column::MeanLatency,
        ];
        if with_percentiles {
            columns.extend([Column::P95Latency, Column::P99Latency]);
        }
        let row = |probe: &Probe| {
            let has_a_rate = shows_a_rate(probe);
            let latency = if probe.is_ours() && probe.pattern == Pattern::RandomWrite {
                probe.time_per_request()
            } else {
                probe.mean_latency_us
            };
            let mut cells = vec![
                self.profile(probe),
                self.value(&has_a_rate.then_some(probe.mb_per_s.value())),
                self.value(&probe.iops.filter(|_| has_a_rate)),
                milliseconds(latency),
                milliseconds(probe.p95_latency_us),
                milliseconds(probe.p99_latency_us),
            ];
            cells.truncate(columns.len());
            cells
        };
        self.table(&columns, self.shown_probes().into_iter().map(row))
    }

    fn places(self) -> Block<'a> {
        let mut places = Vec::new();
        for probe in self.shown_probes() {
            let (label, phrase) = place_of(probe);
            let place = (label, Some(self.say(&phrase)));
            if !places.contains(&place) {
                places.push(place);
            }
        }
        self.facts(places)
    }
}

/// A few small requests, or short spells of them, pass under any cap. Only their latency means something.
pub fn shows_a_rate(probe: &Probe) -> bool {
    !(probe.pattern == Pattern::RandomRead && (probe.paced || probe.engine == Engine::Server))
}

fn place_of(probe: &Probe) -> (Label, Phrase) {
    let engine = probe.engine;
    let (Some(target), true) = (&probe.target, probe.is_ours()) else {
        return (
            Label::Source,
            Phrase::TestedElsewhere {
                origin: probe.origin.clone(),
                engine,
            },
        );
    };
    let target = match &probe.volume {
        Some(volume) => format!("{target} ({})", volume.label()),
        None => target.clone(),
    };
    let label = if probe.pattern.is_read() {
        Label::Reads
    } else {
        Label::Writes
    };
    if probe.on_database_file {
        (label, Phrase::TestedDatabase { target, engine })
    } else {
        (label, Phrase::TestedScratchFile { target, engine })
    }
}

/// What the disks allow is known only once both are tested.
fn allowance(check: &CrossCheck) -> Option<Phrase> {
    if !check.reads_tested || !check.writes_tested {
        return None;
    }
    let highest = check.highest_mb_per_s?;
    Some(match check.lowest_mb_per_s {
        Some(lowest) if highest.over(lowest) <= WIDEST_RANGE => {
            Phrase::AllowBetween { lowest, highest }
        }
        _ => Phrase::AllowAtMost { highest },
    })
}
