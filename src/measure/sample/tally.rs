//! Charges each moment of a backup to what it was waiting for. Pure: it sees only samples.
//!
//! A server's threads cannot be told apart, so they are judged by elimination: while gbak sleeps,
//! the thread that serves it must be doing what all the busy threads are doing. If they differ,
//! the moment is "mixed" and proves nothing.

use crate::model::{Bytes, Seconds, Share, Slice, TimeShares};
use crate::os::{InFlight, ThreadState};
use std::time::Duration;

const MOST_SLICES: usize = 24;
const NARROWEST_SLICE: Duration = Duration::from_millis(250);
/// A file that stands still for this many of its usual gaps is no longer waiting for reads.
const STALL_GAPS: u32 = 5;
/// One write to a slow disk can outlast several samples.
const WRITE_ECHO: Duration = Duration::from_secs(1);

/// What does not change during a backup.
#[derive(Debug, Clone, Copy, Default)]
pub struct Roles {
    /// gbak's own thread reads the database: the embedded engine.
    pub client_reads: bool,
    /// Another thread than gbak's own may write the backup file, as the service manager's does.
    pub engine_writes: bool,
    pub skips_garbage: bool,
    /// Another program was reading the database's device.
    pub shares_reads: bool,
    /// A volume with no counters, such as NFS, may be what a blocked thread waits for.
    pub database_is_unseen: bool,
    pub backup_is_unseen: bool,
}

/// One look at the system.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    pub at: Duration,
    /// Nothing is known of the time since the last sample.
    pub follows_a_standstill: bool,
    /// gbak's main thread.
    pub client: Option<ThreadState>,
    pub engine_runnable: usize,
    pub engine_blocked: usize,
    /// Processor time that client and engine used since the last sample.
    pub cpu: Duration,
    pub database_device: InFlight,
    pub backup_device: InFlight,
    pub database_was_written: bool,
    /// Whether the engine's own counter of reads moved, where it can be seen.
    pub engine_has_read: Option<bool>,
    pub writers_may_be_paused: bool,
    pub relay_is_waiting: bool,
    pub bytes: Option<Bytes>,
    pub file_has_changed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Charge {
    Processor,
    Read,
    Write,
    DatabaseWrite,
    EitherDisk,
    Mixed,
    Unexplained,
    Hidden,
}

/// To a thousandth, since samples tell no more.
pub fn rounded_share(part: f64) -> Share {
    Share((part * 1000.0).round() / 1000.0)
}

/// Seconds for each charge.
#[derive(Debug, Clone, Copy, Default)]
struct Account {
    charged: [f64; 8],
    cpu: f64,
    bytes: Option<Bytes>,
}

impl Account {
    fn plus(self, other: &Self) -> Self {
        Self {
            charged: std::array::from_fn(|charge| self.charged[charge] + other.charged[charge]),
            cpu: self.cpu + other.cpu,
            bytes: self
                .bytes
                .into_iter()
                .chain(other.bytes)
                .reduce(|a, b| a + b),
        }
    }

    fn total(&self) -> f64 {
        self.charged.iter().sum()
    }

