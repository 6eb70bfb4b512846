//! An entry in any list of `notes`.

use crate::model::Incident;
use crate::verdict::{Caveat, Weighed};
use crate::words::Words;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use std::borrow::Cow;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NoteRecord {
    pub code: Cow<'static, str>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// What the message says, as data.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_known")]
    incident: Option<Incident>,
}

/// A later release may have more kinds. Their text is kept instead.
pub fn if_known<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    Ok(serde_json::from_value(Deserialize::deserialize(deserializer)?).ok())
}

impl NoteRecord {
    pub fn of_code(code: &str) -> Self {
        Self {
            code: code.to_owned().into(),
            ..Self::default()
        }
    }

    pub fn of_caveats(caveats: &[Weighed<Caveat>], words: &Words) -> Vec<Self> {
        let note = |Weighed { statement, .. }: &Weighed<Caveat>| Self {
            code: <&str>::from(statement).into(),
            message: words.say(statement),
            detail: words.detail_of(statement),
            incident: None,
        };
        caveats.iter().map(note).collect()
    }

    pub fn of_incident(incident: &Incident, words: &Words) -> Self {
        let is_only_text = matches!(incident, Incident::Stored { .. });
        Self {
            code: incident.code().to_owned().into(),
            message: words.say(incident),
            detail: words.detail_of(incident),
            incident: if is_only_text {
                None
            } else {
                Some(incident.clone())
            },
        }
    }
}

impl From<NoteRecord> for Incident {
    fn from(
        NoteRecord {
            code,
            message,
            detail,
            incident,
        }: NoteRecord,
    ) -> Self {
        incident.unwrap_or(Self::Stored {
            code: code.into_owned(),
            message,
            detail,
        })
    }
}
