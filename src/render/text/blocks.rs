//! Blocks as lines of 80 columns.

use super::{figures, table};
use crate::render::document::{Author, Block, Figure};
use crate::render::plain;
use textwrap::core::display_width;

pub const WIDTH: usize = 80;
const NO_BREAK: &str = "\u{a0}";
pub const INDENT: &str = "  ";
const WIDEST_LABEL: usize = 38;

pub type Lines = Vec<String>;

pub fn wrapped(text: &str, first: &str, rest: &str) -> Lines {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first)
        .subsequent_indent(rest)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let text = with_figures_unbroken(&plain(text));
    let text = with_commands_unbroken(&text, WIDTH.saturating_sub(display_width(rest)));
    let lines = textwrap::wrap(&text, options).into_iter();
    lines.map(|line| line.replace(NO_BREAK, " ")).collect()
}

/// A number stays with the word after it, which is its unit, and a dash with the word before it.
fn with_figures_unbroken(text: &str) -> String {
    let mut joined = String::new();
    let mut words = text.split(' ').peekable();
    while let Some(word) = words.next() {
        joined += word;
        let Some(next) = words.peek() else { break };
        let is_number = word.ends_with(|last: char| last.is_ascii_digit())
            && !word.contains(char::is_alphabetic);
        let has_unit = is_number && next.starts_with(char::is_alphabetic);
        joined += if has_unit || *next == "—" {
            NO_BREAK
        } else {
            " "
        };
    }
    joined
}

/// A command in backticks stays on one line if it can, so that it can be copied.
fn with_commands_unbroken(text: &str, room: usize) -> String {
    /// The backticks, and a full stop.
    const AROUND: usize = 3;
    let mut pieces: Vec<String> = text.split('`').map(str::to_owned).collect();
    for command in pieces.iter_mut().skip(1).step_by(2) {
        if display_width(command) + AROUND <= room {
            *command = command.replace(' ', NO_BREAK);
        }
    }
    pieces.join("`")
}

/// The lines of one paragraph must stay together.
pub fn paragraphs_of(author: Author<'_>, block: &Block<'_>) -> Vec<Lines> {
    match block {
        Block::Text(text) => vec![wrapped(text, INDENT, INDENT)],
        Block::Command(command) => vec![of_command(command)],
        Block::List(items) => items
            .iter()
            .map(|item| wrapped(item, "  - ", "    "))
            .collect(),
        Block::Facts(facts) => of_facts(facts),
        Block::Table(table) => table::paragraphs(table),
        Block::Figure(Figure::Scale(speed)) => vec![figures::scale(author, *speed)],
        Block::Figure(Figure::Nights(history)) => vec![vec![figures::speeds(author, history)]],
        Block::Figure(Figure::Durations(history)) => {
            vec![vec![figures::durations(author, history)]]
        }
        Block::Figure(_) => Vec::new(),
    }
}

/// Each line but the last tells the shell that the command goes on, so that it can be pasted.
fn of_command(command: &str) -> Lines {
    const GOES_ON: &str = if cfg!(windows) { " ^" } else { " \\" };
    let (mut lines, mut line) = (Lines::new(), "   ".to_owned());
    for word in plain(command).split(' ') {
        if display_width(&line) + 1 + display_width(word) + GOES_ON.len() > WIDTH {
            lines.push(line + GOES_ON);
            line = "     ".to_owned();
        }
        line.extend([" ", word]);
    }
    lines.push(line);
    lines
}

fn of_facts(facts: &[(String, String)]) -> Vec<Lines> {
    let widest = facts
        .iter()
        .map(|(label, _)| display_width(label))
        .max()
        .unwrap_or(0);
    let width = widest.min(WIDEST_LABEL);
    let paragraph = |(label, value): &(String, String)| {
        let first = format!("{INDENT}{}  ", in_width(label, width, false));
        wrapped(value, &first, &" ".repeat(display_width(&first)))
    };
    facts.iter().map(paragraph).collect()
}

/// Padded, or cut at the start: a path's end is what names it.
pub fn in_width(text: &str, width: usize, to_the_right: bool) -> String {
    const CUT_MARK: &str = "..";
    let mut text = plain(text);
    if display_width(&text) > width {
        let ends = text.char_indices().rev().map(|(at, _)| &text[at..]);
        let longest_end = ends
            .take_while(|end| CUT_MARK.len() + display_width(end) <= width)
            .last();
        text = format!("{CUT_MARK}{}", longest_end.unwrap_or_default());
    }
    let padding = " ".repeat(width.saturating_sub(display_width(&text)));
    if to_the_right {
        padding + &text
    } else {
        text + &padding
    }
}
