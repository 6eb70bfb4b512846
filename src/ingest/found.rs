//! What one input yields, before inputs are put together.

use super::backup_file::BackupFile;
use super::date::{Date, DateOrder, OrderEvidence};
use super::stamp::Stamp;
use crate::model::{Backup, Incident, Measurements, Remark};

#[derive(Default)]
pub struct Found {
    pub measured: Measurements,
    pub backup_files: Vec<BackupFile>,
    pub evidence: OrderEvidence,
    /// Backups, by position, whose date waits for the order of day and month.
    unsettled: Vec<(usize, Stamp)>,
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

    pub fn add(&mut self, mut backup: Backup, start: Option<Stamp>) {
        match start {
            Some(
                stamp @ Stamp {
                    date: Some(Date::Either { .. }),
                    ..
                },
            ) => self.unsettled.push((self.measured.backups.len(), stamp)),
            _ => {
                backup.started = start
                    .and_then(|stamp| stamp.moment(None))
                    .or(backup.started)
            }
        }
        self.measured.backups.push(backup);
    }

    /// Dates what it can by `order`, or else by this input's own evidence.
    pub fn settle(&mut self, order: Option<DateOrder>) {
        let Some(order) = order.or(self.evidence.order()) else {
            return;
        };
        for (position, stamp) in self.unsettled.drain(..) {
            self.measured.backups[position].started = stamp.moment(Some(order));
        }
    }

    /// Gives up on the dates that nothing settled.
    pub fn note_unsettled(&mut self) {
        for (position, _) in self.unsettled.drain(..) {
            self.measured.backups[position]
                .remarks
                .push(Remark::AmbiguousDate);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        let before = self.measured.backups.len();
        self.unsettled.extend(
            other
                .unsettled
                .into_iter()
                .map(|(position, stamp)| (before + position, stamp)),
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

    pub fn unreadable(&mut self, name: &str, error: &anyhow::Error) {
        self.measured.incidents.push(Incident::UnreadableInput {
            detail: Some(format!("{name}: {error:#}")),
        });
    }
}
