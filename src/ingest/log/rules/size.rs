//! The size of a backup. Scripts also print the sizes of the database, of archives and of older backups.

use super::{Case, Entry, Read, answers};
use crate::firebird::file_set;
use crate::ingest::listing::{BACKUP_EXTENSIONS, Listing};
use crate::ingest::log::event::Kind;
use crate::ingest::log::setting::Step;
use crate::ingest::sentence::has_extension;
use crate::ingest::stamp::Stamp;
use crate::model::{Bytes, Rule, Seconds, Tool, file_name};

/// A file's last change and a script's stamp of the end are at most this far apart.
const SAME_END: Seconds = Seconds(180.0);

#[derive(Debug, Clone, Copy)]
pub struct Measure {
    pub size: Bytes,
    pub is_rounded: bool,
}

pub(super) const RULES: &[Entry<Measure>] = &[
    Entry {
        rule: Rule::ClosingLine,
        apply: closing_line,
        sample: "gbak:closing file, committing, and finishing. 512 bytes written",
    },
    Entry {
        rule: Rule::Listing,
        apply: listing,
        sample: "gbak -b a.fdb a.fbk\n-rw-r--r-- 1 fb fb 6442450944 Mar 18 02:10 a.fbk",
    },
    Entry {
        rule: Rule::WrapperLine,
        apply: wrapper_line,
        sample: "gbakmeter: a.fdb: 10.2 MB/s, SLOW (6.0 GB in 10 min)",
    },
    Entry {
        rule: Rule::StatedSize,
        apply: stated_size,
        sample: "gbak -b a.fdb a.fbk\nDatabase size: 9 GB\nBackup size: 6 GB",
    },
];

/// The first exact size, or else the first.
pub fn size_of(case: &Case<'_>) -> Option<(Rule, Read<Measure>)> {
    let exact = answers(RULES, case).find(|(_, read)| !read.value.is_rounded);
    exact.or_else(|| answers(RULES, case).next())
}

fn closing_line(case: &Case<'_>) -> Option<Read<Measure>> {
    let output = case.setting.run.output.as_ref()?;
    Some(Read::at(
        Measure {
            size: output.transcript.bytes?,
            is_rounded: false,
        },
        output.closing_line?,
    ))
}

fn wrapper_line(case: &Case<'_>) -> Option<Read<Measure>> {
    let (line, rated) = case.setting.run.rated()?;
    Some(Read::at(
        Measure {
            size: rated.figures.size?,
            is_rounded: true,
        },
        line,
    ))
}

/// The backup's own files, in a listing before the next backup of the same database.
fn listing(case: &Case<'_>) -> Option<Read<Measure>> {
    let run = case.setting.run;
    let is_before_next_night =
        |step: &Step<'_>| !matches!(step, Step::Run(other) if !run.is_other_step_than(other));
    let listings = case
        .setting
        .after()
        .take_while(is_before_next_night)
        .filter_map(|step| match step {
            Step::Event(event, holder) => match &event.kind {
                Kind::Listing(listing) if is_fresh(case, listing) => {
                    Some((&**listing, event.line, std::ptr::eq(holder, run)))
                }
                _ => None,
            },
            Step::Run(_) => None,
        });
    let mut parts = Vec::new();
    for file in run.files() {
        parts.push(
            listings
                .clone()
                .find(|(listing, ..)| listing.name.eq_ignore_ascii_case(file_name(file)))?,
        );
    }
    if run.files().is_empty() {
        let extensions: &[&str] = if run.tool() == Tool::Nbackup {
            &["nbk"]
        } else {
            &BACKUP_EXTENSIONS
        };
        parts
            .extend(listings.filter(|(listing, _, is_own)| {
                *is_own && has_extension(&listing.name, extensions)
            }));
        parts.dedup_by_key(|(listing, ..)| listing.name.as_str());
        if parts.len() > 1 {
            return None;
        }
    }
    let lengths: Vec<Bytes> = parts.iter().map(|(listing, ..)| listing.size).collect();
    let is_rounded = parts.iter().any(|(listing, ..)| listing.is_rounded);
    Some(Read {
        value: Measure {
            size: file_set::size_of(&lengths),
            is_rounded,
        },
        lines: [parts.first()?.1, parts.last()?.1],
    })
}

/// A file that was not written when the backup ended is an older one, left by a failure.
fn is_fresh(case: &Case<'_>, listing: &Listing) -> bool {
    let Some(modified) = listing.modified.filter(|modified| modified.time.is_some()) else {
        return true;
    };
    let is_near = |from: Stamp, to| from.until(to).is_some_and(|span| span.seconds < SAME_END);
    match (case.edges.end, case.edges.span()) {
        (Some(end), _) if is_near(modified, end.stamp) || is_near(end.stamp, modified) => true,
        // The parts of a split backup, and a backup that was then packed, were closed before the end.
        (_, Some((start, end, span))) if !end.is_direct || case.setting.run.files().len() > 1 => {
            is_near(modified, start.stamp)
                || start
                    .stamp
                    .until(modified)
                    .is_some_and(|age| age.seconds <= span.seconds)
        }
        (end, _) => end.is_none_or(|end| !end.is_direct),
    }
}

/// After an archiver has run, a size is likely the archive's.
fn stated_size(case: &Case<'_>) -> Option<Read<Measure>> {
    let run = case.setting.run;
    let mut may_be_packed = run.mode().piped || run.is_chained();
    for event in run.trail() {
        match event.kind {
            Kind::Size(stated) if stated.is_unpacked || !may_be_packed => {
                return Some(Read::at(
                    Measure {
                        size: stated.size,
                        is_rounded: stated.is_rounded,
                    },
                    event.line,
                ));
            }
            Kind::Gap => break,
            _ => may_be_packed |= event.is_other_work(),
        }
    }
    None
}
