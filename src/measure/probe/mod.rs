//! Measures what a backup needs of its disks: reads on one volume and flushed writes on the other.

pub mod fio;
mod operations;
mod pace;
mod stopwatch;

use super::litter::ChildFile;
use super::{Interrupted, Progress, room};
use crate::firebird::fdb;
use crate::model::*;
use crate::os::{self, DirectFile};
use crate::reference::METHOD;
use anyhow::{Context, Result, anyhow};
use operations::{Reads, Writes, written_length};
use pace::{Neighbours, WriterAppeared};
use std::path::{Path, PathBuf};
use std::time::Duration;
use stopwatch::{Length, Operation};

const USUAL_PAGE: Bytes = Bytes(8 * KB);
const LONGEST_TEST: Duration = Duration::from_secs(5);
const FILL: Length = Length {
    longest: Duration::from_secs(2),
    ends_when_steady: false,
};

#[derive(Clone, Default)]
pub struct Plan {
    /// The length of each test, where it is not to stop once steady.
    pub time: Option<Duration>,
    pub scratch_size: Option<Bytes>,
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

/// The tests on one volume.
struct Bench<'a> {
    plan: &'a Plan,
    target: &'a Path,
    volume: Option<Volume>,
    neighbours: Neighbours,
    page: Bytes,
    progress: Progress<'a>,
    probed: &'a mut Probed,
}

/// Reads on the volume of `source`, a database or a folder, and writes in `folder`.
/// A test that is not possible is skipped with a note.
pub fn probe(
    source: Option<&Path>,
    folder: Option<&Path>,
    plan: &Plan,
    progress: Progress<'_>,
) -> Result<Probed> {
    let database = source.filter(|source| !source.is_dir());
    let page = database
        .and_then(|file| fdb::read(file).ok()??.page_bytes)
        .or(plan.page)
        .unwrap_or(USUAL_PAGE);
    let mut probed = Probed::default();
    // One scratch file serves for both tests when they are in the same place.
    let is_one_place = source.is_some() && source == folder;
    if let Some(source) = source
        && !is_one_place
    {
        let mut bench = Bench::new(plan, source, database, page, progress, &mut probed)?;
        if let Some(detail) = bench.try_test(|bench| bench.read(database, folder))? {
            probed.incidents.push(Incident::ReadTestSkipped {
                detail: Some(detail),
            });
        }
    }
    if let Some(folder) = folder {
        let mut bench = Bench::new(plan, folder, database, page, progress, &mut probed)?;
        if let Some(detail) =
            bench.try_test(|bench| bench.on_scratch(folder, true, is_one_place))?
        {
            probed.incidents.push(Incident::WriteTestSkipped {
                detail: Some(detail),
            });
        }
    }
    probed
        .probes
        .sort_by_key(|probe| (probe.depth, probe.pattern));
    Ok(probed)
}

impl<'a> Bench<'a> {
    fn new(
        plan: &'a Plan,
        target: &'a Path,
        database: Option<&Path>,
        page: Bytes,
        progress: Progress<'a>,
        probed: &'a mut Probed,
    ) -> Result<Self> {
        let volume = os::volume_of(target);
        let neighbours = Neighbours::look(volume.as_ref(), database)?;
        Ok(Self {
            plan,
            target,
            volume,
            neighbours,
            page,
            progress,
            probed,
        })
    }

    /// Returns why the test was not possible, if it was not.
    fn try_test(&mut self, test: impl Fn(&mut Self) -> Result<()>) -> Result<Option<String>> {
        let done = self.probed.probes.len();
        let mut result = test(self);
        if result
            .as_ref()
            .is_err_and(|error| error.is::<WriterAppeared>())
        {
            // The built-in probe starts this volume afresh, so that its figures come from one engine.
            self.probed.probes.truncate(done);
            result = test(self);
        }
        match result {
            Ok(()) => Ok(None),
            Err(error) if error.is::<Interrupted>() => Err(error),
            Err(error) => Ok(Some(format!("{error:#}"))),
        }
    }

    /// fio cannot yield to writers.
    fn fio(&mut self) -> Option<PathBuf> {
        if self.neighbours.may_be_writing() {
            None
        } else {
            self.plan.fio.clone()
        }
    }

    fn length(&self) -> Length {
        Length {
            longest: self.plan.time.unwrap_or(LONGEST_TEST),
            ends_when_steady: self.plan.time.is_none(),
        }
    }

