//! Mail programs and browsers put no-break spaces into what is pasted.

use std::borrow::Cow;

const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];

pub fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    // Most text is ASCII, which is far quicker to tell.
    if text.is_ascii() || !text.contains(NO_BREAK_SPACES) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace(NO_BREAK_SPACES, " "))
}
