//! One line of a script, a sheet or a person, as words with their senses.
//!
//! `claims` tells what it says happened, and `figures` what sizes and durations it gives.

mod claims;
mod figures;

pub use claims::{Act, Claim, Subject};
pub use figures::{Figure, Value};

use crate::model::file_name;
use crate::reference::{LEXICON, Sense};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    /// A word, or a phrase that has one sense.
    Word(Option<Sense>),
    /// Digits, with any marks between them: a count, a size, a date.
    Number,
    /// Digits with a colon between them.
    Clock,
    /// Its words mean nothing: a folder may be called "errors".
    Path,
    /// What ends a label: a colon, a closing bracket, a dash.
    Colon,
    /// What ends any other clause.
    Comma,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub class: Class,
    pub range: Range<usize>,
}

impl Token {
    pub fn sense(&self) -> Option<Sense> {
        match self.class {
            Class::Word(sense) => sense,
            _ => None,
        }
    }

    pub fn is(&self, sense: Sense) -> bool {
        self.sense() == Some(sense)
    }

    pub fn is_break(&self) -> bool {
        matches!(self.class, Class::Colon | Class::Comma)
    }
}

pub struct Sentence<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut sentence = Self {
            text,
            tokens: Vec::with_capacity(16),
        };
        let mut start = 0;
        for chunk in text.split([' ', '\t', '=']) {
            sentence.add_chunk(chunk, start);
            start += chunk.len() + 1;
        }
        sentence.find_senses();
        sentence
    }

    pub fn text_of(&self, token: &Token) -> &'a str {
        &self.text[token.range.clone()]
    }

    pub fn has(&self, sense: Sense) -> bool {
        self.tokens.iter().any(|token| token.is(sense))
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        let paths = self
            .tokens
            .iter()
            .filter(|token| token.class == Class::Path);
        paths.map(|token| self.text_of(token))
    }

    /// Words of no known sense. Short ones are mostly a zone, a unit or a preposition.
    pub fn unknown_words(&self) -> impl Iterator<Item = &'a str> {
        let unknown = self
            .tokens
            .iter()
            .filter(|token| token.class == Class::Word(None));
        unknown
            .map(|token| self.text_of(token))
            .filter(|word| word.chars().nth(3).is_some())
    }

    fn push(&mut self, class: Class, start: usize, length: usize) {
        self.tokens.push(Token {
            class,
            range: start..start + length,
        });
    }

    /// `chunk` has no blanks.
    fn add_chunk(&mut self, chunk: &str, start: usize) {
        if matches!(chunk, "-" | "--" | "–" | "—" | "->") {
            return self.push(Class::Colon, start, chunk.len());
        }
        if !may_be_path(chunk) {
            return self.add_words(chunk, start);
        }
        let bare =
            chunk.trim_start_matches(|letter| AROUND_A_PATH.contains(&letter) && letter != '.');
        let start_of_bare = start + chunk.len() - bare.len();
        let bare = bare.trim_end_matches(|letter| AROUND_A_PATH.contains(&letter));
        if !is_path(bare) {
            return self.add_words(chunk, start);
        }
        let end = start_of_bare + bare.len();
        self.add_words(&self.text[start..start_of_bare], start);
        match program_in(bare) {
            Some(name) => self.add_words(name, end - file_name(bare).len()),
            None => self.push(Class::Path, start_of_bare, bare.len()),
        }
        self.add_words(&self.text[end..start + chunk.len()], end);
    }

    fn add_words(&mut self, chunk: &str, start: usize) {
        let mut at = 0;
        while let Some(letter) = chunk[at..].chars().next() {
            let rest = &chunk[at..];
            let mut length = letter.len_utf8();
            if letter.is_ascii_digit() {
                length = length_of_number(rest);
                self.add_number(&rest[..length], start + at);
            } else if is_in_a_word(letter) {
                length = rest
                    .find(|letter| !is_in_a_word(letter))
                    .unwrap_or(rest.len());
                self.push(Class::Word(None), start + at, length);
            } else if rest.starts_with("..") {
                // A row of dots leads from a label to its value.
                length = rest.len() - rest.trim_start_matches('.').len();
                self.push(Class::Colon, start + at, length);
            } else if matches!(letter, ':' | ']') {
                self.push(Class::Colon, start + at, length);
            } else if matches!(letter, ',' | ';' | '.' | '!' | '?' | '(' | ')' | '[' | '|') {
                self.push(Class::Comma, start + at, length);
            }
            at += length;
        }
    }

    /// Joins the groups of 6 871 947 776.
    fn add_number(&mut self, digits: &str, start: usize) {
        let is_group =
            |group: &str| group.len() <= 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if digits.len() == 3
            && is_group(digits)
            && let Some(last) = self.tokens.last_mut()
            && last.class == Class::Number
            && &self.text[last.range.end..start] == " "
            && self.text[last.range.clone()].split(' ').all(is_group)
        {
            last.range.end = start + digits.len();
        } else if digits.contains(':') {
            self.push(Class::Clock, start, digits.len());
        } else {
            self.push(Class::Number, start, digits.len());
        }
    }

    /// Gives each word its sense, and makes one token of each phrase.
    fn find_senses(&mut self) {
        let mut kept = 0;
        let mut next = 0;
        while let Some(mut token) = self.tokens.get(next).cloned() {
            let is_wordlike =
                |token: &&Token| matches!(token.class, Class::Word(_) | Class::Number);
            let words = self.tokens[next..].iter().take_while(is_wordlike);
            // "7 zip" is the only phrase that starts with a digit.
            let may_have_sense = token.class != Class::Number || token.range.len() == 1;
            if may_have_sense
                && let Some((sense, count)) = LEXICON.look_up(words.map(|word| self.text_of(word)))
            {
                next += count - 1;
                token.class = Class::Word(Some(sense));
                token.range.end = self.tokens[next].range.end;
            }
            self.tokens[kept] = token;
            kept += 1;
            next += 1;
        }
        self.tokens.truncate(kept);
    }
}

