//! Things to tell a reader, as data. `words` has the sentence for each, under its key.

use super::{Bytes, Gain, Micros, Moment, Origin, Percent, Seconds, Share, Speed};
use chrono::NaiveDate;

/// A variant of an enum declared with `statements!`.
pub trait Statement {
    /// The enum's name and the variant's, such as `Caveat-Cached`.
    fn key(&self) -> &'static str;
    /// The variant's fields, which are the variables of its message.
    fn data(&self) -> Vec<(&'static str, Datum<'_>)>;
    /// Of all the variants, in their order.
    fn keys() -> &'static [&'static str]
    where
        Self: Sized;
}

/// A value with its kind, by which it is written out.
pub enum Datum<'a> {
    Count(u64),
    Number(f64),
    Bytes(Bytes),
    Seconds(Seconds),
    Speed(Speed),
    Latency(Micros),
    Share(Share),
    Gain(Gain),
    Percent(Percent),
    Moment(Moment),
    Origin(&'a Origin),
    /// A name, or somebody else's words.
    Text(&'a str),
    /// Picks one of a message's variants.
    Choice(&'static str),
    Phrase(&'a dyn Statement),
    List(Vec<Datum<'a>>),
    Absent,
}

/// A type that a statement can hold.
pub trait Field {
    fn datum(&self) -> Datum<'_>;
    /// Counting `variation` up goes through every value that picks another variant of a message.
    #[cfg(test)]
    fn sample(variation: usize) -> Self;
}

/// An enum whose variants have a stable public name, the same in every format.
pub trait Named: Copy + Into<&'static str> + strum::VariantArray {
    fn name(self) -> &'static str {
        self.into()
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|variant| variant.name() == name)
    }
}

/// Declares an enum of statements. Each variant needs a message `Enum-Variant` in each language.
macro_rules! statements {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$own:meta])* $variant:ident $({ $($field:ident: $type:ty),* $(,)? })?,)+
        }
    ) => {
        #[derive(Debug, Clone, PartialEq)]
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[$own])* $variant $({ $($field: $type),* })?,)+
        }

        impl $crate::model::Statement for $name {
            fn key(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => concat!(stringify!($name), "-", stringify!($variant)),)+
                }
            }

            fn keys() -> &'static [&'static str] {
                &[$(concat!(stringify!($name), "-", stringify!($variant))),+]
            }

            fn data(&self) -> Vec<(&'static str, $crate::model::Datum<'_>)> {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        vec![$($((stringify!($field), $crate::model::Field::datum($field))),*)?]
                    })+
                }
            }
        }

        impl $crate::model::Field for $name {
            fn datum(&self) -> $crate::model::Datum<'_> {
                $crate::model::Datum::Phrase(self)
            }

            #[cfg(test)]
            fn sample(_variation: usize) -> Self {
                Self::samples(0).remove(0)
            }
        }

        #[cfg(test)]
        impl $name {
            /// One of each variant. Each field changes half as often as the one before it.
            #[allow(unused_mut, unused_variables, reason = "a variant may have no fields")]
            pub fn samples(variation: usize) -> Vec<Self> {
                vec![$({
                    let mut variations = (0..).map(|field: u32| variation >> field);
                    Self::$variant $({
                        $($field: $crate::model::Field::sample(variations.next().unwrap_or(0))),*
                    })?
                }),+]
            }
        }
    };
}
pub(crate) use statements;

macro_rules! field {
    ($type:ty, |$value:ident| $datum:expr, samples: $samples:expr) => {
        impl Field for $type {
            fn datum(&self) -> Datum<'_> {
                let $value = self;
                $datum
            }

            #[cfg(test)]
            fn sample(variation: usize) -> Self {
                $samples[variation % $samples.len()].clone().into()
            }
        }
    };
}

field!(usize, |count| Datum::Count(*count as u64), samples: [3_usize, 1, 0]);
field!(u64, |count| Datum::Count(*count), samples: [3_u64, 21, 11]);
field!(f64, |number| Datum::Number(*number), samples: [412.5]);
field!(bool, |is_so| Datum::Choice(if *is_so { "yes" } else { "no" }), samples: [false, true]);
field!(String, |text| Datum::Text(text), samples: ["NAME"]);
field!(Bytes, |size| Datum::Bytes(*size), samples: [Bytes(21 << 30)]);
field!(Seconds, |time| Datum::Seconds(*time), samples: [1720.0]);
field!(Speed, |speed| Datum::Speed(*speed), samples: [12.5]);
field!(Micros, |latency| Datum::Latency(*latency), samples: [4200.0]);
field!(Share, |share| Datum::Share(*share), samples: [0.81]);
field!(Gain, |gain| Datum::Gain(*gain), samples: [3.4]);
field!(Percent, |change| Datum::Percent(*change), samples: [-30.2]);
field!(Origin, |origin| Datum::Origin(origin), samples: [Origin::parse("night.log:12")]);
field!(Moment, |moment| Datum::Moment(*moment), samples: [Moment::Date(NaiveDate::default())]);
field!(NaiveDate, |date| Datum::Moment(Moment::Date(*date)), samples: [NaiveDate::default()]);

impl<T: Named> Field for T {
    fn datum(&self) -> Datum<'_> {
        Datum::Choice(self.name())
    }

    #[cfg(test)]
    fn sample(variation: usize) -> Self {
        Self::VARIANTS[variation % Self::VARIANTS.len()]
    }
}

impl<T: Field> Field for Option<T> {
    fn datum(&self) -> Datum<'_> {
        self.as_ref().map_or(Datum::Absent, Field::datum)
    }

    #[cfg(test)]
    fn sample(variation: usize) -> Self {
        variation.checked_sub(1).map(T::sample)
    }
}

impl<T: Field> Field for Vec<T> {
    fn datum(&self) -> Datum<'_> {
        Datum::List(self.iter().map(Field::datum).collect())
    }

    #[cfg(test)]
    fn sample(variation: usize) -> Self {
        vec![T::sample(variation), T::sample(variation + 1)]
    }
}
