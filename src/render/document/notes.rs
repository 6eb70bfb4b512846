//! The caveats of a report, and the machine's conditions.

use super::{Author, Block, Extent, Section};
use crate::model::{Statement, Topic};
use crate::verdict::{Caveat, Weighed, benchmark_caveats, probe_caveats, weigh_incident};
use crate::words::{Phrase, Title};
use std::collections::HashSet;

const MOST_NOTES: usize = 20;

impl<'a> Author<'a> {
    /// Each once, those that could change a decision first.
    pub fn notes(self, extent: Extent) -> Vec<String> {
        let measured = self.judged.measured;
        let has_failure = measured.has_failed_backup();
        let incidents: Vec<_> = measured
            .incidents
            .iter()
            .map(|incident| weigh_incident(incident, has_failure))
            .collect();
        let caveats = self.caveats();
        let mut all: Vec<(bool, &dyn Statement)> = Vec::new();
        all.extend(
            incidents
                .iter()
                .map(|note| (note.is_decisive, note.statement as _)),
        );
        all.extend(
            caveats
                .iter()
                .map(|note| (note.is_decisive, &note.statement as _)),
        );
        all.sort_by_key(|(is_decisive, _)| !is_decisive);
        all.retain(|(is_decisive, _)| *is_decisive || extent != Extent::Usual);

        let mut seen = HashSet::new();
        let mut notes: Vec<String> = all
            .into_iter()
            .map(|(_, note)| self.words.say_with_detail(note))
            .collect();
        notes.retain(|note| seen.insert(note.clone()));
        if notes.len() > MOST_NOTES {
            let count = notes.split_off(MOST_NOTES).len();
            notes.push(self.say(&Phrase::MoreNotes { count }));
        }
        notes
    }

    fn caveats(self) -> Vec<Weighed<Caveat>> {
        let judged = self.judged;
        let mut caveats = Vec::new();
        match judged.subject() {
            Some(subject) => caveats.extend_from_slice(&subject.caveats),
            None => {
                for (place, (_, latest)) in judged.latest_backups().enumerate() {
                    // The decision is about the worst database.
                    caveats.extend(latest.caveats.iter().map(|caveat| Weighed {
                        statement: caveat.statement.clone(),
                        is_decisive: caveat.is_decisive && place == 0,
                    }));
                }
                // Without its backup's name, this one would say nothing.
                caveats.retain(|caveat| !matches!(caveat.statement, Caveat::Joined { .. }));
            }
        }
        // An undated backup may be the latest.
        let mut of_any_backup = judged.backups.iter().flat_map(|backup| &backup.caveats);
        caveats.extend(
            of_any_backup
                .find(|caveat| caveat.statement == Caveat::AmbiguousDate)
                .cloned(),
        );
        for probe in self.shown_probes() {
            caveats.extend(probe_caveats(probe, judged.conclusion.disk));
        }
        caveats.extend(
            judged
                .measured
                .benchmarks
                .iter()
                .flat_map(benchmark_caveats),
        );
        caveats
    }

    pub(super) fn machine_section(self, extent: Extent) -> Section<'a> {
        let mut facts = Vec::new();
        if let Some(conditions) = self.judged.measured.conditions.last() {
            for (key, value) in conditions.values.iter() {
                if extent != Extent::Usual || is_for_a_hosting_team(Topic::of(key)) {
                    facts.push((self.words.term(key), self.condition_value(key, value)));
                }
            }
        }
        self.section(&Title::Machine, [Block::Facts(facts)])
    }

    /// What the reader may look for in a file or a command stays as it is written there.
    pub(super) fn condition_value(self, key: &str, value: &str) -> String {
        match Topic::of(key) {
            Topic::FirebirdSetting | Topic::MountOptions | Topic::Command => value.to_owned(),
            _ => self.words.term(value),
        }
    }
}

fn is_for_a_hosting_team(topic: Topic) -> bool {
    matches!(
        topic,
        Topic::System
            | Topic::Hardware
            | Topic::FileSystem
            | Topic::Scheduler
            | Topic::FirebirdVersion
    )
}
