//! Whether anybody else writes to the disk under test. Only a certain "no" lets a test run flat out.

use crate::firebird::install::SERVER_NAMES;
use crate::measure::load::Meter;
use crate::model::{Answer, Volume};
use crate::os::{self, Device};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The disk must take no write for this long before a test.
const QUIET_SPELL: Duration = Duration::from_millis(400);
/// The last of our own writes, or a journal's housekeeping, can spoil a look or two.
const MOST_LOOKS: usize = 3;
/// During a test, writes at this many separate moments are a writer's and no longer housekeeping.
const WRITER_MOMENTS: u32 = 4;
/// Writes closer together than this belong to one moment.
const MOMENT: Duration = Duration::from_millis(50);
/// Listing the locks holds up every program that takes one, for a moment.
const LOCK_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// The volume of the last paced spell, and the end of the rest that it is owed. It outlasts a test.
static REST: Mutex<Option<(Option<Volume>, Instant)>> = Mutex::new(None);

/// Who else uses the disk under test.
pub struct Neighbours {
    volume: Option<Volume>,
    database: Option<PathBuf>,
    devices: Vec<Device>,
    writing: Answer,
    /// The disks' count of writes at the last look, while we make none ourselves.
    last_count: Option<u64>,
    last_moment: Instant,
    moments: u32,
    last_lock_check: Instant,
}

impl Neighbours {
    pub fn look(volume: Option<&Volume>, database: Option<&Path>) -> Result<Self> {
        let is_near = |file: &&Path| {
            let theirs = os::volume_of(file);
            volume
                .zip(theirs)
                .is_none_or(|(own, theirs)| own.shares_disk_with(&theirs))
        };
        let mut neighbours = Self {
            volume: volume.cloned(),
            database: database.filter(is_near).map(Path::to_owned),
            devices: volume.and_then(Device::under).unwrap_or_default(),
            writing: Answer::No,
            last_count: None,
            last_moment: Instant::now(),
            moments: 0,
            last_lock_check: Instant::now(),
        };
        // Memory has no queue to be held up in.
        if volume.is_some_and(Volume::is_memory) {
            return Ok(neighbours);
        }
        neighbours.writing = neighbours.have_a_database_open().or(may_hide_a_server());
        if neighbours.writing == Answer::No {
            neighbours.writing = neighbours.disk_is_written()?;
        }
        Ok(neighbours)
    }

    /// Looks again. Once a writer may be there, the rest of the probe is paced.
    pub fn may_be_writing(&mut self) -> bool {
        if self.writing == Answer::No && !self.volume.as_ref().is_some_and(Volume::is_memory) {
            self.writing = self.have_begun_to_write();
            if self.last_lock_check.elapsed() >= LOCK_CHECK_INTERVAL {
                self.writing = self.writing.or(self.have_a_database_open());
                self.last_lock_check = Instant::now();
            }
        }
        self.writing != Answer::No
    }

    pub fn owe_rest(&self, time: Duration) {
        let mut rest = REST.lock().unwrap_or_else(PoisonError::into_inner);
        *rest = Some((self.volume.clone(), Instant::now() + time));
    }

    /// Waits out the last spell's rest, unless that spell is known to have been on another disk.
    pub fn take_rest(&self) -> Result<()> {
        let owed = REST.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some((volume, end)) = owed else {
            return Ok(());
        };
        let are_apart = volume.zip(self.volume.as_ref()).is_some_and(|(last, own)| {
            !last.disks.is_empty() && !own.disks.is_empty() && !last.shares_disk_with(own)
        });
        if are_apart {
            return Ok(());
        }
        crate::measure::pause(end.saturating_duration_since(Instant::now()))
    }

    /// The whole machine's reads say nothing about the disk that backups go to.
    pub fn meter(&self, writes_a_backup: bool) -> Meter {
        match Meter::on(self.volume.as_ref()) {
            Meter::Machine if writes_a_backup => Meter::Blind,
            meter => meter,
        }
    }

    /// The disk's counters show other writers only during a test that writes nothing.
    pub fn begin_test(&mut self, writes: bool) {
        self.last_count = if writes { None } else { self.writes() };
        self.moments = 0;
    }

    fn writes(&self) -> Option<u64> {
        let counts = self
            .devices
            .iter()
            .map(|device| Some(device.counters()?.writes));
        if self.devices.is_empty() {
            None
        } else {
            counts.sum()
        }
    }

    fn disk_is_written(&self) -> Result<Answer> {
        for _ in 0..MOST_LOOKS {
            let Some(before) = self.writes() else {
                return Ok(Answer::CannotTell);
            };
            crate::measure::pause(QUIET_SPELL)?;
            if self.writes() == Some(before) {
                return Ok(Answer::No);
            }
        }
        Ok(Answer::Yes)
    }

    fn have_begun_to_write(&mut self) -> Answer {
        if self.last_count.is_some()
            && self.last_moment.elapsed() >= MOMENT
            && self.writes() != self.last_count
        {
            self.last_count = self.writes();
            self.last_moment = Instant::now();
            self.moments += 1;
        }
        (self.moments >= WRITER_MOMENTS).into()
    }

    /// An attached user may commit at any moment, so an open database counts even while it is idle.
    fn have_a_database_open(&self) -> Answer {
        let Some(holders) = self.volume.as_ref().and_then(os::lock_holders_near) else {
            // Where locks are not shown, any running server may have one open.
            return if os::processes_named(&SERVER_NAMES).is_empty() {
                Answer::No
            } else {
                Answer::CannotTell
            };
        };
        let is_engine = |name: String| name == "gbak" || SERVER_NAMES.contains(&name.as_str());
        let ours_is_open = self
            .database
            .as_deref()
            .and_then(os::lock_holders)
            .is_some_and(|all| !all.is_empty());
        (ours_is_open
            || holders
                .into_iter()
                .filter_map(os::name_of_process)
                .any(is_engine))
        .into()
    }
}

/// Hidden processes may be servers, and a container is not even shown their locks.
fn may_hide_a_server() -> Answer {
    if os::sees_every_process() {
        Answer::No
    } else {
        Answer::CannotTell
    }
}

/// fio cannot yield, so it was stopped.
#[derive(Debug, thiserror::Error)]
#[error("somebody began to write to the disk")]
pub struct WriterAppeared;
