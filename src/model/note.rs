//! Caveats, each with a stable code.

use super::named_enum;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

named_enum! {
    /// Codes before `EstimatedSize` follow from the measurements; the rest record what a source said.
    Code {
        Cached = "cached",
        Small = "small",
        TooShort = "too_short",
        BeyondSurvey = "beyond_survey",
        NoDuration = "no_duration",
        NoSize = "no_size",
        UpperBound = "upper_bound",
        Piped = "piped",
        Compressed = "compressed",
        Parallel = "parallel",
        Partial = "partial",
        Sampled = "sampled",
        Nbackup = "nbackup",
        GarbageCollection = "garbage_collection",
        SameDevice = "same_device",
        MemoryVolume = "memory_volume",
        NoDevice = "no_device",
        OtherLoad = "other_load",
        BusyServer = "busy_server",
        RemoteServer = "remote_server",
        EstimatedSize = "estimated_size",
        Rounded = "rounded",
        AmbiguousDate = "ambiguous_date",
        FileTimes = "file_times",
        AssumedClock = "assumed_clock",
        Copied = "copied",
        Joined = "joined",
        Relayed = "relayed",
        Renamed = "renamed",
        Displaced = "displaced",
        NoFacts = "no_facts",
        Paced = "paced",
        NotDirect = "not_direct",
        ScratchFile = "scratch_file",
        ShortRun = "short_run",
        FailedRun = "failed_run",
        Preflight = "preflight",
        Skipped = "skipped",
        DamagedLatest = "damaged_latest",
        Unreadable = "unreadable",
        Unlike = "unlike",
    }
}

impl Code {
    /// Whether the note is a verdict, to be worked out again when a saved report is read.
    pub fn is_derived(self) -> bool {
        self < Self::EstimatedSize
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub code: Code,
    /// Holds no names, so that it survives anonymizing.
    pub message: Cow<'static, str>,
    /// The file that the note is about, or somebody else's words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl Note {
    pub fn new(code: Code, message: impl Into<Cow<'static, str>>) -> Self {
        Self { code, message: message.into(), detail: None }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()), ..self }
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        self.detail.as_ref().map_or(Ok(()), |detail| write!(f, " ({detail})"))
    }
}
