//! Seeded property tests of the parsers.

use crate::support::{fixture, names_in, nightly_log};
use clap::ValueEnum;
use gbakmeter::firebird::address::Address;
use gbakmeter::firebird::command::GbakCommand;
use gbakmeter::firebird::fbk::{Body, Header};
use gbakmeter::ingest::quantity::{Context, parse_duration, parse_size};
use gbakmeter::ingest::{Options, read_stream};
use gbakmeter::model::{Bytes, Measurements, Quantity, Seconds};
use gbakmeter::render::{Format, Manner, render};
use gbakmeter::verdict::Limits;
use gbakmeter::words::Language;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::io::{Cursor, Read};

fn read(input: &[u8]) -> Measurements {
    read_stream(input, "input", &Options::default())
}

fn samples() -> Vec<Vec<u8>> {
    let of_folder = |folder: &'static str| {
        names_in(fixture(folder).as_ref())
            .into_iter()
            .map(move |name| std::fs::read(fixture(&format!("{folder}/{name}"))).unwrap())
    };
    ["logs", "gbak", "benchmarks", "diagnoses"]
        .into_iter()
        .flat_map(of_folder)
        .filter(|bytes| (1..20_000).contains(&bytes.len()))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn grouped_digits_keep_their_value(bytes in 1..1u64 << 50, mark in select(&[",", ".", " ", "\u{a0}"][..])) {
        let digits: Vec<char> = bytes.to_string().chars().collect();
        let text = digits.rchunks(3).rev().map(String::from_iter).collect::<Vec<_>>().join(mark);
        prop_assert_eq!(parse_size(&text, Context::PLAIN), Ok(Bytes(bytes)));
    }

    #[test]
    fn a_duration_means_the_same_in_each_spelling(hours in 0..99u32, minutes in 0..60u32, seconds in 1..60u32) {
        for text in [format!("{hours}:{minutes:02}:{seconds:02}"), format!("{hours}h {minutes} мин {seconds}s")] {
            prop_assert_eq!(parse_duration(&text, Context::PLAIN), Ok(Seconds(f64::from(hours * 3600 + minutes * 60 + seconds))));
        }
    }

    #[test]
    fn any_typed_text_gives_a_sound_value_or_an_error(text in "[-0-9a-zГБ .,:/\\[\\]\\\\]{0,16}") {
        prop_assert!(parse_size(&text, Context::PLAIN).ok().is_none_or(|size| size.0 > 0));
        prop_assert!(parse_duration(&text, Context::PLAIN).ok().is_none_or(|time| time.0 > 0.0 && time.0.is_finite()));
        prop_assert!(text.ends_with(&Address::parse(&text).path));
        let words: Vec<&str> = text.split(' ').collect();
        prop_assert!(GbakCommand::parse(&words).files().count() < words.len());
    }

    #[test]
    fn stamps_in_any_spelling_give_the_duration(
        start in 1_500_000_000..1_900_000_000i64,
        seconds in 1..3000i64,
        form in select(&["%F %T", "%a %b %e %T UTC %Y", "%d.%m.%Y %k:%M:%S,00", "%a %m/%d/%Y %T.00", "%A, %B %-d, %Y %-I:%M:%S %p", "%T"][..]),
    ) {
        let stamp = |time| chrono::DateTime::from_timestamp(time, 0).unwrap().format(form);
        let log = format!("{} start\n{}{} end\n", stamp(start), crate::support::gbak_lines("a", "a.fbk", 512), stamp(start + seconds));
        prop_assert_eq!(read(log.as_bytes()).backups[0].seconds(), Some(Seconds(seconds as f64)));
    }

    #[test]
    fn a_log_cut_anywhere_never_gives_a_wrong_size(cut in any::<Index>()) {
        let log = nightly_log("erp", [Some(600); 2]);
        for backup in read(&log.as_bytes()[..cut.index(log.len())]).backups {
            prop_assert!(backup.size().is_none_or(|bytes| bytes == Bytes(10 << 30)));
        }
    }

    #[test]
    fn a_backup_file_cut_short_is_never_taken_for_whole(pads in 1100..4361usize) {
        static WHOLE: std::sync::LazyLock<Vec<u8>> = std::sync::LazyLock::new(|| {
            let mut bytes = Vec::new();
            flate2::read::GzDecoder::new(std::fs::File::open(fixture("gbak/fb3-multiblock.fbk.gz")).unwrap()).read_to_end(&mut bytes).unwrap();
            bytes
        });
        let header = Header::parse(&WHOLE).unwrap();
        let is_whole = |bytes: &[u8]| Body::new([Cursor::new(bytes)], &header).unwrap().ends_properly(&header, Bytes(bytes.len() as u64)).unwrap();
        prop_assert!(is_whole(&WHOLE) && !is_whole(&WHOLE[..pads * 512]));
    }

    #[test]
    fn a_damaged_input_gives_sound_figures_in_every_format(
        mut input in select(samples()),
        damage in prop::collection::vec((any::<Index>(), select(&b"09:., -\n\"\xff"[..])), 1..20),
        language in any::<Index>(),
    ) {
        let language = language.get(Language::all());
        for (place, byte) in damage {
            *place.get_mut(&mut input) = byte;
        }
        let measured = read(&input);
        prop_assert!(measured.backups.iter().filter_map(|backup| backup.speed()).all(|speed| speed.value().is_finite()));
        let judged = gbakmeter::verdict::judge(&measured, Limits { window: Some(Seconds::HOUR), ..Limits::default() });
        for (&format, is_verbose) in Format::value_variants().iter().flat_map(|format| [(format, false), (format, true)]) {
            let manner = Manner { format, language, is_verbose };
            prop_assert!(render(&judged, manner, &mut Vec::new()).is_ok());
        }
    }
}
