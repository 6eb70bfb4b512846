//! What a backup adds to the tests of its disks.

use super::{Part, Parts, Way, Weakness};
use crate::model::{Backup, Obstacle, Speed, VolumeUse};
use crate::reference::{is_late, outlasts_a_burst};
use crate::verdict::cache::{Cache, may_bypass_the_cache};
use crate::verdict::cause::Limit;
use crate::verdict::disk::{self, DiskVerdict};
use crate::verdict::load;
use crate::verdict::rated::is_fast;

impl Parts {
    pub fn with_backup(&self, backup: &Backup, cache: Option<Cache>, limit: Limit) -> Self {
        let evidence = backup.evidence();
        let database = evidence.and_then(|evidence| evidence.database_volume.as_ref());
        let target = evidence.and_then(|evidence| evidence.backup_volume.as_ref());
        let convicts =
            |own: Limit| disk::is_held_back(backup, limit) && [own, Limit::Disk].contains(&limit);
        let figures = backup.size().zip(backup.seconds());
        let has_outlasted_a_burst =
            is_fast(backup) && figures.is_some_and(|(size, time)| outlasts_a_burst(size, time));

        let mut reading = self.reading.clone();
        if convicts(Limit::DatabaseDisk) {
            reading = reading.with_slow_backup(backup, database, load::on_database_disk(backup));
        } else if has_outlasted_a_burst {
            reading = reading.with_fast_reads(backup, cache);
        }
        // The disk itself answers in time, and the setting is the likelier fault.
        if reading.reads_page_by_page()
            && may_bypass_the_cache(backup)
            && !reading.latency_us.is_some_and(is_late)
        {
            reading = reading.rated(DiskVerdict::Suspect);
        }
        let mut committing = self.committing.clone();
        // `check` always tries. Why it could not is a note, which a CSV report or a history may lose.
        if backup.is_from_check() && !committing.was_tried() {
            committing = Part::untested(Obstacle::NoAccess);
        }
        let mut writing = self.writing.clone();
        if convicts(Limit::BackupDisk) {
            writing = writing.with_slow_backup(backup, target, load::on_backup_disk(backup));
        } else if has_outlasted_a_burst && disk::wrote_to_a_device(backup) {
            writing = writing.cleared_by(backup, DiskVerdict::Ok);
        }
        let parts = Self {
            reading: reading.beside_unseen_load(backup, database),
            committing,
            writing: writing.beside_unseen_load(backup, target),
        };
        parts.with_one_load()
    }
}

impl Part {
    fn with_slow_backup(
        self,
        backup: &Backup,
        used: Option<&VolumeUse>,
        delivered: Option<Speed>,
    ) -> Self {
        // A test has the better figures, and a better view of other load.
        if self.disk == DiskVerdict::Slow || self.weakness == Some(Weakness::OtherLoad) {
            return self;
        }
        let part = Self {
            tested_by: Some(Way::Backup),
            mb_per_s: disk::steady_speed(backup),
            volume: self.volume.clone().or(used.map(|used| used.volume.clone())),
            ..self
        };
        match delivered {
            Some(_) => part.under_load(delivered),
            None => part.weak(DiskVerdict::Slow, Weakness::Speed),
        }
    }

    /// A backup that read from the disk shows that it has no low cap, but not its latency.
    fn with_fast_reads(self, backup: &Backup, cache: Option<Cache>) -> Self {
        match (cache, self.latency_us) {
            _ if self.not_tested == Some(Obstacle::BusyProcessor) => self,
            (Some(Cache::Cold), Some(_)) => self.cleared_by(backup, DiskVerdict::Ok),
            (Some(Cache::Cold), None) => self.cleared_by(backup, DiskVerdict::LikelyOk),
            // Random reads just before it found the database outside the cache.
            (None, Some(_)) if self.not_tested == Some(Obstacle::Cached) => {
                self.cleared_by(backup, DiskVerdict::LikelyOk)
            }
            _ => self,
        }
    }

    fn cleared_by(self, backup: &Backup, disk: DiskVerdict) -> Self {
        if self.is_weak() || self.disk >= disk {
            return self;
        }
        if self.mb_per_s.is_some() {
            return self.rated(disk);
        }
        Self {
            tested_by: Some(Way::Backup),
            mb_per_s: backup.speed(),
            ..self.rated(disk)
        }
    }

    /// Without counters, nothing shows whether another backup was using this very disk.
    fn beside_unseen_load(self, backup: &Backup, used: Option<&VolumeUse>) -> Self {
        let has_counters = used.is_some_and(|used| used.read.is_some());
        let had_a_rival = backup
            .experiments()
            .is_some_and(|experiments| experiments.beside_a_backup);
        if self.disk == DiskVerdict::Slow && had_a_rival && !has_counters {
            self.under_load(None)
        } else {
            self
        }
    }
}
