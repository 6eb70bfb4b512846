//! Answers "is the disk slow?" from Firebird backups.
//!
//! Data flows one way: `measure` or `ingest` → `model` → `verdict` → `render`.

pub mod firebird;
pub mod ingest;
pub mod measure;
pub mod model;
pub mod os;
pub mod reference;
pub mod store;
pub mod verdict;
