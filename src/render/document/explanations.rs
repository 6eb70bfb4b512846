//! The rule and the lines behind each status, size and time.

use super::{Author, Block, Section};
use crate::model::{Reason, Rule};
use crate::words::{Phrase, Title};

impl<'a> Author<'a> {
    /// Empty unless the input was read with `--explain`.
    pub fn explanation_section(self) -> Section<'a> {
        let mut blocks = Vec::new();
        for explanation in &self.judged.measured.explanations {
            blocks.push(Block::Text(self.value(&explanation.origin)));
            blocks.push(Block::List(
                explanation
                    .reasons
                    .iter()
                    .flat_map(|reason| self.lines_of(reason))
                    .collect(),
            ));
        }
        self.section(&Title::HowItWasRead, blocks)
    }

    fn lines_of(self, reason: &Reason) -> Vec<String> {
        let Reason { facet, rule, .. } = *reason;
        if rule == Rule::NoRule {
            return vec![self.say(&Phrase::NoReason { facet })];
        }
        let mut lines = vec![self.say(&Phrase::Reason {
            facet,
            name: <&str>::from(rule).to_owned(),
            rule,
        })];
        for quote in &reason.lines {
            lines.push(self.say(&Phrase::Quote {
                line: quote.line.to_string(),
                text: quote.text.clone(),
            }));
        }
        lines
    }
}
