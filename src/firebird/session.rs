//! Small pieces of work that a server does on request, so that they can be timed. None changes data.

use super::client::{Client, RoundTrips, Transaction};
use super::version::Version;
use crate::model::Obstacle;
use anyhow::Result;
use std::time::{Duration, Instant};

/// Trigger types 8194 to 8196 are a transaction's start, commit and rollback.
const SETTINGS: &str = "select cast(mon$forced_writes as integer), cast(mon$read_only as integer), \
    (select cast(count(*) as integer) from rdb$triggers \
      where rdb$trigger_type between 8194 and 8196 and coalesce(rdb$trigger_inactive, 0) = 0), \
    cast(rdb$get_context('SYSTEM', 'ENGINE_VERSION') as varchar(40)) \
    from mon$database";
const REPLICA_MODE: &str = "select cast(mon$replica_mode as integer) from mon$database";
const READ_ONLY_REPLICA: u64 = 1;
const NOTHING: &str = "execute block as begin end";

/// One attachment to a database.
pub struct Session(pub(super) Client);

/// The times of one empty transaction.
pub struct EmptyCommit {
    /// Starting it and committing it, with their round trips.
    pub both_steps: Duration,
    /// By a request between them that writes nothing.
    pub round_trip: Duration,
}

/// A transaction in which requests are timed.
pub struct Requests<'a>(Transaction<'a>);

impl Session {
    pub fn requests(&mut self) -> Result<Requests<'_>> {
        self.0.begin().map(Requests)
    }

    /// Why an empty commit would not wait for the disk, or would run the owner's own code.
    pub fn obstacle_to_commits(&mut self) -> Result<Option<Obstacle>> {
        let mut row = self.0.one_row(SETTINGS)?;
        let (is_forced, is_read_only, triggers) = (row.number()?, row.number()?, row.number()?);
        let is_a_replica = row.text().as_deref().and_then(Version::parse) >= Some(Version(4, 0))
            && self.0.one_row(REPLICA_MODE)?.number()? == READ_ONLY_REPLICA;
        Ok(if triggers > 0 {
            Some(Obstacle::Triggers)
        } else if is_read_only != 0 || is_a_replica {
            Some(Obstacle::ReadOnly)
        } else if is_forced == 0 {
            Some(Obstacle::ForcedWritesOff)
        } else {
            None
        })
    }

    /// Begins a transaction to learn its number. All users' transactions are numbered in one row.
    pub fn next_transaction(&mut self) -> Result<u64> {
        let query = "select cast(current_transaction as double precision) from rdb$database";
        self.0.one_row(query)?.number()
    }

    pub fn commit_nothing(&mut self) -> Result<EmptyCommit> {
        let start = Instant::now();
        let mut requests = self.requests()?;
        let statement = requests.time(NOTHING)?;
        requests.finish()?;
        Ok(EmptyCommit {
            both_steps: start.elapsed().saturating_sub(statement),
            round_trip: statement / self.round_trips().in_a_statement,
        })
    }

    pub fn round_trips(&self) -> RoundTrips {
        self.0.round_trips()
    }
}

impl Requests<'_> {
    pub(super) fn time(&mut self, statement: &str) -> Result<Duration> {
        let start = Instant::now();
        self.0.execute(statement)?;
        Ok(start.elapsed())
    }

    /// Has the server count, which needs nothing but its processor.
    pub fn count_to(&mut self, steps: u32) -> Result<Duration> {
        self.time(&format!(
            "execute block as declare i integer = 0; begin while (i < {steps}) do i = i + 1; end"
        ))
    }

    pub fn finish(self) -> Result<()> {
        self.0.commit()
    }
}
