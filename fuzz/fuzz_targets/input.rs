//! Any bytes, from reading through the verdicts to a format.
#![no_main]

use clap::ValueEnum;
use gbakmeter::ingest::{Options, read_stream};
use gbakmeter::render::{Format, render};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut report = read_stream(bytes, "input", &Options::default());
    gbakmeter::verdict::judge(&mut report);
    let formats = Format::value_variants();
    render(&report, formats[bytes.len() % formats.len()], Default::default(), &mut Vec::new()).unwrap();
});
