//! Looks at a running backup's threads and devices, at a cost too small to disturb it.

use super::tally::{Roles, Sample, Tally};
use crate::firebird::install::SERVER_NAMES;
use crate::model::{Bytes, Evidence, MB, Mode, Route, Share, VolumeUse};
use crate::os::{self, Device, DeviceCounters, InFlight, ProcessorTimes, Thread, ThreadState};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// The share of one core that sampling may use, after a first allowance.
const CPU_BUDGET: f64 = 0.006;
const CPU_ALLOWANCE: Duration = Duration::from_millis(8);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);
/// By now gbak has attached, and it shows which process really has the database.
const SURVEY_AFTER: Duration = Duration::from_millis(200);
const LOOK_BEFORE: Duration = Duration::from_millis(30);

/// What is to be observed.
#[derive(Debug, Clone, Default)]
pub struct Subject {
    pub route: Option<Route>,
    pub mode: Mode,
    pub port: Option<u16>,
    pub database: Option<PathBuf>,
    /// The backup file or its folder.
    pub backup: Option<PathBuf>,
}

/// How far the backup has got.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Output {
    /// Unknown while an old file is overwritten in place.
    pub bytes: Option<Bytes>,
    pub modified: Option<SystemTime>,
    /// Set when the backup passes through us.
    pub relay_is_waiting: Option<bool>,
}

struct Watched {
    used: VolumeUse,
    device: Option<Device>,
    first: Option<DeviceCounters>,
    last: Option<DeviceCounters>,
}

impl Watched {
    fn new(path: &Path) -> Option<Self> {
        let volume = os::volume_of(path)?;
        let device = Device::open(&volume);
        let first = device.as_ref().and_then(Device::counters);
        Some(Self { used: VolumeUse { volume, ..VolumeUse::default() }, device, first, last: first })
    }

    /// A fast device finishes between two looks, so what it has just done stands in for an empty queue.
    fn activity(&mut self) -> Option<InFlight> {
        let device = self.device.as_ref()?;
        let (queued, now) = (device.in_flight()?, device.counters()?);
        let before = self.last.replace(now)?;
        let recent = InFlight { reads: now.read > before.read, writes: now.written > before.written };
        Some(if queued == InFlight::default() { recent } else { queued })
    }

    fn finish(mut self, observed: Duration) -> VolumeUse {
        if let Some((first, last)) = self.first.zip(self.device.and_then(|device| device.counters())) {
            self.used.read = last.read.0.checked_sub(first.read.0).map(Bytes);
            self.used.written = last.written.0.checked_sub(first.written.0).map(Bytes);
            self.used.busy =
                last.busy.checked_sub(first.busy).map(|busy| Share(busy.div_duration_f64(observed).min(1.0)));
        }
        self.used
    }
}

/// The first and the latest reading of a counter.
struct Counter<T>(Option<(T, T)>);

impl<T: Copy + PartialEq> Counter<T> {
    /// Returns whether it has moved.
    fn update(&mut self, now: Option<T>) -> Option<bool> {
        let now = now?;
        let (_, latest) = self.0.get_or_insert((now, now));
        Some(std::mem::replace(latest, now) != now)
    }
}

pub struct Sampler {
    pub route: Option<Route>,
    subject: Subject,
    client: Option<u32>,
    servers: Vec<u32>,
    began: Instant,
    due: Duration,
    own_cpu: Option<Duration>,
    is_surveyed: bool,
    tally: Tally,
    thread_cpu: HashMap<u32, Duration>,
    database_volume: Option<Watched>,
    backup_volume: Option<Watched>,
    database_modified: Counter<SystemTime>,
    engine_read: Counter<Bytes>,
    last_read: Duration,
    wakeups: Counter<u64>,
    throttled: Counter<Duration>,
    processors: Option<ProcessorTimes>,
    output: Output,
    evidence: Evidence,
}

