//! The faster way to make a backup that its disks do not hold back.

use super::cause::{Limit, shortage_of_processor};
use super::rated::Rated;
use crate::firebird::address::{Address, DEFAULT_PORT};
use crate::firebird::version::Version;
use crate::model::Gain;

/// A smaller gain could be chance.
const WORTH_A_CHANGE: Gain = Gain(1.5);
/// More workers than this seldom add much, and the users need cores too.
const MOST_WORKERS: u32 = 4;

#[derive(Debug, Clone, PartialEq)]
pub struct Faster {
    /// To run on the server.
    pub command: String,
    /// Measured on the same data, without `-par`.
    pub gain: Gain,
    pub is_lower_bound: bool,
    /// Whether the server sweeps by itself, which matters with `-g`.
    pub sweeps: Option<bool>,
}

impl Faster {
    pub fn of(backup: &Rated<'_>) -> Option<Self> {
        let experiments = backup.experiments()?;
        let retake = experiments.by_service?;
        if retake.gain() < WORTH_A_CHANGE || backup.limit.is_disk() {
            return None;
        }
        let port = experiments
            .service_port
            .filter(|port| *port != DEFAULT_PORT);
        let port = port.map_or_default(|port| format!("/{port}"));
        let database = argument(Some(&Address::parse(backup.database.as_deref()?).path));
        Some(Self {
            command: format!("gbak -b -g -se localhost{port}:service_mgr {database} FILE"),
            gain: retake.gain(),
            is_lower_bound: retake.is_held_back,
            sweeps: backup
                .facts()
                .and_then(|facts| Some(facts.sweep_interval? > 0)),
        })
    }
}

/// For `-par`, where Firebird 5 has idle cores and the disks have room.
pub fn workers_to_try(backup: &Rated<'_>) -> Option<u64> {
    let version = Version::parse(backup.facts()?.server_version.as_deref()?)?;
    let idle_cores = backup.experiments()?.processor?.idle_cores?;
    let could_help = version >= Version(5, 0)
        && matches!(backup.limit, Limit::Cpu | Limit::Connection)
        && !backup.mode.is_parallel()
        && shortage_of_processor(backup).is_none();
    (could_help && idle_cores > 1).then_some(idle_cores.min(MOST_WORKERS).into())
}

/// A name fit to paste into any shell, or else a placeholder.
pub fn argument(name: Option<&str>) -> String {
    let name = name.unwrap_or_default();
    let is_harmless = |letter: char| letter.is_alphanumeric() || "/:._-".contains(letter);
    let needs_only_quotes = |letter: char| is_harmless(letter) || " \\".contains(letter);
    if name.is_empty()
        || name.starts_with('-')
        || name.ends_with('\\')
        || !name.chars().all(needs_only_quotes)
    {
        "DATABASE".to_owned()
    } else if name.chars().all(is_harmless) {
        name.to_owned()
    } else {
        format!("\"{name}\"")
    }
}
