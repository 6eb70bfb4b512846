//! What a shell itself prints: echoed commands, and the output of `time`.

use super::event::Kind;
use crate::firebird::command::{GbakCommand, is_gbak};
use crate::ingest::quantity::{Context, parse_duration};
use crate::ingest::sentence::{Sentence, Subject, is_path};
use crate::model::{Mode, Seconds, Tool, file_name};

/// A run of gbak or nbackup as a shell echoed it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Invocation {
    pub tool: Tool,
    pub is_restore: bool,
    pub database: Option<String>,
    pub files: Vec<String>,
    pub switches: Vec<String>,
    pub mode: Mode,
    /// Whether the same line goes on to other work.
    pub is_chained: bool,
}

/// Words, with quotes as both cmd and sh take them and backslashes left alone.
fn shell_words(text: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for letter in text.chars() {
        match (letter, quote, words.last_mut()) {
            ('"' | '\'', None, _) => quote = Some(letter),
            (_, Some(open), _) if letter == open => quote = None,
            (_, None, _) if letter.is_whitespace() => words.push(String::new()),
            (_, _, Some(word)) => word.push(letter),
            (_, _, None) => {}
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The name of the program, if the word is one. A prompt may be glued to it.
fn program_of(word: &str) -> String {
    file_name(word.rsplit(['>', '(']).next().unwrap_or(word)).to_lowercase()
}

fn is_nbackup(program: &str) -> bool {
    program.trim_end_matches(".exe") == "nbackup"
}

fn is_redirection(word: &str) -> bool {
    word.trim_start_matches(['1', '2', '*'])
        .starts_with(['>', '<', '|', '&', ';'])
}

impl Invocation {
    pub fn find(text: &str) -> Option<Self> {
        let has_switch = text
            .as_bytes()
            .windows(3)
            .any(|three| matches!(three, [b' ', b'-', letter] if letter.is_ascii_alphabetic()));
        if !has_switch {
            return None;
        }
        // A quote may enclose the whole command, as in "Running 'gbak -b …'".
        Self::from_words(&shell_words(text))
            .or_else(|| Self::from_words(&shell_words(&text.replace('\'', " "))))
    }

    /// An account or a folder may be called gbak too, so each word of that name is tried.
    fn from_words(words: &[String]) -> Option<Self> {
        (0..words.len()).rev().find_map(|at| {
            let (program, rest) = (program_of(&words[at]), &words[at + 1..]);
            let (arguments, after) = rest.split_at(
                rest.iter()
                    .position(|word| is_redirection(word))
                    .unwrap_or(rest.len()),
            );
            let invocation = match &program {
                gbak if is_gbak(gbak) => Self::of_gbak(arguments)?,
                nbackup if is_nbackup(nbackup) => Self::of_nbackup(arguments)?,
                _ => return None,
            };
            let follows_gbak = words[..at].iter().any(|word| is_gbak(word))
                && words[..at].iter().any(|word| word == "&&");
            let mut chain = after
                .iter()
                .skip_while(|word| !["&&", ";", "&"].contains(&word.as_str()));
            let is_chained = follows_gbak
                || chain.any(|word| Sentence::new(&program_of(word)).names(Subject::OtherWork));
            Some(Self {
                is_chained,
                ..invocation
            })
        })
    }

    fn of_gbak(arguments: &[String]) -> Option<Self> {
        let command = GbakCommand::parse(arguments);
        if let Some((file, database)) = command.source_and_target() {
            return Some(Self {
                is_restore: true,
                database: Some(database.to_owned()),
                files: vec![file.to_owned()],
                mode: Mode {
                    partial: command.mode().partial,
                    ..Mode::default()
                },
                ..Self::default()
            });
        }
        // Prose that mentions "gbak -b" names no file.
        let first = command.files().next()?;
        if command.is_restore() || !(is_path(first) || command.mode().piped) {
            return None;
        }
        Some(Self {
            // Jenkins masks a name that is like one of its secrets.
            database: command
                .database()
                .filter(|name| !name.contains("***"))
                .map(str::to_owned),
            files: command
                .files()
                .take_while(|file| is_path(file) || *file == first)
                .map(str::to_owned)
                .collect(),
            switches: command.reported_switches(),
            mode: command.mode(),
            ..Self::default()
        })
    }

    /// `nbackup … -B LEVEL DATABASE [FILE]`
    fn of_nbackup(arguments: &[String]) -> Option<Self> {
        let at = arguments
            .iter()
            .position(|word| word.len() >= 2 && "-backup".starts_with(&word.to_lowercase()))?;
        let mut operands = arguments
            .iter()
            .skip(at + 2)
            .take_while(|word| !word.starts_with('-'))
            .cloned();
        Some(Self {
            tool: Tool::Nbackup,
            database: Some(operands.next()?),
            files: operands.take(1).collect(),
            ..Self::default()
        })
    }
}

/// With its echo on, a shell prints `if errorlevel 1 echo FAILED` whether or not anything failed.
pub fn is_control_statement(text: &str) -> bool {
    let after_prompt = match text.split_once('>') {
        Some((prompt, command)) if prompt.contains(":\\") => command,
        _ => text.trim_start_matches('+'),
    };
    let first = after_prompt.split_whitespace().next().unwrap_or_default();
    [
        "if", "echo", "set", "rem", "goto", "for", "log", "'['", "[[",
    ]
    .iter()
    .any(|word| first.eq_ignore_ascii_case(word))
        && (after_prompt.len() < text.len() || first.eq_ignore_ascii_case("echo"))
}

/// The times from bash, zsh, BSD or GNU `time`, or PowerShell's `Measure-Command`.
pub fn times_in(text: &str) -> Vec<Kind> {
    let is_sign = |word: &str| {
        matches!(word, "real" | "sys" | "TotalSeconds" | "(wall") || word.ends_with("user")
    };
    if !text.split_ascii_whitespace().any(is_sign) {
        return Vec::new();
    }
    let words: Vec<&str> = text.split_ascii_whitespace().collect();
    let (elapsed, busy) = match words[..] {
        [.., "real", elapsed]
        | ["TotalSeconds", ":", elapsed]
        | ["Elapsed", "(wall", .., elapsed] => (elapsed, ["", ""]),
        [.., "user" | "sys", busy] => ("", [busy, ""]),
        [elapsed, "real", user, "user", system, "sys"]
        | [
            ..,
            user,
            "user",
            system,
            "system",
            _,
            "cpu",
            elapsed,
            "total",
        ] => (elapsed, [user, system]),
        [user, system, elapsed, ..] if elapsed.ends_with("elapsed") => (
            elapsed.trim_end_matches("elapsed"),
            [
                user.trim_end_matches("user"),
                system.trim_end_matches("system"),
            ],
        ),
        _ => return Vec::new(),
    };
    let busy = busy.into_iter().filter_map(seconds).map(Kind::Processor);
    seconds(elapsed)
        .map(Kind::Timed)
        .into_iter()
        .chain(busy)
        .collect()
}

fn seconds(figure: &str) -> Option<Seconds> {
    let decimal_mark = figure.chars().rfind(|letter| ".,".contains(*letter));
    parse_duration(
        figure,
        Context {
            clock_unit: Some(60.0),
            decimal_mark,
            ..Context::PLAIN
        },
    )
    .ok()
}
