//! What has lately changed for the worse, whatever the band.

use super::nights::Night;
use super::trend;
use crate::model::{Backup, Bytes, Origin, Quantity, Seconds, Share, Speed};
use crate::reference::METHOD;
use crate::verdict::stats::median;
use chrono::NaiveDate;

/// A fall is over once the median of this many latest nights has made up half of it.
const NIGHTS_TO_RECOVER: usize = 3;
/// A level must have held for most of this many nights to be fallen from. A short rise is none.
const NIGHTS_OF_A_LEVEL: usize = 14;
/// The usual size is the median of this many backups before the latest.
const SIZES_COMPARED: std::ops::RangeInclusive<usize> = 3..=21;
/// A small backup that has come and gone this often is a part of the schedule.
const ROUTINE: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fall {
    pub before: Speed,
    pub after: Speed,
}

impl Fall {
    pub fn share(self) -> Share {
        Share(1.0 - self.after.over(self.before))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shrinkage {
    pub size: Bytes,
    pub usual: Bytes,
}

/// From the best level of the days before `today`, which is the date of the history's latest backup.
pub fn fall(nights: &[Night], today: Option<NaiveDate>) -> Option<Fall> {
    let (dates, speeds): (Vec<_>, Vec<Speed>) = nights
        .iter()
        .filter_map(|night| Some((night.date, night.speed()?)))
        .unzip();
    let recent_days = METHOD.rules.recent_days;
    let first_recent = match today {
        Some(today) => dates.partition_point(|date| {
            date.is_none_or(|date| (today - date).num_days() > recent_days)
        }),
        None => speeds.len().saturating_sub(recent_days as usize),
    };
    // A step on the first of those days is a fall from the night before it.
    let from = first_recent.saturating_sub(1);
    let stretches = trend::stretches(&speeds);
    let after = stretches.last()?.last;
    let before = stretches
        .iter()
        .filter(|stretch| stretch.nights.end > from)
        .map(|stretch| stretch.at(from.max(stretch.nights.start)).max(stretch.last))
        .reduce(Quantity::max)?;

    let level_until = |last: usize| {
        median(
            speeds[..=last]
                .iter()
                .rev()
                .take(NIGHTS_OF_A_LEVEL)
                .copied(),
        )
    };
    let held = (from..speeds.len())
        .filter_map(level_until)
        .reduce(Quantity::max)?;
    let before = before.min(held);

    let fall = Fall { before, after };
    let latest = median(speeds.iter().rev().take(NIGHTS_TO_RECOVER).copied())?;
    let lasts = latest < (before + after) / 2.0;
    (fall.share() >= METHOD.rules.lasting_fall && lasts).then_some(fall)
}

/// How many of the whole backups of the days before `today` took longer than the window.
pub fn overruns(whole: &[&Backup], today: Option<NaiveDate>, window: Seconds) -> usize {
    let days = METHOD.rules.recent_days;
    let is_recent = |(age, backup): &(usize, &&Backup)| match today.zip(backup.started) {
        Some((today, started)) => (today - started.date()).num_days() < days,
        None => *age < days as usize,
    };
    let recent = whole.iter().rev().enumerate().take_while(is_recent);
    recent
        .filter(|(_, backup)| backup.seconds() > Some(window))
        .count()
}

/// `whole` are the history's whole backups, the oldest first.
pub fn shrinkage(whole: &[&Backup]) -> Option<Shrinkage> {
    let (latest, earlier) = whole.split_last()?;
    // Figures typed into `rate` may be of any database.
    if latest.origin == Origin::Rate {
        return None;
    }
    let size = latest.size()?;
    let alike = earlier
        .iter()
        .rev()
        .filter(|backup| backup.mode.compressed == latest.mode.compressed);
    let sizes: Vec<Bytes> = alike
        .filter_map(|backup| backup.size())
        .take(*SIZES_COMPARED.end())
        .collect();
    if !SIZES_COMPARED.contains(&sizes.len()) {
        return None;
    }
    let usual = Bytes(median(sizes.iter().copied().map(Bytes::value))? as u64);
    let is_small = |size: Bytes| size < usual.times(METHOD.rules.shrunk_share.value());
    let returns = sizes
        .windows(2)
        .filter(|pair| !is_small(pair[0]) && is_small(pair[1]));
    (is_small(size) && returns.count() < ROUTINE).then_some(Shrinkage { size, usual })
}
