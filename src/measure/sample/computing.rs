//! Where waits are hidden, how much gbak and the server computed. Pure: it sees only censuses.
//!
//! A server also computes for its other users, so the backup's part is known only between bounds.

use super::tally::rounded_share;
use crate::firebird::install::SERVER_NAMES;
use crate::model::Share;
use crate::os::{Process, Thread};
use std::collections::HashMap;
use std::time::Duration;

/// The server starts a thread for a new client or a service within this time.
const TIME_TO_ATTACH: Duration = Duration::from_secs(1);
/// A server with no other client is taken to work for gbak up to this many times gbak's own time.
/// The rest may be a sweep, or users who came by shared memory.
const SERVER_TO_CLIENT: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Gbak,
    /// A server's thread that was born with gbak.
    Newcomer,
    Server,
}

/// What each thread had used when first seen, and when last seen.
struct Use {
    owner: Owner,
    first: Duration,
    last: Duration,
}

#[derive(Default)]
pub struct Computing {
    /// By number and birth, since a number is used again.
    threads: HashMap<(u32, Duration), Use>,
    /// The first and the last census that had gbak in it.
    period: Option<(Duration, Duration)>,
    /// Jobs that start together get their threads together.
    has_seen_another_gbak: bool,
}

#[derive(Debug, PartialEq)]
pub struct Bounds {
    pub least: Share,
    /// None unless the engine was seen.
    pub most: Option<Share>,
}

impl Computing {
    pub fn add(&mut self, at: Duration, census: &[(Process, Vec<Thread>)], gbak: u32) {
        let own = census.iter().find(|(process, _)| process.id == gbak);
        let Some(start) =
            own.and_then(|(_, threads)| threads.iter().map(|thread| thread.born).min())
        else {
            return;
        };
        let is_first = self.period.is_none();
        self.period.get_or_insert((at, at)).1 = at;
        for (process, threads) in census {
            self.has_seen_another_gbak |= process.name == "gbak" && process.id != gbak;
            for thread in threads {
                let owner = if process.id == gbak {
                    Owner::Gbak
                } else if !SERVER_NAMES.contains(&process.name.as_str()) {
                    continue;
                } else if (start..start + TIME_TO_ATTACH).contains(&thread.born) {
                    Owner::Newcomer
                } else {
                    Owner::Server
                };
                let first = if is_first { thread.cpu } else { Duration::ZERO };
                let known = self.threads.entry((thread.id, thread.born));
                known
                    .or_insert(Use {
                        owner,
                        first,
                        last: first,
                    })
                    .last = thread.cpu;
            }
        }
    }

    fn used_by(&self, owner: Owner) -> impl Iterator<Item = Duration> {
        let own = self
            .threads
            .values()
            .filter(move |used| used.owner == owner);
        own.map(|used| used.last.saturating_sub(used.first))
    }

    /// Of the `observed` time. `engine` tells whose work the server's is.
    pub fn bounds(&self, observed: Duration, engine: Engine) -> Option<Bounds> {
        let (first, last) = self.period.filter(|(first, last)| last > first)?;
        let gbak: Duration = self.used_by(Owner::Gbak).sum();
        let of_server = || {
            self.used_by(Owner::Newcomer)
                .chain(self.used_by(Owner::Server))
        };
        let server: Duration = of_server().sum();
        let newcomer = self
            .used_by(Owner::Newcomer)
            .max()
            .filter(|_| !self.has_seen_another_gbak)
            .unwrap_or_default();
        let (least, most) = match engine {
            Engine::InGbak => (gbak, Some(gbak)),
            Engine::Elsewhere => (gbak, None),
            _ if of_server().next().is_none() => (gbak, None),
            Engine::Unknown => (gbak + newcomer, None),
            Engine::Shared => (gbak + newcomer, Some(gbak + server)),
            Engine::Alone => {
                let for_gbak = newcomer.max(server.min(gbak * SERVER_TO_CLIENT));
                (gbak + for_gbak, Some(gbak + server))
            }
        };
        let share =
            |time: Duration, of: Duration| rounded_share(time.div_duration_f64(of).min(1.0));
        Some(Bounds {
            least: share(least, observed),
            most: most.map(|most| share(most, last - first)),
        })
    }
}

/// Where the database is read.
#[derive(Clone, Copy)]
pub enum Engine {
    InGbak,
    /// In a server on this machine that has no other client.
    Alone,
    /// In one that has, or may have.
    Shared,
    Elsewhere,
    Unknown,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::ThreadState;

    /// Over ten seconds, each thread of (process, second of birth, seconds used). gbak is born at 100.
    fn bounds(threads: &[(&str, u64, u64)], engine: Engine) -> (f64, Option<f64>) {
        let mut computing = Computing::default();
        for at in [0, 10] {
            let entry = |(&(name, born, used), id): (&(&str, u64, u64), u32)| {
                let process = Process {
                    id,
                    parent: 0,
                    name: name.to_owned(),
                    arguments: Vec::new(),
                    started: None,
                };
                let thread = Thread {
                    id,
                    state: ThreadState::Hidden,
                    cpu: Duration::from_secs(7 + used * at / 10),
                    born: Duration::from_secs(born),
                };
                (process, vec![thread])
            };
            let census: Vec<_> = threads.iter().zip(1..).map(entry).collect();
            computing.add(Duration::from_secs(at), &census, 1);
        }
        let found = computing.bounds(Duration::from_secs(10), engine).unwrap();
        (found.least.0, found.most.map(|most| most.0))
    }

    #[test]
    fn other_users_work_is_not_counted_as_the_backups() {
        let beside_a_query = [("gbak", 100, 1), ("firebird", 5, 8), ("other", 100, 9)];
        assert_eq!(bounds(&beside_a_query, Engine::Shared), (0.1, Some(0.9)));
        assert_eq!(bounds(&beside_a_query, Engine::Alone), (0.3, Some(0.9)));
        let beside_a_job = [("gbak", 100, 0), ("gbak", 100, 0), ("firebird", 100, 9)];
        assert_eq!(bounds(&beside_a_job, Engine::Shared), (0.0, Some(0.9)));
        let beside_a_later_client = [("gbak", 100, 0), ("fbserver", 100, 1), ("fbserver", 104, 6)];
        assert_eq!(
            bounds(&beside_a_later_client, Engine::Shared),
            (0.1, Some(0.7))
        );
    }

    #[test]
    fn a_services_own_thread_counts_and_an_unseen_server_sets_no_upper_bound() {
        let service = [("gbak", 100, 0), ("firebird", 100, 9)];
        assert_eq!(bounds(&service, Engine::Shared), (0.9, Some(0.9)));
        assert_eq!(bounds(&service, Engine::Elsewhere), (0.0, None));
        assert_eq!(bounds(&service[..1], Engine::Alone), (0.0, None));
    }
}
