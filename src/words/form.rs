//! A message with its variables left open, by which a text that it made is known again.

/// Fluent writes a variable that it was not given as `{$name}`.
const OPEN: &str = "{$";
const CLOSE: char = '}';

#[derive(Debug)]
pub struct Form {
    start: String,
    /// Each variable's name, and the text that follows it.
    gaps: Vec<(String, String)>,
}

/// What stood in each gap.
pub struct Filling<'a>(pub(super) Vec<(&'a str, &'a str)>);

/// Stands for a variable within another variable's value.
pub fn gap(name: &str) -> String {
    format!("{OPEN}{name}{CLOSE}")
}

impl Form {
    pub(super) fn of(text: &str) -> Self {
        let mut pieces = text.split(OPEN);
        let start = pieces.next().unwrap_or_default().to_owned();
        let gaps = pieces.filter_map(|piece| piece.split_once(CLOSE));
        Self {
            start,
            gaps: Vec::from_iter(gaps.map(|(name, after)| (name.to_owned(), after.to_owned()))),
        }
    }

    /// The texts around the gaps.
    pub fn fixed_parts(&self) -> impl Iterator<Item = &str> {
        let after_gaps = self.gaps.iter().map(|(_, after)| after.as_str());
        [self.start.as_str()].into_iter().chain(after_gaps)
    }

    /// None unless the whole text has this form. Each gap but the last takes as little as it can.
    pub fn read<'a>(&'a self, text: &'a str) -> Option<Filling<'a>> {
        let mut rest = text.strip_prefix(&self.start)?;
        let mut values = Vec::new();
        for (position, (name, after)) in self.gaps.iter().enumerate() {
            let (value, later) = if position + 1 == self.gaps.len() {
                (rest.strip_suffix(after)?, "")
            } else {
                rest.split_once(after)?
            };
            values.push((name.as_str(), value));
            rest = later;
        }
        rest.is_empty().then_some(Filling(values))
    }
}

impl<'a> Filling<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(own, _)| *own == name)?;
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn only_a_whole_text_has_a_form() {
        let form = Form::of("done in {$time}.");
        assert_eq!(
            form.read("done in 1.5 s.").unwrap().get("time"),
            Some("1.5 s")
        );
        assert!(form.read("not done in 1 s.").is_none() && form.read("done in 1 s").is_none());
        assert!(Form::of("done").read("done twice").is_none());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(17),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn what_filled_a_form_is_read_back(size in "[^ ]{0,9}", time in ".{0,20}") {
            let form = Form::of("({$size} за {$time})");
            let text = format!("({size} за {time})");
            let filling = form.read(&text).unwrap();
            prop_assert_eq!((filling.get("size"), filling.get("time")), (Some(&*size), Some(&*time)));
        }
    }
}
