//! Answers "is the disk slow?" from Firebird backups.
//!
//! Data flows one way: `measure` or `ingest` → `model` → `verdict` → `words` → `render`.

pub mod cli;
pub mod firebird;
pub mod ingest;
mod measure;
pub mod model;
#[allow(unsafe_code)]
mod os;
pub mod reference;
pub mod render;
mod store;
pub mod verdict;
pub mod words;
