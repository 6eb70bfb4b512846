//! Word lists in the languages of Firebird's users.

use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static WORDS: LazyLock<Words> =
    LazyLock::new(|| super::compiled_in(include_str!("../../reference-data/words.toml")));

/// Whole words and word beginnings, in lower case.
#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub struct WordList {
    whole: Vec<String>,
    beginnings: Vec<String>,
}

impl From<Vec<String>> for WordList {
    fn from(words: Vec<String>) -> Self {
        let (beginnings, whole): (Vec<_>, Vec<_>) =
            words.into_iter().partition(|word| word.ends_with('*'));
        let beginnings = beginnings
            .iter()
            .map(|word| word.trim_end_matches('*').to_owned())
            .collect();
        Self { whole, beginnings }
    }
}

impl WordList {
    pub fn has(&self, word: &str) -> bool {
        let first = word.as_bytes().first();
        let opens_alike = |known: &&String| known.as_bytes().first() == first;
        self.whole
            .iter()
            .filter(opens_alike)
            .any(|whole| whole == word)
            || self
                .beginnings
                .iter()
                .filter(opens_alike)
                .any(|beginning| word.starts_with(beginning))
    }

    /// As the data spells them.
    pub fn entries(&self) -> impl Iterator<Item = String> {
        let beginnings = self.beginnings.iter().map(|word| format!("{word}*"));
        self.whole.iter().cloned().chain(beginnings)
    }

    /// Whether any word of a lower-case text is in the list.
    pub fn occurs_in(&self, text: &str) -> bool {
        words_of(text).any(|word| self.has(word))
    }
}

pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

#[derive(Deserialize)]
pub struct Words {
    pub units: UnitWords,
    pub calendar: CalendarWords,
    pub sheet: SheetWords,
    pub names: NameWords,
}

#[derive(Deserialize)]
pub struct NameWords {
    pub jobs: WordList,
}

#[derive(Deserialize)]
pub struct UnitWords {
    pub bytes: WordList,
    pub kilobytes: WordList,
    pub megabytes: WordList,
    pub gigabytes: WordList,
    pub terabytes: WordList,
    pub milliseconds: WordList,
    pub seconds: WordList,
    pub minutes: WordList,
    pub hours: WordList,
    pub days: WordList,
}

#[derive(Deserialize)]
pub struct CalendarWords {
    pub months: [WordList; 12],
    pub weekdays: [WordList; 7],
    pub morning: Vec<String>,
    pub afternoon: Vec<String>,
    /// Minutes east of UTC.
    pub zones: BTreeMap<String, i32>,
}

#[derive(Deserialize)]
pub struct SheetWords {
    pub ignored: WordList,
    pub size: WordList,
    pub duration: WordList,
    pub end: WordList,
    pub start: WordList,
    pub date: WordList,
    pub time: WordList,
    pub operation: WordList,
    pub yes: WordList,
    pub no: WordList,
    pub status: WordList,
    pub remark: WordList,
    pub database: WordList,
    pub server: WordList,
    pub summary_row: WordList,
}
