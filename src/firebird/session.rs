//! Small pieces of work that a server does on request, so that they can be timed. None changes data.

use super::version::Version;
use crate::model::Obstacle;
use anyhow::{Context, Result};
use rsfbclient::prelude::TransactionConfiguration;
use rsfbclient::{Connection, FromRow, Queryable, RustFbClient, Transaction};
use std::time::{Duration, Instant};

/// Trigger types 8194 to 8196 are a transaction's start, commit and rollback.
const SETTINGS: &str = "select cast(mon$forced_writes as integer), cast(mon$read_only as integer), \
    (select cast(count(*) as integer) from rdb$triggers \
      where rdb$trigger_type between 8194 and 8196 and coalesce(rdb$trigger_inactive, 0) = 0), \
    cast(rdb$get_context('SYSTEM', 'ENGINE_VERSION') as varchar(40)) \
    from mon$database";
const REPLICA_MODE: &str = "select cast(mon$replica_mode as integer) from mon$database";
const READ_ONLY_REPLICA: i64 = 1;
const NOTHING: &str = "execute block as begin end";

/// One attachment to a database.
pub struct Session(pub(super) Connection<RustFbClient>);

/// The times of one empty transaction.
pub struct EmptyCommit {
    /// Starting it and committing it, which is two round trips.
    pub both_steps: Duration,
    /// A request between them that writes nothing.
    pub round_trip: Duration,
}

/// A transaction in which requests are timed.
pub struct Requests<'a>(Transaction<'a, RustFbClient>);

impl Session {
    pub(super) fn one_row<Row: FromRow + 'static>(&mut self, query: &str) -> Result<Row> {
        self.0.query_first(query, ())?.context("no row")
    }

    pub fn requests(&mut self) -> Result<Requests<'_>> {
        let transaction = Transaction::new(&mut self.0, TransactionConfiguration::default())?;
        Ok(Requests(transaction))
    }

    /// Why an empty commit would not wait for the disk, or would run the owner's own code.
    pub fn obstacle_to_commits(&mut self) -> Result<Option<Obstacle>> {
        let (is_forced, is_read_only, triggers, version): (i64, i64, i64, String) =
            self.one_row(SETTINGS)?;
        let is_a_replica = Version::parse(&version) >= Some(Version(4, 0))
            && self.one_row::<(i64,)>(REPLICA_MODE)? == (READ_ONLY_REPLICA,);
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
        let (number,): (f64,) =
            self.one_row("select cast(current_transaction as double precision) from rdb$database")?;
        Ok(number as u64)
    }

    pub fn commit_nothing(&mut self) -> Result<EmptyCommit> {
        let start = Instant::now();
        let mut requests = self.requests()?;
        let round_trip = requests.time(NOTHING)?;
        requests.finish()?;
        Ok(EmptyCommit {
            both_steps: start.elapsed().saturating_sub(round_trip),
            round_trip,
        })
    }
}

impl Requests<'_> {
    /// A statement takes one round trip this way, and several if it is prepared first.
    pub(super) fn time(&mut self, statement: &str) -> Result<Duration> {
        let start = Instant::now();
        self.0.execute_immediate(statement)?;
        Ok(start.elapsed())
    }

    /// Has the server count, which needs nothing but its processor.
    pub fn count_to(&mut self, steps: u32) -> Result<Duration> {
        self.time(&format!(
            "execute block as declare i integer = 0; begin while (i < {steps}) do i = i + 1; end"
        ))
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.commit()?)
    }
}
