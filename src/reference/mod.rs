//! `reference-data/`, compiled in and typed.

mod errors;
mod lexicon;
mod method;
mod names;
mod words;

pub use errors::*;
pub use lexicon::*;
pub use method::*;
pub use names::*;
pub use words::*;

/// fio jobs that match the built-in probe.
pub const FIO_BACKUP_JOBS: &str = include_str!("../../reference-data/fio/backup.fio");
/// The deep-queue jobs that `--profile server` adds.
pub const FIO_SERVER_JOBS: &str = include_str!("../../reference-data/fio/server.fio");

fn compiled_in<T: serde::de::DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("reference data is checked by the tests")
}
