//! What was measured. It holds no verdicts and no prose.

mod answer;
mod backup;
mod conditions;
mod evidence;
mod experiment;
mod explanation;
mod incident;
mod measurements;
mod moment;
mod names;
mod origin;
mod outcome;
mod pairing;
mod probe;
mod restore;
mod statement;
mod units;

pub use answer::*;
pub use backup::*;
pub use conditions::*;
pub use evidence::*;
pub use experiment::*;
pub use explanation::*;
pub use incident::*;
pub use measurements::*;
pub use moment::*;
pub use names::*;
pub use origin::*;
pub use outcome::*;
pub use pairing::*;
pub use probe::*;
pub use restore::*;
pub(crate) use statement::statements;
pub use statement::{Datum, Field, Named, Statement};
pub use units::*;

/// Keeps the items whose flag, at the same position, is set.
pub fn keep_flagged<T>(items: &mut Vec<T>, flags: Vec<bool>) {
    let mut flags = flags.into_iter();
    items.retain(|_| flags.next() == Some(true));
}

/// Items with equal keys together, in the order in which the keys first come.
pub fn grouped_by<T: Copy, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(T) -> K,
) -> Vec<Vec<T>> {
    let mut positions = rustc_hash::FxHashMap::default();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let position = *positions.entry(key_of(item)).or_insert(groups.len());
        if position == groups.len() {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}
