//! The files of one backup: a single file, or the parts of a split one.

use super::fbk::{Body, Header, PART_LABEL};
use crate::model::{Answer, Bytes, Quantity, Seconds};
use chrono::{FixedOffset, Local, NaiveDateTime};
use std::fs::File;
use std::time::{Duration, SystemTime};

/// The header's date is taken before attaching, and the file is made after.
pub const TIME_TO_ATTACH: Seconds = Seconds(2.5);
/// The header's date is cut to whole seconds, and a file system's clock can lag.
pub const CLOCK_SLACK: Seconds = Seconds(1.0);
/// How long after the header's whole second gbak starts, where nothing shows it.
pub const USUAL_LEAD: Seconds = Seconds(0.5);
/// A slow attach moves a long backup's time by too little to matter.
const NEGLIGIBLE_SHARE: f64 = 0.02;

/// One file, however it is held.
pub trait Member {
    fn length(&self) -> Option<Bytes>;
    fn header(&self) -> Option<&Header>;
    fn created(&self) -> Option<SystemTime>;
    fn modified(&self) -> Option<SystemTime>;
    fn open(&self) -> Option<File>;
}

/// In the order of their parts.
pub struct FileSet<'a, M>(Vec<&'a M>);

/// The size of a backup whose files have these lengths. Each part of a split one begins with a label.
pub fn size_of(lengths: &[Bytes]) -> Bytes {
    let label = if lengths.len() > 1 {
        PART_LABEL
    } else {
        Bytes::ZERO
    };
    lengths.iter().map(|&length| length - label).sum()
}

impl<'a, M: Member> FileSet<'a, M> {
    pub fn new(members: &'a [M]) -> Self {
        let mut members = Vec::from_iter(members);
        let number = |member: &M| Some(member.header()?.part?.number);
        members.sort_by_key(|member| number(member).unwrap_or(u32::MAX));
        Self(members)
    }

    pub fn first(&self) -> Option<&'a M> {
        self.0.first().copied()
    }

    pub fn header(&self) -> Option<&'a Header> {
        self.0.iter().find_map(|member| member.header())
    }

    pub fn size(&self) -> Option<Bytes> {
        let lengths: Vec<Bytes> = self
            .0
            .iter()
            .map(|member| member.length())
            .collect::<Option<_>>()?;
        Some(size_of(&lengths))
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.0.iter().filter_map(|member| member.modified()).max()
    }

    pub fn created(&self) -> Option<SystemTime> {
        self.0.iter().filter_map(|member| member.created()).min()
    }

    /// Whether every part is there and the last one ends properly.
    pub fn is_whole(&self) -> Answer {
        let parts = self.header().and_then(|header| header.part);
        if parts.is_some_and(|part| part.of as usize != self.0.len()) {
            return Answer::No;
        }
        let files: Option<Vec<File>> = self.0.iter().map(|member| member.open()).collect();
        match (files, self.header()) {
            (None, _) => Answer::CannotTell,
            (Some(_), None) => Answer::No,
            (Some(files), Some(header)) => {
                let ends_properly = Body::new(files, header)
                    .and_then(|mut body| body.ends_properly(header, body.size()));
                ends_properly.map_or(Answer::CannotTell, Answer::from)
            }
        }
    }

    /// `zone` is gbak's, if not this machine's.
    pub fn start(&self, zone: Option<FixedOffset>) -> Option<Start> {
        instant_of(self.header()?.started?, zone).map(Start)
    }
}

/// None in the hour that a clock change repeats.
pub fn instant_of(clock: NaiveDateTime, zone: Option<FixedOffset>) -> Option<SystemTime> {
    Some(match zone {
        Some(zone) => clock.and_local_timezone(zone).single()?.into(),
        None => clock.and_local_timezone(Local).single()?.into(),
    })
}

/// The whole second that a backup's header names.
#[derive(Clone, Copy)]
pub struct Start(SystemTime);

impl Start {
    /// Negative for an earlier time.
    pub fn until(self, time: SystemTime) -> Seconds {
        match time.duration_since(self.0) {
            Ok(later) => later.into(),
            Err(earlier) => -Seconds::from(earlier.duration()),
        }
    }

    pub fn plus(self, lead: Seconds) -> Option<SystemTime> {
        self.0
            .checked_add(Duration::try_from_secs_f64(lead.value()).ok()?)
    }
}

/// How long after the header's second gbak started, if the file was born with its backup.
/// `birth` and `end` count from that second.
pub fn lead_of_an_original(birth: Seconds, end: Seconds) -> Option<Seconds> {
    let is_original = -CLOCK_SLACK <= birth && birth <= TIME_TO_ATTACH + end * NEGLIGIBLE_SHARE;
    is_original.then(|| birth.max(Seconds::ZERO).min(Seconds(1.0)))
}
