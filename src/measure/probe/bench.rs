//! The tests on one volume.

use super::operations::{LARGE_BLOCK, PageWrites, Reads, Writes, written_length};
use super::pace::{Neighbours, WriterAppeared};
use super::stopwatch::{self, Ending, Length, Operation};
use super::{Probed, Site, fio};
use crate::measure::litter::ChildFile;
use crate::measure::{Interrupted, Progress, processor, room};
use crate::model::*;
use crate::os::{self, DirectFile};
use crate::reference::{METHOD, is_concerning, is_late};
use crate::words::Trouble;
use anyhow::{Context, Result, anyhow};
use std::path::{Path, PathBuf};
use std::time::Duration;

const LONGEST_TEST: Duration = Duration::from_secs(5);
/// A latency shows at once, where a cap on speed may not.
const LATENCY_TEST: Length = Length {
    longest: Duration::from_millis(1100),
    ends: Ending::OnTime,
};
const FILL: Length = Length {
    longest: Duration::from_secs(2),
    ends: Ending::OnTime,
};

pub struct Bench<'a> {
    site: Site<'a>,
    target: &'a Path,
    volume: Option<Volume>,
    neighbours: Neighbours,
    page: Bytes,
    progress: Progress<'a>,
    probed: &'a mut Probed,
}

impl<'a> Bench<'a> {
    pub fn new(
        site: Site<'a>,
        target: &'a Path,
        progress: Progress<'a>,
        probed: &'a mut Probed,
    ) -> Result<Self> {
        let volume = os::volume_of(target);
        let neighbours = Neighbours::look(volume.as_ref(), site.database())?;
        Ok(Self {
            site,
            target,
            volume,
            neighbours,
            page: site.page(),
            progress,
            probed,
        })
    }

    /// Returns why the test was not possible, if it was not.
    pub fn try_test(&mut self, test: impl Fn(&mut Self) -> Result<()>) -> Result<Option<String>> {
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
            self.site.plan.fio.clone()
        }
    }

    fn length(&self, pattern: Pattern) -> Length {
        let plan = self.site.plan;
        let (longest, ends) = match (plan.time, pattern) {
            // It is not paced, so it is never made longer.
            (Some(time), Pattern::RandomWrite) => (time.min(LATENCY_TEST.longest), Ending::OnTime),
            (None, Pattern::RandomWrite) => return LATENCY_TEST,
            (Some(time), _) => (time, Ending::OnTime),
            (None, Pattern::RandomRead) if plan.is_brief => return LATENCY_TEST,
            (None, _) if plan.is_brief => (LONGEST_TEST, Ending::WhenSure),
            (None, _) => (LONGEST_TEST, Ending::WhenSteady),
        };
        Length { longest, ends }
    }

    pub fn read(&mut self) -> Result<()> {
        let database = if self.target.is_file() {
            DirectFile::open(self.target).ok()
        } else {
            None
        };
        // fio is never given the database, so without a scratch file the built-in test must do.
        let wants_a_scratch_file = database.is_none() || self.fio().is_some();
        if wants_a_scratch_file && let Some(folder) = self.site.scratch_folder(self.target) {
            return self.on_scratch(&folder, false, true);
        }
        let file = database.ok_or_else(|| {
            anyhow!(Trouble::NoWayToRead {
                path: self.target.display().to_string()
            })
        })?;
        self.read_from(&file, written_length(&file, self.page)?, true)
    }

    pub fn write_pages(&mut self, folder: &Path) -> Result<()> {
        room::for_scratch(folder, Bytes(GB))?;
        let (file, for_fio) = self.scratch_file(folder)?;
        // A database overwrites its pages. Writing new ones would also time the file system's journal.
        let mut filler = Writes::new(&file, LARGE_BLOCK);
        filler.step()?;
        filler.flush()?;
        let Some((fio, named)) = for_fio else {
            let mut writes = PageWrites::new(&file, self.page);
            return self.time(&mut writes, Pattern::RandomWrite, true, false);
        };
        drop(file);
        let time = self.length(Pattern::RandomWrite).longest;
        self.run_fio(&fio, fio::PAGE_WRITE_JOB, &named, LARGE_BLOCK, time)
    }

    /// With fio's program and a name for the file, if fio is to be used.
    fn scratch_file(
        &mut self,
        folder: &Path,
    ) -> Result<(DirectFile, Option<(PathBuf, ChildFile)>)> {
        let unwritable = || format!("cannot write in {}", folder.display());
        let Some(fio) = self.fio() else {
            return Ok((
                DirectFile::scratch_in(folder).with_context(unwritable)?,
                None,
            ));
        };
        let named = ChildFile::in_folder(folder).with_context(unwritable)?;
        let file = DirectFile::open_scratch(&named.path).with_context(unwritable)?;
        Ok((file, Some((fio, named))))
    }

    fn run_fio(
        &mut self,
        fio: &Path,
        job: &str,
        file: &ChildFile,
        size: Bytes,
        time: Duration,
    ) -> Result<()> {
        (self.progress)(format!("fio: {job}"));
        if self.neighbours.may_be_writing() {
            return Err(WriterAppeared.into());
        }
        let scratch = fio::Scratch {
            path: &file.path,
            size,
            page: self.page,
        };
        let (probe, raw) = fio::run(fio, job, &scratch, time, &mut self.neighbours)?;
        self.probed.raw.push((format!("fio-{job}.json"), raw));
        self.add(probe);
        Ok(())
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

    pub fn on_scratch(&mut self, folder: &Path, writes: bool, reads: bool) -> Result<()> {
        let limit = room::for_scratch(folder, self.site.plan.scratch_size.unwrap_or(Bytes(GB)))?;
        let (file, for_fio) = self.scratch_file(folder)?;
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
            (fio::DEEP_JOBS, reads && self.site.plan.deep_queues),
        ];
        for job in jobs
            .into_iter()
            .filter(|(_, is_wanted)| *is_wanted)
            .flat_map(|(jobs, _)| jobs)
        {
            let time = self.site.plan.time.unwrap_or(LONGEST_TEST);
            self.run_fio(&fio, job, &named, size, time)?;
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
        let probe = stopwatch::time(operation, self.length(pattern), &mut self.neighbours)?;
        let replaces_fio = self.site.plan.fio.is_some();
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
        let is_weak = if probe.pattern.is_random() {
            probe.time_per_request().is_some_and(is_late)
        } else {
            is_concerning(probe.mb_per_s)
        };
        self.probed.probes.push(Probe {
            processor_share: is_weak.then(processor::own_share),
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
