//! Where a record came from.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Made by the command of that name.
    Run,
    Rate,
    Probe,
    Input {
        name: Arc<str>,
        line: Option<u32>,
    },
}

impl Origin {
    pub fn file(name: &str) -> Self {
        Self::Input {
            name: name.into(),
            line: None,
        }
    }

    pub fn line(name: &Arc<str>, line: usize) -> Self {
        Self::Input {
            name: name.clone(),
            line: line.try_into().ok(),
        }
    }

    /// The reverse of `to_string`.
    pub fn parse(text: &str) -> Self {
        match text {
            "run" => return Self::Run,
            "rate" => return Self::Rate,
            "probe" => return Self::Probe,
            _ => {}
        }
        if let Some((name, digits)) = text.rsplit_once(':')
            && !digits.starts_with(['0', '+'])
            && let Ok(line) = digits.parse::<u32>()
        {
            return Self::line(&name.into(), line as usize);
        }
        Self::file(text)
    }

    /// The input, or else the command.
    pub fn name(&self) -> &str {
        match self {
            Self::Run => "run",
            Self::Rate => "rate",
            Self::Probe => "probe",
            Self::Input { name, .. } => name,
        }
    }

    pub fn line_number(&self) -> Option<usize> {
        match self {
            Self::Input { line, .. } => line.map(|line| line as usize),
            _ => None,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line_number() {
            Some(line) => write!(f, "{}:{line}", self.name()),
            None => f.write_str(self.name()),
        }
    }
}

impl Serialize for Origin {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Origin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::parse(&String::deserialize(deserializer)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_survives_a_round_trip() {
        for text in [
            "run",
            "a.log:12",
            r"C:\b\a.fbk",
            "a:007",
            "a:+7",
            "12:30:1",
            ":1",
            "",
        ] {
            assert_eq!(Origin::parse(text).to_string(), text);
        }
        assert_eq!(Origin::parse("a.log:12").line_number(), Some(12));
    }
}
