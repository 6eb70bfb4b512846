//! How a backup ended, and its size and time.

use super::{Bytes, Named, Seconds, Speed, statements};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    /// Only gbak's closing line, its exit code or a file's end mark confirms success.
    Finished {
        figures: Figures,
        is_confirmed: bool,
    },
    Failed {
        cause: Option<Box<Failure>>,
        reached: Figures,
    },
    /// It began, and nothing shows that it ended.
    Incomplete { reached: Figures },
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Figures {
    pub size: Option<Bytes>,
    pub time: Time,
    pub doubts: Doubts,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Time {
    Exact(Seconds, Basis),
    /// The stamps are coarse, or also enclose other work.
    AtMost(Seconds, Basis),
    /// The file's dates are those of a copy.
    Lost,
    #[default]
    Unknown,
}

/// What makes figures less than exact.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Doubts {
    /// The source gives the size or the time with few digits.
    pub is_rounded: bool,
    pub size_is_estimated: bool,
    /// The time holds only if a file's dates are gbak's own.
    pub clock_is_assumed: bool,
}

/// Where a time came from, most trusted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Basis {
    Measured,
    Sampled,
    Statistics,
    Stamps,
    FileTimes,
    Stated,
}
impl Named for Basis {}

/// An outcome by its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Ok,
    Unconfirmed,
    Failed,
    Incomplete,
}
impl Named for Status {}

statements! {
    /// Why a backup failed.
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    pub enum Failure {
        /// In the words of gbak or the system.
        Said { text: String },
        /// gbak said nothing; `status` is in the system's words.
        Ended { status: String },
        NotStarted { program: String, reason: String },
        NothingWritten,
        ReportedByScript,
        /// All that `--anonymize` leaves of an error.
        Withheld { fault: Option<Fault> },
    }
}

/// The failures that `reference-data/errors.toml` knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Fault {
    Login,
    CannotStart,
    NoRoom,
    LogExists,
    CannotCreate,
    LockFolder,
    NoAnswer,
    ConnectionLost,
    FileInUse,
    NoFileRights,
    NotFound,
    NotADatabase,
    NoBackupRights,
    Switches,
    Damaged,
}
impl Named for Fault {}

impl Status {
    pub fn finished(self) -> bool {
        matches!(self, Self::Ok | Self::Unconfirmed)
    }
}

impl Outcome {
    /// `cause` counts only for a failure.
    pub fn new(status: Status, figures: Figures, cause: Option<Failure>) -> Self {
        match status {
            Status::Ok => Self::Finished {
                figures,
                is_confirmed: true,
            },
            Status::Unconfirmed => Self::Finished {
                figures,
                is_confirmed: false,
            },
            Status::Failed => Self::Failed {
                cause: cause.map(Box::new),
                reached: figures,
            },
            Status::Incomplete => Self::Incomplete { reached: figures },
        }
    }

    pub fn failed(cause: Failure) -> Self {
        Self::new(Status::Failed, Figures::default(), Some(cause))
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Finished {
                is_confirmed: true, ..
            } => Status::Ok,
            Self::Finished {
                is_confirmed: false,
                ..
            } => Status::Unconfirmed,
            Self::Failed { .. } => Status::Failed,
            Self::Incomplete { .. } => Status::Incomplete,
        }
    }

    /// Of a backup that did not finish, how far it got.
    pub fn figures(&self) -> Figures {
        match self {
            Self::Finished { figures, .. } => *figures,
            Self::Failed { reached, .. } | Self::Incomplete { reached } => *reached,
        }
    }

    pub fn cause(&self) -> Option<&Failure> {
        match self {
            Self::Failed { cause, .. } => cause.as_deref(),
            _ => None,
        }
    }

    /// Only a backup that finished has a speed.
    pub fn speed(&self) -> Option<Speed> {
        let Self::Finished { figures, .. } = self else {
            return None;
        };
        figures.size?.per(figures.time.exact()?)
    }

    /// What an upper bound on the time leaves of a speed.
    pub fn least_speed(&self) -> Option<Speed> {
        let Self::Finished { figures, .. } = self else {
            return None;
        };
        figures.size?.per(figures.time.upper_bound()?)
    }
}

impl Figures {
    pub fn new(size: Option<Bytes>, time: Time) -> Self {
        Self {
            size,
            time,
            doubts: Doubts::default(),
        }
    }
}

impl Time {
    /// The better of the two, if there is either.
    pub fn new(exact: Option<Seconds>, at_most: Option<Seconds>, basis: Basis) -> Self {
        match (exact, at_most) {
            (Some(time), _) => Self::Exact(time, basis),
            (None, Some(bound)) => Self::AtMost(bound, basis),
            (None, None) => Self::Unknown,
        }
    }

    pub fn exact(self) -> Option<Seconds> {
        match self {
            Self::Exact(time, _) => Some(time),
            _ => None,
        }
    }

    pub fn upper_bound(self) -> Option<Seconds> {
        match self {
            Self::AtMost(bound, _) => Some(bound),
            _ => None,
        }
    }

    pub fn basis(self) -> Option<Basis> {
        match self {
            Self::Exact(_, basis) | Self::AtMost(_, basis) => Some(basis),
            Self::Lost | Self::Unknown => None,
        }
    }
}
