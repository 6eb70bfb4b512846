//! Known failures of gbak and nbackup.

use crate::model::{Failure, Fault};
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Deserialize)]
struct KnownError {
    phrases: Vec<String>,
    fault: Fault,
}

#[derive(Deserialize)]
struct Table {
    errors: Vec<KnownError>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| super::compiled_in(include_str!("../../reference-data/errors.toml")));

pub fn fault_of(failure: &Failure) -> Option<Fault> {
    match failure {
        Failure::Said { text } => fault_in(&text.to_lowercase()),
        Failure::NotStarted { .. } => Some(Fault::CannotStart),
        Failure::Withheld { fault } => *fault,
        Failure::Ended { .. } | Failure::NothingWritten | Failure::ReportedByScript => None,
    }
}

fn fault_in(text: &str) -> Option<Fault> {
    let occurs = |known: &&KnownError| known.phrases.iter().any(|phrase| text.contains(phrase));
    TABLE.errors.iter().find(occurs).map(|known| known.fault)
}
