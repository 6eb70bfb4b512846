//! What gbak's command line, output and files mean, and how to ask a server about itself.

pub mod address;
pub mod client;
pub mod command;
pub mod door;
pub mod fbk;
pub mod fdb;
pub mod file_set;
pub mod install;
pub mod monitoring;
pub mod output;
pub mod pages;
pub mod session;
pub mod transcript;
pub mod version;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;

/// Firebird states no encoding for its messages and file names, and neither do logs.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Detecting is far slower than decoding, and this much is plenty.
    const SAMPLE: usize = 16 << 10;
    let telling = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(1)..];
    detector.feed(
        &telling[..telling.len().min(SAMPLE)],
        telling.len() <= SAMPLE,
    );
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}
