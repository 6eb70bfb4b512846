//! How a record was read from its input, for `--explain`.

use super::{Named, Origin, statements};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// The record's own.
    pub origin: Origin,
    pub reasons: Vec<Reason>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Reason {
    pub facet: Facet,
    pub rule: Rule,
    pub lines: Vec<Quote>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Quote {
    pub line: usize,
    /// Cut off before any password.
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Facet {
    Status,
    Size,
    Time,
}
impl Named for Facet {}

statements! {
    /// The rules by which a status, a size or a time is read.
    #[derive(Copy, IntoStaticStr)]
    #[strum(serialize_all = "snake_case")]
    pub enum Rule {
        RestoreError,
        ClosingLine,
        GbakError,
        WrapperLine,
        ExitCode,
        FailureWord,
        EmptyFile,
        OutputStops,
        ToolRecord,
        EndWord,
        NoEnd,
        NoWordAgainst,

        Listing,
        StatedSize,

        Statistics,
        TimeCommand,
        Period,
        SummaryStamps,
        EnclosingStamps,
        StatedTime,
        MinuteStamps,

        Prose,
        NameAndListing,
        SheetRow,
        UserPatterns,
        FileEnd,
        FileLength,
        FileTimes,
        NoRule,
    }
}

impl Explanation {
    /// For a record whose rules, of status, size and time, all read the same lines.
    pub fn of_one_place(origin: &Origin, rules: [Rule; 3], lines: &[Quote]) -> Self {
        let reason = |(&facet, rule)| Reason {
            facet,
            rule,
            lines: lines.to_vec(),
        };
        Self {
            origin: origin.clone(),
            reasons: Facet::VARIANTS.iter().zip(rules).map(reason).collect(),
        }
    }
}
