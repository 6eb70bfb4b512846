//! The state of the machine while it was measured.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The level of background load that spoils a measurement.
pub const HEAVY_LOAD: &str = "heavy";

/// The keys, such as `database I/O scheduler`, are part of the saved format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    pub session: Option<String>,
    pub values: Arc<BTreeMap<String, String>>,
}

/// A condition that is not the same before and after.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub condition: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// What a condition is about, the likeliest cause of a change in speed first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Scheduler,
    Mitigation,
    Network,
    FirebirdSetting,
    Disk,
    FileSystem,
    MountOptions,
    FirebirdVersion,
    System,
    Hardware,
    Database,
    Package,
    Load,
    Command,
    Other,
}

impl Topic {
    pub fn of(key: &str) -> Self {
        // The first part that occurs in the key decides.
        const PARTS: [(&str, Topic); 17] = [
            ("firebird setting", Topic::FirebirdSetting),
            ("package", Topic::Package),
            ("background load", Topic::Load),
            ("CPU mitigation", Topic::Mitigation),
            ("scheduler", Topic::Scheduler),
            ("congestion", Topic::Network),
            ("disk", Topic::Disk),
            ("file system", Topic::FileSystem),
            ("mount options", Topic::MountOptions),
            ("firebird version", Topic::FirebirdVersion),
            ("kernel", Topic::System),
            ("operating system", Topic::System),
            ("hypervisor", Topic::System),
            ("processor", Topic::Hardware),
            ("memory", Topic::Hardware),
            ("database", Topic::Database),
            ("command", Topic::Command),
        ];
        PARTS
            .iter()
            .find(|(part, _)| key.contains(part))
            .map_or(Self::Other, |(_, topic)| *topic)
    }
}