    /// Time spent ready to run but not running was spent waiting for a processor, whatever withheld it.
    fn shares(&self) -> TimeShares {
        let [
            processor,
            read,
            write,
            database_write,
            either,
            mixed,
            unexplained,
            hidden,
        ] = self.charged;
        let share = |seconds: f64| rounded_share(seconds / self.total().max(f64::MIN_POSITIVE));
        let running = processor.min(self.cpu);
        let running_unseen = hidden.min((self.cpu - processor).max(0.0));
        TimeShares {
            running: share(running + running_unseen),
            cpu_wait: share(processor - running),
            read_wait: share(read),
            write_wait: share(write),
            database_write_wait: share(database_write),
            disk_wait: share(either),
            mixed: share(mixed),
            unexplained: share(unexplained + hidden - running_unseen),
        }
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    pub roles: Roles,
    pub samples: u64,
    last: Sample,
    last_charge: Option<Charge>,
    /// When the file last changed, and the time before that.
    changes: [Duration; 2],
    change_count: u32,
    database_written: Option<Duration>,
    slices: Vec<Account>,
    /// The slices are the narrowest width times two to this power.
    doublings: u32,
}

impl Tally {
    pub fn add(&mut self, sample: Sample) {
        if sample.file_has_changed {
            self.changes = [sample.at, self.changes[0]];
            self.change_count += 1;
        }
        if sample.database_was_written {
            self.database_written = Some(sample.at);
        }
        let mut account = Account {
            cpu: sample.cpu.as_secs_f64(),
            ..Account::default()
        };
        let charge = self.charge(&sample);
        account.charged[charge as usize] = sample.at.saturating_sub(self.last.at).as_secs_f64();
        account.bytes = sample
            .bytes
            .zip(self.last.bytes)
            .map(|(now, before)| now - before);

        let width = (NARROWEST_SLICE * (1 << self.doublings)).as_secs_f64();
        match self.slices.last_mut().filter(|slice| slice.total() < width) {
            Some(slice) => *slice = slice.plus(&account),
            None => self.slices.push(account),
        }
        if self.slices.len() > MOST_SLICES {
            self.slices = self
                .slices
                .chunks(2)
                .map(|pair| pair.iter().fold(Account::default(), Account::plus))
                .collect();
            self.doublings = (self.doublings + 1).min(24);
        }
        self.last = sample;
        self.last_charge = Some(charge);
        self.samples += 1;
    }

    fn charge(&self, sample: &Sample) -> Charge {
        match (
            sample.client,
            sample.engine_runnable > 0,
            sample.engine_blocked > 0,
        ) {
            _ if sample.follows_a_standstill => Charge::Unexplained,
            _ if sample.relay_is_waiting => Charge::Write,
            (Some(ThreadState::Blocked), ..) => self.blocked(sample, self.roles.client_reads, true),
            (Some(ThreadState::Runnable), ..) => Charge::Processor,
            (Some(ThreadState::Hidden), ..) => Charge::Hidden,
            (None, ..) | (_, false, false) => Charge::Unexplained,
            (_, true, false) => Charge::Processor,
            (_, false, true) => self.blocked(sample, true, self.roles.engine_writes),
            (_, true, true) => Charge::Mixed,
        }
    }

    /// A blocked thread counts against a device only while that device has matching work in flight.
    fn blocked(&self, sample: &Sample, uses_database: bool, writes_backup: bool) -> Charge {
        let reading =
            uses_database && sample.database_device.reads && sample.engine_has_read != Some(false);
        let writing = writes_backup && sample.backup_device.writes;
        let was_written = self
            .database_written
            .is_some_and(|at| sample.at - at < WRITE_ECHO);
        let writing_database = uses_database && was_written && sample.database_device.writes;
        let usual_gap = self.changes[0]
            .checked_div(self.change_count)
            .unwrap_or(NARROWEST_SLICE);
        let is_stalled = sample.at - self.changes[0] >= usual_gap * STALL_GAPS;
        let reads_are_ours = !self.roles.shares_reads || sample.engine_has_read.is_some();
        let is_still_flushing = self.last_charge == Some(Charge::Write) && !sample.file_has_changed;
        match (reading, writing) {
            _ if uses_database && self.roles.database_is_unseen && !is_stalled => {
                Charge::Unexplained
            }
            _ if writes_backup && self.roles.backup_is_unseen => Charge::Unexplained,
            // On one disk, the backup's own writes look the same; only collecting garbage makes the other likelier.
            _ if writing_database && !((reading || writing) && self.roles.skips_garbage) => {
                Charge::DatabaseWrite
            }
            (true, true) if is_stalled && !reads_are_ours => Charge::Write,
            // Until the kernel pauses writers, a write only fills the cache and does not block.
            (true, true) if sample.writers_may_be_paused || is_stalled => Charge::EitherDisk,
            (true, _) => Charge::Read,
            (false, true) => Charge::Write,
            // Emptying a disk's own cache is not counted among its requests in flight.
            (false, false) if writes_backup && is_still_flushing => Charge::Write,
            (false, false) => Charge::Unexplained,
        }
    }

    pub fn shares(&self) -> TimeShares {
        self.slices
            .iter()
            .fold(Account::default(), Account::plus)
            .shares()
    }