    fn read(&mut self, database: Option<&Path>, backup_folder: Option<&Path>) -> Result<()> {
        if self.fio().is_none()
            && let Some(Ok(file)) = database.map(DirectFile::open)
        {
            return self.read_from(&file, written_length(&file, self.page)?, true);
        }
        let own = if database.is_some() {
            self.target.parent()
        } else {
            Some(self.target)
        };
        let (temporary, lasting) = (std::env::temp_dir(), Path::new("/var/tmp"));
        let others = [backup_folder, Some(&temporary), Some(lasting)]
            .into_iter()
            .flatten();
        let others =
            others.filter(|folder| self.volume.is_some() && os::volume_of(folder) == self.volume);
        let folder = own
            .into_iter()
            .chain(others)
            .find(|folder| DirectFile::scratch_in(folder).is_ok());
        let shown = self.target.display();
        let folder = folder.ok_or_else(|| anyhow!("this account may neither read {shown} nor write beside it; give a writable folder on that volume"))?;
        self.on_scratch(folder, false, true)
    }

    fn read_from(&mut self, file: &DirectFile, written: Bytes, is_database: bool) -> Result<()> {
        // The large reads use up a throttled volume's burst, which the small ones might not.
        self.time(
            &mut Reads::sequential(file, written),
            Pattern::SequentialRead,
            file.direct,
            is_database,
        )?;
        self.time(
            &mut Reads::random(file, written, self.page),
            Pattern::RandomRead,
            file.direct,
            is_database,
        )
    }

    fn on_scratch(&mut self, folder: &Path, writes: bool, reads: bool) -> Result<()> {
        let limit = room::for_scratch(folder, self.plan.scratch_size.unwrap_or(Bytes(GB)))?;
        let unwritable = || format!("cannot write in {}", folder.display());
        let for_fio = self
            .fio()
            .map(|fio| ChildFile::in_folder(folder).map(|file| (fio, file)))
            .transpose()
            .with_context(unwritable)?;
        let file = for_fio.as_ref().map_or_else(
            || DirectFile::scratch_in(folder),
            |(_, file)| DirectFile::open_scratch(&file.path),
        );
        let file = file.with_context(unwritable)?;
        let mut writer = Writes::new(&file, limit);
        if writes && for_fio.is_none() {
            self.time(&mut writer, Pattern::SequentialWrite, true, false)?;
        } else {
            (self.progress)("filling a scratch file".to_owned());
            stopwatch::time(&mut writer, FILL, &mut self.neighbours)?;
        }
        let size = writer.written();
        let Some((fio, named)) = for_fio else {
            return if reads {
                self.read_from(&file, size, false)
            } else {
                Ok(())
            };
        };
        drop(file);
        let jobs = [
            (fio::WRITE_JOBS, writes),
            (fio::READ_JOBS, reads),
            (fio::DEEP_JOBS, reads && self.plan.deep_queues),
        ];
        for job in jobs
            .into_iter()
            .filter(|(_, is_wanted)| *is_wanted)
            .flat_map(|(jobs, _)| jobs)
        {
            (self.progress)(format!("fio: {job}"));
            if self.neighbours.may_be_writing() {
                return Err(WriterAppeared.into());
            }
            let (probe, raw) = fio::run(
                &fio,
                job,
                &fio::Scratch {
                    path: &named.path,
                    size,
                    page: self.page,
                },
                self.length().longest,
                &mut self.neighbours,
            )?;
            self.probed.raw.push((format!("fio-{job}.json"), raw));
            self.add(probe);
        }
        Ok(())
    }

    fn time(
        &mut self,
        operation: &mut impl Operation,
        pattern: Pattern,
        direct: bool,
        on_database_file: bool,
    ) -> Result<()> {
        (self.progress)(format!("probing: {}", pattern.name().replace('_', " ")));
        let probe = stopwatch::time(operation, self.length(), &mut self.neighbours)?;
        let replaces_fio = self.plan.fio.is_some();
        self.add(Probe {
            pattern,
            direct: Some(direct),
            on_database_file,
            replaces_fio,
            ..probe
        });
        Ok(())
    }

    fn add(&mut self, probe: Probe) {
        self.probed.probes.push(Probe {
            direct: if self.memory_answered(&probe) {
                Some(false)
            } else {
                probe.direct
            },
            target: Some(self.target.display().to_string()),
            volume: self.volume.clone().map(Into::into),
            origin: Origin::Probe,
            ..probe
        });
    }

    fn memory_answered(&self, probe: &Probe) -> bool {
        if self.volume.as_ref().is_some_and(Volume::is_memory) {
            return true;
        }
        // ZFS accepts direct I/O and, before 2.3, caches it all the same.
        let is_zfs = self
            .volume
            .as_ref()
            .is_some_and(|volume| volume.filesystem == "zfs");
        let is_impossible = probe
            .mean_latency_us
            .is_some_and(|latency| latency < METHOD.rules.impossible_latency_us);
        probe.pattern.is_read() && (is_zfs || is_impossible)
    }
}
