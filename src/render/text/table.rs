//! A table in 80 columns. Where it is wider, our own words are wrapped and names are cut.

use super::blocks::{INDENT, Lines, WIDTH, in_width};
use crate::render::document::Table;
use crate::render::plain;
use crate::words::Content;
use textwrap::core::display_width;

/// A name is not cut to less.
const NARROWEST_CUT: usize = 8;
/// A name is cut to less only after our own words were wrapped.
const USUAL_NAME: usize = 16;

struct Column {
    content: Content,
    width: usize,
    /// That of its longest word, or of its longest figure.
    narrowest: usize,
}

/// The heading stays with the first row.
pub fn paragraphs(table: &Table) -> Vec<Lines> {
    let mut columns = columns_of(table);
    let gap = if total(&columns, "  ") <= WIDTH {
        "  "
    } else {
        " "
    };
    while total(&columns, gap) > WIDTH
        && let Some(column) = most_able_to_shrink(&mut columns)
    {
        column.width -= 1;
    }
    let mut paragraphs: Vec<Lines> = table
        .rows
        .iter()
        .map(|row| lines_of(row.iter().zip(&columns).map(cell_lines), &columns, gap))
        .collect();
    if let Some(first) = paragraphs.first_mut() {
        let headings = table.headings.iter().zip(&columns);
        let headings = headings.map(|(heading, column)| wrapped(&heading.text, column.width));
        first.splice(..0, lines_of(headings, &columns, gap));
    }
    paragraphs
}

fn columns_of(table: &Table) -> Vec<Column> {
    let mut columns = Vec::new();
    for (position, heading) in table.headings.iter().enumerate() {
        let mut column = Column {
            content: heading.content,
            width: display_width(&heading.text),
            narrowest: width_when_wrapped(&heading.text),
        };
        for cell in table.rows.iter().map(|row| plain(&row[position])) {
            let width = display_width(&cell);
            column.width = column.width.max(width);
            column.narrowest = column.narrowest.max(match heading.content {
                Content::Names => width.min(NARROWEST_CUT),
                // A long word among ours is a name.
                Content::Words => width_when_wrapped(&cell).min(USUAL_NAME + INDENT.len()),
                Content::Dates | Content::Figures => width,
            });
        }
        columns.push(column);
    }
    columns
}

/// With one word on each line.
fn width_when_wrapped(text: &str) -> usize {
    let indents = [0].into_iter().chain(std::iter::repeat(INDENT.len()));
    let lines = text.split(' ').zip(indents);
    let widths = lines.map(|(word, indent)| display_width(word) + indent);
    widths.max().unwrap_or(0)
}

fn total(columns: &[Column], gap: &str) -> usize {
    let widths: usize = columns.iter().map(|column| column.width).sum();
    INDENT.len() + widths + gap.len() * columns.len().saturating_sub(1)
}

fn most_able_to_shrink(columns: &mut [Column]) -> Option<&mut Column> {
    let able = columns
        .iter_mut()
        .filter(|column| column.width > column.narrowest);
    able.max_by_key(|column| {
        let is_a_short_name = column.content == Content::Names && column.width <= USUAL_NAME;
        (!is_a_short_name, column.width)
    })
}

fn cell_lines((cell, column): (&String, &Column)) -> Lines {
    match column.content {
        Content::Words => wrapped(cell, column.width),
        _ => vec![cell.clone()],
    }
}

fn wrapped(text: &str, width: usize) -> Lines {
    let options = textwrap::Options::new(width)
        .subsequent_indent(INDENT)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    Vec::from_iter(
        textwrap::wrap(&plain(text), options)
            .into_iter()
            .map(String::from),
    )
}

/// One row, from the lines of each of its cells.
fn lines_of(cells: impl Iterator<Item = Lines>, columns: &[Column], gap: &str) -> Lines {
    let cells: Vec<Lines> = cells.collect();
    let height = cells.iter().map(Vec::len).max().unwrap_or(0);
    let line = |number: usize| {
        let mut parts = Vec::new();
        for (cell, column) in cells.iter().zip(columns) {
            let text = cell.get(number).map_or("", String::as_str);
            parts.push(in_width(
                text,
                column.width,
                column.content == Content::Figures,
            ));
        }
        format!("{INDENT}{}", parts.join(gap))
    };
    (0..height).map(line).collect()
}
