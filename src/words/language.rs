//! The languages of reports: one for each file in `languages`, named by its code.

use super::Words;
use std::sync::OnceLock;

pub struct Language {
    pub code: &'static str,
    pub(super) messages: &'static str,
    words: OnceLock<Words>,
}

include!(concat!(env!("OUT_DIR"), "/languages.rs"));

impl Language {
    const fn new(code: &'static str, messages: &'static str) -> Self {
        Self {
            code,
            messages,
            words: OnceLock::new(),
        }
    }

    pub fn all() -> &'static [Self] {
        &ALL
    }

    pub fn english() -> &'static Self {
        Self::of_locale("en").expect("en.ftl is one of the files")
    }

    /// By the start of a name such as `ru`, `pt-BR` or `pt_BR.UTF-8`.
    pub fn of_locale(locale: &str) -> Option<&'static Self> {
        let code = locale.trim().split(['_', '-', '.', '@']).next()?;
        ALL.iter()
            .find(|language| language.code.eq_ignore_ascii_case(code))
    }

    /// None if reports do not come in the system's language.
    pub fn of_the_system() -> Option<&'static Self> {
        // Scripts set this to get English, and it outranks LANGUAGE, which the library puts first.
        if let Ok("C" | "C.UTF-8" | "POSIX") = std::env::var("LC_ALL").as_deref() {
            return None;
        }
        Self::of_locale(&sys_locale::get_locale()?)
    }

    /// Whether some message holds these words.
    pub fn has_wording(&self, words: &str) -> bool {
        self.messages.contains(words)
    }

    /// The messages are parsed at their first use.
    pub fn words(&'static self) -> &'static Words {
        self.words.get_or_init(|| Words::parse(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locale_names_its_language_in_any_spelling() {
        let code = |locale| Language::of_locale(locale).map(|language| language.code);
        assert_eq!(["RU", "ru_RU.UTF-8", "ru "].map(code), [Some("ru"); 3]);
        assert_eq!(["pt-BR", "pt_PT@euro"].map(code), [Some("pt"); 2]);
        assert_eq!(["", "C.UTF-8", "rue_UA", "de"].map(code), [None; 4]);
    }
}
