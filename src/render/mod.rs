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

use crate::model::Report;
use crate::verdict::Limits;
use std::io::{self, Write};
use std::path::Path;

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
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

/// Text carries colour codes, for the stream to keep or strip.
pub fn render(report: &Report, format: Format, limits: Limits, out: &mut impl Write) -> io::Result<()> {
    match format {
        Format::Text => text::write(report, out),
        Format::Json => serde_json::to_writer_pretty(&mut *out, report)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out)),
        Format::Csv => csv::write(report, out),
        Format::Markdown => markdown::write(report, out),
        Format::Html => writeln!(out, "{}", html::page(report).0),
        Format::Nagios => writeln!(out, "{}", nagios::status(report, limits).1),
        Format::Prometheus => prometheus::write(report, limits.now, out),
        Format::Influx => influx::write(report, out),
    }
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
