//! Backups as they run: our own, a wrapped command's, or one that is only watched.
//!
//! Each way yields an `Observation`, and `conclude` makes a backup of it.

mod conclude;
pub mod own;
pub mod watch;
pub mod wrap;
mod writer;

use crate::firebird::command::GbakCommand;
use crate::model::{Bytes, Seconds};
use crate::os;

/// Whether a gbak that this account can see may be making a backup now. Windows hides what it was told to do.
pub fn is_one_running() -> bool {
    let may_back_up = |gbak: &os::Process| {
        let switches = gbak.arguments.get(1..);
        switches.is_none_or(|switches| GbakCommand::parse(switches).is_backup())
    };
    os::processes_named(&["gbak"]).iter().any(may_back_up)
}

/// Such as "1.2 GB, 35.1 MB/s, ORDERS, about 4 min left".
fn describe_progress(
    bytes: Option<Bytes>,
    elapsed: Seconds,
    table: Option<&str>,
    done: Option<f64>,
) -> String {
    /// Before this share is done, the rest cannot be guessed.
    const ENOUGH_TO_GUESS: f64 = 0.01;
    let mut parts = vec![elapsed.to_string()];
    if let Some(bytes) = bytes {
        parts.push(bytes.to_string());
        parts.extend(bytes.per(elapsed).map(|speed| speed.to_string()));
    }
    parts.extend(table.map(str::to_owned));
    if let Some(done @ ENOUGH_TO_GUESS..1.0) = done {
        parts.push(format!("about {} left", elapsed / done - elapsed));
    }
    parts.join(", ")
}
