//! Format 1: the JSON form of a report, to and from the model.
//!
//! Verdicts and sentences are written for the report's readers. They are never read back.

mod backup;
mod details;
mod note;
mod others;
mod restore;

pub use backup::BackupRecord;
pub use details::{add_from_details, backup_from_details, details, details_of_backup};
pub use note::NoteRecord;
pub use others::{BenchmarkRecord, ComparisonRecord, ProbeRecord};
pub use restore::RestoreRecord;

use crate::model::{
    Backup, CommitTest, Conditions, Difference, Explanation, Facet, Measurements, Moment, Origin,
    Quote,
};
use crate::verdict::{
    Change, CrossCheck, DiskVerdict, History, Judged, Parts, Recommendation, Streams, Summary,
    Verdict,
};
use crate::words::Words;
use serde::{Deserialize, Serialize, Serializer};

/// The version that this release writes.
pub const FORMAT: u32 = 1;

#[derive(Serialize)]
struct ConclusionRecord {
    headline: String,
    finding: String,
    confidence: String,
    next_step: String,
    disk: Option<DiskVerdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Parts>,
    outcome: Option<Verdict>,
    recommendation: Option<Recommendation>,
}

/// `render/recognize.rs` knows a report by its first four fields.
#[derive(Serialize)]
pub struct Outgoing<'a> {
    format: u32,
    created: Option<Moment>,
    host: Option<&'a str>,
    conclusion: ConclusionRecord,
    backups: Backups<'a>,
    restores: Vec<RestoreRecord>,
    probes: Vec<ProbeRecord>,
    commits: &'a [CommitTest],
    benchmarks: Vec<BenchmarkRecord>,
    comparisons: Vec<ComparisonRecord>,
    differences: &'a [Difference],
    conditions: &'a [Conditions],
    notes: Vec<NoteRecord>,
    changes: Vec<&'a Change>,
    databases: &'a [History],
    summaries: &'a [Summary],
    streams: Option<&'a Streams>,
    cross_check: Option<&'a CrossCheck>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    explanations: Vec<ReasonRecord<'a>>,
}

/// An entry in `explanations`.
#[derive(Serialize)]
struct ReasonRecord<'a> {
    source: &'a Origin,
    of: Facet,
    rule: &'static str,
    lines: &'a [Quote],
}

fn reasons_of(explanation: &Explanation) -> impl Iterator<Item = ReasonRecord<'_>> {
    explanation.reasons.iter().map(|reason| ReasonRecord {
        source: &explanation.origin,
        of: reason.facet,
        rule: reason.rule.into(),
        lines: &reason.lines,
    })
}

/// Written one at a time, since there may be millions.
struct Backups<'a>(&'a Judged<'a>, &'a Words);

impl Serialize for Backups<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(judged, words) = self;
        serializer.collect_seq(
            judged
                .backups
                .iter()
                .map(|backup| BackupRecord::of(backup, words)),
        )
    }
}

impl<'a> Outgoing<'a> {
    pub fn of(judged: &'a Judged<'a>, words: &'a Words) -> Self {
        let measured = judged.measured;
        let conclusion = &judged.conclusion;
        Self {
            format: FORMAT,
            created: measured.created,
            host: measured.host.as_deref(),
            conclusion: ConclusionRecord {
                headline: words.say(&conclusion.headline),
                finding: words.say_all(&conclusion.findings),
                confidence: words.say_all(conclusion.answer.as_slice()),
                next_step: words.say(&conclusion.advice),
                disk: conclusion.disk,
                parts: conclusion.parts.clone(),
                outcome: conclusion.compared.map(|(verdict, _)| verdict),
                recommendation: conclusion
                    .compared
                    .map(|(_, recommendation)| recommendation),
            },
            backups: Backups(judged, words),
            restores: measured
                .restores
                .iter()
                .map(|restore| RestoreRecord::of(restore, words))
                .collect(),
            probes: measured
                .probes
                .iter()
                .map(|probe| ProbeRecord::of(probe, words))
                .collect(),
            commits: &measured.commits,
            benchmarks: measured
                .benchmarks
                .iter()
                .map(|run| BenchmarkRecord::of(run, words))
                .collect(),
            comparisons: judged
                .comparisons
                .iter()
                .map(|each| ComparisonRecord::of(each, words))
                .collect(),
            differences: &measured.differences,
            conditions: &measured.conditions,
            notes: measured
                .incidents
                .iter()
                .map(|incident| NoteRecord::of_incident(incident, words))
                .collect(),
            changes: judged
                .databases
                .iter()
                .flat_map(|history| &history.changes)
                .collect(),
            databases: &judged.databases,
            summaries: &judged.summaries,
            streams: judged.streams.as_ref(),
            cross_check: judged
                .cross_check
                .as_ref()
                .filter(|_| !measured.probes.is_empty()),
            explanations: measured.explanations.iter().flat_map(reasons_of).collect(),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Incoming {
    pub format: Option<u32>,
    created: Option<Moment>,
    host: Option<String>,
    backups: Vec<IncomingBackup>,
    restores: Vec<RestoreRecord>,
    probes: Vec<ProbeRecord>,
    commits: Vec<CommitTest>,
    benchmarks: Vec<BenchmarkRecord>,
    comparisons: Vec<ComparisonRecord>,
    differences: Vec<Difference>,
    conditions: Vec<Conditions>,
    notes: Vec<NoteRecord>,
}

/// Takes its smaller form as soon as it is read.
#[derive(Deserialize)]
#[serde(from = "BackupRecord<'static>")]
struct IncomingBackup(Backup);

impl From<BackupRecord<'_>> for IncomingBackup {
    fn from(record: BackupRecord<'_>) -> Self {
        Self(record.into())
    }
}

impl From<Incoming> for Measurements {
    fn from(report: Incoming) -> Self {
        Self {
            created: report.created,
            host: report.host,
            backups: report
                .backups
                .into_iter()
                .map(|IncomingBackup(backup)| backup)
                .collect(),
            restores: report.restores.into_iter().map(Into::into).collect(),
            explanations: Vec::new(),
            probes: report.probes.into_iter().map(Into::into).collect(),
            commits: report.commits,
            benchmarks: report.benchmarks.into_iter().map(Into::into).collect(),
            pairings: report.comparisons.into_iter().map(Into::into).collect(),
            differences: report.differences,
            conditions: report.conditions,
            incidents: report.notes.into_iter().map(Into::into).collect(),
        }
    }
}
