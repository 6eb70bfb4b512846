//! The rules that give a run its status, size and time. Each table is tried from the top.
//!
//! A rule has a name, which `--explain` shows, and a sample log in which it decides.

mod size;
mod status;
mod time;

pub use size::size_of;
pub use status::fate_of;
pub use time::{Timing, timing_of};

use super::edges::Edges;
use super::setting::Setting;
use crate::model::Rule;

/// What the rules look at.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub setting: Setting<'a>,
    pub edges: Edges,
}

/// A value, and the first and last line that gave it.
#[derive(Debug, Clone, Copy)]
pub struct Read<T> {
    pub value: T,
    pub lines: [usize; 2],
}

impl<T> Read<T> {
    fn at(value: T, line: usize) -> Self {
        Self {
            value,
            lines: [line; 2],
        }
    }
}

struct Entry<T> {
    rule: Rule,
    apply: fn(&Case<'_>) -> Option<Read<T>>,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read it"))]
    sample: &'static str,
}

fn answers<T>(table: &[Entry<T>], case: &Case<'_>) -> impl Iterator<Item = (Rule, Read<T>)> {
    table
        .iter()
        .filter_map(|entry| Some((entry.rule, (entry.apply)(case)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ingest::{Options, read_stream};
    use crate::model::Facet;

    fn check_samples<T>(table: &[Entry<T>], facet: Facet) {
        for (entry, reads_every_line) in table
            .iter()
            .flat_map(|entry| [(entry, false), (entry, true)])
        {
            let options = Options {
                explains: true,
                reads_every_line,
                ..Options::default()
            };
            let measured = read_stream(entry.sample.as_bytes(), "sample", &options);
            let last = measured
                .explanations
                .last()
                .unwrap_or_else(|| panic!("no record in {}", entry.sample));
            let reason = last
                .reasons
                .iter()
                .find(|reason| reason.facet == facet)
                .unwrap();
            assert_eq!(reason.rule, entry.rule, "{}", entry.sample);
            assert!(
                reason.lines.iter().all(|quote| quote.text.is_some()) && !reason.lines.is_empty()
            );
        }
    }

    #[test]
    fn each_rule_decides_its_own_sample() {
        check_samples(status::RULES, Facet::Status);
        check_samples(size::RULES, Facet::Size);
        check_samples(time::RULES, Facet::Time);
    }
}
