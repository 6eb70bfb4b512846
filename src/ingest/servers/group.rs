//! Records that are taken for one server's so far.

use crate::model::{Backup, Moment, Outcome, Restore, Tool};
use chrono::NaiveDate;

/// So many nights tell enough of two groups.
pub const MOST_NIGHTS: usize = 30;

/// A position among the measurements, which the limit on records keeps small.
#[derive(Clone, Copy)]
pub enum Row {
    Backup(u32),
    Restore(u32),
}

#[derive(Clone, Copy)]
pub enum Record<'a> {
    Backup(&'a Backup),
    Restore(&'a Restore),
}

impl<'a> Record<'a> {
    pub fn database(self) -> Option<&'a str> {
        match self {
            Self::Backup(backup) => backup.database.as_deref(),
            Self::Restore(restore) => restore.database.as_deref(),
        }
    }

    pub fn started(self) -> Option<Moment> {
        match self {
            Self::Backup(backup) => backup.started,
            Self::Restore(restore) => restore.started,
        }
    }

    pub fn outcome(self) -> &'a Outcome {
        match self {
            Self::Backup(backup) => &backup.outcome,
            Self::Restore(restore) => &restore.outcome,
        }
    }

    pub fn is_from_its_file(self) -> bool {
        matches!(self, Self::Backup(backup) if backup.is_from_its_file())
    }

    /// None for a restore.
    pub fn tool(self) -> Option<Tool> {
        match self {
            Self::Backup(backup) => Some(backup.tool),
            Self::Restore(_) => None,
        }
    }

    /// A sample or a partial backup is made beside the nightly one.
    pub fn is_an_extra(self) -> bool {
        matches!(self, Self::Backup(backup) if backup.is_sample() || backup.mode.partial)
    }
}

pub struct Sighting<'a> {
    row: Row,
    pub record: Record<'a>,
    /// Undated records count as one night, since nothing shows that they follow one another.
    pub night: Option<NaiveDate>,
    pub database: Option<u32>,
}

impl<'a> Sighting<'a> {
    pub fn new(row: Row, record: Record<'a>, database: Option<u32>) -> Self {
        Self {
            row,
            record,
            night: record.started().map(Moment::date),
            database,
        }
    }
}

/// What a group is, as far as the tree has been climbed.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Level {
    #[default]
    File,
    Series,
    Folder,
}

#[derive(Default)]
pub struct Group<'a> {
    /// A host, or the server that a sheet or a saved report gives.
    pub name: Option<&'a str>,
    /// The path of the folder or the files that it is named after.
    pub place: Vec<String>,
    pub level: Level,
    /// It was told apart from another, so it is a server of its own.
    pub has_rivals: bool,
    /// By night.
    pub sightings: Vec<Sighting<'a>>,
    pub has_logs: bool,
    pub names_a_database: bool,
}

impl<'a> Group<'a> {
    pub fn new(name: Option<&'a str>, mut sightings: Vec<Sighting<'a>>) -> Self {
        sightings.sort_by_key(|sighting| sighting.night);
        Self {
            name,
            has_logs: sightings.iter().any(|seen| !seen.record.is_from_its_file()),
            names_a_database: sightings.iter().any(|seen| seen.database.is_some()),
            sightings,
            ..Self::default()
        }
    }

    /// It has the place of the first that is more than backup files.
    pub fn of_all(groups: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for group in groups {
            if all.sightings.is_empty() || (group.has_logs && !all.has_logs) {
                all.place = group.place;
                all.level = group.level;
            }
            all.name = all.name.or(group.name);
            all.has_rivals |= group.has_rivals;
            all.has_logs |= group.has_logs;
            all.names_a_database |= group.names_a_database;
            all.sightings.extend(group.sightings);
        }
        all.sightings.sort_by_key(|sighting| sighting.night);
        all
    }

    pub fn name_after(&mut self, folder: Vec<String>) {
        self.name = None;
        self.place = folder;
    }

    pub fn into_rows(self) -> Vec<Row> {
        self.sightings.iter().map(|sighting| sighting.row).collect()
    }

    /// The first and the last date.
    pub fn period(&self) -> Option<(NaiveDate, NaiveDate)> {
        let undated = self.on_night(None).len();
        Some((
            self.sightings.get(undated)?.night?,
            self.sightings.last()?.night?,
        ))
    }

    pub fn nights_at_its_ends(&self) -> impl Iterator<Item = Option<NaiveDate>> {
        let first = self.by_night().take(MOST_NIGHTS);
        first
            .chain(self.by_night().rev().take(MOST_NIGHTS))
            .map(|night| night[0].night)
    }

    pub fn by_night(&self) -> impl DoubleEndedIterator<Item = &[Sighting<'a>]> {
        self.sightings.chunk_by(|a, b| a.night == b.night)
    }

    /// Logs may be moved on between two backups of one day.
    pub fn follows_or_leads(&self, other: &Self) -> bool {
        let (Some(own), Some(others)) = (self.period(), other.period()) else {
            return false;
        };
        let ((begin, end), (next_begin, next_end)) = (own.min(others), own.max(others));
        end < next_begin || (end == next_begin && begin < end && next_begin < next_end)
    }

    pub fn on_night(&self, night: Option<NaiveDate>) -> &[Sighting<'a>] {
        let start = self.sightings.partition_point(|seen| seen.night < night);
        let length = self.sightings[start..].partition_point(|seen| seen.night == night);
        &self.sightings[start..start + length]
    }
}
