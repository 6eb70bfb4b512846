//! Linux, through what /proc and /sys show to any user.

mod control;
mod files;
mod locks;
mod machine;
mod processes;
mod streams;
mod volumes;
mod wrapped;

pub use control::*;
pub use files::*;
pub use locks::*;
pub use machine::*;
pub use processes::*;
pub use streams::*;
pub use volumes::*;
pub use wrapped::*;

use std::path::Path;

fn read_text(path: impl AsRef<Path>) -> Option<String> {
    std::fs::read_to_string(path)
        .ok()
        .map(|text| text.trim().to_owned())
}

/// The value on the line of a /proc file that starts with `name`.
fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let value = |line: &'a str| {
        line.strip_prefix(name)
            .filter(|rest| rest.starts_with([':', ' ', '\t', '=']))
    };
    text.lines().find_map(value).map(|rest| {
        rest.trim_start_matches([':', ' ', '\t', '='])
            .trim_matches('"')
    })
}

fn number(text: &str, name: &str) -> Option<u64> {
    field(text, name)?.split(' ').next()?.parse().ok()
}
