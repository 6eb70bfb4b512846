//! What became of a backup, from what was seen of it. Pure.

use crate::firebird::fbk::could_be_whole;
use crate::firebird::transcript::Transcript;
use crate::model::*;

/// A device took about this much of a file that was written to its end. Others write to it too.
const WRITTEN_IF_WHOLE: std::ops::Range<Share> = Share(0.98)..Share(1.3);
/// It took clearly less, allowing for the part of the backup that was not watched.
const WRITTEN_IF_CUT: Share = Share(0.9);

pub struct Observation {
    pub origin: Origin,
    pub order: Order,
    pub started: Moment,
    pub ending: Ending,
    pub product: Product,
    pub elapsed: Elapsed,
    /// Empty where gbak's messages went out of our sight.
    pub transcript: Transcript,
    pub route: Option<Route>,
    pub evidence: Option<Evidence>,
    pub remarks: Vec<Remark>,
}

/// What gbak was told to do, as far as that is known.
#[derive(Default)]
pub struct Order {
    pub database: Option<String>,
    pub file: Option<String>,
    pub switches: Vec<String>,
    pub mode: Mode,
    pub facts: Option<DatabaseFacts>,
    /// Words that must not get into the record.
    pub secrets: Vec<String>,
}

pub enum Ending {
    /// gbak ended with 0.
    Succeeded,
    /// The command ended with 0, which in this case proves nothing.
    EndedQuietly,
    /// With the cause to give if gbak said none.
    Failed(Failure),
    /// We stopped it, as planned.
    Sampled,
    /// A launcher has ended, and its gbak has not.
    RunsOn,
    /// It was somebody else's process.
    Unseen,
}

#[derive(Clone, Copy)]
pub enum Product {
    /// It passed through us.
    Relayed(Bytes),
    Files(Files),
    /// Its files can be seen, and have not changed.
    Nothing,
    /// What gbak's process wrote to a pipe. It may also have written messages or pages.
    Piped {
        written: Bytes,
        is_exact: bool,
    },
    OutOfSight,
}

#[derive(Clone, Copy)]
pub struct Files {
    pub size: Bytes,
    pub is_whole: Answer,
    /// It overwrote an older file in place, and has that file's length and last bytes.
    pub ends_as_before: bool,
    pub is_removed: bool,
}

