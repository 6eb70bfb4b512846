//! The sense of each word and phrase in `script-words.toml`.

use super::WORDS;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::compiled_in);

/// The data's comments say what each is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sense {
    Gbak,
    Backup,
    BackupBegins,
    BackupEnds,
    Restore,
    RestoreBegins,
    RestoreEnds,
    OtherWork,
    OtherWorkEnds,
    Chore,
    Begins,
    Retry,
    Ends,
    Confirmed,
    Failure,
    Trouble,
    Negation,
    ExitCode,
    Duration,
    Within,
    Between,
    Time,
    OtherTime,
    Size,
    Uncompressed,
    Room,
    Database,
    Detail,
    Filler,
    MailHeader,
    Personal,
    /// A month or a weekday.
    Calendar,
}

struct Entry {
    /// Its words, with one blank between them.
    phrase: String,
    sense: Sense,
}

pub struct Lexicon {
    /// By the first three letters, the longest first.
    entries: FxHashMap<[char; 3], Vec<Entry>>,
}

impl Lexicon {
    fn compiled_in() -> Self {
        let mut lists: BTreeMap<Sense, Vec<String>> =
            super::compiled_in(include_str!("../../reference-data/script-words.toml"));
        let calendar = WORDS.calendar.months.iter().chain(&WORDS.calendar.weekdays);
        lists.insert(
            Sense::Calendar,
            calendar.flat_map(|list| list.entries()).collect(),
        );

        let mut entries: FxHashMap<_, Vec<Entry>> = FxHashMap::default();
        for (sense, phrases) in lists {
            for phrase in phrases {
                let first_word = phrase.split([' ', '*']).next().unwrap_or_default();
                entries
                    .entry(key_of(first_word))
                    .or_default()
                    .push(Entry { phrase, sense });
            }
        }
        for alike in entries.values_mut() {
            alike.sort_by_key(|entry| std::cmp::Reverse(entry.phrase.trim_end_matches('*').len()));
        }
        Self { entries }
    }

    /// The sense of the longest phrase that `words` start with, and its number of words.
    pub fn look_up<'a>(
        &self,
        words: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<(Sense, usize)> {
        let alike = self.entries.get(&key_of(words.clone().next()?))?;
        alike
            .iter()
            .find_map(|entry| Some((entry.sense, entry.words_matched(words.clone())?)))
    }

    /// The first word of each phrase with that sense, without its ending.
    pub fn stems_of(&self, sense: Sense) -> impl Iterator<Item = &str> {
        let entries = self
            .entries
            .values()
            .flatten()
            .filter(move |entry| entry.sense == sense);
        entries.filter_map(|entry| entry.phrase.split([' ', '*']).next())
    }
}

impl Entry {
    fn words_matched<'a>(&self, mut words: impl Iterator<Item = &'a str>) -> Option<usize> {
        let mut count = 1;
        let mut letters = words.next()?.chars();
        let mut may_go_on = false;
        for wanted in self.phrase.chars() {
            match wanted {
                '*' => may_go_on = true,
                ' ' if may_go_on || letters.next().is_none() => {
                    letters = words.next()?.chars();
                    may_go_on = false;
                    count += 1;
                }
                _ if letters.next().map(lower) == Some(wanted) => {}
                _ => return None,
            }
        }
        (may_go_on || letters.next().is_none()).then_some(count)
    }
}

fn lower(letter: char) -> char {
    if letter.is_ascii() {
        letter.to_ascii_lowercase()
    } else {
        letter.to_lowercase().next().unwrap_or(letter)
    }
}

fn key_of(word: &str) -> [char; 3] {
    let mut letters = word.chars().map(lower);
    std::array::from_fn(|_| letters.next().unwrap_or(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_phrase_wins_in_any_letter_case() {
        for (text, found) in [
            ("ERFOLGREICH", Some((Sense::Ends, 1))),
            ("Erfolglos", Some((Sense::Failure, 1))),
            ("no space left", Some((Sense::Trouble, 2))),
            ("no errors", Some((Sense::Negation, 1))),
            ("Резервное копирование", Some((Sense::Backup, 2))),
            ("Копирование", Some((Sense::OtherWork, 1))),
            ("endless", None),
        ] {
            assert_eq!(LEXICON.look_up(text.split(' ')), found, "{text}");
        }
    }
}
