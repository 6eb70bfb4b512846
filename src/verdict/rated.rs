//! One backup, with the verdicts that follow from it.

use super::band::nearest_case;
use super::cache::{Cache, cache_of};
use super::cause::{Limit, Proof, cause_of};
use super::caveats::{self, Caveat, Weighed};
use super::disk::{self, DiskVerdict};
use super::parts::Parts;
use super::projection;
use crate::model::{
    Backup, Bytes, MB, Outcome, Quantity, Seconds, Share, Speed, Time, Tool, statements,
};
use crate::reference::{Band, Case, METHOD, is_concerning};
use derive_more::Deref;

/// A backup this large is evidence however quickly it went.
const LARGE_ENOUGH: Bytes = Bytes(256 * MB);

#[derive(Debug, Deref)]
pub struct Rated<'a> {
    #[deref(forward)]
    pub backup: &'a Backup,
    pub cache: Option<Cache>,
    pub limit: Limit,
    pub proof: Proof,
    pub disk: DiskVerdict,
    pub caveats: Box<[Weighed<Caveat>]>,
}

statements! {
    /// A backup's result in a few words.
    pub enum Rating {
        Failed,
        Incomplete,
        InBand { speed: Speed, band: Band, size: Bytes, time: Seconds, is_rough: bool },
        NoBand { speed: Speed, size: Bytes, time: Seconds },
        AtLeast { speed: Speed, size: Bytes, time: Seconds },
        NoTime { size: Bytes },
        NoSize { time: Seconds },
        NoFigures,
    }
}

impl<'a> Rated<'a> {
    /// `tested` is what tests of the same disks showed.
    pub(super) fn of(backup: &'a Backup, tested: Option<&Parts>) -> Self {
        let cache = cache_of(backup);
        let (limit, proof) = cause_of(backup, cache, tested);
        let disk = disk::verdict(backup, cache, limit, tested);
        let caveats = caveats::of_backup(backup, cache, limit, disk).into();
        Self {
            backup,
            cache,
            limit,
            proof,
            disk,
            caveats,
        }
    }

    pub fn band(&self) -> Option<Band> {
        gbak_speed(self).map(|speed| METHOD.band_of(speed))
    }

    pub fn share_of_reference(&self) -> Option<Share> {
        gbak_speed(self).map(|speed| Share(speed.over(METHOD.reference.speed())))
    }

    pub fn nearest_case(&self) -> Option<&'static Case> {
        nearest_case(gbak_speed(self)?)
    }

    /// For a sample, the least and the most that a full backup would take.
    pub fn projection(&self) -> Option<[Seconds; 2]> {
        projection::full_backup(self)
    }

    pub fn rating(&self) -> Rating {
        let figures = match &self.outcome {
            Outcome::Failed { .. } => return Rating::Failed,
            Outcome::Incomplete { .. } => return Rating::Incomplete,
            Outcome::Finished { figures, .. } => figures,
        };
        let (size, time) = match (figures.size, figures.time) {
            (Some(size), Time::Exact(time, _) | Time::AtMost(time, _)) => (size, time),
            (None, Time::Exact(time, _) | Time::AtMost(time, _)) => return Rating::NoSize { time },
            (Some(size), _) => return Rating::NoTime { size },
            (None, _) => return Rating::NoFigures,
        };
        let is_rough = figures.doubts.size_is_estimated || figures.doubts.clock_is_assumed;
        match (size.per(time), self.band()) {
            (None, _) => Rating::NoFigures,
            (Some(speed), Some(band)) => Rating::InBand {
                speed,
                band,
                size,
                time,
                is_rough,
            },
            (Some(speed), None) if figures.time.exact().is_some() => {
                Rating::NoBand { speed, size, time }
            }
            (Some(speed), None) => Rating::AtLeast { speed, size, time },
        }
    }
}

/// The bands are for gbak alone.
pub fn gbak_speed(backup: &Backup) -> Option<Speed> {
    match backup.tool {
        Tool::Gbak => backup.speed(),
        Tool::Nbackup => None,
    }
}

pub fn is_slow(backup: &Backup) -> bool {
    gbak_speed(backup).is_some_and(is_concerning)
}

pub fn is_fast(backup: &Backup) -> bool {
    gbak_speed(backup).is_some_and(|speed| !is_concerning(speed))
}

/// Attaching and metadata outweigh the data.
pub fn is_too_short(backup: &Backup) -> bool {
    gbak_speed(backup).is_some()
        && backup.seconds() < Some(METHOD.rules.shortest_backup_seconds)
        && backup.size() < Some(LARGE_ENOUGH)
}

pub fn is_smaller_than_surveyed(backup: &Backup) -> bool {
    backup.size() < Some(METHOD.survey_smallest())
}
