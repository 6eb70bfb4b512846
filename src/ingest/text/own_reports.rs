//! Takes our own reports out of a text. Their sentences speak of backups, sizes and failures, and
//! would be read as a script's.
//!
//! A report is known by its next step, and its headline comes long before that. So lines are held
//! back, and a report's are passed on as empty ones.

use crate::ingest::own_words::{self, OwnWords};
use crate::ingest::spaces::with_plain_spaces;
use std::collections::VecDeque;
use textwrap::core::display_width;

/// Above the verbose report of a thousand servers.
const MOST_HELD: usize = 4000;
const WIDTH: usize = 80;
const INDENT: &str = "  ";
const LONGEST_HEADLINE: usize = 4;
const LONGEST_FINDINGS: usize = 12;
/// The headline, the answer and the findings, each with an empty line.
const MARKDOWN_OPENING: usize = 6;
const MARKDOWN_MARKS: [&str; 4] = ["### ", "- ", "| ", "<!-- gbakmeter-report "];

#[derive(Default)]
pub struct OwnReports {
    held: VecDeque<String>,
    /// The report whose next step has been passed.
    rest: Option<Rest>,
    pub were_seen: bool,
}

struct Rest {
    words: &'static OwnWords,
    part: Part,
}

/// In Markdown, the sections come after the next step. In text, only those of `--explain` do.
#[derive(Clone, Copy)]
enum Part {
    NextStep,
    AfterText,
    Explanations,
    Markdown { is_under_a_title: bool },
}

pub fn is_our_page(head: &[u8]) -> bool {
    const MARK: &[u8] = b"\" class=\"gbakmeter\">";
    let after_language = head.strip_prefix(b"<!DOCTYPE html><html lang=\"");
    after_language.is_some_and(|rest| {
        let code = rest.iter().take_while(|byte| byte.is_ascii_alphabetic());
        rest[code.count()..].starts_with(MARK)
    })
}

pub fn without_reports(text: &str) -> String {
    let (mut reports, mut kept) = (OwnReports::default(), String::new());
    let mut keep = |line: &str| kept.extend([line, "\n"]);
    for line in text.split_terminator('\n') {
        reports.push(line, &mut keep);
    }
    reports.flush(&mut keep);
    kept
}

impl OwnReports {
    /// `pass_on` gets every line in its turn, though later, and with plain spaces.
    pub fn push(&mut self, line: &str, pass_on: &mut impl FnMut(&str)) {
        let line = &*with_plain_spaces(line);
        let mut held = String::new();
        if self.held.len() >= MOST_HELD
            && let Some(oldest) = self.held.pop_front()
        {
            pass_on(&oldest);
            held = oldest;
            held.clear();
        }
        if self.is_ours(bare(line)) {
            self.were_seen = true;
        } else {
            held.push_str(line);
        }
        self.held.push_back(held);
    }

    pub fn flush(&mut self, pass_on: &mut impl FnMut(&str)) {
        for line in self.held.drain(..) {
            pass_on(&line);
        }
    }

    fn is_ours(&mut self, line: &str) -> bool {
        if let Some(rest) = &mut self.rest
            && let Some(part) = rest.part_with(line)
        {
            rest.part = part;
            return true;
        }
        self.rest = None;
        is_a_line_for_programs(line) || self.take_report_before(line)
    }

    /// Returns whether `line` is the next step of a report, and is to be left out with it.
    fn take_report_before(&mut self, line: &str) -> bool {
        if !self.held.back().is_some_and(|last| is_empty(last)) {
            return false;
        }
        let is_markdown = line.starts_with("**");
        let Some(words) = own_words::of_next_step(&line.replacen("**", "", 2)) else {
            return false;
        };
        let held = self.held.make_contiguous();
        let start = if is_markdown {
            start_of_markdown(held)
        } else {
            start_of_text(held)
        };
        let Some(start) = start else { return false };
        if !is_markdown && keep_only_the_backup(&mut held[start..], words) {
            return false;
        }
        held[start..].iter_mut().for_each(String::clear);
        let part = if is_markdown {
            Part::Markdown {
                is_under_a_title: false,
            }
        } else {
            Part::NextStep
        };
        self.rest = Some(Rest { words, part });
        true
    }
}

