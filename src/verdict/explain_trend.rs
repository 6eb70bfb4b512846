//! A history's changes in plain words.

use super::band::figure;
use crate::model::{Change, ChangeKind, Growth};

pub fn describe_change(change: &Change) -> String {
    let when = change.date.map_or_else(|| change.source.clone(), |date| date.to_string());
    let direction = if change.percent.0 < 0.0 { "fell" } else { "rose" };
    let manner = if change.kind == ChangeKind::Step { "in one step on" } else { "gradually from" };
    let (before, after) = (figure(change.before_mb_per_s), figure(change.after_mb_per_s));
    format!("Speed {direction} {:.0}% {manner} {when}: {before} to {after}.", change.percent.0.abs())
}

pub fn describe_growth(growth: Growth) -> String {
    let meaning = match (
        growth.duration_percent.0 >= 10.0,
        growth.speed_percent.0 <= -8.0,
        growth.size_percent.0 >= 8.0,
    ) {
        (true, true, true) => ": both bigger and slower per MB",
        (true, true, false) => ": slower per MB, not just bigger",
        (true, false, true) => ": slower because bigger, not per MB",
        _ => "",
    };
    format!(
        "Size {} and duration {} since the first backups{meaning}.",
        growth.size_percent, growth.duration_percent
    )
}
