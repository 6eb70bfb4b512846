//! Any bytes, from reading through the verdicts to a format.
#![no_main]

use clap::ValueEnum;
use gbakmeter::ingest::{Options, read_stream};
use gbakmeter::model::Seconds;
use gbakmeter::render::{Format, Manner, render};
use gbakmeter::verdict::{Limits, judge};
use gbakmeter::words::Language;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let measured = read_stream(bytes, "input", &Options::default());
    let formats = Format::value_variants();
    let languages = Language::all();
    let manner = Manner {
        language: &languages[bytes.len() / 16 % languages.len()],
        format: formats[bytes.len() % formats.len()],
        is_verbose: bytes.len() % 3 == 0,
    };
    let limits = Limits {
        window: Some(Seconds::HOUR),
        ..Limits::default()
    };
    render(&judge(&measured, limits), manner, &mut Vec::new()).unwrap();
});
