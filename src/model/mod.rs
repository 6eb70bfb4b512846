//! Units and records: plain data, shared by every other layer.

mod answer;
mod backup;
mod comparison;
mod evidence;
mod history;
mod moment;
mod note;
mod probe;
mod report;
mod units;

pub use answer::*;
pub use backup::*;
pub use comparison::*;
pub use evidence::*;
pub use history::*;
pub use moment::*;
pub use note::*;
pub use probe::*;
pub use report::*;
pub use units::*;

/// Declares an enum whose variants have a stable public name, the same in every format.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$attr:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$attr])* #[serde(rename = $text)] $variant,)+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.name() == name)
            }
        }

        /// The name as prose.
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.name().replace('_', " "))
            }
        }
    };
}
use named_enum;

/// The last part of a path or connection string, whichever system wrote it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\', ':']).find(|part| !part.is_empty()).unwrap_or(path)
}
