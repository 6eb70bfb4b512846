//! An entry in `restores`.

use super::note::if_known;
use crate::model::{
    Basis, Failure, Figures, Moment, Origin, Outcome, Restore, Seconds, Status, Time,
};
use crate::words::Words;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RestoreRecord {
    source: Option<Origin>,
    status: Option<Status>,
    basis: Option<Basis>,
    database: Option<String>,
    file: Option<String>,
    backup_of: Option<String>,
    host: Option<String>,
    server: Option<Arc<str>>,
    started: Option<Moment>,
    seconds: Option<Seconds>,
    at_most_seconds: Option<Seconds>,
    #[serde(skip_deserializing)]
    data_seconds: Option<Seconds>,
    index_seconds: Option<Seconds>,
    partial: bool,
    error: Option<String>,
    /// What `error` says, as data, where the words are ours.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_known")]
    failure: Option<Failure>,
}

impl RestoreRecord {
    pub fn of(restore: &Restore, words: &Words) -> Self {
        let time = restore.outcome.figures().time;
        let cause = restore.outcome.cause();
        Self {
            source: Some(restore.origin.clone()),
            status: Some(restore.outcome.status()),
            basis: time.basis(),
            database: restore.database.clone(),
            file: restore.file.clone(),
            backup_of: restore.backup_of.clone(),
            host: restore.host.clone(),
            server: restore.server.clone(),
            started: restore.started,
            seconds: time.exact(),
            at_most_seconds: time.upper_bound(),
            data_seconds: restore.data_time(),
            index_seconds: restore.index_time,
            partial: restore.is_partial,
            error: cause.map(|cause| words.say(cause)),
            failure: cause
                .filter(|cause| !matches!(cause, Failure::Said { .. }))
                .cloned(),
        }
    }
}

impl From<RestoreRecord> for Restore {
    fn from(record: RestoreRecord) -> Self {
        let time = Time::new(
            record.seconds,
            record.at_most_seconds,
            record.basis.unwrap_or(Basis::Stated),
        );
        let cause = record
            .failure
            .or(record.error.map(|text| Failure::Said { text }));
        Self {
            origin: record.source.unwrap_or_else(|| Origin::file("")),
            saved_in: None,
            server: record.server,
            host: record.host,
            database: record.database,
            file: record.file,
            backup_of: record.backup_of,
            is_partial: record.partial,
            index_time: record.index_seconds,
            started: record.started,
            outcome: Outcome::new(
                record.status.unwrap_or(Status::Unconfirmed),
                Figures::new(None, time),
                cause,
            ),
        }
    }
}
