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
pub use origin::*;
pub use outcome::*;
pub use pairing::*;
pub use probe::*;
pub use restore::*;
pub(crate) use statement::statements;
pub use statement::{Datum, Field, Named, Statement};
pub use units::*;

/// The last part of a path or connection string, whichever system wrote it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\', ':'])
        .find(|part| !part.is_empty())
        .unwrap_or(path)
}
