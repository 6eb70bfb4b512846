//! Sizes, durations, stamps, addresses and command lines.
#![no_main]

use gbakmeter::firebird::{address::Address, command::GbakCommand, fdb};
use gbakmeter::ingest::quantity::{Context, parse_duration, parse_size};
use gbakmeter::ingest::stamp::Stamp;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert!(
        parse_size(text, Context::PLAIN)
            .ok()
            .is_none_or(|size| size.0 > 0)
    );
    assert!(
        parse_duration(text, Context::PLAIN)
            .ok()
            .is_none_or(|time| time.0 > 0.0)
    );
    let stamps: Vec<Stamp> = text.split('\n').filter_map(Stamp::find).collect();
    for pair in stamps.windows(2) {
        pair[0].moment(None);
        assert!(
            pair[0]
                .until(pair[1])
                .is_none_or(|span| span.seconds.0 >= 0.0)
        );
    }
    Address::parse(text);
    GbakCommand::parse(&text.split(' ').collect::<Vec<_>>()).reported_switches();
    fdb::parse(text.as_bytes());
});