impl Sampler {
    /// `has_begun` is whether the backup is running already, so that there is no "before" to look at.
    pub fn prepare(subject: Subject, has_begun: bool) -> Self {
        let mut database_volume = subject.database.as_deref().and_then(Watched::new);
        // The embedded engine's reads can be counted; a server's cannot be told from another program's.
        if let Some(watched) =
            database_volume.as_mut().filter(|_| !has_begun && subject.route != Some(Route::Embedded))
        {
            std::thread::sleep(LOOK_BEFORE);
            let queued =
                watched.device.as_ref().and_then(Device::in_flight).is_some_and(|queued| queued.reads);
            watched.last = watched.device.as_ref().and_then(Device::counters);
            watched.used.read_before = watched
                .first
                .zip(watched.last)
                .map(|(first, last)| queued || last.read.0 >= first.read.0 + MB);
            watched.first = watched.last;
        }
        Self {
            route: subject.route,
            client: None,
            servers: Vec::new(),
            began: Instant::now(),
            due: Duration::ZERO,
            own_cpu: None,
            is_surveyed: false,
            tally: Tally::default(),
            thread_cpu: HashMap::new(),
            database_volume,
            backup_volume: subject.backup.as_deref().and_then(Watched::new),
            database_modified: Counter(None),
            engine_read: Counter(None),
            last_read: Duration::ZERO,
            wakeups: Counter(None),
            throttled: Counter(None),
            processors: os::processor_times(),
            output: Output::default(),
            evidence: Evidence::default(),
            subject,
        }
    }

    /// `client` is gbak's process, if it is on this machine.
    pub fn begin(&mut self, client: Option<u32>) {
        (self.client, self.began) = (client, Instant::now());
        self.find_servers(&[]);
        self.own_cpu = os::own_cpu_time();
    }

    fn find_servers(&mut self, holders: &[u32]) {
        let is_local = matches!(self.route, Some(Route::LocalServer | Route::LocalService));
        self.servers = if is_local {
            os::processes_named(&SERVER_NAMES).iter().map(|server| server.id).collect()
        } else {
            Vec::new()
        };
        if self.servers.iter().any(|server| holders.contains(server)) {
            self.servers.retain(|server| holders.contains(server));
        }
        let is_unseen = |watched: &Option<Watched>| {
            watched
                .as_ref()
                .is_none_or(|watched| watched.device.is_none() && !watched.used.volume.is_memory())
        };
        self.tally.roles = Roles {
            database_is_unseen: is_unseen(&self.database_volume),
            backup_is_unseen: is_unseen(&self.backup_volume) && !self.subject.mode.piped,
            client_reads: self.route == Some(Route::Embedded),
            engine_writes: matches!(self.route, Some(Route::LocalService | Route::Embedded))
                && !self.subject.mode.piped,
            skips_garbage: self.subject.mode.collects_garbage == Some(false),
            shares_reads: self
                .database_volume
                .as_ref()
                .is_some_and(|watched| watched.used.read_before != Some(false)),
        };
    }

    /// Given a plain path, gbak silently goes through a server that already has the file open.
    fn survey(&mut self, client: u32) {
        let holders = self.subject.database.as_deref().and_then(os::lock_holders).unwrap_or_default();
        if self.route == Some(Route::Embedded) && !holders.is_empty() && !holders.contains(&client) {
            (self.route, self.engine_read) = (Some(Route::LocalServer), Counter(None));
        }
        let before = self.servers.clone();
        self.find_servers(&holders);
        if self.servers != before {
            (self.engine_read, self.throttled) = (Counter(None), Counter(None));
        }
        if let Some(port) = self.subject.port.filter(|_| !self.servers.is_empty()) {
            let clients =
                os::sockets().iter().filter(|socket| !socket.listening && socket.local_port == port).count();
            self.evidence.other_clients = Some(clients > 1);
        }
    }

    /// How long until the next sample is due.
    pub fn rest(&self) -> Duration {
        self.due.saturating_sub(self.began.elapsed())
    }

    /// The one process that reads the database.
    fn engine(&self) -> Option<u32> {
        match self.servers[..] {
            [server] => Some(server),
            _ => self.client.filter(|_| self.route == Some(Route::Embedded)),
        }
    }

