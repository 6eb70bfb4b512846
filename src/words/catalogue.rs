//! In each language, every statement has a message, and every message a statement.
//!
//! `cargo test --lib catalogue -- --nocapture` prints them all.

use super::notation::{UNITS, key_of_unit};
use super::{Caption, Column, Label, Language, Phrase, Term, Title, Trouble, Words};
use crate::model::{Failure, Incident, Mismatch, Rule, Statement};
use crate::verdict::{
    Advice, Age, Caveat, Concern, Count, DiskAnswer, Finding, FullName, Headline, Metric, Name,
    Rating, RestoreResult,
};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};

/// Enough for every combination of choices in one statement.
const VARIATIONS: usize = 64;

fn all_statements() -> Vec<Box<dyn Statement>> {
    fn add<T: Statement + 'static>(
        all: &mut Vec<Box<dyn Statement>>,
        samples: fn(usize) -> Vec<T>,
    ) {
        for statement in (0..VARIATIONS).flat_map(samples) {
            all.push(Box::new(statement));
        }
    }
    let mut all = Vec::new();
    add(&mut all, Headline::samples);
    add(&mut all, Rating::samples);
    add(&mut all, DiskAnswer::samples);
    add(&mut all, Finding::samples);
    add(&mut all, Advice::samples);
    add(&mut all, Caveat::samples);
    add(&mut all, Concern::samples);
    add(&mut all, Count::samples);
    add(&mut all, Age::samples);
    add(&mut all, Incident::samples);
    add(&mut all, Failure::samples);
    add(&mut all, Mismatch::samples);
    add(&mut all, RestoreResult::samples);
    add(&mut all, Rule::samples);
    add(&mut all, Metric::samples);
    add(&mut all, Title::samples);
    add(&mut all, Column::samples);
    add(&mut all, Label::samples);
    add(&mut all, Phrase::samples);
    add(&mut all, Caption::samples);
    add(&mut all, Name::samples);
    add(&mut all, FullName::samples);
    add(&mut all, Trouble::samples);
    add(&mut all, Term::samples);
    all
}

fn keys_of_notation() -> Vec<String> {
    let mut keys = Vec::from(UNITS.map(key_of_unit));
    keys.extend(["decimal-mark", "date-format"].map(str::to_owned));
    keys
}

fn translations() -> impl Iterator<Item = &'static Words> {
    let all = Language::all().iter();
    all.filter(|language| language.code != "en")
        .map(Language::words)
}

/// Each message's key, and the lines that it is written on.
fn messages_of(language: &Language) -> BTreeMap<&'static str, String> {
    let mut messages = BTreeMap::<_, String>::new();
    let mut key = "";
    for line in language
        .messages
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        if line.starts_with(char::is_alphabetic) {
            key = line.split_once(" =").unwrap().0;
        }
        *messages.entry(key).or_default() += line;
    }
    messages.remove("");
    messages
}

#[test]
fn every_statement_has_a_message() {
    for words in Language::all().iter().map(Language::words) {
        let code = words.language.code;
        let mut texts = BTreeSet::new();
        for statement in all_statements() {
            let key = statement.key();
            let text = words
                .try_say(&*statement)
                .unwrap_or_else(|error| panic!("{code} {key}: {error}"));
            assert!(
                !text.contains('\n') && !text.contains("  ") && !text.contains("absent"),
                "{code} {key}: {text}"
            );
            texts.insert((key, text));
        }
        for key in keys_of_notation() {
            assert!(words.bundle.has_message(&key), "{code} has no {key}");
        }
        for (key, text) in texts {
            println!("{code} {key}: {text}");
        }
    }
}

#[test]
fn every_message_has_a_statement() {
    let mut used = BTreeSet::from_iter(keys_of_notation());
    used.extend(
        all_statements()
            .iter()
            .map(|statement| statement.key().to_owned()),
    );
    for language in Language::all() {
        for key in messages_of(language).into_keys() {
            assert!(
                used.contains(key) || language.messages.contains(&format!("{{ {key} }}")),
                "{} {key} is not used",
                language.code
            );
        }
    }
}

/// A variant that is left out would fall to the default, and say something else without any error.
#[test]
fn a_translation_has_every_variant_and_variable() {
    let part = Regex::new(r"\[([a-z_0-9]+)\]|\$[a-z_]+").unwrap();
    let plurals = ["[one]", "[other]", "[1]"];
    let english = messages_of(Language::english());
    for words in translations() {
        let own = messages_of(words.language);
        // With the messages that it refers to.
        let whole = |key: &str| {
            let mut text = own[key].clone();
            for _ in 0..2 {
                for (other, source) in &own {
                    text = text.replace(&format!("{{ {other} }}"), source);
                }
            }
            text
        };
        for (key, source) in english.iter().filter(|(key, _)| own.contains_key(*key)) {
            let translated = whole(key);
            for part in part.find_iter(source).map(|found| found.as_str()) {
                assert!(
                    translated.contains(part) || plurals.contains(&part),
                    "{} {key} lacks {part}",
                    words.language.code
                );
            }
        }
    }
}

#[test]
fn commands_and_options_are_not_translated() {
    let typed = Regex::new(r"`[^`]+`|\B--?[a-z][a-z-]*").unwrap();
    let typed_in = |text: &str| {
        BTreeSet::from_iter(typed.find_iter(text).map(|found| found.as_str().to_owned()))
    };
    for words in translations() {
        for statement in all_statements() {
            let text = words.say(&*statement);
            assert_eq!(
                typed_in(&text),
                typed_in(&Words::english().say(&*statement)),
                "{text}"
            );
        }
    }
}

#[test]
fn stored_english_is_told_as_its_statement_is() {
    for words in translations() {
        for trouble in Trouble::samples(0) {
            let stored = format!("C:/a.log: {trouble}");
            let told = format!("C:/a.log: {}", words.say(&trouble));
            assert_eq!(words.trouble(&stored), told);
        }
        for term in Term::samples(0) {
            assert_eq!(words.term(&Words::english().say(&term)), words.say(&term));
        }
        let foreign = "backup: I/O error during \"read\": true";
        assert_eq!(
            (&*words.trouble(foreign), &*words.term(foreign)),
            (foreign, foreign)
        );
    }
}

#[test]
fn findings_advice_and_caveats_are_short_whole_sentences() {
    const MOST_WORDS: usize = 25;
    let words = Words::english();
    for statement in all_statements() {
        if ["Finding-", "Advice-", "Caveat-"]
            .iter()
            .any(|kind| statement.key().starts_with(kind))
        {
            let text = words.say(&*statement);
            assert!(text.ends_with('.'), "{text}");
            assert!(
                text.split(". ")
                    .all(|sentence| sentence.split(' ').count() <= MOST_WORDS),
                "{text}"
            );
        }
    }
}
