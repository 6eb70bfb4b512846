//! Puts a history's records together.

use super::block::{Parsed, Record};
use crate::model::{Incident, Measurements, SharedNames, Volume};
use crate::words::Trouble;
use anyhow::{Result, bail};
use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

/// Past this many, damaged records are only counted.
const MOST_NAMED: usize = 20;

#[derive(Default)]
pub struct Gathered {
    whole: Option<Measurements>,
    lines: usize,
    damaged_lines: Vec<usize>,
    ends_in_damage: bool,
    /// How many backups have been thinned out.
    thinned: usize,
    names: SharedNames,
    volumes: HashSet<Arc<Volume>>,
    conditions: HashSet<Arc<BTreeMap<String, String>>>,
}

impl Gathered {
    pub fn add(&mut self, block: Parsed) {
        for record in block.records {
            self.ends_in_damage = matches!(record, Record::Damaged { .. });
            match record {
                Record::Whole(report) => self.add_report(*report),
                Record::Damaged { line } => self.damaged_lines.push(self.lines + line + 1),
            }
        }
        self.lines += block.lines;
    }

    fn add_report(&mut self, mut report: Measurements) {
        self.share_repeated_parts(&mut report);
        let Some(whole) = &mut self.whole else {
            self.whole = Some(report);
            return;
        };
        // A history has no one date.
        whole.created = None;
        if whole.host != report.host {
            whole.host = None;
        }
        whole.absorb(report);
    }

    /// Night after night, a machine and its volumes are the same.
    fn share_repeated_parts(&mut self, report: &mut Measurements) {
        for backup in &mut report.backups {
            self.names.share_in(backup);
        }
        for evidence in report
            .backups
            .iter_mut()
            .filter_map(|backup| backup.live.as_mut()?.evidence.as_mut())
        {
            for used in evidence
                .database_volume
                .iter_mut()
                .chain(&mut evidence.backup_volume)
            {
                share(&mut self.volumes, &mut used.volume);
            }
        }
        for volume in report
            .probes
            .iter_mut()
            .filter_map(|probe| probe.volume.as_mut())
        {
            share(&mut self.volumes, volume);
        }
        for volume in report
            .commits
            .iter_mut()
            .filter_map(|test| test.volume.as_mut())
        {
            share(&mut self.volumes, volume);
        }
        for conditions in &mut report.conditions {
            share(&mut self.conditions, &mut conditions.values);
        }
    }

    /// Drops the timelines and tables of the backups gathered so far.
    pub fn thin_out(&mut self) {
        let Some(whole) = &mut self.whole else { return };
        for backup in &mut whole.backups[self.thinned..] {
            if let Some(details) = &mut backup.details {
                Arc::make_mut(details).tables = Vec::new();
            }
            if let Some(evidence) = backup.live.as_mut().and_then(|live| live.evidence.as_mut()) {
                evidence.timeline = Vec::new();
            }
        }
        self.thinned = whole.backups.len();
    }

    pub fn finish(mut self, name: &str) -> Result<Measurements> {
        let Some(mut whole) = self.whole else {
            bail!(Trouble::NotAWholeReport)
        };
        whole.mark_as_saved_in(name);
        let place = |line: usize| Some(format!("{name}:{line}"));
        if self.ends_in_damage
            && let Some(line) = self.damaged_lines.pop()
        {
            whole.incidents.push(Incident::DamagedLatest {
                detail: place(line),
            });
        }
        for &line in self.damaged_lines.iter().take(MOST_NAMED) {
            whole.incidents.push(Incident::DamagedRecord {
                detail: place(line),
            });
        }
        if self.damaged_lines.len() > MOST_NAMED {
            whole.incidents.push(Incident::MoreDamagedRecords {
                count: self.damaged_lines.len() - MOST_NAMED,
            });
        }
        Ok(whole)
    }
}

fn share<T: Eq + Hash>(known: &mut HashSet<Arc<T>>, value: &mut Arc<T>) {
    match known.get(value) {
        Some(same) => *value = same.clone(),
        None => drop(known.insert(value.clone())),
    }
}