const AROUND_A_PATH: [char; 17] = [
    '"', '\'', '`', '«', '»', '(', ')', '[', ']', '<', '>', ',', ';', ':', '.', '!', '?',
];

fn is_in_a_word(letter: char) -> bool {
    // Unicode's table would take a sixth of the time for a Russian log.
    matches!(letter, 'А'..='я') || letter.is_alphabetic()
}

fn length_of_number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut length = 0;
    loop {
        match bytes[length..] {
            [b'0'..=b'9', ..] | [b'.' | b',' | b':' | b'/' | b'-', b'0'..=b'9', ..] => length += 1,
            _ => return length,
        }
    }
}

/// A quick test, which most words fail.
fn may_be_path(word: &str) -> bool {
    word.bytes()
        .any(|byte| matches!(byte, b'.' | b'/' | b'\\' | b'@'))
}

/// Whether a word names a file, a folder or an account. Dates have slashes too, but start with a digit.
pub fn is_path(word: &str) -> bool {
    let word = word.trim_end_matches(|letter| AROUND_A_PATH.contains(&letter));
    let word = word.trim_start_matches(|letter| AROUND_A_PATH.contains(&letter));
    if word.contains(['\\', '@']) || word.starts_with('/') || word.contains(":/") {
        return true;
    }
    // "started...done" has no extension.
    word.rsplit_once('.')
        .is_some_and(|(stem, ending)| is_extension(ending) && !stem.ends_with('.'))
}

fn is_extension(ending: &str) -> bool {
    ending.eq_ignore_ascii_case("7z")
        || ((2..=7).contains(&ending.len())
            && ending.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

/// The name of a program that is given by its path.
fn program_in(path: &str) -> Option<&str> {
    let name = file_name(path);
    if !path.ends_with(name) {
        return None;
    }
    match name.rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case("exe") => Some(stem),
        None if path.contains("bin/") => Some(name),
        _ => None,
    }
}

/// Whether a path ends in one of `extensions`, which are in lower case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| {
        extensions
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
    })
}
