//! The report for a terminal: the answer first, the next step last.

mod blocks;
mod figures;
mod table;

use super::document::{Author, Block, Extent, Section};
use super::plain;
use crate::model::Tool;
use crate::verdict::{Headline, Judged, Name, Tone};
use crate::words::{Phrase, Title, Words};
use anstyle::{AnsiColor, Style};
use blocks::{Lines, paragraphs_of, wrapped};
use std::io::{self, Write};
use textwrap::core::display_width;

const SCREEN_LINES: usize = 25;
/// Notes leave this much to the evidence, which is a table's heading and its first rows.
const LEAST_FOR_EVIDENCE: usize = 4;
const BOLD: Style = Style::new().bold();

pub fn write_screen(author: Author<'_>, out: &mut impl Write) -> io::Result<()> {
    let mut top = opening(author);
    let rating = paragraphs(author, &author.deciding_rating()).concat();
    if !rating.is_empty() {
        top.push(String::new());
        top.extend(rating);
    }
    let bottom = next_step(author);
    let evidence = paragraphs(author, &author.deciding_evidence());
    let notes = paragraphs(author, &[Block::List(author.notes(Extent::Usual))]);
    let more = wrapped(&author.say(&Phrase::MoreWithVerbose), "  ", "  ");
    let room = SCREEN_LINES.saturating_sub(top.len() + bottom.len());
    let explained = lines_of_section(author, &author.explanation_section());
    write_lines(
        &[
            top,
            fitted(&evidence, &notes, more, room),
            bottom,
            explained,
        ]
        .concat(),
        out,
    )
}

/// As much of both as `room` lines hold, each after an empty line. `more` says that there was more.
fn fitted(evidence: &[Lines], notes: &[Lines], more: Lines, room: usize) -> Lines {
    let whole = [spaced(evidence, usize::MAX), spaced(notes, usize::MAX)].concat();
    if whole.len() <= room {
        return whole;
    }
    let room = room.saturating_sub(more.len());
    let kept_for_evidence = spaced(evidence, LEAST_FOR_EVIDENCE + 1).len();
    let notes = spaced(notes, room.saturating_sub(kept_for_evidence));
    [spaced(evidence, room - notes.len()), notes, more].concat()
}

/// An empty line, and the first paragraphs that fit `room` together with it.
fn spaced(paragraphs: &[Lines], room: usize) -> Lines {
    let mut lines = vec![String::new()];
    for paragraph in paragraphs {
        if lines.len() + paragraph.len() > room {
            break;
        }
        lines.extend_from_slice(paragraph);
    }
    if lines.len() == 1 { Vec::new() } else { lines }
}

pub fn write_whole(author: Author<'_>, out: &mut impl Write) -> io::Result<()> {
    let mut lines = opening(author);
    for section in author.sections(Extent::Verbose) {
        lines.extend(lines_of_section(author, &section));
    }
    lines.extend(next_step(author));
    write_lines(&lines, out)
}

fn lines_of_section(author: Author<'_>, section: &Section<'_>) -> Lines {
    if section.blocks.is_empty() {
        return Vec::new();
    }
    [
        vec![String::new()],
        styled(&section.title, BOLD),
        paragraphs(author, &section.blocks).concat(),
    ]
    .concat()
}

/// For a log that gains a report every night: one line if all is well, and never more than three.
pub fn log_lines(judged: &Judged<'_>, words: &Words) -> Vec<String> {
    let author = Author { judged, words };
    let mut lines = vec![author.say(&with_the_whole_path(judged))];
    if matches!(judged.conclusion.tone, Tone::Bad | Tone::Doubtful) {
        let error = judged
            .subject()
            .and_then(|backup| author.short_error(backup));
        let of_restore = judged
            .recoveries()
            .find_map(|recovery| author.restore_error(recovery));
        lines.push(match error.or(of_restore) {
            Some(detail) => author.say(&Phrase::WithDetail {
                message: author.findings(),
                detail,
            }),
            None => author.findings(),
        });
        lines.push(format!("{} {}", author.say(&Title::Next), author.advice()));
    }
    lines.iter().map(|line| plain(line)).collect()
}

/// One log may be shared by databases of one file name, and `analyze` must tell them apart.
fn with_the_whole_path(judged: &Judged<'_>) -> Headline {
    let mut headline = judged.conclusion.headline.clone();
    let backed_up = judged
        .subject()
        .and_then(|backup| backup.database.as_deref());
    let restores = judged.measured.restores.last();
    let restored = restores.and_then(|restore| restore.database.as_deref());
    match (&mut headline, backed_up, restored) {
        (Headline::NamedBackup { name, .. }, Some(path), _) => path.clone_into(name),
        (Headline::Restore { name, .. }, _, Some(path)) => {
            *name = Some(Name::new(Some(path), Tool::Gbak).on(None));
        }
        _ => {}
    }
    headline
}

fn opening(author: Author<'_>) -> Lines {
    let colour = match author.judged.conclusion.tone {
        Tone::Good => Some(AnsiColor::Green),
        Tone::Neutral => None,
        Tone::Doubtful => Some(AnsiColor::Yellow),
        Tone::Bad => Some(AnsiColor::Red),
    };
    let mut lines = styled(&author.headline(), BOLD.fg_color(colour.map(Into::into)));
    lines.push(String::new());
    if let Some(answer) = author.answer() {
        lines.extend(wrapped(&answer, "", ""));
    }
    lines.extend(wrapped(&author.findings(), "", ""));
    lines
}

fn next_step(author: Author<'_>) -> Lines {
    let label = author.say(&Title::Next) + " ";
    let mut lines = vec![String::new()];
    lines.extend(wrapped(
        &author.advice(),
        &label,
        &" ".repeat(display_width(&label)),
    ));
    lines
}

fn styled(text: &str, style: Style) -> Lines {
    wrapped(text, "", "")
        .iter()
        .map(|line| format!("{style}{line}{style:#}"))
        .collect()
}

fn paragraphs(author: Author<'_>, blocks: &[Block<'_>]) -> Vec<Lines> {
    let mut all: Vec<Lines> = Vec::new();
    let mut follows_a_table = false;
    for block in blocks {
        let is_a_table = matches!(block, Block::Table(_));
        let mut own = paragraphs_of(author, block);
        // A table's rows look like facts, so an empty line sets it apart.
        if (is_a_table || follows_a_table)
            && !all.is_empty()
            && let Some(first) = own.first_mut()
        {
            first.insert(0, String::new());
        }
        all.extend(own);
        follows_a_table = is_a_table;
    }
    all
}

fn write_lines(lines: &[String], out: &mut impl Write) -> io::Result<()> {
    for line in lines {
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
