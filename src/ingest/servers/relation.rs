//! Whether two groups of records are one server or two.

use super::group::{Group, Level, MOST_NIGHTS, Sighting};
use super::likeness::{Likeness, likeness};
use crate::model::{Bytes, Tool};
use crate::reference::A_SCHEDULE;

/// Of each side's records on one night, which bounds the work where all have one date, or none.
const MOST_IN_A_NIGHT: usize = 48;
/// A backup by hand does not part a log from its files, as long as this many other nights agree.
const AGREEING_FOR_EACH_ODD: usize = 4;
/// One database does not change by these factors from a backup to the next: between two periods, and within one.
const LEAP_BETWEEN_PERIODS: f64 = 2.0;
const LEAP_WITHIN_A_PERIOD: f64 = 1.25;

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

impl Group<'_> {
    pub fn relation_to(&self, other: &Self) -> Relation {
        let nights = self.nights_shared_with(other);
        let mut apart = nights.in_turns + nights.rival;
        if nights.same > 0 && nights.same >= apart * AGREEING_FOR_EACH_ODD {
            return Relation::Same;
        }
        apart += nights.both_failed;
        // One host's name, on one side or both, speaks for one server.
        let are_both = |level| {
            [self, other]
                .iter()
                .all(|group| group.level == level && group.name.is_none())
        };
        let are_folders = are_both(Level::Folder);
        if apart == 0 || self.follows_or_leads(other) {
            let are_rivals = are_folders
                && (self.leaps_to(other)
                    || self.may_hide_a_failure_of(other)
                    || other.may_hide_a_failure_of(self));
            return if are_rivals {
                Relation::Rivals
            } else {
                Relation::Unrelated
            };
        }

        // The one file of a reused name may be a backup by hand, which no log has.
        let are_of_one_kind = self.has_logs == other.has_logs;
        let are_named_apart = are_both(Level::Series) && self.letters() != other.letters();
        let are_rivals = if are_folders {
            are_of_one_kind || nights.rival > 0
        } else if are_named_apart && are_of_one_kind {
            apart >= A_SCHEDULE || (apart > 1 && nights.rival > 0)
        } else {
            nights.rival >= A_SCHEDULE && nights.rival > nights.in_turns + nights.same
        };
        if are_rivals {
            Relation::Rivals
        } else if are_folders || apart >= A_SCHEDULE {
            Relation::TakeTurns
        } else {
            Relation::Unrelated
        }
    }

    /// Of its name. Names that differ only in their digits may be the hours of one job.
    fn letters(&self) -> String {
        let name = self.place.last().map(|name| name.to_lowercase());
        name.unwrap_or_default()
            .replace(|letter: char| !letter.is_alphabetic(), "")
    }

    /// Whether the size of a database leaps where the later of two schedules begins.
    fn leaps_to(&self, other: &Self) -> bool {
        if other.period() < self.period() {
            return other.leaps_to(self);
        }
        if [self, other]
            .iter()
            .any(|group| group.by_night().nth(A_SCHEDULE - 1).is_none())
        {
            return false;
        }
        let Some((first, after)) = other.sightings.iter().find_map(with_size) else {
            return false;
        };
        let until_then = self
            .sightings
            .iter()
            .rev()
            .filter(|seen| seen.night <= first.night);
        let mut earlier = until_then.filter(|seen| seen.database == first.database);
        let leap = if self.follows_or_leads(other) {
            LEAP_BETWEEN_PERIODS
        } else {
            LEAP_WITHIN_A_PERIOD
        };
        earlier
            .find_map(with_size)
            .is_some_and(|(_, before)| before.max(after) > before.min(after).times(leap))
    }

    /// Nothing shows that our backups came after the other's last, which has no date and failed.
    fn may_hide_a_failure_of(&self, other: &Self) -> bool {
        let has_failed = |last: &Sighting<'_>| {
            last.night.is_none() && !last.record.outcome().status().finished()
        };
        self.has_logs && other.has_logs && other.sightings.last().is_some_and(has_failed)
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

fn with_size<'s, 'a>(seen: &'s Sighting<'a>) -> Option<(&'s Sighting<'a>, Bytes)> {
    let outcome = seen.record.outcome();
    let is_whole = outcome.status().finished()
        && seen.record.tool() == Some(Tool::Gbak)
        && !seen.record.is_an_extra();
    is_whole.then_some(seen).zip(outcome.figures().size)
}
