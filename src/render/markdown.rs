//! A reply to paste into a ticket: finding, evidence, how sure, what to do next.

use super::document::{self, Block, Extent};
use super::plain;
use crate::model::Report;
use std::io::{self, Write};

pub const NEXT: &str = "**Next:** ";

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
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
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 1 && !piece.contains('<') { format!("`{}`", plain(piece)) } else { escaped(piece) }
    };
    text.split('`').enumerate().map(piece).collect()
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let conclusion = &report.conclusion;
    writeln!(out, "## {}\n\n{}\n", escaped(&conclusion.headline), escaped(&conclusion.finding))?;
    if !conclusion.confidence.is_empty() {
        writeln!(out, "**How sure:** {}\n", escaped(&conclusion.confidence))?;
    }
    let rating = document::rating(report)
        .into_iter()
        .filter_map(|block| if let Block::Text(line) = block { Some(line) } else { None });
    write_block(&Block::List(rating.collect()), out)?;
    for section in document::sections(report, Extent::Brief) {
        writeln!(out, "### {}\n", escaped(&section.title))?;
        section.blocks.iter().try_for_each(|block| write_block(block, out))?;
    }
    writeln!(out, "{NEXT}{}", with_code(&conclusion.next_step))
}

fn write_block(block: &Block<'_>, out: &mut impl Write) -> io::Result<()> {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let lines: Vec<String> = match block {
        Block::Text(text) => vec![escaped(text)],
        Block::List(items) => items.iter().map(|item| format!("- {}", escaped(item))).collect(),
        Block::Facts(facts) => {
            facts.iter().map(|(name, value)| format!("- **{}:** {}", escaped(name), escaped(value))).collect()
        }
        Block::Table(table) => {
            let headings = table.headings.iter().map(|heading| heading.trim_start_matches('>').to_owned());
            let rules = table
                .headings
                .iter()
                .map(|heading| if heading.starts_with('>') { "--:" } else { "---" }.to_owned());
            let body = table.rows.iter().map(|cells| row(cells.iter().map(|cell| escaped(cell)).collect()));
            [row(headings.collect()), row(rules.collect())].into_iter().chain(body).collect()
        }
        Block::Figure(_) => Vec::new(),
    };
    if lines.is_empty() { Ok(()) } else { writeln!(out, "{}\n", lines.join("\n")) }
}
