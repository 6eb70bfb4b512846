//! Looks at a running backup's threads and devices, at a cost too small to disturb it.

mod computing;
mod counters;
mod tally;

use super::load::machine_is_reading;
use crate::firebird::install::SERVER_NAMES;
use crate::model::{Bytes, Evidence, Mode, Quantity, Route, Share};
use crate::os::{self, ProcessorTimes, Thread, ThreadState};
use computing::{Computing, Engine};
use counters::{Counter, Watched};
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};
use tally::{Roles, Sample, Tally};

/// The share of one core that sampling may use, after a first allowance.
const CPU_BUDGET: f64 = 0.006;
const CPU_ALLOWANCE: Duration = Duration::from_millis(8);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
const LONGEST_INTERVAL: Duration = Duration::from_millis(250);
/// By now gbak has attached, and it shows which process really has the database.
const SURVEY_AFTER: Duration = Duration::from_millis(200);
/// The interval grows so that a backup of any length gets about this many samples for each doubling.
const SAMPLES_SO_FAR: u32 = 100;
const SLOW_COUNTERS_EVERY: u64 = 16;
/// A census is dear, so it comes after this many samples.
const CENSUS_EVERY: u64 = 8;
/// Reads are counted when they are queued, and one can take this long.
const LONGEST_READ: Duration = Duration::from_millis(500);
const TIME_TO_SETTLE: Duration = Duration::from_millis(400);
/// A sample that is this late follows a standstill of the machine.
const STANDSTILL: Duration = Duration::from_secs(1);

/// What is to be observed.
#[derive(Debug, Clone, Default)]
pub struct Subject {
    pub route: Option<Route>,
    pub mode: Mode,
    pub port: Option<u16>,
    pub database: Option<PathBuf>,
    /// The backup file or its folder.
    pub backup: Option<PathBuf>,
    /// Only our own backup may be kept waiting while we look around.
    pub is_our_own: bool,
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
    computing: Computing,
    database_volume: Option<Watched>,
    backup_volume: Option<Watched>,
    database_modified: Counter<SystemTime>,
    engine_read: Counter<Bytes>,
    last_read: Duration,
    wakeups: Counter<u64>,
    throttled: Counter<Duration>,
    processors: Option<ProcessorTimes>,
    machine_read: Option<Bytes>,
    output: Output,
    evidence: Evidence,
}

impl Sampler {
    /// `has_begun` is whether the backup is running already, so that there is no "before" to look at.
    pub fn prepare(subject: Subject, has_begun: bool) -> Self {
        let mut database_volume = subject.database.as_deref().and_then(Watched::new);
        // The embedded engine's reads can be counted; a server's cannot be told from another program's.
        if !has_begun
            && subject.route != Some(Route::Embedded)
            && let Some(watched) = &mut database_volume
        {
            watched.look_for_other_readers();
            // On a slow disk, what our own last query read ahead may still be under way.
            if subject.is_our_own && watched.has_other_readers() {
                std::thread::sleep(TIME_TO_SETTLE);
                watched.look_for_other_readers();
            }
        }
        let has_no_counters = database_volume.as_ref().is_some_and(Watched::is_unseen);
        let machine_read_before = if has_no_counters && subject.is_our_own {
            machine_is_reading()
        } else {
            None
        };
        Self {
            machine_read: os::machine_read().filter(|_| machine_read_before == Some(true)),
            route: subject.route,
            client: None,
            servers: Vec::new(),
            began: Instant::now(),
            due: Duration::ZERO,
            own_cpu: None,
            is_surveyed: false,
            tally: Tally::default(),
            thread_cpu: HashMap::new(),
            computing: Computing::default(),
            database_volume,
            backup_volume: subject.backup.as_deref().and_then(Watched::new),
            database_modified: Counter::new(),
            engine_read: Counter::new(),
            last_read: Duration::ZERO,
            wakeups: Counter::new(),
            throttled: Counter::new(),
            processors: os::processor_times(),
            output: Output::default(),
            evidence: Evidence {
                machine_read_before,
                ..Evidence::default()
            },
            subject,
        }
    }

    /// `client` is gbak's process, if it is on this machine.
    pub fn begin(&mut self, client: Option<u32>) {
        self.client = client;
        self.began = Instant::now();
        self.find_servers(&[]);
        self.own_cpu = os::own_cpu_time();
    }

