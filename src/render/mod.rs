//! A judged report in each format.

mod anonymize;
mod csv;
mod document;
mod html;
mod influx;
mod markdown;
pub mod nagios;
mod prometheus;
mod recognize;
mod text;

pub use anonymize::anonymize;
pub use recognize::{is_report, signature};
pub use text::log_lines;

use crate::store::wire::Outgoing;
use crate::verdict::Judged;
use crate::words::{Language, Words};
use document::{Author, Extent};
use std::io::{self, Write};
use std::path::Path;

#[derive(Debug, Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    Html,
    Nagios,
    Prometheus,
    Influx,
}

impl Format {
    /// The others are read by programs, and are the same in every language.
    pub fn is_translated(self) -> bool {
        matches!(self, Self::Text | Self::Markdown | Self::Html)
    }

    pub fn of_file(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "json" => Self::Json,
            "csv" => Self::Csv,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" => Self::Html,
            "nagios" => Self::Nagios,
            "prom" => Self::Prometheus,
            "influx" | "lp" => Self::Influx,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Manner {
    pub format: Format,
    pub language: &'static Language,
    pub is_verbose: bool,
}

impl Manner {
    pub fn words(self) -> &'static Words {
        if self.format.is_translated() {
            self.language.words()
        } else {
            Words::english()
        }
    }
}

/// Text carries colour codes, for the stream to keep or strip.
pub fn render(judged: &Judged<'_>, manner: Manner, out: &mut impl Write) -> io::Result<()> {
    let words = manner.words();
    let author = Author { judged, words };
    let extent = if manner.is_verbose {
        Extent::Verbose
    } else {
        Extent::Usual
    };
    match manner.format {
        Format::Text if manner.is_verbose => text::write_whole(author, out),
        Format::Text => text::write_screen(author, out),
        Format::Json => {
            serde_json::to_writer_pretty(&mut *out, &Outgoing::of(judged, words))?;
            writeln!(out)
        }
        Format::Csv => csv::write(judged, words, out),
        Format::Markdown => markdown::write(author, extent, out),
        Format::Html => writeln!(out, "{}", html::page(author).0),
        Format::Nagios => writeln!(out, "{}", nagios::line(judged, words)),
        Format::Prometheus => prometheus::write(judged, out),
        Format::Influx => influx::write(judged, out),
    }
}

/// The answer to "is the disk slow?", if the report has one.
pub fn answer(judged: &Judged<'_>, words: &Words) -> Option<String> {
    Author { judged, words }.answer()
}

/// Text that cannot move the cursor, break a line or reverse what follows it.
pub fn plain(text: &str) -> String {
    let harmless = |letter: char| match letter {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => '?',
        _ if letter.is_control() => '?',
        _ => letter,
    };
    text.chars().map(harmless).collect()
}

/// The start of an error, where there is no room for all of it.
fn shortened(error: &str) -> String {
    const MOST_LETTERS: usize = 200;
    match error.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("{}...", &error[..end]),
        None => error.to_owned(),
    }
}
