//! Which gbak to run.
//!
//! gbak writes its own version's format, whatever the server's. An older gbak cannot restore that,
//! and an older one that backs up a newer database leaves out what it does not know.

use crate::firebird::install;
use crate::firebird::version::{Release, Version};
use crate::model::DatabaseFacts;
use crate::words::Trouble;
use std::path::{Path, PathBuf};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoGbak {
    #[error("{}", Trouble::NoGbak)]
    NotFound,
    #[error("{}", Trouble::NoGbakOfVersion { version: .0.to_string() })]
    OtherVersion(Version),
    #[error("{}", Trouble::SeveralGbaks)]
    UnknownVersion,
}

#[derive(Clone)]
pub struct Gbak {
    pub path: PathBuf,
    /// None if it does not tell, or does not start.
    pub release: Option<Release>,
}

impl Gbak {
    fn at(path: PathBuf) -> Self {
        Self {
            release: Release::of_gbak(&path),
            path,
        }
    }

    pub fn version(&self) -> Option<Version> {
        self.release.map(|release| release.version)
    }
}

pub fn given(path: &Path) -> Result<Gbak, NoGbak> {
    install::gbak_at(path).map(Gbak::at).ok_or(NoGbak::NotFound)
}

/// `must_match` is whether another version could do harm: to a kept backup, or by opening the file itself.
pub fn find(facts: Option<&DatabaseFacts>, must_match: bool) -> Result<Gbak, NoGbak> {
    let found: Vec<Gbak> = install::gbaks().into_iter().map(Gbak::at).collect();
    let versions: Vec<Option<Version>> = found.iter().map(Gbak::version).collect();
    let position = match best(&versions, facts.and_then(version_of)) {
        Err(NoGbak::OtherVersion(_) | NoGbak::UnknownVersion) if !must_match => 0,
        position => position?,
    };
    Ok(found[position].clone())
}

fn version_of(facts: &DatabaseFacts) -> Option<Version> {
    let of_server = facts.server_version.as_deref().and_then(Version::parse);
    of_server.or(facts
        .on_disk_structure
        .as_deref()
        .and_then(Version::of_structure))
}

/// The position of the gbak that belongs to the database. One that does not start has no version.
fn best(versions: &[Option<Version>], wanted: Option<Version>) -> Result<usize, NoGbak> {
    let first = *versions.first().ok_or(NoGbak::NotFound)?;
    let are_alike = versions.iter().all(|&version| version == first);
    // Running it shows why it does not start.
    if are_alike && first.is_none() {
        return Ok(0);
    }
    let Some(wanted) = wanted else {
        return if are_alike {
            Ok(0)
        } else {
            Err(NoGbak::UnknownVersion)
        };
    };
    let is_compatible = |version: &Option<Version>| {
        version.is_some_and(|own| own.shares_backup_format_with(wanted))
    };
    let exact = versions.iter().position(|&version| version == Some(wanted));
    exact
        .or(versions.iter().position(is_compatible))
        .ok_or(NoGbak::OtherVersion(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_databases_own_version_is_chosen_and_never_guessed() {
        let installed = ["WI-V5.0.4.1812", "LI-V4.0.5.3140", "LI-V2.5.9.27139"].map(Version::parse);
        assert_eq!(best(&installed, Version::parse("2.5.9")), Ok(2));
        assert_eq!(best(&installed, Version::of_structure("13.0")), Ok(1));
        assert_eq!(best(&installed[..1], Version::parse("4.0.5")), Ok(0));
        assert_eq!(
            best(&installed, Version::of_structure("12.0")),
            Err(NoGbak::OtherVersion(Version(3, 0)))
        );
        assert_eq!(best(&installed, None), Err(NoGbak::UnknownVersion));
        assert_eq!(best(&[], None), Err(NoGbak::NotFound));
    }
}