    fn find_servers(&mut self, holders: &[u32]) {
        let is_local = matches!(self.route, Some(Route::LocalServer | Route::LocalService));
        self.servers = if is_local {
            os::processes_named(&SERVER_NAMES)
                .iter()
                .map(|server| server.id)
                .collect()
        } else {
            Vec::new()
        };
        if self.servers.iter().any(|server| holders.contains(server)) {
            self.servers.retain(|server| holders.contains(server));
        }
        let is_unseen = |watched: &Option<Watched>| watched.as_ref().is_none_or(Watched::is_unseen);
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
                .is_some_and(Watched::may_have_other_readers),
        };
    }

    /// Given a plain path, gbak silently goes through a server that already has the file open.
    fn survey(&mut self, client: u32) {
        let holders = self
            .subject
            .database
            .as_deref()
            .and_then(os::lock_holders)
            .unwrap_or_default();
        if self.route == Some(Route::Embedded) && !holders.is_empty() && !holders.contains(&client)
        {
            self.route = Some(Route::LocalServer);
            self.engine_read = Counter::new();
        }
        let before = self.servers.clone();
        self.find_servers(&holders);
        if self.servers != before {
            self.engine_read = Counter::new();
            self.throttled = Counter::new();
        }
        if !self.servers.is_empty()
            && let Some(port) = self.subject.port
        {
            let clients = os::sockets()
                .iter()
                .filter(|socket| !socket.listening && socket.local_port == port)
                .count();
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
            _ if self.route == Some(Route::Embedded) => self.client,
            _ => None,
        }
    }

    /// Takes a sample if one is due.
    pub fn tick(&mut self, output: Output) {
        let at = self.began.elapsed();
        if at < self.due {
            return;
        }
        if at >= SURVEY_AFTER
            && !self.is_surveyed
            && let Some(client) = self.client
        {
            self.is_surveyed = true;
            self.survey(client);
            // Its cost comes once, and must not leave a gap in the samples.
            self.own_cpu = os::own_cpu_time();
        }
        let mut sample = Sample {
            at: self.began.elapsed(),
            follows_a_standstill: at >= self.due + STANDSTILL,
            ..Sample::default()
        };
        self.look_at_threads(&mut sample);
        self.look_at_disks(&mut sample);
        sample.relay_is_waiting = output.relay_is_waiting == Some(true);
        sample.bytes = output.bytes;
        sample.file_has_changed = output != self.output;
        self.output = output;
        self.tally.roles.engine_writes &= output.relay_is_waiting.is_none();
        if self.tally.samples.is_multiple_of(SLOW_COUNTERS_EVERY) {
            self.read_slow_counters();
        }
        if self.tally.samples.is_multiple_of(CENSUS_EVERY) {
            self.take_census();
        }
        self.tally.add(sample);
        self.due = self.next_due(at);
    }

    fn next_due(&self, now: Duration) -> Duration {
        let interval = (now / SAMPLES_SO_FAR).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        // An uneven beat cannot fall into step with the scheduler or a throttle.
        let by_beat = now + interval.mul_f64(0.75 + fastrand::f64() / 2.0);
        let Some((cpu_now, cpu_at_first)) = os::own_cpu_time().zip(self.own_cpu) else {
            return by_beat;
        };
        let by_budget = cpu_now
            .saturating_sub(cpu_at_first + CPU_ALLOWANCE)
            .div_f64(CPU_BUDGET);
        by_beat.max(by_budget)
    }

    fn look_at_disks(&mut self, sample: &mut Sample) {
        sample.database_device = self
            .database_volume
            .as_mut()
            .and_then(Watched::activity)
            .unwrap_or_default();
        sample.backup_device = self
            .backup_volume
            .as_mut()
            .and_then(Watched::activity)
            .unwrap_or_default();
        let modified = self
            .subject
            .database
            .as_ref()
            .and_then(|file| file.metadata().ok()?.modified().ok());
        sample.database_was_written = self.database_modified.update(modified) == Some(true);
        if let Some(has_read) = self
            .engine_read
            .update(self.engine().and_then(os::bytes_read))
        {
            if has_read {
                self.last_read = sample.at;
            }
            sample.engine_has_read = Some(sample.at - self.last_read < LONGEST_READ);
        }
        // The kernel is asked only when the answer matters, since that is the dearest look of all.
        sample.writers_may_be_paused = sample.database_device.reads
            && sample.backup_device.writes
            && os::writers_may_be_paused() != Some(false);
    }

    fn read_slow_counters(&mut self) {
        self.wakeups.update(self.client.and_then(os::wakeups));
        self.throttled
            .update(self.engine().or(self.client).and_then(os::throttled_time));
    }

    fn take_census(&mut self) {
        if let Some(client) = self.client
            && let Some(census) = os::census()
        {
            self.computing.add(self.began.elapsed(), &census, client);
        }
    }

    /// Where waits are hidden, the time that was surely spent computing is all that is known.
    fn add_computing(&mut self, observed: Duration) {
        let engine = match self.route {
            None => Engine::Unknown,
            Some(Route::Embedded) => Engine::InGbak,
            Some(route) if route.is_remote() => Engine::Elsewhere,
            Some(_) if self.evidence.other_clients == Some(false) => Engine::Alone,
            Some(_) => Engine::Shared,
        };
        let Some(bounds) = self.computing.bounds(observed, engine) else {
            return;
        };
        let time = &mut self.evidence.time;
        let unseen = time.running + time.unexplained;
        time.running = time.running.max(bounds.least).min(unseen);
        time.unexplained = unseen - time.running;
        self.evidence.waits_are_hidden = true;
        self.evidence.computing_at_most = bounds.most;
    }

    fn look_at_threads(&mut self, sample: &mut Sample) {
        let Some(client) = self.client else { return };
        let own = os::threads(client);
        let Some(main) = own.iter().find(|thread| thread.id == client).copied() else {
            return;
        };
        let mut served: Vec<Thread> = self
            .servers
            .iter()
            .flat_map(|&server| os::threads(server))
            .collect();
        // The service manager starts a thread for each backup, so older ones are other users'.
        if self.route == Some(Route::LocalService)
            && served.iter().any(|thread| thread.born >= main.born)
        {
            served.retain(|thread| thread.born >= main.born);
        }
        self.evidence.engine_seen |= !served.is_empty() || self.route == Some(Route::Embedded);
        let helpers = || {
            own.iter()
                .chain(&served)
                .filter(|thread| thread.id != client)
        };
        let count = |state| helpers().filter(|thread| thread.state == state).count();
        sample.engine_runnable = count(ThreadState::Runnable);
        sample.engine_blocked = count(ThreadState::Blocked);
        sample.client = Some(main.state);

        // Where states are hidden, a server's processor time cannot be told from other users'.
        let counted = own.iter().chain(
            served
                .iter()
                .filter(|thread| thread.state != ThreadState::Hidden),
        );
        let now: HashMap<u32, Duration> = counted.map(|thread| (thread.id, thread.cpu)).collect();
        sample.cpu = now
            .iter()
            .filter_map(|(id, cpu)| cpu.checked_sub(*self.thread_cpu.get(id)?))
            .sum();
        self.thread_cpu = now;
    }

    /// Call it before gbak is reaped, while its last counters can be read.
    pub fn finish(mut self) -> Evidence {
        let observed = self.began.elapsed();
        self.engine_read
            .update(self.engine().and_then(os::bytes_read));
        self.read_slow_counters();
        self.take_census();
        self.evidence.time = self.tally.shares();
        self.add_computing(observed);
        // What passes through a pipe is not left for a flush at the end.
        let is_piped = self.output.relay_is_waiting.is_some() || self.subject.mode.piped;
        let throttled = self
            .throttled
            .ends()
            .map(|(first, last)| last.saturating_sub(first));
        Evidence {
            samples: self.tally.samples,
            observed: observed.into(),
            flush: if is_piped {
                None
            } else {
                self.tally.flush(observed)
            },
            steal: self.processors.and_then(steal_since),
            throttled: throttled.map(|time| Share(time.div_duration_f64(observed).min(1.0))),
            wakeups: self
                .wakeups
                .ends()
                .and_then(|(first, last)| last.checked_sub(first)),
            engine_read: self
                .engine_read
                .ends()
                .and_then(|(first, last)| last.since(first)),
            machine_read: self
                .machine_read
                .and_then(|first| os::machine_read()?.since(first)),
            database_volume: self.database_volume.map(|watched| watched.finish(observed)),
            backup_volume: self.backup_volume.map(|watched| watched.finish(observed)),
            timeline: self.tally.timeline(),
            ..self.evidence
        }
    }
}

fn steal_since(first: ProcessorTimes) -> Option<Share> {
    let last = os::processor_times()?;
    let total = last
        .total
        .checked_sub(first.total)
        .filter(|&total| total > 0)?;
    Some(Share(
        last.stolen?.checked_sub(first.stolen?)? as f64 / total as f64,
    ))
}
