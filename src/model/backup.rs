//! One backup, as it was seen.

use super::{
    Basis, Bytes, Evidence, Experiments, Figures, KB, Moment, Named, Origin, Outcome, Seconds,
    Speed, Status, file_name,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

/// Stands in for a page size that is not known.
pub const USUAL_PAGE: Bytes = Bytes(8 * KB);

/// What few backups have is boxed, and what many have alike is shared, since a history holds millions.
#[derive(Debug, Clone, PartialEq)]
pub struct Backup {
    pub origin: Origin,
    /// The report or history from which it was read back.
    pub saved_in: Option<Arc<str>>,
    /// Its host or its folder, where the input holds several servers.
    pub server: Option<Arc<str>>,
    pub tool: Tool,
    pub database: Option<Arc<str>>,
    pub file: Option<Arc<str>>,
    pub started: Option<Moment>,
    pub outcome: Outcome,
    pub mode: Mode,
    pub remarks: Vec<Remark>,
    pub details: Option<Arc<Details>>,
    pub live: Option<Box<Live>>,
}

/// What gbak's command line, its output and the database tell besides size and time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Details {
    pub switches: Vec<String>,
    /// gbak's own, as `time` reports it.
    pub processor_time: Option<Seconds>,
    /// Database pages that the engine read, by gbak's own count.
    pub pages_read: Option<u64>,
    /// The slowest first.
    pub tables: Vec<TableTime>,
    pub facts: Option<DatabaseFacts>,
}

/// What is known only of a backup that was measured while it ran.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Live {
    pub host: Option<Arc<str>>,
    /// Ties a backup to the probes and conditions taken with it.
    pub session: Option<String>,
    pub trial: Option<Trial>,
    pub route: Option<Route>,
    pub evidence: Option<Box<Evidence>>,
    pub experiments: Option<Box<Experiments>>,
}

/// Something that happened to a backup or its record, and that no figure depends on.
#[derive(Debug, Clone, PartialEq)]
pub enum Remark {
    /// Day and month could not be told apart, so there is no date.
    AmbiguousDate,
    AlsoRecorded(Option<Origin>),
    /// It came through a pipe, and we wrote it.
    Relayed,
    /// The server would have overwritten any file of the name given.
    Renamed,
    /// The name given was taken while the backup ran.
    Displaced,
    /// The server did not answer our questions, for this reason.
    NoFacts(Option<String>),
    /// The size and the time were taken from these words of a person.
    Understood(Option<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(Default, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Tool {
    #[default]
    Gbak,
    Nbackup,
}
impl Named for Tool {}

/// How gbak reached the database.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Route {
    Embedded,
    LocalServer,
    LocalService,
    RemoteServer,
    RemoteService,
}
impl Named for Route {}

/// A backup's part in a series of runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Trial {
    WarmUp,
    Repeat,
    Alone,
    Stream,
}
impl Named for Trial {}

impl Route {
    pub fn is_remote(self) -> bool {
        matches!(self, Self::RemoteServer | Self::RemoteService)
    }

    pub fn is_service(self) -> bool {
        matches!(self, Self::LocalService | Self::RemoteService)
    }
}

/// What gbak's switches do to the meaning of size over time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mode {
    pub compressed: bool,
    pub piped: bool,
    /// Metadata only, or some tables skipped.
    pub partial: bool,
    pub workers: Option<u32>,
    pub collects_garbage: Option<bool>,
}

impl Mode {
    pub fn is_parallel(self) -> bool {
        self.workers.is_some_and(|workers| workers > 1)
    }

