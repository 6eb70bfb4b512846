//! The only place with report prose: whole sentences by key, from a file for each language.

#[cfg(test)]
mod catalogue;
mod figures;
mod form;
mod labels;
mod language;
mod notation;
mod stored;

pub use figures::{TimeUnit, bare_speed};
pub use form::{Filling, Form, gap};
pub use labels::{Caption, Column, Content, Label, Phrase, Title};
pub use language::Language;
pub use stored::{Term, Trouble};

use crate::model::{Datum, Field, Statement};
use figures::number;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentError, FluentResource, FluentValue};
use notation::Notation;

pub const SPEED_UNIT: &str = "MB/s";

type Bundle = FluentBundle<FluentResource>;

pub struct Words {
    pub language: &'static Language,
    bundle: Bundle,
    notation: Notation,
}

impl Words {
    /// For saved reports and for monitoring, which are the same in every language.
    pub fn english() -> &'static Self {
        Language::english().words()
    }

    fn parse(language: &'static Language) -> Self {
        let resource = FluentResource::try_new(language.messages.to_owned())
            .expect("the tests parse the messages");
        let code = language.code.parse().expect("the tests parse the code");
        let mut bundle = FluentBundle::new_concurrent(vec![code]);
        // The marks that isolate right-to-left text would show in consoles and logs.
        bundle.set_use_isolating(false);
        bundle
            .add_resource(resource)
            .expect("the tests find repeated keys");
        add_functions(&mut bundle, language);
        let notation = Notation::new(|key| fill(&bundle, key, &FluentArgs::new()).0);
        Self {
            language,
            bundle,
            notation,
        }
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
            Some(detail) => self.say(&Phrase::WithDetail {
                message,
                detail: self.trouble(&detail),
            }),
            None => message,
        }
    }

    /// A value by itself, as in a table. A dash stands for an unknown one.
    pub fn value(&self, value: &impl Field) -> String {
        self.write(value.datum())
    }

    /// Numbers and units that are written in English, such as `12.5 MB/s`, in this language's way.
    pub fn figure(&self, english: &str) -> String {
        self.notation.figure(english)
    }

    pub fn figure_in_english(&self, figure: &str) -> String {
        self.notation.in_english(figure)
    }

    /// The message under `key`, with gaps for the variables that are not `given`.
    pub fn form(&self, key: &str, given: &[(&str, &str)]) -> Form {
        let (text, _) = fill(&self.bundle, key, &given.iter().copied().collect());
        Form::of(&text)
    }

    fn try_say(&self, statement: &dyn Statement) -> Result<String, String> {
        let mut arguments = FluentArgs::new();
        for (name, datum) in statement.data() {
            arguments.set(name, self.argument(datum));
        }
        self.format(statement.key(), &arguments)
    }

    fn format(&self, key: &str, arguments: &FluentArgs<'_>) -> Result<String, String> {
        if !self.bundle.has_message(key) {
            return Err("there is no such message".to_owned());
        }
        let (text, errors) = fill(&self.bundle, key, arguments);
        match errors.first() {
            Some(error) => Err(error.to_string()),
            None => Ok(text),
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
            Datum::Number(value) => self.figure(&number(value)),
            Datum::Bytes(size) => self.figure(&size.to_string()),
            Datum::Seconds(time) => self.figure(&time.to_string()),
            Datum::Speed(speed) => self.figure(&format!("{} {SPEED_UNIT}", bare_speed(speed))),
            Datum::Latency(latency) => self.figure(&latency.to_string()),
            Datum::Share(share) => self.figure(&share.to_string()),
            Datum::Gain(gain) => self.figure(&gain.to_string()),
            Datum::Percent(change) => self.figure(&change.to_string()),
            Datum::Moment(moment) => self.notation.moment(moment),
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

/// A missing message gives its key.
fn fill(bundle: &Bundle, key: &str, arguments: &FluentArgs<'_>) -> (String, Vec<FluentError>) {
    let mut errors = Vec::new();
    let text = match bundle.get_message(key).and_then(|message| message.value()) {
        Some(pattern) => bundle.format_pattern(pattern, Some(arguments), &mut errors),
        None => key.into(),
    };
    (text.into_owned(), errors)
}

/// The functions that messages can call. The head of `en.ftl` describes them.
fn add_functions(bundle: &mut Bundle, language: &'static Language) {
    type Function = fn(&Words, &str) -> FluentValue<'static>;
    let functions: [(&str, Function); 3] = [
        ("TERM", |words, text| words.term(text).into()),
        ("TROUBLE", |words, text| words.trouble(text).into()),
        ("AMOUNT", |words, text| {
            let number = words.figure_in_english(text).parse();
            number.map_or(FluentValue::Error, FluentValue::Number)
        }),
    ];
    for (name, function) in functions {
        let added = bundle.add_function(name, move |arguments, _| match arguments {
            [FluentValue::String(text)] => function(language.words(), text),
            _ => FluentValue::Error,
        });
        added.expect("the names differ");
    }
}
