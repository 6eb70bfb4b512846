//! Records that are taken for one server's so far, and what two such groups are to each other.

use super::likeness::{Likeness, likeness};
use crate::model::{Backup, Moment, Outcome, Restore, Tool};
use chrono::NaiveDate;

/// The latest nights that two groups share tell enough.
const MOST_NIGHTS: usize = 30;
/// Of each side's records on one night, which bounds the work where all have one date, or none.
const MOST_IN_A_NIGHT: usize = 48;
/// A backup by hand does not part a log from its files, as long as this many other nights agree.
const AGREEING_FOR_EACH_ODD: usize = 4;
/// One job can have several logs, so files are rivals only after this many nights.
const NIGHTS_TO_PART_FILES: usize = 3;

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
    fn is_an_extra(self) -> bool {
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

#[derive(Default)]
pub struct Group<'a> {
    /// A host, or the server that a sheet or a saved report gives.
    pub name: Option<&'a str>,
    /// The path of the folder or the files that it is named after.
    pub place: Vec<String>,
    pub is_a_folder: bool,
    /// It was told apart from another, so it is a server of its own.
    pub has_rivals: bool,
    /// By night.
    pub sightings: Vec<Sighting<'a>>,
    pub has_logs: bool,
    names_a_database: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    /// They hold the same backups.
    Same,
    /// They are two servers.
    Rivals,
    /// Each has its own backups on the same nights, as two jobs of one server could.
    TakeTurns,
    Unrelated,
}

/// The nights on which both have a record of one database.
#[derive(Default)]
struct Nights {
    same: usize,
    in_turns: usize,
    rival: usize,
    both_failed: usize,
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
                all.is_a_folder = group.is_a_folder;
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
    fn period(&self) -> Option<(NaiveDate, NaiveDate)> {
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

    fn by_night(&self) -> impl DoubleEndedIterator<Item = &[Sighting<'a>]> {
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

    pub fn relation_to(&self, other: &Self) -> Relation {
        let nights = self.nights_shared_with(other);
        let mut apart = nights.in_turns + nights.rival;
        if nights.same > 0 && nights.same >= apart * AGREEING_FOR_EACH_ODD {
            return Relation::Same;
        }
        apart += nights.both_failed;
        if apart == 0 || self.follows_or_leads(other) {
            return Relation::Unrelated;
        }
        // One host's name, on one side or both, speaks for one server.
        let are_folders = [self, other]
            .iter()
            .all(|group| group.is_a_folder && group.name.is_none());
        let are_rivals = if !are_folders {
            nights.rival >= NIGHTS_TO_PART_FILES && nights.rival > nights.in_turns + nights.same
        } else if self.has_logs == other.has_logs {
            true
        } else {
            // The one file of a reused name may be a backup by hand, which no log has.
            nights.rival > 0
        };
        if are_rivals {
            Relation::Rivals
        } else if are_folders || apart >= NIGHTS_TO_PART_FILES {
            Relation::TakeTurns
        } else {
            Relation::Unrelated
        }
    }

    fn on_night(&self, night: Option<NaiveDate>) -> &[Sighting<'a>] {
        let start = self.sightings.partition_point(|seen| seen.night < night);
        let length = self.sightings[start..].partition_point(|seen| seen.night == night);
        &self.sightings[start..start + length]
    }

    fn nights_shared_with(&self, other: &Self) -> Nights {
        if other.sightings.len() < self.sightings.len() {
            return other.nights_shared_with(self);
        }
        // A script's log may never say which database it backs up.
        let any_database_fits = !self.names_a_database || !other.names_a_database;
        let shared = self
            .by_night()
            .rev()
            .map(|own| (own, other.on_night(own[0].night)))
            .filter(|(_, others)| !others.is_empty());
        let mut nights = Nights::default();
        for (own, others) in shared.take(MOST_NIGHTS) {
            match likeness_of_night(own, others, any_database_fits) {
                Some(Likeness::Same) => nights.same += 1,
                Some(Likeness::InTurns) => nights.in_turns += 1,
                Some(Likeness::Rival) => nights.rival += 1,
                Some(Likeness::BothFailed) => nights.both_failed += 1,
                Some(Likeness::CannotTell) | None => {}
            }
        }
        nights
    }
}

/// That of the two records that are most alike.
fn likeness_of_night(
    own: &[Sighting<'_>],
    others: &[Sighting<'_>],
    any_database_fits: bool,
) -> Option<Likeness> {
    let mut closest: Option<Likeness> = None;
    for first in latest_of(own) {
        for second in latest_of(others) {
            let is_of_one_database = any_database_fits
                || (first.database.is_some() && first.database == second.database);
            if is_of_one_database && first.record.tool() == second.record.tool() {
                let found = likeness(first.record, second.record);
                closest = Some(closest.map_or(found, |closest| closest.min(found)));
            }
        }
    }
    closest
}

fn latest_of<'s, 'a>(night: &'s [Sighting<'a>]) -> impl Iterator<Item = &'s Sighting<'a>> {
    let latest = night.iter().rev().take(MOST_IN_A_NIGHT);
    latest.filter(|sighting| !sighting.record.is_an_extra())
}
