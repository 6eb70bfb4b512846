//! Tells a report of ours from any other file, so that only the first is ever replaced.
//!
//! A file that merely looks like one, or one that somebody has added to, is the user's.

use super::{Format, csv, html, nagios};
use crate::words::Language;
use regex::Regex;
use std::sync::LazyLock;

const SIGNATURE: &str = "gbakmeter-report ";

/// Prose has no fixed form to know it by, so a text or Markdown file ends with a checksum of itself.
pub fn signature(content: &[u8], format: Format) -> String {
    let mut checksum = flate2::Crc::new();
    checksum.update(content);
    match format {
        Format::Markdown => format!("\n<!-- {SIGNATURE}{:08x} -->\n", checksum.sum()),
        _ => format!("\n{SIGNATURE}{:08x}\n", checksum.sum()),
    }
}

/// `head` and `tail` are the two ends of a file, and the same text if it is short enough to read whole.
pub fn is_report(head: &str, tail: &str) -> bool {
    let last_line = tail.lines().next_back().unwrap_or_default();
    let is_prose = || head == tail && (is_signed(head) || is_unsigned_prose(head));
    let opens_a_page = |language| head.starts_with(&html::opening(language));
    (JSON_OPENING.is_match(head) && tail.trim_end().ends_with("\n}"))
        || (Language::all().iter().any(opens_a_page) && last_line.ends_with("</html>"))
        || (NAGIOS_LINE.is_match(head) && head.lines().count() == 1)
        || (head.starts_with("# HELP gbakmeter_")
            && [head, tail].iter().all(|end| has_only_our_metrics(end)))
        || (head.starts_with("gbakmeter_") && last_line.starts_with("gbakmeter_report"))
        || csv::is_heading(head.lines().next().unwrap_or_default())
        || is_prose()
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the tests compile every pattern")
}

static JSON_OPENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^\{\n  "format": [0-9]+,\n  "created": [^\n]+\n  "host": [^\n]+\n  "conclusion": \{"#,
    )
});
static NAGIOS_LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"^{}[A-Z]+ - [^\n]* \| backups=[0-9]",
        nagios::OPENING
    ))
});

/// The lines at the cuts may be halves.
fn has_only_our_metrics(text: &str) -> bool {
    let is_ours = |line: &str| {
        ["gbakmeter_", "# HELP gbakmeter_", "# TYPE gbakmeter_"]
            .iter()
            .any(|start| line.starts_with(start))
    };
    text.split_inclusive('\n')
        .skip(1)
        .filter(|line| line.ends_with('\n'))
        .all(is_ours)
}

fn is_signed(text: &str) -> bool {
    [Format::Text, Format::Markdown].into_iter().any(|format| {
        let content = text
            .len()
            .checked_sub(signature(b"", format).len())
            .and_then(|end| text.get(..end));
        content.is_some_and(|content| text.ends_with(&signature(content.as_bytes(), format)))
    })
}

/// The reports of 0.1.0 have no signature. Each opens with a headline of ours and closes with its one next step.
fn is_unsigned_prose(text: &str) -> bool {
    static HEADLINE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"MB/s, (VERY SLOW|SLOW|MEDIUM|VERY FAST|not rated) \(|(FAILED|INCOMPLETE), so no speed$|",
            r"speed unknown \(|at least [0-9.]+ MB/s \(|^(WORSE|BETTER|SAME|INCONCLUSIVE): .*%$|^INCONCLUSIVE$|",
            r"^The .*disks? (is|are) (SLOW|SUSPECT|OK|LIKELY OK)$|^Reading and writing are both SLOW$|",
            r"^No verdict on the disks$|^Nothing found$|^(wrk|sysbench [a-z]+): [0-9]+ runs?$",
        ))
    });
    let paragraphs: Vec<&str> = text.split("\n\n").collect();
    let is_next_step =
        |paragraph: &&str| paragraph.starts_with("Next: ") || paragraph.starts_with("**Next:** ");
    let [headline, body @ .., last] = &paragraphs[..] else {
        return false;
    };
    headline.lines().count() <= 2
        && HEADLINE.is_match(&headline.trim_start_matches("## ").replace('\n', " "))
        && !body.iter().any(is_next_step)
        && is_next_step(last)
        && last.lines().skip(1).all(|line| line.starts_with("      "))
}