impl Files {
    pub fn new(size: Bytes, is_whole: Answer) -> Self {
        Self {
            size,
            is_whole,
            ends_as_before: false,
            is_removed: false,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Elapsed {
    Exactly(Seconds),
    /// gbak's own start or end was missed.
    AtMost(Seconds),
}

pub fn conclude(seen: Observation) -> Backup {
    let outcome = match seen.status() {
        Status::Failed => Outcome::new(Status::Failed, Figures::default(), seen.cause()),
        Status::Incomplete => Outcome::Incomplete {
            reached: Figures::default(),
        },
        finished => Outcome::new(finished, seen.figures(finished), None),
    };
    let has_finished = outcome.status().finished();
    let said = if has_finished {
        seen.transcript.details()
    } else {
        Details::default()
    };
    let ordered = Details {
        switches: seen.order.switches,
        facts: seen.order.facts,
        ..Details::default()
    };
    let evidence = if has_finished { seen.evidence } else { None };
    Backup {
        database: seen.order.database.map(Into::into),
        file: seen.order.file.map(Into::into),
        started: Some(seen.started),
        mode: seen.order.mode.or(Mode {
            workers: seen.transcript.mode().workers,
            ..Mode::default()
        }),
        remarks: if has_finished {
            seen.remarks
        } else {
            Vec::new()
        },
        details: ordered.or(said).shared(),
        live: Live {
            route: seen.route,
            evidence: evidence.map(Box::new),
            ..Live::default()
        }
        .boxed(),
        ..Backup::new(seen.origin, outcome)
    }
}

impl Observation {
    pub fn status(&self) -> Status {
        match self.ending {
            Ending::Failed(_) => Status::Failed,
            Ending::Sampled if self.size() > Some(Bytes::ZERO) => Status::Unconfirmed,
            Ending::Sampled => Status::Failed,
            Ending::RunsOn => Status::Incomplete,
            Ending::Succeeded | Ending::EndedQuietly => self.status_after_exit(),
            Ending::Unseen => self.status_by_files(),
        }
    }

    fn status_after_exit(&self) -> Status {
        let is_whole = match self.product {
            Product::Files(files) => files.is_whole,
            _ => Answer::CannotTell,
        };
        if is_whole == Answer::Yes {
            return Status::Ok;
        }
        // A script may hide gbak's exit code.
        if self.transcript.error.is_some() && !self.transcript.closed {
            return Status::Failed;
        }
        if is_whole == Answer::No || self.size() == Some(Bytes::ZERO) {
            return Status::Incomplete;
        }
        if self.transcript.closed || matches!(self.ending, Ending::Succeeded) {
            Status::Ok
        } else if matches!(self.product, Product::Nothing) {
            Status::Incomplete
        } else {
            Status::Unconfirmed
        }
    }

    fn status_by_files(&self) -> Status {
        let Product::Files(files) = self.product else {
            return Status::Incomplete;
        };
        let is_cut = match files.is_whole {
            Answer::Yes => false,
            Answer::No => true,
            Answer::CannotTell => !could_be_whole(files.size),
        };
        if is_cut {
            // gbak removes its file when it fails. A script may remove a whole one.
            let has_failed = files.is_removed && !could_be_whole(files.size);
            return if has_failed {
                Status::Failed
            } else {
                Status::Incomplete
            };
        }
        if files.ends_as_before {
            self.status_by_writes(files.size)
        } else if files.is_whole == Answer::Yes {
            Status::Ok
        } else {
            Status::Unconfirmed
        }
    }

    /// A backup killed while it overwrote a longer one leaves the old end in place, and so does a
    /// finished backup of an unchanged database. Only the finished one has flushed all of the file.
    fn status_by_writes(&self, size: Bytes) -> Status {
        let Some(evidence) = &self.evidence else {
            return Status::Unconfirmed;
        };
        let written = evidence
            .backup_volume
            .as_ref()
            .and_then(|used| used.written?.share_of(size));
        let (Elapsed::Exactly(time) | Elapsed::AtMost(time)) = self.elapsed;
        let watched = evidence.observed.over(time).min(1.0);
        match written {
            Some(share) if WRITTEN_IF_WHOLE.contains(&share) => Status::Ok,
            Some(share) if share < WRITTEN_IF_CUT * watched => Status::Incomplete,
            _ => Status::Unconfirmed,
        }
    }

    fn size(&self) -> Option<Bytes> {
        match self.product {
            Product::Relayed(size) | Product::Files(Files { size, .. }) => Some(size),
            Product::Piped { written, .. } => self.transcript.bytes.or(Some(written)),
            Product::Nothing | Product::OutOfSight => self.transcript.bytes,
        }
    }

    fn figures(&self, status: Status) -> Figures {
        let time = match (self.elapsed, self.transcript.total_time()) {
            (Elapsed::Exactly(time), _) if matches!(self.ending, Ending::Sampled) => {
                Time::Exact(time, Basis::Sampled)
            }
            (Elapsed::Exactly(time), _) => Time::Exact(time, Basis::Measured),
            (Elapsed::AtMost(_), Some(own)) => Time::Exact(own, Basis::Statistics),
            (Elapsed::AtMost(bound), None) => Time::AtMost(bound, Basis::Measured),
        };
        let doubts = match self.product {
            Product::Piped { is_exact, .. } => Doubts {
                size_is_estimated: !is_exact && self.transcript.bytes.is_none(),
                ..Doubts::default()
            },
            Product::Files(files) => Doubts {
                clock_is_assumed: files.ends_as_before && status == Status::Unconfirmed,
                ..Doubts::default()
            },
            _ => Doubts::default(),
        };
        Figures {
            size: self.size(),
            time,
            doubts,
        }
    }

    /// gbak's own words come first.
    fn cause(&self) -> Option<Failure> {
        match (&self.ending, self.transcript.cause_of_failure()) {
            (Ending::Sampled, _) => Some(Failure::NothingWritten),
            (_, Some(text)) => Some(Failure::Said {
                text: masked(text, &self.order.secrets),
            }),
            (Ending::Failed(cause), None) => Some(cause.clone()),
            (_, None) => None,
        }
    }
}

/// gbak echoes a mistyped switch in capitals. Hiding a part of a longer word would give the password away.
pub fn masked(mut text: String, secrets: &[String]) -> String {
    for secret in secrets.iter().filter(|secret| !secret.is_empty()) {
        let pattern = format!(
            r"(?i)\b{{start-half}}{}\b{{end-half}}",
            regex::escape(secret)
        );
        text = match regex::Regex::new(&pattern) {
            Ok(secret) => secret.replace_all(&text, "***").into_owned(),
            Err(_) => "***".to_owned(),
        };
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: Bytes = Bytes(MB + 512);
    const CLOSING: &str =
        "gbak:  7.500 0.100 closing file, committing, and finishing. 2048 bytes written";
    const ERROR: &str = "gbak: ERROR:cannot open Hunter2 in HUNTER2 or Hunter23";

    fn seen(ending: Ending, product: Product, said: &str) -> Observation {
        let mut transcript = Transcript::default();
        transcript.push_text(said, None);
        Observation {
            origin: Origin::Run,
            order: Order {
                secrets: vec!["Hunter2".to_owned()],
                ..Order::default()
            },
            started: Moment::now(),
            ending,
            product,
            elapsed: Elapsed::Exactly(Seconds(10.0)),
            transcript,
            route: None,
            evidence: None,
            remarks: Vec::new(),
        }
    }

    fn files(size: Bytes, is_whole: Answer) -> Product {
        Product::Files(Files::new(size, is_whole))
    }

    #[test]
    fn the_status_claims_no_more_than_was_seen() {
        let removed = |size| {
            Product::Files(Files {
                is_removed: true,
                ..Files::new(size, Answer::CannotTell)
            })
        };
        let cases = [
            (Ending::Succeeded, Product::Relayed(WHOLE), "", Status::Ok),
            (Ending::Succeeded, Product::OutOfSight, "", Status::Ok),
            (
                Ending::Succeeded,
                files(WHOLE, Answer::No),
                CLOSING,
                Status::Incomplete,
            ),
            (
                Ending::Succeeded,
                files(Bytes::ZERO, Answer::CannotTell),
                "",
                Status::Incomplete,
            ),
            (Ending::Succeeded, Product::Nothing, ERROR, Status::Failed),
            (
                Ending::EndedQuietly,
                files(WHOLE, Answer::Yes),
                ERROR,
                Status::Ok,
            ),
            (
                Ending::EndedQuietly,
                Product::OutOfSight,
                CLOSING,
                Status::Ok,
            ),
            (
                Ending::EndedQuietly,
                Product::OutOfSight,
                "",
                Status::Unconfirmed,
            ),
            (
                Ending::EndedQuietly,
                Product::Nothing,
                "",
                Status::Incomplete,
            ),
            (
                Ending::Failed(Failure::NothingWritten),
                files(WHOLE, Answer::Yes),
                CLOSING,
                Status::Failed,
            ),
            (
                Ending::RunsOn,
                files(WHOLE, Answer::Yes),
                "",
                Status::Incomplete,
            ),
            (
                Ending::Sampled,
                Product::Relayed(WHOLE),
                ERROR,
                Status::Unconfirmed,
            ),
            (
                Ending::Sampled,
                Product::Relayed(Bytes::ZERO),
                "",
                Status::Failed,
            ),
            (Ending::Unseen, files(WHOLE, Answer::Yes), "", Status::Ok),
            (
                Ending::Unseen,
                files(WHOLE, Answer::No),
                "",
                Status::Incomplete,
            ),
            (
                Ending::Unseen,
                files(WHOLE, Answer::CannotTell),
                "",
                Status::Unconfirmed,
            ),
            (
                Ending::Unseen,
                files(Bytes(MB), Answer::CannotTell),
                "",
                Status::Incomplete,
            ),
            (Ending::Unseen, removed(Bytes(MB)), "", Status::Failed),
            (Ending::Unseen, removed(WHOLE), "", Status::Unconfirmed),
        ];
        for (number, (ending, product, said, status)) in cases.into_iter().enumerate() {
            let backup = conclude(seen(ending, product, said));
            assert_eq!(backup.status(), status, "case {number}");
            assert!(
                backup.finished() || backup.figures() == Figures::default(),
                "case {number}"
            );
        }
    }

    #[test]
    fn an_overwritten_file_that_ends_as_before_is_believed_only_if_all_of_it_was_written() {
        for (share, status) in [
            (1.0, Status::Ok),
            (0.5, Status::Incomplete),
            (3.0, Status::Unconfirmed),
        ] {
            let product = Product::Files(Files {
                ends_as_before: true,
                ..Files::new(WHOLE, Answer::Yes)
            });
            let used = VolumeUse {
                written: Some(WHOLE.times(share)),
                ..VolumeUse::default()
            };
            let evidence = Evidence {
                observed: Seconds(10.0),
                backup_volume: Some(used),
                ..Evidence::default()
            };
            let backup = conclude(Observation {
                evidence: Some(evidence),
                ..seen(Ending::Unseen, product, "")
            });
            assert_eq!(backup.status(), status);
            assert_eq!(
                backup.figures().doubts.clock_is_assumed,
                status == Status::Unconfirmed
            );
        }
    }

    #[test]
    fn gbaks_own_figures_beat_a_bound_and_an_estimate() {
        let figures = |said| {
            let piped = Product::Piped {
                written: WHOLE,
                is_exact: false,
            };
            conclude(Observation {
                elapsed: Elapsed::AtMost(Seconds(10.0)),
                ..seen(Ending::Succeeded, piped, said)
            })
            .figures()
        };
        assert_eq!(
            figures(CLOSING),
            Figures::new(
                Some(Bytes(2048)),
                Time::Exact(Seconds(7.5), Basis::Statistics)
            )
        );
        assert_eq!(
            figures("").time,
            Time::AtMost(Seconds(10.0), Basis::Measured)
        );
        assert!(figures("").doubts.size_is_estimated);
    }

    #[test]
    fn the_cause_is_gbaks_own_error_without_the_password() {
        let ended = Failure::Ended {
            status: "1".to_owned(),
        };
        let cause = |said| {
            conclude(seen(Ending::Failed(ended.clone()), Product::Nothing, said))
                .outcome
                .cause()
                .cloned()
        };
        let text = "cannot open *** in *** or Hunter23".to_owned();
        assert_eq!(
            [cause(ERROR), cause("")],
            [Some(Failure::Said { text }), Some(ended.clone())]
        );
    }
}
