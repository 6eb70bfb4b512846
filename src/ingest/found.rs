//! What one input yields, before inputs are put together.

use super::backup_file::BackupFile;
use super::date::{Date, DateOrder, OrderEvidence};
use super::secrets::quotable;
use super::stamp::Stamp;
use crate::model::{
    Backup, Explanation, Incident, Measurements, Moment, Origin, Quote, Remark, Restore, Rule,
};
use std::collections::HashSet;

/// The position of a backup or a restore among those found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Record {
    Backup(usize),
    Restore(usize),
}

#[derive(Default)]
pub struct Found {
    pub measured: Measurements,
    pub backup_files: Vec<BackupFile>,
    pub evidence: OrderEvidence,
    /// Records from prose, a listing, or a log that never names gbak. They count only if nothing better is found.
    pub hearsay: Vec<Record>,
    /// Records whose date waits for the order of day and month.
    unsettled: Vec<(Record, Stamp)>,
}

impl Found {
    pub fn of_measurements(measured: Measurements) -> Self {
        Self {
            measured,
            ..Self::default()
        }
    }

    pub fn of_backup_file(file: BackupFile) -> Self {
        Self {
            backup_files: vec![file],
            ..Self::default()
        }
    }

    /// Adds one input's result, dated by its own evidence; a failure becomes an incident.
    pub fn take(&mut self, name: &str, result: anyhow::Result<Self>, order: Option<DateOrder>) {
        match result {
            Ok(mut other) => {
                other.settle(order);
                self.absorb(other);
            }
            Err(error) => self.unreadable(name, &error),
        }
    }

    pub fn add(&mut self, backup: Backup, start: Option<Stamp>) -> Record {
        self.measured.backups.push(backup);
        self.date(Record::Backup(self.measured.backups.len() - 1), start)
    }

    pub fn add_restore(&mut self, restore: Restore, start: Option<Stamp>) -> Record {
        self.measured.restores.push(restore);
        self.date(Record::Restore(self.measured.restores.len() - 1), start)
    }

    pub fn add_hearsay(&mut self, backup: Backup, start: Option<Stamp>) {
        let record = self.add(backup, start);
        self.hearsay.push(record);
    }

    fn date(&mut self, record: Record, start: Option<Stamp>) -> Record {
        match start {
            Some(stamp) if matches!(stamp.date, Some(Date::Either { .. })) => {
                self.unsettled.push((record, stamp))
            }
            Some(stamp) => self.set_start(record, stamp.moment(None)),
            None => {}
        }
        record
    }

    fn set_start(&mut self, record: Record, moment: Option<Moment>) {
        let started = match record {
            Record::Backup(position) => &mut self.measured.backups[position].started,
            Record::Restore(position) => &mut self.measured.restores[position].started,
        };
        *started = moment.or(*started);
    }

    /// For a record whose rules, of status, size and time, all read the same lines.
    pub fn explain<'a>(
        &mut self,
        origin: &Origin,
        rules: [Rule; 3],
        lines: impl IntoIterator<Item = (usize, &'a str)>,
    ) {
        let quotes: Vec<Quote> = lines
            .into_iter()
            .map(|(line, text)| Quote {
                line,
                text: Some(quotable(text)),
            })
            .collect();
        self.measured
            .explanations
            .push(Explanation::of_one_place(origin, rules, &quotes));
    }

    pub fn remove(&mut self, records: &[Record]) {
        if records.is_empty() {
            return;
        }
        let mut records = records.to_vec();
        records.sort();
        let removed_before = |record: Record| records.partition_point(|other| *other < record);
        let of_backups = removed_before(Record::Restore(0));
        let is_kept = |record: Record| records.binary_search(&record).is_err();
        let renumber = |record: &mut Record| {
            let (was_kept, earlier) = (is_kept(*record), removed_before(*record));
            match record {
                Record::Backup(position) => *position -= earlier,
                Record::Restore(position) => *position -= earlier - of_backups,
            }
            was_kept
        };
        self.hearsay.retain_mut(renumber);
        self.unsettled.retain_mut(|(record, _)| renumber(record));
        for file in &mut self.backup_files {
            file.position -= removed_before(Record::Backup(file.position));
        }
        let measured = &mut self.measured;
        let (mut backups, mut restores) = ((0..).map(Record::Backup), (0..).map(Record::Restore));
        let mut origins = HashSet::new();
        origins.extend(
            measured
                .backups
                .extract_if(.., |_| !backups.next().is_some_and(is_kept))
                .map(|backup| backup.origin),
        );
        origins.extend(
            measured
                .restores
                .extract_if(.., |_| !restores.next().is_some_and(is_kept))
                .map(|restore| restore.origin),
        );
        measured
            .explanations
            .retain(|explanation| !origins.contains(&explanation.origin));
    }

    /// Drops the hearsay and the questions about it, if there is a backup that is better known.
    pub fn weigh_hearsay(&mut self) {
        let heard = self
            .hearsay
            .iter()
            .filter(|record| matches!(record, Record::Backup(_)))
            .count();
        if self.measured.backups.len() + self.backup_files.len() > heard {
            let hearsay = std::mem::take(&mut self.hearsay);
            self.remove(&hearsay);
            self.measured
                .incidents
                .retain(|incident| !matches!(incident, Incident::SeveralFigures { .. }));
        }
    }

    /// Dates what it can by `order`, or else by this input's own evidence.
    pub fn settle(&mut self, order: Option<DateOrder>) {
        let Some(order) = order.or(self.evidence.order()) else {
            return;
        };
        for (record, stamp) in std::mem::take(&mut self.unsettled) {
            self.set_start(record, stamp.moment(Some(order)));
        }
    }

    /// Adds what one folder held, with the dates that its files settle for one another.
    pub fn absorb_folder(&mut self, mut folder: Self) {
        folder.settle(None);
        folder.note_unsettled();
        self.absorb(folder);
    }

    /// Gives up on the dates that nothing settled.
    fn note_unsettled(&mut self) {
        for (record, _) in self.unsettled.drain(..) {
            if let Record::Backup(position) = record {
                self.measured.backups[position]
                    .remarks
                    .push(Remark::AmbiguousDate);
            }
        }
    }

    pub fn absorb(&mut self, other: Self) {
        let (before, restores_before) = (self.measured.backups.len(), self.measured.restores.len());
        let moved = |record| match record {
            Record::Backup(position) => Record::Backup(before + position),
            Record::Restore(position) => Record::Restore(restores_before + position),
        };
        self.hearsay.extend(other.hearsay.into_iter().map(moved));
        self.unsettled.extend(
            other
                .unsettled
                .into_iter()
                .map(|(record, stamp)| (moved(record), stamp)),
        );
        self.evidence.merge(other.evidence);
        // A lone saved report keeps its own date and host.
        let is_lone = self.measured.is_empty();
        self.measured.created = if is_lone {
            other.measured.created
        } else {
            None
        };
        self.measured.host = if is_lone {
            other.measured.host.clone()
        } else {
            None
        };
        self.measured.absorb(other.measured);
        for mut file in other.backup_files {
            file.position += before;
            self.backup_files.push(file);
        }
    }

    pub fn pass_over_own_report(&mut self, name: &str) {
        let detail = Some(name.to_owned());
        self.measured.incidents.push(Incident::OwnReport { detail });
    }

    pub fn unreadable(&mut self, name: &str, error: &anyhow::Error) {
        self.measured.incidents.push(Incident::UnreadableInput {
            detail: Some(format!("{name}: {error:#}")),
        });
    }
}