    /// Takes a sample if one is due.
    pub fn tick(&mut self, output: Output) {
        let at = self.began.elapsed();
        if at < self.due {
            return;
        }
        if let Some(client) = self.client.filter(|_| at >= SURVEY_AFTER && !self.is_surveyed) {
            self.is_surveyed = true;
            self.survey(client);
            // Its cost comes once, and must not leave a gap in the samples.
            self.own_cpu = os::own_cpu_time();
        }
        let mut sample = Sample { at: self.began.elapsed(), ..Sample::default() };
        self.look_at_threads(&mut sample);
        let activity =
            |watched: &mut Option<Watched>| watched.as_mut().and_then(Watched::activity).unwrap_or_default();
        (sample.database_device, sample.backup_device) =
            (activity(&mut self.database_volume), activity(&mut self.backup_volume));
        let modified = self.subject.database.as_ref().and_then(|file| file.metadata().ok()?.modified().ok());
        sample.database_was_written = self.database_modified.update(modified) == Some(true);
        // Reads are counted when they are queued, and one can take a while.
        let has_read = self.engine_read.update(self.engine().and_then(os::bytes_read));
        self.last_read = if has_read == Some(true) { at } else { self.last_read };
        sample.engine_has_read = has_read.map(|_| at - self.last_read < Duration::from_millis(500));
        sample.writers_may_be_paused = sample.database_device.reads
            && sample.backup_device.writes
            && os::writers_may_be_paused() != Some(false);
        sample.relay_is_waiting = output.relay_is_waiting == Some(true);
        self.tally.roles.engine_writes &= output.relay_is_waiting.is_none();
        (sample.bytes, sample.file_has_changed) =
            (output.bytes, std::mem::replace(&mut self.output, output) != output);
        if self.tally.samples.is_multiple_of(16) {
            self.read_slow_counters();
        }
        self.tally.add(sample);

        let used = os::own_cpu_time()
            .zip(self.own_cpu)
            .map(|(now, first)| now.saturating_sub(first + CPU_ALLOWANCE));
        // An uneven beat cannot fall into step with the scheduler or a throttle.
        let interval =
            (at / 100).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL).mul_f64(0.75 + fastrand::f64() / 2.0);
        self.due = (at + interval).max(used.unwrap_or_default().div_f64(CPU_BUDGET));
    }

    fn read_slow_counters(&mut self) {
        self.wakeups.update(self.client.and_then(os::wakeups));
        self.throttled.update(self.engine().or(self.client).and_then(os::throttled_time));
    }

    fn look_at_threads(&mut self, sample: &mut Sample) {
        let Some(client) = self.client else { return };
        let own = os::threads(client);
        let Some(main) = own.iter().find(|thread| thread.id == client).copied() else { return };
        let mut served: Vec<Thread> = self.servers.iter().flat_map(|&server| os::threads(server)).collect();
        // The service manager starts a thread for each backup, so older ones are other users'.
        if self.route == Some(Route::LocalService) && served.iter().any(|thread| thread.born >= main.born) {
            served.retain(|thread| thread.born >= main.born);
        }
        self.evidence.engine_seen |= !served.is_empty() || self.route == Some(Route::Embedded);
        let helpers = || own.iter().chain(&served).filter(|thread| thread.id != client);
        let count = |state| helpers().filter(|thread| thread.state == state).count();
        (sample.engine_runnable, sample.engine_blocked) =
            (count(ThreadState::Runnable), count(ThreadState::Blocked));
        sample.client = Some(main.state);

        // Where states are hidden, a server's processor time cannot be told from other users'.
        let counted = own.iter().chain(served.iter().filter(|thread| thread.state != ThreadState::Hidden));
        let now: HashMap<u32, Duration> = counted.map(|thread| (thread.id, thread.cpu)).collect();
        sample.cpu = now.iter().filter_map(|(id, cpu)| cpu.checked_sub(*self.thread_cpu.get(id)?)).sum();
        self.thread_cpu = now;
    }

    /// Call it before gbak is reaped, while its last counters can be read.
    pub fn finish(mut self) -> Evidence {
        let observed = self.began.elapsed();
        self.engine_read.update(self.engine().and_then(os::bytes_read));
        self.read_slow_counters();
        let steal = self.processors.zip(os::processor_times()).and_then(|(first, last)| {
            let total = last.total.checked_sub(first.total).filter(|&total| total > 0)?;
            Some(Share(last.stolen?.checked_sub(first.stolen?)? as f64 / total as f64))
        });
        Evidence {
            samples: self.tally.samples,
            observed: observed.into(),
            time: self.tally.shares(),
            flush: self
                .tally
                .flush(observed)
                .filter(|_| self.output.relay_is_waiting.is_none() && !self.subject.mode.piped),
            steal,
            throttled: self
                .throttled
                .0
                .map(|(first, last)| Share(last.saturating_sub(first).div_duration_f64(observed).min(1.0))),
            wakeups: self.wakeups.0.and_then(|(first, last)| last.checked_sub(first)),
            engine_read: self.engine_read.0.and_then(|(first, last)| last.0.checked_sub(first.0).map(Bytes)),
            database_volume: self.database_volume.map(|watched| watched.finish(observed)),
            backup_volume: self.backup_volume.map(|watched| watched.finish(observed)),
            timeline: self.tally.timeline(),
            ..self.evidence
        }
    }
}
