//! Command lines and file listings in a log.

use crate::firebird::command::{GbakCommand, is_gbak};
use crate::ingest::quantity::{Context, parse_size, size_unit};
use crate::ingest::stamp::Stamp;
use crate::model::{Bytes, Mode, Tool, file_name};
use crate::reference::WORDS;

/// Whether a word names a file or a folder. Dates have slashes too, but start with a digit.
pub fn is_path(word: &str) -> bool {
    let word = word.trim_matches(|letter: char| "\"'()[],;:.".contains(letter));
    let is_extension = |ending: &str| {
        (2..=7).contains(&ending.len())
            && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !ending.ends_with(|c: char| c.is_ascii_digit() || c == 'Z')
            && !ending.starts_with(|c: char| c.is_ascii_digit() && ending != "7z")
    };
    word.contains('\\')
        || word.starts_with('/')
        || word.contains(":/")
        || word
            .rsplit_once('.')
            .is_some_and(|(_, ending)| is_extension(ending))
}

/// A run of gbak or nbackup as a shell echoed it.
#[derive(Debug, Clone, Default)]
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

impl Invocation {
    pub fn find(text: &str) -> Option<Self> {
        if !text.contains(" -") {
            return None;
        }
        // A quote may enclose the whole command, as in "Running 'gbak -b …'".
        [text, &text.replace('\'', " ")]
            .into_iter()
            .find_map(|text| Self::from_words(&shell_words(text)))
    }

    fn from_words(words: &[String]) -> Option<Self> {
        let program = |word: &String| {
            file_name(word.rsplit(['>', '(']).next().unwrap_or(word)).to_lowercase()
        };
        let at = words.iter().rposition(|word| {
            is_gbak(&program(word)) || program(word).trim_end_matches(".exe") == "nbackup"
        })?;
        let ends = |word: &String| {
            word.trim_start_matches(['1', '2', '*'])
                .starts_with(['>', '<', '|', '&', ';'])
        };
        let (arguments, after) = words[at + 1..].split_at(
            words[at + 1..]
                .iter()
                .position(ends)
                .unwrap_or(words.len() - at - 1),
        );
        let invocation = if is_gbak(&program(&words[at])) {
            Self::of_gbak(arguments)
        } else {
            Self::of_nbackup(arguments)
        }?;
        let chain = after
            .iter()
            .skip_while(|word| !["&&", ";", "&"].contains(&word.as_str()));
        let is_chained = chain
            .into_iter()
            .any(|word| WORDS.script.other_work.has(&program(word)) || is_gbak(word));
        Some(Self {
            is_chained,
            ..invocation
        })
    }

    fn of_gbak(arguments: &[String]) -> Option<Self> {
        let command = GbakCommand::parse(arguments);
        let files: Vec<String> = command.files().map(str::to_owned).collect();
        // Prose that mentions "gbak -b" names no file.
        files
            .first()
            .filter(|file| is_path(file) || command.mode().piped || command.is_restore())?;
        Some(Self {
            is_restore: command.is_restore(),
            database: command.database().map(str::to_owned),
            switches: command.reported_switches(),
            mode: command.mode(),
            files,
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

/// A file and its size, from `ls -l`, `dir`, `du` or a script's own echo.
#[derive(Debug, Clone)]
pub struct Listing {
    pub name: String,
    pub bytes: Bytes,
    pub is_rounded: bool,
    /// From `ls` or `dir`, whose date is the file's and not the log's.
    pub is_columnar: bool,
    pub modified: Option<Stamp>,
}

impl Listing {
    pub fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text
            .split([' ', '\t'])
            .filter(|word| !word.is_empty())
            .collect();
        let is_figure = |word: &str| {
            word.starts_with(|letter: char| letter.is_ascii_digit())
                && !word.contains([':', '/', '-'])
        };
        let is_mode = |word: &&str| {
            (10..=11).contains(&word.len())
                && word
                    .trim_start_matches(['-', 'r', 'w', 'x', 's', '.', '+'])
                    .is_empty()
                && word.contains('r')
        };
        let clock = words.iter().position(|word| {
            word.matches(':').count() == 1 && word.starts_with(|c: char| c.is_ascii_digit())
        });
        let name_at = words.iter().rposition(|word| is_path(word))?;
        let (size, is_columnar) = match (words.iter().position(is_mode), clock, &words[..]) {
            (Some(mode), ..) => (
                words
                    .get(mode + 4)
                    .filter(|word| is_figure(word))?
                    .to_string(),
                true,
            ),
            // `dir` groups digits by the locale's mark, which an unknown code page may have turned into anything.
            (_, Some(clock @ 1..=2), _)
                if name_at > clock + 1
                    && words[clock + 1..name_at]
                        .iter()
                        .all(|w| is_figure(w) || w.ends_with('M')) =>
            {
                (
                    words[clock + 1..name_at]
                        .concat()
                        .chars()
                        .filter(char::is_ascii_digit)
                        .collect(),
                    true,
                )
            }
            // A bare number from `du` is in blocks of a size that depends on its options.
            (_, _, [size, _])
                if is_figure(size) && (size.ends_with(char::is_alphabetic) || size.len() >= 10) =>
            {
                (size.to_string(), false)
            }
            _ => {
                let with_unit = |pair: &&[&str]| {
                    is_figure(pair[0].trim_start_matches('('))
                        && size_unit(&pair[1].trim_matches(['.', ',', ')']).to_lowercase())
                            .is_some()
                };
                let pair = words.windows(2).find(with_unit)?;
                (
                    pair.concat().trim_matches(['(', ')', ',', '.']).to_owned(),
                    false,
                )
            }
        };
        let bytes = parse_size(&size, Context::PLAIN).ok()?;
        let exact = size
            .chars()
            .filter(char::is_ascii_digit)
            .collect::<String>()
            == bytes.0.to_string();
        Some(Self {
            name: file_name(words[name_at].trim_matches(['"', '\'', ',', ':', '.'])).to_owned(),
            bytes,
            is_rounded: !exact,
            is_columnar,
            modified: Stamp::find(&words[..name_at].join(" ")).filter(|_| is_columnar),
        })
    }
}
