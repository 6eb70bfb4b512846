//! Makes one backup of the same backup seen in several places.

mod file_names;
mod index;
mod merge;
mod sameness;

pub use index::MOST_CANDIDATES;
pub use sameness::{SAME_START, STARTING_UP, gap_between, sizes_agree};

use crate::model::{Backup, grouped_by, keep_flagged};
use file_names::{FileNames, Uses, name_of};
use index::Index;
use merge::merged;
use sameness::{is_same, unlikeness};

/// Lines of one input, in their order, are all different backups.
fn is_one_input(backups: &[Backup], rows: &[usize]) -> bool {
    rows.windows(2).all(|pair| {
        let (earlier, later) = (&backups[pair[0]].origin, &backups[pair[1]].origin);
        earlier.name() == later.name()
            && earlier.line_number().is_some()
            && earlier.line_number() < later.line_number()
    })
}

/// Backups of different servers are never joined, however alike they are.
pub fn join(backups: &mut Vec<Backup>) {
    let servers = grouped_by(0..backups.len(), |row| backups[row].server.as_deref());
    let mut is_kept = vec![true; backups.len()];
    for rows in servers {
        if !is_one_input(backups, &rows) {
            join_rows(backups, &rows, &mut is_kept);
        }
    }
    keep_flagged(backups, is_kept);
}

/// A later account goes into the first of the same backup.
fn join_rows(backups: &mut [Backup], rows: &[usize], is_kept: &mut [bool]) {
    let file_names = FileNames::of(rows.iter().map(|&row| &backups[row]));
    let mut index = Index::default();
    for &own in rows {
        let backup = &backups[own];
        let name = name_of(backup);
        let uses = name.as_deref().and_then(|name| file_names.uses_of(name));
        let keys = index.keys_of(backup, name.as_deref(), uses.is_some_and(Uses::is_unique));
        let candidates = keys.iter().flatten().flat_map(|&key| index.rows_with(key));
        let same = candidates
            .filter(|&row| is_same(&backups[row], backup, uses))
            .min_by_key(|&row| unlikeness(&backups[row], backup));
        if let Some(row) = same {
            backups[row] = merged(&backups[row], backup);
            is_kept[own] = false;
        }
        for key in keys.into_iter().flatten() {
            index.add(key, same.unwrap_or(own));
        }
    }
}
