//! What a line that is not gbak's own says.

use super::shell::{Invocation, Listing, is_path};
use crate::ingest::quantity::{Context, parse_duration, parse_size, size_unit, time_unit};
use crate::ingest::stamp::Stamp;
use crate::model::{Bytes, Seconds};
use crate::reference::{WORDS, WordList, words_of};

#[derive(Debug, Default)]
pub struct ScriptLine {
    pub number: usize,
    /// Quoted in a mail.
    pub quoted: bool,
    pub stamp: Option<Stamp>,
    pub invocation: Option<Invocation>,
    pub listing: Option<Listing>,
    pub backup_file: Option<String>,
    pub database: Option<String>,
    /// The output of `time` or `Measure-Command`.
    pub timed: Option<Seconds>,
    /// A duration that the script worked out itself.
    pub stated: Option<Seconds>,
    pub size: Option<Bytes>,
    /// Who wrote it, if it reads like a chat: "[09:14] Ann: hello".
    pub speaker: Option<String>,
    pub says: Says,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Says {
    pub gbak: bool,
    pub backup: bool,
    pub start: bool,
    pub end: bool,
    pub restore: bool,
    /// A sweep, an archiver, an upload, a restore.
    pub other_work: bool,
    pub other_work_ended: bool,
    pub failure: bool,
    /// Such as "Start time:", which a summary prints after the fact.
    pub is_label: bool,
}

impl ScriptLine {
    pub fn parse(number: usize, text: &str) -> Self {
        let quoted = text.starts_with('>');
        let text = text.trim_start_matches(['>', ' ', '\t']);
        let mut line = Self {
            number,
            quoted,
            ..Self::default()
        };
        // Folders and files have names such as "zip" and "restore", and dates.
        let (paths, words): (Vec<&str>, Vec<&str>) =
            text.split_whitespace().partition(|word| is_path(word));
        let prose = words.join(" ");
        let lower = prose.to_lowercase();
        let path_ending = |endings: &[&str]| {
            let mut paths = paths
                .iter()
                .map(|path| path.trim_matches(|c: char| "\"'()[],;:.".contains(c) && c != '/'));
            paths
                .find(|path| {
                    endings
                        .iter()
                        .any(|ending| path.to_lowercase().ends_with(ending))
                })
                .map(str::to_owned)
        };
        (line.backup_file, line.database) = (
            path_ending(&[".fbk", ".gbk"]),
            path_ending(&[".fdb", ".gdb"]),
        );

        line.timed = timed(&lower);
        if line.timed.is_some() {
            return line;
        }
        line.says = Says::of(&lower);
        // A shell repeats the command when it reports that the command was killed.
        let is_obituary = lower
            .split_once("gbak ")
            .is_some_and(|(before, _)| WORDS.script.failure.occurs_in(before));
        line.invocation = Invocation::find(text).filter(|_| !is_obituary);
        if line.invocation.is_none() {
            // A program may be named by its path.
            let program = paths
                .first()
                .map(|path| crate::model::file_name(path).to_lowercase());
            let is_program = |name: &String| {
                name.ends_with(".exe") || !name.contains('.') && text.contains(" -")
            };
            line.says.other_work |= program
                .filter(is_program)
                .is_some_and(|name| WORDS.script.other_work.occurs_in(&name));
            line.listing = Listing::parse(text);
            let is_about_backup = !line.says.other_work
                && (line.database.is_none() || (line.says.backup && line.says.end));
            (line.stated, line.size) = (
                stated(&lower, line.says.end),
                size(&lower).filter(|_| is_about_backup),
            );
        }
        let is_name = |name: &&str| {
            name.starts_with(char::is_uppercase) && name.ends_with(char::is_lowercase)
        };
        line.speaker = prose
            .split_once("] ")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map(|(name, _)| name)
            .filter(is_name)
            .map(str::to_owned);
        let is_mail = WORDS.script.mail_header.occurs_in(&lower)
            || lower.starts_with("date: ") && lower.contains(", ");
        let says = line.says;
        let only_lists = line
            .listing
            .as_ref()
            .is_some_and(|listing| listing.is_columnar);
        if !is_mail && !only_lists {
            // In "Duration: 00:27:13" and "Next run: 02:00" the clock is not the present time.
            let before_duration = words_of(&lower)
                .find(|word| WORDS.script.duration.has(word) || WORDS.script.other_time.has(word))
                .and_then(|word| lower.find(word));
            let head = before_duration
                .and_then(|end| prose.get(..end))
                .unwrap_or(&prose);
            let may_be_unix_time = line.size.is_none()
                && line.listing.is_none()
                && (says.start || says.end || prose.len() == 10);
            line.stamp = Stamp::find(head).or_else(|| {
                words_of(head)
                    .filter(|_| may_be_unix_time)
                    .find_map(Stamp::from_unix_time)
            });
        }
        line
    }

