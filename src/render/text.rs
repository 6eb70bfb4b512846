//! The report for a terminal: the answer first, 80 columns, the next step last.

use super::document::{self, Block, Extent, Figure, Table};
use super::plain;
use crate::model::{Band, DiskVerdict, History, Outcome, Report, Speed};
use crate::reference::METHOD;
use crate::verdict::band_of;
use anstyle::{AnsiColor, Style};
use std::io::{self, Write};
use textwrap::core::display_width;

pub const NEXT: &str = "Next: ";
const WIDTH: usize = 80;
const SPARKS: usize = 60;
const BOLD: Style = Style::new().bold();

fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
    textwrap::fill(&plain(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let conclusion = &report.conclusion;
    let colour = match (conclusion.outcome, conclusion.disk) {
        (Some(Outcome::Worse), _) | (None, Some(DiskVerdict::Slow)) => Some(AnsiColor::Red),
        (Some(Outcome::Inconclusive), _) | (None, Some(DiskVerdict::Suspect)) => Some(AnsiColor::Yellow),
        (Some(_), _) | (None, Some(DiskVerdict::Ok | DiskVerdict::LikelyOk)) => Some(AnsiColor::Green),
        _ => None,
    };
    let style = BOLD.fg_color(colour.map(Into::into));
    writeln!(out, "{style}{}{style:#}\n", wrapped(&conclusion.headline, "", ""))?;
    let rating = document::rating(report);
    rating.iter().try_for_each(|block| write_block(report, block, out))?;
    writeln!(out, "{}{}", if rating.is_empty() { "" } else { "\n" }, wrapped(&conclusion.finding, "", ""))?;
    if !conclusion.confidence.is_empty() {
        writeln!(out, "{}", wrapped(&conclusion.confidence, "", ""))?;
    }
    for section in document::sections(report, Extent::Brief) {
        writeln!(out, "\n{BOLD}{}{BOLD:#}", wrapped(&section.title, "", ""))?;
        section.blocks.iter().try_for_each(|block| write_block(report, block, out))?;
    }
    writeln!(out, "\n{}", wrapped(&conclusion.next_step, NEXT, "      "))
}

fn write_block(report: &Report, block: &Block<'_>, out: &mut impl Write) -> io::Result<()> {
    let lines = match block {
        Block::Text(text) => vec![wrapped(text, "  ", "  ")],
        Block::List(items) => items.iter().map(|item| wrapped(item, "  - ", "    ")).collect(),
        Block::Facts(facts) => {
            let width = facts.iter().map(|(name, _)| display_width(name)).max().unwrap_or(0).min(30);
            facts
                .iter()
                .map(|(name, value)| {
                    wrapped(value, &format!("  {}  ", fitted(name, width, false)), &" ".repeat(width + 4))
                })
                .collect()
        }
        Block::Table(table) => columns(table),
        Block::Figure(Figure::Scale(speed)) => scale(*speed),
        Block::Figure(Figure::Nights(history)) => vec![sparkline(report, history)],
        Block::Figure(_) => Vec::new(),
    };
    lines.iter().try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

/// Padded, or cut at the start: a path's end is what names it.
fn fitted(text: &str, width: usize, to_the_right: bool) -> String {
    let mut text = plain(text);
    if display_width(&text) > width {
        let ends = text.char_indices().rev().map(|(at, _)| &text[at..]);
        text = format!(
            "..{}",
            ends.take_while(|end| display_width(end) + 2 <= width).last().unwrap_or_default()
        );
    }
    let padding = " ".repeat(width.saturating_sub(display_width(&text)));
    if to_the_right { padding + &text } else { text + &padding }
}

fn columns(table: &Table) -> Vec<String> {
    let headings: Vec<String> =
        table.headings.iter().map(|heading| heading.trim_start_matches('>').to_owned()).collect();
    let rows = || [&headings].into_iter().chain(&table.rows);
    let mut widths: Vec<usize> = (0..headings.len())
        .map(|column| rows().map(|row| display_width(&plain(&row[column]))).max().unwrap_or(0))
        .collect();
    let gap = if widths.iter().map(|width| width + 2).sum::<usize>() <= WIDTH { "  " } else { " " };
    let excess =
        (widths.iter().map(|width| width + gap.len()).sum::<usize>() + 2 - gap.len()).saturating_sub(WIDTH);
    if let Some(widest) = widths.iter_mut().max() {
        *widest = widest.saturating_sub(excess).max(8);
    }
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .zip(&table.headings)
            .map(|((cell, &width), heading)| fitted(cell, width, heading.starts_with('>')));
        format!("  {}", cells.collect::<Vec<_>>().join(gap))
    };
    rows().map(line).collect()
}

/// The bands, with a mark that always lies inside the right one.
fn scale(speed: Speed) -> Vec<String> {
    const WIDTHS: [usize; 4] = [10, 10, 22, 14];
    let tops = METHOD.bands.iter().map(|band| band.up_to.0).chain([METHOD.survey_top_mb_per_s.0]);
    let (mut names, mut marks, mut bottom) = (Vec::new(), String::new(), 0.0);
    for ((&band, top), width) in Band::ALL.iter().zip(tops).zip(WIDTHS) {
        names.push(format!("{:^width$}", band.to_string()));
        let start = format!("{bottom:.0}");
        let room = width + 1 - start.len() - usize::from(bottom == 0.0);
        let place = ((speed.0 - bottom) / (top - bottom) * room as f64).min(room as f64 - 1.0) as usize;
        marks += &format!(
            "{start}{:room$}",
            if band == band_of(speed) { format!("{:place$}^", "") } else { String::new() }
        );
        bottom = top;
    }
    vec![format!("  {}", names.join("|")), format!("  {marks}")]
}

fn sparkline(report: &Report, history: &History) -> String {
    // Older Windows consoles have no block letters.
    let ramp: Vec<char> = if cfg!(windows) { "_.-~=+*#" } else { "▁▂▃▄▅▆▇█" }.chars().collect();
    let top = history.max_mb_per_s.unwrap_or_default().0;
    // Noise must not fill the height.
    let bottom = history.min_mb_per_s.unwrap_or_default().0.min(top * 0.6);
    let spark = |rows: &[usize]| {
        let mut speeds: Vec<f64> =
            rows.iter().filter_map(|&row| report.backups[row].mb_per_s).map(|speed| speed.0).collect();
        speeds.sort_by(f64::total_cmp);
        let failed = rows.iter().any(|&row| !report.backups[row].status.finished());
        speeds.get(speeds.len() / 2).map_or(if failed { 'x' } else { ' ' }, |speed| {
            ramp[(((speed - bottom) / (top - bottom) * 8.0) as usize).min(7)]
        })
    };
    let sparks: String = history.rows.chunks(history.rows.len().div_ceil(SPARKS)).map(spark).collect();
    format!("  {sparks}  {bottom:.0}-{top:.0} MB/s")
}
