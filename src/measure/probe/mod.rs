//! Measures what a database needs of its disks: reads and page writes on its own volume, and flushed
//! writes on the backup's.

mod bench;
pub mod fio;
mod operations;
mod pace;
mod scratch;
mod stopwatch;

pub use scratch::are_one;

use super::Progress;
use crate::firebird::fdb;
use crate::model::{Bytes, Incident, Probe, USUAL_PAGE};
use crate::os::DirectFile;
use anyhow::Result;
use bench::Bench;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone, Default)]
pub struct Plan {
    /// The length of each test, where it is not to stop once steady.
    pub time: Option<Duration>,
    /// Each test stops as soon as its verdict is sure, though its figure may still move.
    pub is_brief: bool,
    pub scratch_size: Option<Bytes>,
    /// A writable folder on the database's volume, as the user named it.
    pub scratch_folder: Option<PathBuf>,
    pub page: Option<Bytes>,
    /// fio's program, to use in place of the built-in probe.
    pub fio: Option<PathBuf>,
    pub deep_queues: bool,
}

#[derive(Default)]
pub struct Probed {
    pub probes: Vec<Probe>,
    /// Why a test was skipped.
    pub incidents: Vec<Incident>,
    /// What fio printed, by job.
    pub raw: Vec<(String, Vec<u8>)>,
}

/// Where the tests take place.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// One for each of the database's volumes: a file of the database, or a folder.
    pub sources: &'a [PathBuf],
    /// Where backups go.
    pub folder: Option<&'a Path>,
    pub plan: &'a Plan,
}

impl Site<'_> {
    fn database(&self) -> Option<&Path> {
        let first = self.sources.first()?;
        if first.is_dir() { None } else { Some(first) }
    }

    fn page(&self) -> Bytes {
        let in_header = self
            .database()
            .and_then(|file| fdb::read(file).ok()??.page_bytes);
        in_header.or(self.plan.page).unwrap_or(USUAL_PAGE)
    }

    fn scratch_folder(&self, source: &Path) -> Option<PathBuf> {
        let offered = [self.plan.scratch_folder.as_deref(), self.folder];
        scratch::folder_beside(source, &Vec::from_iter(offered.into_iter().flatten()))
    }

    /// Whether this account can test reading on a source's volume by itself.
    pub fn can_read(&self, source: &Path) -> bool {
        (source.is_file() && DirectFile::open(source).is_ok())
            || self.scratch_folder(source).is_some()
    }

    /// A test that is not possible is skipped with a note.
    pub fn read_and_write(&self, progress: Progress<'_>) -> Result<Probed> {
        let mut probed = Probed::default();
        // One scratch file serves for both tests when they are in the same place.
        let is_one_place = matches!(self.sources, [only] if Some(only.as_path()) == self.folder);
        for source in self.sources.iter().filter(|_| !is_one_place) {
            let mut bench = Bench::new(*self, source, progress, &mut probed)?;
            if let Some(reason) = bench.try_test(Bench::read)? {
                let detail = Some(reason);
                probed.incidents.push(Incident::ReadTestSkipped { detail });
            }
        }
        if let Some(folder) = self.folder {
            let mut bench = Bench::new(*self, folder, progress, &mut probed)?;
            if let Some(reason) =
                bench.try_test(|bench| bench.on_scratch(folder, true, is_one_place))?
            {
                let detail = Some(reason);
                probed.incidents.push(Incident::WriteTestSkipped { detail });
            }
        }
        probed
            .probes
            .sort_by_key(|probe| (probe.depth, probe.pattern));
        Ok(probed)
    }

    /// What a commit waits for, on each volume that has a writable folder.
    pub fn write_pages(&self, progress: Progress<'_>) -> Result<Probed> {
        let mut probed = Probed::default();
        for source in self.sources {
            if let Some(folder) = self.scratch_folder(source) {
                let mut bench = Bench::new(*self, source, progress, &mut probed)?;
                bench.try_test(|bench| bench.write_pages(&folder))?;
            }
        }
        Ok(probed)
    }
}
