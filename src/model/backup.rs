//! One backup: what was measured, and the rating that follows from it.

use super::{Bytes, Code, Evidence, Moment, Note, Seconds, Share, Speed, file_name, named_enum};
use serde::{Deserialize, Serialize};

named_enum! {
    #[derive(Default)]
    Tool {
        #[default]
        Gbak = "gbak",
        Nbackup = "nbackup",
    }
}

named_enum! {
    #[derive(Default)]
    Status {
        Ok = "ok",
        /// Nothing shows success or failure.
        #[default]
        Unconfirmed = "unconfirmed",
        Failed = "failed",
        Incomplete = "incomplete",
    }
}

named_enum! {
    /// Where the time came from, most trusted first.
    Basis {
        Measured = "measured",
        Sampled = "sampled",
        Statistics = "statistics",
        Stamps = "stamps",
        FileTimes = "file_times",
        Stated = "stated",
    }
}

named_enum! {
    Band {
        VerySlow = "very_slow",
        Slow = "slow",
        Medium = "medium",
        VeryFast = "very_fast",
    }
}

named_enum! {
    #[derive(Default)]
    Limit {
        DatabaseDisk = "database_disk",
        BackupDisk = "backup_disk",
        Disk = "disk",
        Cpu = "cpu",
        Connection = "connection",
        GarbageCollection = "garbage_collection",
        #[default]
        Unknown = "unknown",
    }
}

named_enum! {
    /// The answer to "is the disk slow?".
    #[derive(Default)]
    DiskVerdict {
        Slow = "slow",
        Suspect = "suspect",
        #[default]
        Unproven = "unproven",
        LikelyOk = "likely_ok",
        Ok = "ok",
    }
}

named_enum! {
    /// How gbak reached the database.
    Route {
        Embedded = "embedded",
        LocalServer = "local_server",
        LocalService = "local_service",
        RemoteServer = "remote_server",
        RemoteService = "remote_service",
    }
}

named_enum! {
    /// Where the database's pages came from.
    Cache {
        Cold = "cold",
        Partly = "partly",
        Warm = "warm",
    }
}

named_enum! {
    /// A backup's part in a series of runs.
    Trial {
        WarmUp = "warm_up",
        Repeat = "repeat",
        Alone = "alone",
        Stream = "stream",
    }
}

impl Status {
    pub fn finished(self) -> bool {
        matches!(self, Self::Ok | Self::Unconfirmed)
    }
}

impl Limit {
    pub fn is_disk(self) -> bool {
        matches!(self, Self::DatabaseDisk | Self::BackupDisk | Self::Disk)
    }
}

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
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Backup {
    pub source: String,
    pub tool: Tool,
    pub status: Status,
    pub basis: Option<Basis>,
    pub database: Option<String>,
    pub started: Option<Moment>,
    pub bytes: Option<Bytes>,
    pub seconds: Option<Seconds>,
    /// The time between stamps that also enclose other work.
    pub at_most_seconds: Option<Seconds>,

    // Verdicts: never read back, always worked out again.
    #[serde(skip_deserializing)]
    pub mb_per_s: Option<Speed>,
    #[serde(skip_deserializing)]
    pub at_least_mb_per_s: Option<Speed>,
    #[serde(skip_deserializing)]
    pub band: Option<Band>,
    #[serde(skip_deserializing)]
    pub limited_by: Limit,
    #[serde(skip_deserializing)]
    pub disk: DiskVerdict,
    #[serde(skip_deserializing)]
    pub cache: Option<Cache>,
    #[serde(skip_deserializing)]
    pub share_of_reference: Option<Share>,
    #[serde(skip_deserializing)]
    pub nearest_case: Option<&'static str>,
    /// For a sampled backup, the estimated time of a full one.
    #[serde(skip_deserializing)]
    pub projected_seconds: Option<Seconds>,

    pub notes: Vec<Note>,
    pub error: Option<String>,
    pub file: Option<String>,
    pub host: Option<String>,
    /// Ties a backup to the probes and conditions taken with it.
    pub session: Option<String>,
    pub trial: Option<Trial>,
    pub route: Option<Route>,
    pub switches: Vec<String>,
    pub mode: Mode,
    /// Database pages that the engine read, by gbak's own count.
    pub pages_read: Option<u64>,
    /// The slowest first.
    pub tables: Vec<TableTime>,
    pub facts: Option<Box<DatabaseFacts>>,
    pub evidence: Option<Box<Evidence>>,
}

impl Backup {
    pub fn has_note(&self, code: Code) -> bool {
        self.notes.iter().any(|note| note.code == code)
    }

    pub fn note(&mut self, code: Code, message: impl Into<std::borrow::Cow<'static, str>>) {
        self.notes.push(Note::new(code, message));
    }

    /// The database's name without host or folder.
    pub fn short_name(&self) -> Option<&str> {
        self.database.as_deref().map(file_name)
    }

    pub fn database_bytes(&self) -> Option<Bytes> {
        self.facts.as_ref()?.bytes
    }
}
