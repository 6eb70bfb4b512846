//! Known failures of gbak and nbackup.

use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Deserialize)]
pub struct KnownError {
    phrases: Vec<String>,
    pub cause: String,
    pub fix: String,
}

#[derive(Deserialize)]
struct Table {
    errors: Vec<KnownError>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| super::compiled_in(include_str!("../../reference-data/errors.toml")));

pub fn known_error(message: &str) -> Option<&'static KnownError> {
    let message = message.to_lowercase();
    let matches = |known: &&KnownError| {
        known.cause.to_lowercase() == message || known.phrases.iter().any(|phrase| message.contains(phrase))
    };
    TABLE.errors.iter().find(matches)
}
