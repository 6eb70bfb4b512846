//! Firebird's versions.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};

/// The first two numbers, which decide the formats of databases and backups.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

impl Version {
    /// From a server's `3.0.11`, or from gbak's `LI-V3.0.11.33637 Firebird 3.0`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches(|letter: char| !letter.is_ascii_digit());
        let mut numbers = digits.split(|letter: char| !letter.is_ascii_digit());
        Some(Self(
            numbers.next()?.parse().ok()?,
            numbers.next()?.parse().ok()?,
        ))
    }

    /// The version that makes databases with this on-disk structure.
    pub fn of_structure(structure: &str) -> Option<Self> {
        match Self::parse(structure)? {
            Self(11, 0) => Some(Self(2, 0)),
            Self(11, 1) => Some(Self(2, 1)),
            Self(11, _) => Some(Self(2, 5)),
            Self(12, _) => Some(Self(3, 0)),
            Self(13, 0) => Some(Self(4, 0)),
            Self(13, _) => Some(Self(5, 0)),
            _ => None,
        }
    }

    /// `gbak -z` prints its version and then fails for want of a database.
    pub fn of_gbak(gbak: &Path) -> Option<Self> {
        let printed = Command::new(gbak)
            .arg("-z")
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let text = [printed.stdout, printed.stderr].concat();
        Self::parse(String::from_utf8_lossy(&text).split_once("gbak version")?.1)
    }

    /// Whether each one's gbak restores all that the other's backs up. 4 and 5 share one format.
    pub fn shares_backup_format_with(self, other: Self) -> bool {
        self == other
            || [self, other]
                .iter()
                .all(|version| (4..=5).contains(&version.0))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}
