//! What one input yields, before inputs are put together.

use super::backup_file::BackupFile;
use super::date::{Date, DateOrder, OrderEvidence};
use super::stamp::Stamp;
use crate::model::{Backup, Code, Note, Report};

#[derive(Default)]
pub struct Found {
    pub report: Report,
    pub backup_files: Vec<BackupFile>,
    pub evidence: OrderEvidence,
    /// Backups, by position, whose date waits for the order of day and month.
    unsettled: Vec<(usize, Stamp)>,
}

impl Found {
    pub fn of_report(report: Report) -> Self {
        Self { report, ..Self::default() }
    }

    pub fn of_backup_file(file: BackupFile) -> Self {
        Self { backup_files: vec![file], ..Self::default() }
    }

    /// Adds one input's result, dated by its own evidence; a failure becomes a note.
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
            Some(stamp @ Stamp { date: Some(Date::Either { .. }), .. }) => {
                self.unsettled.push((self.report.backups.len(), stamp))
            }
            _ => backup.started = start.and_then(|stamp| stamp.moment(None)).or(backup.started),
        }
        self.report.backups.push(backup);
    }

    /// Dates what it can by `order`, or else by this input's own evidence.
    pub fn settle(&mut self, order: Option<DateOrder>) {
        let Some(order) = order.or(self.evidence.order()) else { return };
        for (position, stamp) in self.unsettled.drain(..) {
            self.report.backups[position].started = stamp.moment(Some(order));
        }
    }

    /// Gives up on the dates that nothing settled.
    pub fn note_unsettled(&mut self) {
        for (position, _) in self.unsettled.drain(..) {
            let message = "The date could be day/month or month/day; say which with --date-order.";
            self.report.backups[position].note(Code::AmbiguousDate, message);
        }
    }

    pub fn absorb(&mut self, other: Self) {
        let before = self.report.backups.len();
        self.unsettled
            .extend(other.unsettled.into_iter().map(|(position, stamp)| (before + position, stamp)));
        self.evidence.merge(other.evidence);
        // A lone saved report keeps its own date and host.
        let origin = (other.report.created, other.report.host.clone());
        (self.report.created, self.report.host) = if self.report.is_empty() { origin } else { (None, None) };
        self.report.absorb(other.report);
        for mut file in other.backup_files {
            file.position += before;
            self.backup_files.push(file);
        }
    }

    pub fn unreadable(&mut self, name: &str, error: &anyhow::Error) {
        self.report.notes.push(
            Note::new(Code::Unreadable, "An input could not be read.")
                .with_detail(format!("{name}: {error:#}")),
        );
    }
}
