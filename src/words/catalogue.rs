//! Every statement has a message, and every message a statement.
//!
//! `cargo test --lib catalogue -- --nocapture` prints them all.

use super::{Caption, Column, ENGLISH, Label, Phrase, Title, Words};
use crate::model::{Failure, Incident, Mismatch, Rule, Statement};
use crate::verdict::{
    Advice, Age, Caveat, Concern, Count, DiskAnswer, Finding, Headline, Metric, Rating,
    RestoreResult,
};
use std::collections::BTreeSet;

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
    all
}

#[test]
fn every_statement_has_a_message() {
    let words = Words::english();
    let mut texts = BTreeSet::new();
    for statement in all_statements() {
        let key = statement.key();
        let text = words
            .try_say(&*statement)
            .unwrap_or_else(|error| panic!("{key}: {error}"));
        assert!(
            !text.contains('\n') && !text.contains("  ") && !text.contains("absent"),
            "{key}: {text}"
        );
        texts.insert((key, text));
    }
    for (key, text) in texts {
        println!("{key}: {text}");
    }
}

#[test]
fn every_message_has_a_statement() {
    let used: BTreeSet<&str> = all_statements()
        .iter()
        .map(|statement| statement.key())
        .collect();
    for line in ENGLISH
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic))
    {
        let (key, _) = line.split_once(" =").unwrap();
        assert!(
            used.contains(key) || ENGLISH.contains(&format!("{{ {key} }}")),
            "{key} is not used"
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