    /// From the last write to `end`. Cutting the file to length, after the flush, counts as a change too.
    pub fn flush(&self, end: Duration) -> Option<Seconds> {
        let [last, before] = self.changes;
        let is_the_cut =
            end.saturating_sub(last) < NARROWEST_SLICE && last - before > NARROWEST_SLICE;
        (before > Duration::ZERO).then(|| {
            end.saturating_sub(if is_the_cut { before } else { last })
                .into()
        })
    }

    pub fn timeline(&self) -> Vec<Slice> {
        let mut until = 0.0;
        let slice = |account: &Account| {
            until += account.total();
            let speed = account
                .bytes
                .map(|bytes| bytes.per(Seconds(account.total())).unwrap_or_default());
            Slice {
                until: Seconds((until * 1000.0).round() / 1000.0),
                mb_per_s: speed,
                time: account.shares(),
            }
        };
        self.slices.iter().map(slice).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const READS: InFlight = InFlight {
        reads: true,
        writes: false,
    };
    const WRITES: InFlight = InFlight {
        reads: false,
        writes: true,
    };

    fn tallied(roles: Roles, count: u32, sample: Sample) -> Tally {
        let mut tally = Tally {
            roles,
            ..Tally::default()
        };
        (1..=count).for_each(|tick| {
            tally.add(Sample {
                at: Duration::from_millis(100) * tick,
                ..sample
            })
        });
        tally
    }

    fn through_a_server() -> Sample {
        Sample {
            client: Some(ThreadState::Asleep),
            file_has_changed: true,
            ..Sample::default()
        }
    }

    #[test]
    fn another_users_wait_is_not_charged_to_the_backup() {
        let sample = Sample {
            engine_runnable: 1,
            engine_blocked: 1,
            database_device: READS,
            ..through_a_server()
        };
        assert_eq!(
            tallied(Roles::default(), 50, sample).shares().mixed,
            Share(1.0)
        );
        let alone = Sample {
            engine_runnable: 0,
            ..sample
        };
        assert_eq!(
            tallied(Roles::default(), 50, alone).shares().read_wait,
            Share(1.0)
        );
    }

    #[test]
    fn a_wait_that_no_device_accounts_for_stays_unexplained() {
        let sample = Sample {
            engine_blocked: 1,
            ..through_a_server()
        };
        assert_eq!(
            tallied(Roles::default(), 50, sample).shares().unexplained,
            Share(1.0)
        );
    }

    #[test]
    fn a_wait_on_a_network_volume_is_not_charged_to_the_other_disk() {
        let embedded = Roles {
            client_reads: true,
            ..Roles::default()
        };
        let blocked = Sample {
            client: Some(ThreadState::Blocked),
            ..through_a_server()
        };
        for (roles, sample) in [
            (
                Roles {
                    backup_is_unseen: true,
                    ..embedded
                },
                Sample {
                    database_device: READS,
                    ..blocked
                },
            ),
            (
                Roles {
                    database_is_unseen: true,
                    ..embedded
                },
                Sample {
                    backup_device: WRITES,
                    ..blocked
                },
            ),
        ] {
            assert_eq!(tallied(roles, 50, sample).shares().unexplained, Share(1.0));
        }
    }

    #[test]
    fn a_flush_is_not_blamed_on_a_disk_that_others_read() {
        let roles = Roles {
            engine_writes: true,
            shares_reads: true,
            ..Roles::default()
        };
        let flush = Sample {
            engine_blocked: 1,
            database_device: READS,
            backup_device: WRITES,
            file_has_changed: false,
            ..through_a_server()
        };
        assert!(tallied(roles, 200, flush).shares().write_wait > Share(0.9));
    }

    #[test]
    fn ready_but_not_running_is_waiting_for_a_processor() {
        let sample = Sample {
            client: Some(ThreadState::Runnable),
            cpu: Duration::from_millis(20),
            ..Sample::default()
        };
        let time = tallied(Roles::default(), 50, sample).shares();
        assert_eq!((time.running, time.cpu_wait), (Share(0.2), Share(0.8)));
    }

    #[test]
    fn memory_stays_flat_over_twelve_hours() {
        let tally = tallied(Roles::default(), 12 * 36_000, through_a_server());
        assert!(tally.slices.capacity() <= 2 * MOST_SLICES);
        assert_eq!(
            tally.timeline().last().unwrap().until,
            Seconds(12.0 * 3600.0)
        );
    }
}
