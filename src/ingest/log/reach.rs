//! A script's lines are read only near a sign of a backup. The rest of a system's log is about other things.

use super::envelope::Unwrapped;
use crate::reference::{LEXICON, Sense};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::collections::VecDeque;
use std::sync::LazyLock;

/// In lines, on each side of a sign.
const REACH: usize = 60;
const OTHER_SIGNS: [&str; 6] = [
    ".fbk",
    ".gbk",
    ".nbk",
    ".fdb",
    "time elapsed",
    "so no speed",
];
/// Shorter stems are parts of too many other words.
const SHORTEST_STEM: usize = 4;

static SIGNS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let senses = [
        Sense::Gbak,
        Sense::Backup,
        Sense::BackupBegins,
        Sense::BackupEnds,
        Sense::Restore,
    ];
    let mut signs: Vec<String> = OTHER_SIGNS.map(str::to_owned).into();
    for stem in senses
        .into_iter()
        .flat_map(|sense| LEXICON.stems_of(sense))
        .filter(|stem| stem.len() >= SHORTEST_STEM)
    {
        if stem.is_ascii() {
            signs.push(stem.to_owned());
        } else {
            // The search knows the cases of ASCII only. Without its first letter, a stem matches a capitalized word.
            signs.extend([stem.chars().skip(1).collect(), stem.to_uppercase()]);
        }
    }
    let mut builder = AhoCorasick::builder();
    builder
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::ContiguousNFA));
    builder
        .build(signs)
        .expect("a few short words are far from any limit")
});

pub fn has_sign(line: &str) -> bool {
    SIGNS.is_match(line)
}

type Held = VecDeque<(usize, Unwrapped<'static>)>;

#[derive(Default)]
pub struct Reach {
    lines_left: usize,
    /// The latest lines out of reach, in case a sign follows them.
    held: Held,
    has_gap: bool,
}

impl Reach {
    /// A sign was seen. Returns whether lines were lost since the last one, and those that were held.
    pub fn renew(&mut self) -> (bool, Held) {
        self.lines_left = REACH;
        (
            std::mem::take(&mut self.has_gap),
            std::mem::take(&mut self.held),
        )
    }

    /// Whether one more line is within reach.
    pub fn takes_one(&mut self) -> bool {
        let is_within = self.lines_left > 0;
        self.lines_left = self.lines_left.saturating_sub(1);
        is_within
    }

    pub fn hold(&mut self, number: usize, line: Unwrapped<'static>) {
        if self.held.len() == REACH {
            self.held.pop_front();
            self.has_gap = true;
        }
        self.held.push_back((number, line));
    }

    pub fn forget(&mut self) {
        self.held.clear();
    }
}