impl Rest {
    /// The part that the report is in with `line`. None if the line is somebody else's.
    fn part_with(&self, line: &str) -> Option<Part> {
        let is_indented = line.starts_with(INDENT);
        match self.part {
            Part::NextStep if line.is_empty() => Some(Part::AfterText),
            _ if line.is_empty() => Some(self.part),
            Part::NextStep => line
                .starts_with(&self.words.next_step_indent)
                .then_some(self.part),
            Part::AfterText => {
                (line == self.words.explanations_title).then_some(Part::Explanations)
            }
            Part::Explanations => is_indented.then_some(self.part),
            Part::Markdown { is_under_a_title } => {
                let is_marked = MARKDOWN_MARKS.iter().any(|mark| line.starts_with(mark));
                let is_ours =
                    is_marked || is_under_a_title || is_indented || self.words.is_a_paragraph(line);
                is_ours.then_some(Part::Markdown {
                    is_under_a_title: line.starts_with("### "),
                })
            }
        }
    }
}

/// Of Nagios, Prometheus or InfluxDB, or the checksum of a text. A script may be named after us too.
fn is_a_line_for_programs(line: &str) -> bool {
    if let Some(metric) = line.strip_prefix("gbakmeter_") {
        let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let after_name = metric.trim_start_matches(is_in_name);
        return after_name.starts_with(['{', ',', ' '])
            && line.ends_with(|last: char| last.is_ascii_digit());
    }
    let is_a_status = line.starts_with("GBAKMETER ") && line.contains(" - ");
    let openings = [
        "# HELP gbakmeter_",
        "# TYPE gbakmeter_",
        "gbakmeter-report ",
    ];
    is_a_status || openings.iter().any(|opening| line.starts_with(opening))
}

/// A reply that holds a report comes back quoted.
fn bare(mut line: &str) -> &str {
    while let Some(quoted) = line.strip_prefix('>') {
        line = quoted.trim_prefix(' ');
    }
    line.trim_end()
}

fn is_empty(line: &str) -> bool {
    bare(line).is_empty()
}

fn start_of_markdown(held: &[String]) -> Option<usize> {
    let start = held.len().saturating_sub(MARKDOWN_OPENING);
    (start..held.len()).rfind(|&at| bare(&held[at]).starts_with("## "))
}

/// Going back: sections, which end with an indented line, then the findings, then the headline.
fn start_of_text(held: &[String]) -> Option<usize> {
    let mut end = held.len() - 1;
    loop {
        let gap = held[..end].iter().rposition(|line| is_empty(line))?;
        let paragraph = &held[gap + 1..end];
        if !bare(paragraph.last()?).starts_with(INDENT) {
            return (paragraph.len() <= LONGEST_FINDINGS)
                .then(|| start_of_headline(&held[..gap]))?;
        }
        end = gap;
    }
}

/// A script's own line can stand right above it. A headline that is wrapped has a colon in its first line.
fn start_of_headline(lines: &[String]) -> Option<usize> {
    let last = lines.len().checked_sub(1)?;
    for at in (0..=last).rev().take(LONGEST_HEADLINE) {
        if let Some((name, _)) = bare(&lines[at]).split_once(": ") {
            let is_anothers = at < last && (name.contains(':') || name.ends_with("gbak"));
            return Some(if is_anothers { last } else { at });
        }
        if at == 0 || !is_wrapped(bare(&lines[at - 1]), bare(&lines[at])) {
            break;
        }
    }
    Some(last)
}

fn is_wrapped(line: &str, next: &str) -> bool {
    // A figure moves to the next line together with its unit.
    let moved: usize = next
        .split(' ')
        .take(2)
        .map(|word| display_width(word) + 1)
        .sum();
    let width = display_width(line);
    width <= WIDTH && width + moved > WIDTH
}

/// The report of a backup that was just made is that backup's record. Of such a one, this leaves
/// what `log::wrapper` reads, and returns true.
fn keep_only_the_backup(report: &mut [String], words: &OwnWords) -> bool {
    let is_row = |line: &str, label: &str| {
        bare(line)
            .strip_prefix(INDENT)
            .is_some_and(|row| row.starts_with(label))
    };
    let has_row = |label: &str| report.iter().any(|line| is_row(line, label));
    let headline = report
        .iter()
        .map(|line| bare(line))
        .take_while(|line| !line.is_empty());
    let headline = Vec::from_iter(headline).join(" ");
    if !has_row(&words.file_row)
        || has_row(&words.source_row)
        || own_words::of_headline(&headline).is_none()
    {
        return false;
    }
    for line in report.iter_mut() {
        if !is_row(line, &words.file_row) && !is_row(line, &words.database_row) {
            line.clear();
        }
    }
    report[0] = headline;
    true
}
