//! The only place with report prose: whole sentences by key, from `en.ftl`.

#[cfg(test)]
mod catalogue;
mod figures;
mod labels;

pub use figures::{TimeUnit, bare_speed, number};
pub use labels::{Caption, Column, Label, Phrase, Title};

use crate::model::{Datum, Field, Statement};
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use std::sync::LazyLock;

const ENGLISH: &str = include_str!("en.ftl");

pub struct Words {
    bundle: FluentBundle<FluentResource>,
}

impl Words {
    pub fn english() -> &'static Self {
        static WORDS: LazyLock<Words> = LazyLock::new(Words::parse_english);
        &WORDS
    }

    fn parse_english() -> Self {
        let resource =
            FluentResource::try_new(ENGLISH.to_owned()).expect("the tests parse the messages");
        let mut bundle =
            FluentBundle::new_concurrent(vec!["en".parse().expect("the language's name is fixed")]);
        // The marks that isolate right-to-left text would show in consoles and logs.
        bundle.set_use_isolating(false);
        bundle
            .add_resource(resource)
            .expect("the tests find repeated keys");
        Self { bundle }
    }

    pub fn say(&self, statement: &dyn Statement) -> String {
        self.try_say(statement)
            .unwrap_or_else(|_| statement.key().to_owned())
    }

    /// Sentences that follow one another.
    pub fn say_all(&self, statements: &[impl Statement]) -> String {
        let sentences: Vec<String> = statements
            .iter()
            .map(|statement| self.say(statement))
            .collect();
        sentences.join(" ")
    }

    /// A note's message leaves out its `detail`, since that may hold a name.
    pub fn detail_of(&self, statement: &dyn Statement) -> Option<String> {
        let (_, detail) = statement
            .data()
            .into_iter()
            .find(|(name, _)| *name == "detail")?;
        if matches!(detail, Datum::Absent) {
            None
        } else {
            Some(self.write(detail))
        }
    }

    pub fn say_with_detail(&self, statement: &dyn Statement) -> String {
        let message = self.say(statement);
        match self.detail_of(statement) {
            Some(detail) => self.say(&Phrase::WithDetail { message, detail }),
            None => message,
        }
    }

    /// A value by itself, as in a table. A dash stands for an unknown one.
    pub fn value(&self, value: &impl Field) -> String {
        self.write(value.datum())
    }

    fn try_say(&self, statement: &dyn Statement) -> Result<String, String> {
        let message = self.bundle.get_message(statement.key());
        let pattern = message
            .and_then(|message| message.value())
            .ok_or("there is no such message")?;
        let mut arguments = FluentArgs::new();
        for (name, datum) in statement.data() {
            arguments.set(name, self.argument(datum));
        }
        let mut errors = Vec::new();
        let text = self
            .bundle
            .format_pattern(pattern, Some(&arguments), &mut errors);
        match errors.first() {
            Some(error) => Err(error.to_string()),
            None => Ok(text.into_owned()),
        }
    }

    /// A count stays a number, so that a message can choose its plural.
    fn argument(&self, datum: Datum<'_>) -> FluentValue<'static> {
        match datum {
            Datum::Count(count) => count.into(),
            Datum::Absent => "absent".into(),
            other => self.write(other).into(),
        }
    }

    fn write(&self, datum: Datum<'_>) -> String {
        match datum {
            Datum::Count(count) => count.to_string(),
            Datum::Number(value) => number(value),
            Datum::Bytes(size) => size.to_string(),
            Datum::Seconds(time) => time.to_string(),
            Datum::Speed(speed) => format!("{} MB/s", bare_speed(speed)),
            Datum::Latency(latency) => latency.to_string(),
            Datum::Share(share) => share.to_string(),
            Datum::Gain(gain) => gain.to_string(),
            Datum::Percent(change) => change.to_string(),
            Datum::Moment(moment) => moment.short(),
            Datum::Origin(origin) => origin.to_string(),
            Datum::Text(text) | Datum::Choice(text) => text.to_owned(),
            Datum::Phrase(phrase) => self.say(phrase),
            Datum::List(items) => {
                let items: Vec<String> = items.into_iter().map(|item| self.write(item)).collect();
                items.join(", ")
            }
            Datum::Absent => "-".to_owned(),
        }
    }
}
