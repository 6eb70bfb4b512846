//! A reply to paste into a ticket: the answer, what to do next, and the evidence.

use super::document::{Author, Block, Extent, Table};
use super::plain;
use crate::words::Title;
use std::io::{self, Write};

pub fn write(author: Author<'_>, extent: Extent, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "## {}", escaped(&author.headline()))?;
    if let Some(answer) = author.answer() {
        writeln!(out, "\n**{}**", escaped(&answer))?;
    }
    writeln!(out, "\n{}", escaped(&author.findings()))?;
    writeln!(
        out,
        "\n**{}** {}",
        author.say(&Title::Next),
        with_code(&author.advice())
    )?;
    for section in author.sections(extent) {
        writeln!(out, "\n### {}", escaped(&section.title))?;
        for lines in section
            .blocks
            .iter()
            .map(lines_of)
            .filter(|lines| !lines.is_empty())
        {
            writeln!(out, "\n{}", lines.join("\n"))?;
        }
    }
    Ok(())
}

fn lines_of(block: &Block<'_>) -> Vec<String> {
    match block {
        Block::Text(text) => vec![escaped(text)],
        Block::Command(command) => vec![format!("    {}", plain(command))],
        Block::List(items) => items
            .iter()
            .map(|item| format!("- {}", escaped(item)))
            .collect(),
        Block::Facts(facts) => facts
            .iter()
            .map(|(name, value)| format!("- **{}:** {}", escaped(name), escaped(value)))
            .collect(),
        Block::Table(table) => table_lines(table),
        Block::Figure(_) => Vec::new(),
    }
}

fn table_lines(table: &Table) -> Vec<String> {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let headings = table.headings.iter().map(|heading| heading.text.clone());
    let rules = table.headings.iter().map(|heading| {
        if heading.holds_figures() {
            "--:"
        } else {
            "---"
        }
    });
    let mut lines = vec![
        line(headings.collect()),
        line(rules.map(str::to_owned).collect()),
    ];
    for row in &table.rows {
        lines.push(line(row.iter().map(|cell| escaped(cell)).collect()));
    }
    lines
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    // A space of no width keeps an address from becoming a link.
    for letter in plain(text).replace("://", ":\u{200B}//").chars() {
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '@' => {
                escaped.extend(['\\', letter])
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Only our own advice has code in it; names reach it as harmless words.
fn with_code(text: &str) -> String {
    let mut markdown = String::new();
    for (index, piece) in text.split('`').enumerate() {
        let is_code = index % 2 == 1 && !piece.contains('<');
        markdown += &if is_code {
            format!("`{}`", plain(piece))
        } else {
            escaped(piece)
        };
    }
    markdown
}
