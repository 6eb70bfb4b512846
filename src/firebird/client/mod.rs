//! Two ways to have a server run a statement: our own client, or Firebird's.
//!
//! Ours speaks only TCP, and on Firebird 3 and later knows only Srp users. Firebird's library does
//! all that gbak can. It is used through isql, since a static program can load no library, and a
//! 64-bit one no 32-bit library.

mod builtin;
mod credentials;
mod isql;

pub use builtin::connect as connect_by_tcp;
pub use credentials::Credentials;
pub use isql::{Isql, Silence};

use anyhow::{Context, Result};
use rsfbclient::prelude::TransactionConfiguration;
use rsfbclient::{Connection, Execute, RustFbClient};

pub enum Client {
    Builtin(Box<Connection<RustFbClient>>),
    Isql(Isql),
}

pub enum Transaction<'a> {
    Builtin(rsfbclient::Transaction<'a, RustFbClient>),
    Isql(&'a mut Isql),
}

/// How often a client waits for the server.
#[derive(Clone, Copy)]
pub struct RoundTrips {
    pub in_a_statement: u32,
    /// To begin it and to commit it.
    pub in_a_transaction: u32,
    /// Whether that holds for every version.
    pub are_certain: bool,
}

/// Its columns are taken from left to right.
#[derive(Debug)]
pub struct Row(std::vec::IntoIter<Option<String>>);

impl Row {
    /// None for a null.
    pub fn text(&mut self) -> Option<String> {
        self.0.next().flatten()
    }

    /// Large numbers come as floating point, which every dialect has.
    pub fn number(&mut self) -> Result<u64> {
        let number: f64 = self.text().context("no value")?.parse()?;
        Ok(number as u64)
    }
}

impl Client {
    /// Each query has a transaction of its own.
    pub fn rows(&mut self, query: &str) -> Result<Vec<Row>> {
        match self {
            Self::Builtin(connection) => builtin::rows(connection, query),
            Self::Isql(isql) => isql.rows(query),
        }
    }

    pub fn one_row(&mut self, query: &str) -> Result<Row> {
        self.rows(query)?.into_iter().next().context("no row")
    }

    pub fn execute(&mut self, statement: &str) -> Result<()> {
        match self {
            Self::Builtin(connection) => Ok(connection.execute(statement, ()).map(drop)?),
            Self::Isql(isql) => isql.rows(statement).map(drop),
        }
    }

    pub fn begin(&mut self) -> Result<Transaction<'_>> {
        Ok(match self {
            Self::Builtin(connection) => Transaction::Builtin(rsfbclient::Transaction::new(
                connection,
                TransactionConfiguration::default(),
            )?),
            Self::Isql(isql) => {
                isql.run("set transaction read committed record_version")?;
                Transaction::Isql(isql)
            }
        })
    }

    /// Those of isql were counted on Firebird 3. It prepares and describes every statement, a commit too.
    pub fn round_trips(&self) -> RoundTrips {
        match self {
            Self::Builtin(_) => RoundTrips {
                in_a_statement: 1,
                in_a_transaction: 2,
                are_certain: true,
            },
            Self::Isql(_) => RoundTrips {
                in_a_statement: 3,
                in_a_transaction: 5,
                are_certain: false,
            },
        }
    }
}

impl Transaction<'_> {
    pub fn execute(&mut self, statement: &str) -> Result<()> {
        match self {
            Self::Builtin(transaction) => Ok(transaction.execute_immediate(statement)?),
            Self::Isql(isql) => isql.run(statement).map(drop),
        }
    }

    pub fn commit(self) -> Result<()> {
        match self {
            Self::Builtin(transaction) => Ok(transaction.commit()?),
            Self::Isql(isql) => isql.run("commit").map(drop),
        }
    }
}
