//! What users keep: saved reports, recorded histories and baselines.

pub mod baseline;
pub mod history;
pub mod saved;
pub mod wire;
