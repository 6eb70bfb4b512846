//! The `details` column of a CSV report: the fields of format 1 that the other columns lack.

use super::{BackupRecord, BenchmarkRecord, ComparisonRecord, ProbeRecord, RestoreRecord};
use crate::model::{
    Backup, DatabaseFacts, Evidence, Experiments, Measurements, Mode, Route, Seconds, Trial,
};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
struct BackupDetails<'a> {
    session: Option<&'a str>,
    trial: Option<Trial>,
    route: Option<Route>,
    switches: &'a [String],
    mode: Mode,
    processor_seconds: Option<Seconds>,
    pages_read: Option<u64>,
    facts: Option<&'a DatabaseFacts>,
    evidence: Option<Evidence>,
    experiments: Option<&'a Experiments>,
}

pub fn details_of_backup(backup: &Backup) -> String {
    // Of a backup from a log, the `notes` column tells all that matters but its command and its workers.
    let has_command = backup.mode.collects_garbage.is_some() || backup.processor_time().is_some();
    if backup.live.is_none() && !backup.mode.is_parallel() && !has_command {
        return String::new();
    }
    details(&BackupDetails {
        session: backup.session(),
        trial: backup.trial(),
        route: backup.route(),
        switches: backup.switches(),
        mode: backup.mode,
        processor_seconds: backup.processor_time(),
        pages_read: backup.pages_read(),
        facts: backup.facts(),
        evidence: backup.evidence().map(|evidence| Evidence {
            timeline: Vec::new(),
            ..evidence.clone()
        }),
        experiments: backup.experiments(),
    })
}

pub fn details(record: &impl Serialize) -> String {
    let mut fields = serde_json::to_value(record).unwrap_or_default();
    if let Value::Object(fields) = &mut fields {
        fields.retain(|name, value| !value.is_null() && name != "notes");
    }
    fields.to_string()
}

/// For the columns to fill in the rest.
pub fn backup_from_details(details: Option<&str>) -> serde_json::Result<BackupRecord<'static>> {
    details.map_or(Ok(BackupRecord::default()), serde_json::from_str)
}

/// Adds a record of any other kind, which its details hold whole.
pub fn add_from_details(
    kind: &str,
    details: &str,
    measured: &mut Measurements,
) -> serde_json::Result<()> {
    match kind {
        "restore" => measured
            .restores
            .push(serde_json::from_str::<RestoreRecord>(details)?.into()),
        "probe" => measured
            .probes
            .push(serde_json::from_str::<ProbeRecord>(details)?.into()),
        "commits" => measured.commits.push(serde_json::from_str(details)?),
        "benchmark" => measured
            .benchmarks
            .push(serde_json::from_str::<BenchmarkRecord>(details)?.into()),
        "comparison" => measured
            .pairings
            .push(serde_json::from_str::<ComparisonRecord>(details)?.into()),
        _ => {}
    }
    Ok(())
}
