//! A script's lines are read only near a sign of a backup. The rest of a system's log is about other things.

use super::envelope::Unwrapped;
use crate::reference::{LEXICON, Sense};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::collections::{HashSet, VecDeque};
use std::sync::LazyLock;

/// In lines, on each side of a sign, at least.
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
    /// Those that have shown a sign.
    containers: HashSet<String>,
}

impl Reach {
    /// Whether the line is a sign, unless the last one is so near that it makes no difference.
    pub fn is_renewed_by(&self, line: &Unwrapped<'_>) -> bool {
        (self.lines_left <= REACH || line.container.is_some()) && has_sign(&line.text)
    }

    /// A sign was seen. Returns whether lines were lost since the last one, and those that were held.
    pub fn renew(&mut self, sign: &Unwrapped<'_>) -> (bool, Held) {
        self.lines_left = 2 * REACH;
        let mut held = std::mem::take(&mut self.held);
        if let Some(container) = &sign.container {
            self.containers.insert(container.clone());
            held.retain(|(_, line)| line.container == sign.container);
        }
        (std::mem::take(&mut self.has_gap), held)
    }

    /// Whether the line is within reach.
    pub fn takes(&mut self, line: &Unwrapped<'_>) -> bool {
        let is_of_another_container = line
            .container
            .as_ref()
            .is_some_and(|name| !self.containers.contains(name));
        if self.lines_left == 0 || is_of_another_container {
            return false;
        }
        self.lines_left -= 1;
        true
    }

    pub fn hold(&mut self, number: usize, line: Unwrapped<'static>) {
        if self.held.len() == REACH {
            self.held.pop_front();
            self.has_gap |= self.lines_left == 0;
        }
        self.held.push_back((number, line));
    }

    pub fn forget(&mut self) {
        self.held.clear();
    }
}
