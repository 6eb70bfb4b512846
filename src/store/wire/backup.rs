//! An entry in `backups`.

use super::note::{NoteRecord, if_known};
use crate::model::*;
use crate::reference::Band;
use crate::verdict::{Cache, DiskVerdict, Limit, Rated};
use crate::words::Words;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BackupRecord<'a> {
    pub source: Option<Origin>,
    pub tool: Option<Tool>,
    pub status: Option<Status>,
    pub basis: Option<Basis>,
    pub database: Option<Cow<'a, str>>,
    pub started: Option<Moment>,
    pub bytes: Option<Bytes>,
    pub seconds: Option<Seconds>,
    pub at_most_seconds: Option<Seconds>,

    #[serde(skip_deserializing)]
    mb_per_s: Option<Speed>,
    #[serde(skip_deserializing)]
    at_least_mb_per_s: Option<Speed>,
    #[serde(skip_deserializing)]
    band: Option<Band>,
    #[serde(skip_deserializing)]
    limited_by: Option<Limit>,
    #[serde(skip_deserializing)]
    disk: Option<DiskVerdict>,
    #[serde(skip_deserializing)]
    cache: Option<Cache>,
    #[serde(skip_deserializing)]
    share_of_reference: Option<Share>,
    #[serde(skip_deserializing)]
    nearest_case: Option<&'static str>,
    #[serde(skip_deserializing)]
    projected_seconds: Option<Seconds>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    projected_range: Option<[Seconds; 2]>,

    pub notes: Vec<NoteRecord>,
    pub error: Option<String>,
    /// What `error` says, as data, where the words are ours.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_known")]
    failure: Option<Failure>,
    file: Option<Cow<'a, str>>,
    pub host: Option<Cow<'a, str>>,
    pub server: Option<Cow<'a, str>>,
    session: Option<Cow<'a, str>>,
    trial: Option<Trial>,
    route: Option<Route>,
    switches: Cow<'a, [String]>,
    pub mode: Mode,
    #[serde(skip_serializing_if = "Option::is_none")]
    processor_seconds: Option<Seconds>,
    pages_read: Option<u64>,
    tables: Cow<'a, [TableTime]>,
    facts: Option<Cow<'a, DatabaseFacts>>,
    evidence: Option<Cow<'a, Evidence>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    experiments: Option<Box<Experiments>>,
}

impl<'a> BackupRecord<'a> {
    pub fn of(rated: &Rated<'a>, words: &Words) -> Self {
        let backup = rated.backup;
        let figures = backup.figures();
        let cause = backup.outcome.cause();
        let projection = rated.projection();
        Self {
            source: Some(backup.origin.clone()),
            tool: Some(backup.tool),
            status: Some(backup.status()),
            basis: figures.time.basis(),
            database: backup.database.as_deref().map(Cow::from),
            started: backup.started,
            bytes: figures.size,
            seconds: figures.time.exact(),
            at_most_seconds: figures.time.upper_bound(),
            mb_per_s: backup.speed(),
            at_least_mb_per_s: backup.outcome.least_speed(),
            band: rated.band(),
            limited_by: Some(rated.limit),
            disk: Some(rated.disk),
            cache: rated.cache,
            share_of_reference: rated.share_of_reference(),
            nearest_case: rated.nearest_case().map(|case| case.label.as_str()),
            projected_seconds: projection.map(|[least, most]| (least + most) / 2.0),
            projected_range: projection,
            notes: NoteRecord::of_caveats(&rated.caveats, words),
            error: cause.map(|cause| words.say(cause)),
            failure: cause
                .filter(|cause| !matches!(cause, Failure::Said { .. }))
                .cloned(),
            file: backup.file.as_deref().map(Cow::from),
            host: backup.host().map(Cow::from),
            server: backup.server.as_deref().map(Cow::from),
            session: backup.session().map(Cow::from),
            trial: backup.trial(),
            route: backup.route(),
            switches: backup.switches().into(),
            mode: backup.mode,
            processor_seconds: backup.processor_time(),
            pages_read: backup.pages_read(),
            tables: backup.tables().into(),
            facts: backup.facts().map(Cow::Borrowed),
            evidence: backup.evidence().map(Cow::Borrowed),
            experiments: backup.experiments().cloned().map(Box::new),
        }
    }
}

impl From<BackupRecord<'_>> for Backup {
    fn from(record: BackupRecord<'_>) -> Self {
        let basis = record.basis.unwrap_or(Basis::Stated);
        let mut figures = Figures::new(
            record.bytes,
            Time::new(record.seconds, record.at_most_seconds, basis),
        );
        let mut remarks = Vec::new();
        for note in record.notes {
            recall(note, &mut figures, &mut remarks);
        }
        let cause = record.failure.or(record.error.map(failure_of));
        let details = Details {
            switches: record.switches.into_owned(),
            processor_time: record.processor_seconds,
            pages_read: record.pages_read,
            tables: record.tables.into_owned(),
            facts: record.facts.map(Cow::into_owned),
        };
        let live = Live {
            host: record.host.map(Into::into),
            session: record.session.map(Cow::into_owned),
            trial: record.trial,
            route: record.route,
            evidence: record
                .evidence
                .map(|evidence| Box::new(evidence.into_owned())),
            experiments: record.experiments,
        };
        Self {
            origin: record.source.unwrap_or_else(|| Origin::file("")),
            saved_in: None,
            server: record.server.map(Into::into),
            tool: record.tool.unwrap_or(Tool::Gbak),
            database: record.database.map(Into::into),
            file: record.file.map(Into::into),
            started: record.started,
            outcome: Outcome::new(record.status.unwrap_or(Status::Unconfirmed), figures, cause),
            mode: record.mode,
            remarks,
            details: details.shared(),
            live: live.boxed(),
        }
    }
}

/// 0.1.0 stored only the text, also where the words were its own.
fn failure_of(text: String) -> Failure {
    match text.strip_prefix("gbak ended with ") {
        Some(status) => Failure::Ended {
            status: status.to_owned(),
        },
        None => Failure::Said { text },
    }
}

/// Format 1 has some facts only as notes. All other notes follow from the figures.
fn recall(note: NoteRecord, figures: &mut Figures, remarks: &mut Vec<Remark>) {
    match &*note.code {
        "rounded" => figures.doubts.is_rounded = true,
        "estimated_size" => figures.doubts.size_is_estimated = true,
        "assumed_clock" => figures.doubts.clock_is_assumed = true,
        "copied" if figures.time == Time::Unknown => figures.time = Time::Lost,
        "ambiguous_date" => remarks.push(Remark::AmbiguousDate),
        "joined" => remarks.push(Remark::AlsoRecorded(
            note.detail.as_deref().map(Origin::parse),
        )),
        "relayed" => remarks.push(Remark::Relayed),
        "renamed" => remarks.push(Remark::Renamed),
        "displaced" => remarks.push(Remark::Displaced),
        "understood" => remarks.push(Remark::Understood(note.detail)),
        "no_facts" => remarks.push(Remark::NoFacts(note.detail)),
        _ => {}
    }
}