    /// The stamp, if it has a time of day.
    pub fn clock(&self) -> Option<Stamp> {
        self.stamp.filter(|stamp| stamp.time.is_some())
    }
}

impl Says {
    fn of(lower: &str) -> Self {
        let script = &WORDS.script;
        let words: Vec<&str> = words_of(lower).collect();
        let has = |list: &WordList| words.iter().any(|word| list.has(word));
        let is_other = |word: &str| script.other_work.has(word) || script.restore.has(word);
        // "backup copy" is a backup.
        let other_in = |clause: &str| words_of(&clause.replace("backup copy", "")).any(is_other);
        let other_work = words.iter().any(|word| is_other(word)) && other_in(lower);
        let ends_other = |clause: &str| {
            script.other_work_done.occurs_in(clause)
                || (other_in(clause) && script.end.occurs_in(clause))
        };
        let exit_code = words.iter().position(|word| script.exit_code.has(word));
        let exit_code = exit_code.and_then(|at| {
            words[at + 1..]
                .iter()
                .take(4)
                .find_map(|word| word.parse::<u32>().ok())
        });
        let is_failure = |at: usize| {
            let near = &words[at.saturating_sub(1)..words.len().min(at + 3)];
            script.failure.has(words[at]) && !near.iter().any(|word| script.negation.has(word))
        };
        let did_not_start = words.contains(&"gbak")
            && script
                .not_started
                .iter()
                .any(|phrase| lower.contains(phrase));
        Self {
            is_label: has(&WORDS.sheet.time),
            gbak: words.contains(&"gbak"),
            backup: has(&script.backup),
            start: has(&script.start),
            end: has(&script.end),
            restore: has(&script.restore),
            other_work,
            other_work_ended: other_work && lower.split([',', ';', '.']).any(ends_other),
            failure: did_not_start
                || exit_code.map_or_else(|| (0..words.len()).any(is_failure), |code| code != 0),
        }
    }
}

/// The elapsed time from bash, zsh, POSIX or GNU `time`, or PowerShell's `Measure-Command`.
fn timed(lower: &str) -> Option<Seconds> {
    let words: Vec<&str> = lower.split(' ').collect();
    let figure = match words[..] {
        [.., "real", figure] | ["totalseconds", ":", figure] | [.., "cpu", figure, "total"] => {
            figure
        }
        [figure, "real", _, "user", ..] => figure,
        ["elapsed", "(wall", .., figure] => figure,
        _ => words.iter().find_map(|word| word.strip_suffix("elapsed"))?,
    };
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

/// "took 123 seconds", "Duration: 00:27:13", "finished in 5 min 3 s".
fn stated(lower: &str, says_end: bool) -> Option<Seconds> {
    let words: Vec<&str> = lower
        .split([' ', '=', '(', ')'])
        .filter(|word| !word.is_empty())
        .collect();
    let introduces = |word: &&str| {
        WORDS.script.duration.occurs_in(word) || (says_end && ["in", "em", "за"].contains(word))
    };
    let after = &words[words.iter().position(introduces)? + 1..];
    let is_figure = |word: &&str| word.starts_with(|letter: char| letter.is_ascii_digit());
    let figures = &after[after.iter().take(3).position(is_figure)?..];
    let length = figures
        .iter()
        .take(6)
        .take_while(|word| is_figure(word) || time_unit(word.trim_matches(['.', ','])).is_some())
        .count();
    let parse = |length: usize| {
        parse_duration(
            figures[..length].join(" ").trim_matches(['.', ',']),
            Context {
                unit: None,
                ..Context::PLAIN
            },
        )
        .ok()
    };
    (1..=length).rev().find_map(parse)
}

/// "Size: 14,62 GB".
fn size(lower: &str) -> Option<Bytes> {
    let words: Vec<&str> = lower
        .split([' ', '=', ':', '(', ')'])
        .filter(|word| !word.is_empty())
        .collect();
    let is_about_database = words.iter().any(|word| WORDS.sheet.database.has(word));
    let after = &words[words
        .iter()
        .position(|word| WORDS.script.size.has(word) && !is_about_database)?
        + 1..];
    let at = after
        .iter()
        .take(3)
        .position(|word| word.starts_with(|letter: char| letter.is_ascii_digit()))?;
    let unit = after
        .get(at + 1)
        .copied()
        .filter(|word| size_unit(word.trim_matches(['.', ','])).is_some());
    let text = format!(
        "{}{}",
        after[at].trim_end_matches(['.', ',']),
        unit.unwrap_or_default().trim_matches(['.', ','])
    );
    // A bare number is bytes only if it is too large to be anything else.
    parse_size(
        &text,
        Context {
            unit: (text.len() >= 9).then_some(1.0),
            ..Context::PLAIN
        },
    )
    .ok()
}
