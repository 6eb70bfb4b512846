//! What got in the way of measuring or reading.

use super::{Named, Obstacle, statements};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

statements! {
    /// Only `detail` may hold a name or somebody else's words: `--anonymize` drops it.
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Incident {
        UnreadableInput { detail: Option<String> },
        UnreadableRow { detail: Option<String> },
        DamagedLatest { detail: Option<String> },
        DamagedRecord { detail: Option<String> },
        MoreDamagedRecords { count: usize },
        /// Under `--fleet`, a folder in which nothing was found.
        EmptyServer { detail: Option<String> },
        /// Under `--fleet`, a folder whose records speak against one server.
        CrowdedFolder { detail: Option<String> },
        SecondSizeColumn { detail: Option<String> },
        /// A file with nothing but a report of ours that is not for reading again.
        OwnReport { detail: Option<String> },
        /// A person gives sizes and times, and nothing shows which belong together.
        SeveralFigures { sizes: String, times: String, arguments: String },
        UndatedLeftOut { count: usize },
        NonePassesFilter { count: usize },

        SampleSkipped { detail: Option<String> },
        ReadTestSkipped { detail: Option<String> },
        WriteTestSkipped { detail: Option<String> },
        CommitTestSkipped { obstacle: Obstacle },
        DatabaseFileNotHere,
        SamplesUnlike,

        FailedRun { detail: Option<String> },
        FailedBackups { side: Side, count: usize },
        ShortRuns,
        PacedTests,
        TestsOfMemory,

        VolumeNearlyFull { place: Place },
        BusyDisk { place: Place },
        BusyProcessor,
        SelinuxEnforcing,
        FewOpenFiles,

        /// A note in a saved report, known only by its code and its text.
        Stored { code: String, message: String, detail: Option<String> },
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Side {
    Before,
    After,
}
impl Named for Side {}

/// What a measured volume holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Place {
    Database,
    Backup,
    WorkingFolder,
}
impl Named for Place {}

impl Incident {
    /// The stable code of its note.
    pub fn code(&self) -> &str {
        match self {
            Self::UnreadableInput { .. } | Self::UnreadableRow { .. } => "unreadable",
            Self::DamagedLatest { .. } => "damaged_latest",
            Self::EmptyServer { .. } => "empty_server",
            Self::CrowdedFolder { .. } => "crowded_folder",
            Self::DamagedRecord { .. }
            | Self::MoreDamagedRecords { .. }
            | Self::SecondSizeColumn { .. }
            | Self::OwnReport { .. }
            | Self::UndatedLeftOut { .. }
            | Self::NonePassesFilter { .. }
            | Self::SampleSkipped { .. }
            | Self::ReadTestSkipped { .. }
            | Self::WriteTestSkipped { .. }
            | Self::CommitTestSkipped { .. }
            | Self::DatabaseFileNotHere => "skipped",
            Self::SeveralFigures { .. } => "several_figures",
            Self::SamplesUnlike => "unlike",
            Self::FailedRun { .. } | Self::FailedBackups { .. } => "failed_run",
            Self::ShortRuns => "short_run",
            Self::PacedTests => "paced",
            Self::TestsOfMemory => "not_direct",
            Self::VolumeNearlyFull { .. }
            | Self::BusyDisk { .. }
            | Self::BusyProcessor
            | Self::SelinuxEnforcing
            | Self::FewOpenFiles => "preflight",
            Self::Stored { code, .. } => code,
        }
    }

    pub fn is_unreadable(&self) -> bool {
        self.code() == "unreadable"
    }

    pub fn is_an_empty_server(&self) -> bool {
        matches!(self, Self::EmptyServer { .. })
    }

    pub fn may_hide_the_latest(&self) -> bool {
        matches!(
            self.code(),
            "damaged_latest" | "empty_server" | "crowded_folder"
        )
    }

    pub fn without_detail(mut self) -> Self {
        if let Self::UnreadableInput { detail }
        | Self::UnreadableRow { detail }
        | Self::DamagedLatest { detail }
        | Self::DamagedRecord { detail }
        | Self::EmptyServer { detail }
        | Self::CrowdedFolder { detail }
        | Self::SecondSizeColumn { detail }
        | Self::OwnReport { detail }
        | Self::SampleSkipped { detail }
        | Self::ReadTestSkipped { detail }
        | Self::WriteTestSkipped { detail }
        | Self::FailedRun { detail }
        | Self::Stored { detail, .. } = &mut self
        {
            *detail = None;
        }
        self
    }
}
