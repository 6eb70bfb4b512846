//! Firebird's versions, and what each one's gbak can do.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};

/// The first two numbers, which decide the formats of databases and backups.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

/// A version with its third number, by which the early gbaks of 2.5 differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    pub version: Version,
    patch: u32,
}

fn numbers_in(text: &str) -> impl Iterator<Item = u32> {
    text.trim_start_matches(|letter: char| !letter.is_ascii_digit())
        .split(|letter: char| !letter.is_ascii_digit())
        .map_while(|digits| digits.parse().ok())
}

impl Version {
    /// From a server's `3.0.11`, or from gbak's `LI-V3.0.11.33637 Firebird 3.0`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = numbers_in(text);
        Some(Self(numbers.next()?, numbers.next()?))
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

impl Release {
    const fn of_2_5(patch: u32) -> Self {
        Self {
            version: Version(2, 5),
            patch,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Some(Self {
            version: Version::parse(text)?,
            patch: numbers_in(text).nth(2)?,
        })
    }

    /// `gbak -z` prints its version and then fails for want of a database.
    pub fn of_gbak(gbak: &Path) -> Option<Self> {
        let printed = Command::new(gbak)
            .arg("-z")
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let text = [printed.stdout, printed.stderr].concat();
        Self::in_banner(&String::from_utf8_lossy(&text))
    }

    /// The words around it may be translated. Its own are a system and a kind of build, as in `WI-V2.5.9`.
    fn in_banner(text: &str) -> Option<Self> {
        let is_a_build = |word: &&str| matches!(word.as_bytes(), [_, _, b'-', b'V' | b'T', ..]);
        let mut builds = text.split_whitespace().filter(is_a_build);
        builds.find_map(|word| Self::parse(&word[4..]))
    }

    /// Whether its gbak, and its service, take `-st`.
    pub fn has_statistics(self) -> bool {
        self >= Self::of_2_5(5)
    }

    /// Whether its gbak takes `-v` with `stdout` as the target.
    pub fn is_verbose_beside_stdout(self) -> bool {
        self != Self::of_2_5(2)
    }

    /// Whether its gbak can take a backup from a service with `stdout` as the target. That of 2.5
    /// asks the service only for lines of text.
    pub fn takes_stdout_from_a_service(self) -> bool {
        self.version >= Version(3, 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_banner_in_any_language_tells_what_gbak_can_do() {
        for (banner, abilities) in [
            (
                "gbak:gbak version WI-V2.5.2.26540 Firebird 2.5",
                [false, false, false],
            ),
            (
                "gbak:gbak version LI-V2.5.4.26856 Firebird 2.5",
                [false, true, false],
            ),
            (
                "gbak:gbak Version WI-V2.5.5.26952 Firebird 2.5",
                [true, true, false],
            ),
            (
                "gbak : version de gbak LI-V3.0.11.33637",
                [true, true, true],
            ),
            (
                "gbak:gbak version LI-T6.0.0.1 Firebird 6.0",
                [true, true, true],
            ),
        ] {
            let release = Release::in_banner(banner).unwrap();
            let found = [
                release.has_statistics(),
                release.is_verbose_beside_stdout(),
                release.takes_stdout_from_a_service(),
            ];
            assert_eq!(found, abilities, "{banner}");
        }
        assert_eq!(
            Release::in_banner("gbak: libicuuc.so.72.1.0 not found"),
            None
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(16), ..Default::default() })]
        #[test]
        fn the_build_is_found_among_any_words(words in "[^-]{0,40}", numbers: [u16; 3]) {
            let [major, minor, patch] = numbers.map(u32::from);
            let release = Release { version: Version(major, minor), patch };
            let banner = format!("{words} WI-V{major}.{minor}.{patch}.1 {words}");
            prop_assert_eq!(Release::in_banner(&banner), Some(release));
        }
    }
}
