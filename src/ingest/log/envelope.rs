//! Takes a line out of what a mail program, Markdown, Docker, journald or a terminal put around it.

use crate::firebird::output::UNENDED_LINE;
use crate::ingest::spaces::with_plain_spaces;
use serde::Deserialize;
use std::borrow::Cow;

pub struct Unwrapped<'a> {
    pub text: Cow<'a, str>,
    /// Quoted in a mail, so that the mail's own dates are not its.
    pub is_quoted: bool,
    /// Docker Compose prints the lines of all its containers together.
    pub container: Option<String>,
}

impl Unwrapped<'_> {
    pub fn into_owned(self) -> Unwrapped<'static> {
        Unwrapped {
            text: self.text.into_owned().into(),
            is_quoted: self.is_quoted,
            container: self.container,
        }
    }

    /// Cuts off and returns what the next program printed onto gbak's unended line.
    pub fn take_glued(&mut self) -> Option<Self> {
        // Few lines have it, and this search is far quicker than one for its place.
        if !self.text.contains(UNENDED_LINE) {
            return None;
        }
        let end = self.text.find(UNENDED_LINE)? + UNENDED_LINE.len();
        let glued = self.text.to_mut().split_off(end);
        (!glued.is_empty()).then(|| Self {
            text: glued.into(),
            is_quoted: self.is_quoted,
            container: self.container.clone(),
        })
    }
}

/// The lines within one line of a file. A bare carriage return ends one, and so does `\n` in a JSON string.
pub fn lines_in(raw: &str) -> impl Iterator<Item = &str> {
    let is_json = raw.trim_start().starts_with('"') && raw.contains("\\ngbak:");
    let parts = raw.split('\r').filter(|part| !part.is_empty());
    parts.flat_map(move |part| {
        let mut rest = Some(part);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let escaped_break = if is_json { text.find("\\ngbak:") } else { None };
            let Some(at) = escaped_break else {
                return Some(text);
            };
            rest = Some(&text[at + 2..]);
            Some(&text[..at])
        })
    })
}

pub fn unwrap(line: &str) -> Unwrapped<'_> {
    let (container, line) =
        container_of(line).map_or((None, line), |(name, rest)| (Some(name.to_owned()), rest));
    let unquoted = line.trim_start_matches(['>', ' ', '\t']);
    let mut text = Cow::from(unquoted.trim_matches('`'));
    for strip in [
        without_docker_json,
        without_control_codes,
        without_journal_fields,
        without_typography,
    ] {
        if let Some(stripped) = strip(&text) {
            text = stripped.into();
        }
    }
    Unwrapped {
        text,
        is_quoted: line.starts_with('>') && container.is_none(),
        container,
    }
}

/// `backup-1  | text`
fn container_of(line: &str) -> Option<(&str, &str)> {
    let bar = memchr::memchr(b'|', line.as_bytes())?;
    let name = line[..bar].trim_end();
    let (service, number) = name.rsplit_once(['-', '_'])?;
    let is_name = service.starts_with(char::is_alphabetic)
        && !service.contains(' ')
        && number.parse::<u8>().is_ok();
    is_name.then_some((name, &line[bar + 1..]))
}

fn without_docker_json(line: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Entry {
        log: String,
        time: String,
    }
    if !line.starts_with("{\"log\":") {
        return None;
    }
    let entry: Entry = serde_json::from_str(line).ok()?;
    Some(format!("{} {}", entry.time, entry.log.trim_end()))
}

/// Colour codes, and the zeros of UTF-16 that was appended to another encoding.
fn without_control_codes(line: &str) -> Option<String> {
    let has_any = line.bytes().fold(false, |has_any, byte| {
        has_any | (byte < b' ' && byte != b'\t')
    });
    has_any.then(|| anstream::adapter::strip_str(line).to_string())
}

/// The host and the unit in `Mar 08 02:00:01 host backup.sh[41]: text`. Their names say nothing of the line.
fn without_journal_fields(line: &str) -> Option<String> {
    let bracket = memchr::memchr(b']', line.as_bytes())?;
    let (fields, message) = (&line[..bracket], line[bracket..].strip_prefix("]:")?);
    let (fields, process) = fields.rsplit_once('[')?;
    let mut words = fields.rsplitn(3, ' ');
    let (_unit, _host, stamp) = (words.next()?, words.next()?, words.next()?);
    let is_journal = process.parse::<u32>().is_ok() && stamp.rsplit(' ').next()?.contains(':');
    is_journal.then(|| format!("{stamp}{message}"))
}

/// Takes out no-break spaces, and the marks by which people make a figure bold.
fn without_typography(line: &str) -> Option<String> {
    let plain = with_plain_spaces(line);
    let is_bold = memchr::memchr(b'*', line.as_bytes()).is_some()
        && line.contains("**")
        && !line.contains("***");
    (matches!(plain, Cow::Owned(_)) || is_bold).then(|| plain.replace("**", ""))
}