    /// What two sources know together.
    pub fn or(self, other: Self) -> Self {
        Self {
            compressed: self.compressed || other.compressed,
            piped: self.piped || other.piped,
            partial: self.partial || other.partial,
            workers: self.workers.or(other.workers),
            collects_garbage: self.collects_garbage.or(other.collects_garbage),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TableTime {
    pub name: String,
    pub seconds: Seconds,
    pub records: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DatabaseFacts {
    pub path: Option<String>,
    pub bytes: Option<Bytes>,
    pub page_bytes: Option<Bytes>,
    pub page_buffers: Option<u32>,
    pub forced_writes: Option<bool>,
    pub on_disk_structure: Option<String>,
    pub server_version: Option<String>,
    pub other_attachments: Option<u32>,
    /// Zero if the server never sweeps by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep_interval: Option<u32>,
    /// The files that continue the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub more_files: Vec<String>,
}

impl Details {
    /// None if it holds nothing.
    pub fn shared(self) -> Option<Arc<Self>> {
        (self != Self::default()).then(|| Arc::new(self))
    }

    /// What two sources know together.
    pub fn or(self, other: Self) -> Self {
        Self {
            switches: if self.switches.is_empty() {
                other.switches
            } else {
                self.switches
            },
            processor_time: self.processor_time.or(other.processor_time),
            pages_read: self.pages_read.or(other.pages_read),
            tables: if self.tables.is_empty() {
                other.tables
            } else {
                self.tables
            },
            facts: self.facts.or(other.facts),
        }
    }
}

impl Live {
    /// None if it holds nothing.
    pub fn boxed(self) -> Option<Box<Self>> {
        (self != Self::default()).then(|| Box::new(self))
    }
}

impl Backup {
    /// A gbak backup of which nothing else is known.
    pub fn new(origin: Origin, outcome: Outcome) -> Self {
        Self {
            origin,
            saved_in: None,
            server: None,
            tool: Tool::Gbak,
            database: None,
            file: None,
            started: None,
            outcome,
            mode: Mode::default(),
            remarks: Vec::new(),
            details: None,
            live: None,
        }
    }

    pub fn status(&self) -> Status {
        self.outcome.status()
    }

    pub fn finished(&self) -> bool {
        self.status().finished()
    }

    pub fn figures(&self) -> Figures {
        self.outcome.figures()
    }

    pub fn size(&self) -> Option<Bytes> {
        self.figures().size
    }

    pub fn seconds(&self) -> Option<Seconds> {
        self.figures().time.exact()
    }

    pub fn basis(&self) -> Option<Basis> {
        self.figures().time.basis()
    }

    pub fn is_sample(&self) -> bool {
        self.basis() == Some(Basis::Sampled)
    }

    /// Whether it is known by its own file, and not by a log or a measurement.
    pub fn is_from_its_file(&self) -> bool {
        self.is_named_after_its_file() && self.session().is_none()
    }

    /// Whether `watch` measured it.
    pub fn was_watched(&self) -> bool {
        self.is_named_after_its_file() && self.session().is_some()
    }

    fn is_named_after_its_file(&self) -> bool {
        self.file.as_deref() == Some(self.origin.name())
    }

    pub fn speed(&self) -> Option<Speed> {
        self.outcome.speed()
    }

    /// The database's name without host or folder.
    pub fn short_name(&self) -> Option<&str> {
        self.database.as_deref().map(file_name)
    }

    pub fn switches(&self) -> &[String] {
        self.details
            .as_ref()
            .map_or(&[], |details| &details.switches)
    }

    pub fn processor_time(&self) -> Option<Seconds> {
        self.details.as_ref()?.processor_time
    }

    pub fn pages_read(&self) -> Option<u64> {
        self.details.as_ref()?.pages_read
    }

    pub fn tables(&self) -> &[TableTime] {
        self.details.as_ref().map_or(&[], |details| &details.tables)
    }

    pub fn facts(&self) -> Option<&DatabaseFacts> {
        self.details.as_ref()?.facts.as_ref()
    }

    pub fn database_bytes(&self) -> Option<Bytes> {
        self.facts()?.bytes
    }

    pub fn host(&self) -> Option<&str> {
        self.live.as_ref()?.host.as_deref()
    }

    pub fn session(&self) -> Option<&str> {
        self.live.as_ref()?.session.as_deref()
    }

    pub fn trial(&self) -> Option<Trial> {
        self.live.as_ref()?.trial
    }

    pub fn route(&self) -> Option<Route> {
        self.live.as_ref()?.route
    }

    pub fn evidence(&self) -> Option<&Evidence> {
        self.live.as_ref()?.evidence.as_deref()
    }

    /// No other command measures the processor.
    pub fn is_from_check(&self) -> bool {
        self.experiments()
            .is_some_and(|experiments| experiments.processor.is_some())
    }

    pub fn experiments(&self) -> Option<&Experiments> {
        self.live.as_ref()?.experiments.as_deref()
    }
}
