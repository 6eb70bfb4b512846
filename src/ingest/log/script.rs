//! Turns a script's line into events.

use super::envelope::Unwrapped;
use super::event::{Event, Kind, Names, Saying, StatedSize};
use super::shell::{self, Invocation};
use crate::ingest::listing::{BACKUP_EXTENSIONS, Listing};
use crate::ingest::sentence::{
    Act, Claim, Class, Figure, Sentence, Subject, Token, Value, has_extension,
};
use crate::ingest::stamp::{Stamp, StampReader};
use crate::reference::Sense;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

const DATABASE_EXTENSIONS: [&str; 3] = ["fdb", "gdb", "ib"];
const ARCHIVE_EXTENSIONS: [&str; 9] = ["gz", "tgz", "zip", "7z", "rar", "bz2", "xz", "zst", "tar"];
/// A line with no stamp and this many words that we do not know is a person's.
const WORDS_OF_PROSE: usize = 7;

/// Reads the script lines of one file.
pub struct ScriptReader {
    pub stamps: StampReader,
}

impl ScriptReader {
    /// Adds the line's events to `events`.
    pub fn read(&mut self, line: usize, unwrapped: &Unwrapped<'_>, events: &mut Vec<Event>) {
        let mut add = |stamp, kind| {
            events.push(Event {
                line,
                stamp,
                is_quoted: unwrapped.is_quoted,
                kind,
            })
        };
        let text = &*unwrapped.text;
        let times = shell::times_in(text);
        if !times.is_empty() {
            return times.into_iter().for_each(|kind| add(None, kind));
        }
        let sentence = Sentence::new(text);
        if let Some(listing) = Listing::in_columns(&sentence) {
            return add(None, Kind::Listing(Box::new(listing)));
        }
        if is_mail_header(&sentence) {
            return;
        }
        let claims = sentence.claims();
        let stamps = self.stamps_in(&sentence);
        let stamp = stamps.last().map(|(_, stamp)| *stamp);
        // A shell repeats the command when it reports that the command failed.
        let command = text
            .match_indices('|')
            .find(|(at, _)| text[*at..].starts_with("||"))
            .map_or(text, |(at, _)| &text[..at]);
        if let Some(invocation) = Invocation::find(command)
            && !Sentence::new(command).says_failure()
        {
            return add(stamp, Kind::Command(Box::new(invocation)));
        }
        if is_prose(&sentence, &claims) {
            return;
        }
        let mut kinds = Vec::new();
        if !shell::is_control_statement(text) {
            kinds = kinds_in(&sentence, &claims, &stamps);
        }
        if kinds.is_empty() && stamp.is_some() {
            kinds.push(speaker_in(text).map_or(Kind::Stamp, |speaker| Kind::Chat { speaker }));
        }
        let ends = kinds
            .iter()
            .any(|kind| matches!(kind, Kind::Says(saying) if saying.claim.act.is_end()));
        let mut has_ended = false;
        for kind in kinds {
            let claim = match &kind {
                Kind::Says(saying) => Some(saying.claim),
                _ => None,
            };
            // In "backup and upload finished", the stamp is that of the end of both.
            let came_earlier =
                ends && !has_ended && claim.is_some_and(|claim| claim.act == Act::IsNamed);
            has_ended |= claim.is_some_and(|claim| claim.act.is_end());
            let has_own_stamps = matches!(kind, Kind::Period { .. });
            add(
                if came_earlier || has_own_stamps {
                    None
                } else {
                    stamp
                },
                kind,
            );
        }
    }

    /// The first stamp, and any later one that has a label such as "End:". Each comes with its label.
    fn stamps_in(&mut self, sentence: &Sentence<'_>) -> Vec<(Option<Sense>, Stamp)> {
        let tokens = &sentence.tokens;
        let of_this_run = tokens
            .iter()
            .position(|token| token.is(Sense::OtherTime))
            .unwrap_or(tokens.len());
        let is_time_of_day =
            |&at: &usize| tokens[at].class == Class::Clock && !sentence.is_duration(at);
        let mut stamps: Vec<(Option<Sense>, Stamp)> = Vec::new();
        let mut from = 0;
        for at in (0..of_this_run).filter(is_time_of_day) {
            let label = label_of(&tokens[from..at]);
            let follows_between = matches!(stamps.last(), Some((Some(Sense::Between), _)));
            if stamps.is_empty() || label.is_some() || follows_between {
                let until =
                    (at + 1..of_this_run).find(|&next| !may_be_in_a_stamp(sentence, next, at));
                let text = sentence.text_between(&(from..until.unwrap_or(of_this_run)));
                let after_paths = tokens[from..at]
                    .iter()
                    .rposition(|token| token.class == Class::Path);
                let start = after_paths.map_or(0, |path| {
                    tokens[from + path].range.end - tokens[from].range.start
                });
                stamps.extend(self.stamps.read(&text[start..]).map(|stamp| (label, stamp)));
            }
            from = at + 1;
        }
        if from == 0 {
            stamps.extend(
                self.stamp_without_clock(sentence, of_this_run)
                    .map(|stamp| (None, stamp)),
            );
        }
        stamps
    }

    /// A date, a stamp with no colons, or seconds since 1970.
    fn stamp_without_clock(
        &mut self,
        sentence: &Sentence<'_>,
        of_this_run: usize,
    ) -> Option<Stamp> {
        let tokens = &sentence.tokens[..of_this_run];
        let first_number = tokens.iter().find(|token| token.class == Class::Number)?;
        let is_a_moment =
            sentence.has(Sense::Begins) || sentence.has(Sense::Ends) || sentence.tokens.len() == 1;
        if is_a_moment
            && sentence.figures().is_empty()
            && let Some(stamp) = Stamp::from_unix_time(sentence.text_of(first_number))
        {
            return Some(stamp);
        }
        // The names of files hold dates too.
        let is_out_of_bounds = |token: &&Token| matches!(token.class, Class::Path | Class::Clock);
        let end = tokens
            .iter()
            .find(is_out_of_bounds)
            .map_or(tokens.last()?.range.end, |token| token.range.start);
        self.stamps.read(&sentence.text[..end])
    }
}

/// What follows a clock belongs to its stamp, up to a path or the next clock. An offset is no clock.
fn may_be_in_a_stamp(sentence: &Sentence<'_>, at: usize, clock: usize) -> bool {
    let token = &sentence.tokens[at];
    match token.class {
        Class::Clock => at == clock + 1 && sentence.text[..token.range.start].ends_with(['+', '-']),
        class => class != Class::Path,
    }
}

/// The word that says which moment the clock after these tokens is.
fn label_of(before: &[Token]) -> Option<Sense> {
    let is_telling =
        |sense: &Sense| !matches!(sense, Sense::Filler | Sense::Time | Sense::Calendar);
    let label = before
        .iter()
        .rev()
        .filter_map(Token::sense)
        .find(is_telling)?;
    matches!(label, Sense::Begins | Sense::Ends | Sense::Between).then_some(label)
}

fn is_mail_header(sentence: &Sentence<'_>) -> bool {
    let text = sentence.text.trim_end();
    let is_field = matches!(&sentence.tokens[..], [name, colon, ..] if name.is(Sense::MailHeader) && colon.class == Class::Colon);
    let introduces_a_quote = text.ends_with(':')
        && (text.ends_with("wrote:") || (sentence.has(Sense::MailHeader) && text.contains('@')));
    is_field || introduces_a_quote || (text.starts_with("Date: ") && text.contains(", "))
}

/// A system's long error message is not prose, or a failure would be lost.
fn is_prose(sentence: &Sentence<'_>, claims: &[Claim]) -> bool {
    let opens_with_stamp = sentence
        .tokens
        .iter()
        .take(8)
        .any(|token| token.class == Class::Clock)
        && sentence
            .tokens
            .iter()
            .take_while(|token| token.class != Class::Clock)
            .all(|token| !token.is(Sense::Personal));
    let is_wordy = sentence.unknown_words().count() >= WORDS_OF_PROSE
        && !claims.iter().any(|claim| claim.act.is_failure());
    !opens_with_stamp
        && (is_wordy || sentence.has(Sense::Personal) || sentence.text.trim_end().ends_with('?'))
}

fn speaker_in(text: &str) -> Option<u64> {
    let (name, _) = text.split_once("] ")?.1.split_once(": ")?;
    (name.starts_with(char::is_uppercase) && name.ends_with(char::is_lowercase))
        .then(|| hash_of([name]))
}

fn hash_of(parts: impl IntoIterator<Item = impl Hash>) -> u64 {
    let mut hasher = FxHasher::default();
    parts.into_iter().for_each(|part| part.hash(&mut hasher));
    hasher.finish()
}

fn kinds_in(
    sentence: &Sentence<'_>,
    claims: &[Claim],
    stamps: &[(Option<Sense>, Stamp)],
) -> Vec<Kind> {
    let path_with = |extensions: &[&str]| {
        sentence
            .paths()
            .find(|path| has_extension(path, extensions))
            .map(str::to_owned)
    };
    let names = Names {
        database: path_with(&DATABASE_EXTENSIONS),
        file: path_with(&BACKUP_EXTENSIONS),
    };
    let names_an_archive = names.file.is_none()
        && sentence
            .paths()
            .any(|path| has_extension(path, &ARCHIVE_EXTENSIONS));
    let senses = sentence
        .tokens
        .iter()
        .filter_map(Token::sense)
        .filter(|sense| *sense != Sense::Calendar);
    let wording = hash_of(senses) ^ hash_of(sentence.unknown_words());
    let says = |subject, act| {
        Kind::Says(Saying {
            claim: Claim { subject, act },
            names: names.clone(),
            wording,
        })
    };

    let mut kinds = Vec::new();
    if let [
        ..,
        (Some(Sense::Begins | Sense::Between), start),
        (Some(Sense::Ends) | None, end),
    ] = *stamps
    {
        kinds.push(Kind::Period { start, end });
    }
    let is_period = !kinds.is_empty();
    for &Claim { subject, act } in claims {
        match (subject, act) {
            (_, Act::Begins) if is_period => {}
            (Subject::Backup | Subject::Restore | Subject::Gbak, Act::IsNamed) => {
                if claims.len() == 1 && is_heading(sentence) {
                    kinds.push(says(subject, Act::Begins));
                }
            }
            // gbak makes no archive, so an archiver has run too.
            (Subject::Backup | Subject::Unnamed, Act::Ends | Act::IsConfirmed)
                if names_an_archive =>
            {
                kinds.extend([says(Subject::OtherWork, Act::IsNamed), says(subject, act)]);
            }
            _ => kinds.push(says(subject, act)),
        }
    }
    if kinds.is_empty() && !names.is_empty() {
        kinds.push(Kind::Names(names));
    }
    // Figures at a start are the database's size, an estimate or a limit.
    let only_begins = claims.iter().any(|claim| claim.act == Act::Begins)
        && !claims.iter().any(|claim| claim.act.is_end());
    if !only_begins {
        kinds.extend(
            sentence
                .figures()
                .iter()
                .filter_map(|figure| kind_of_figure(sentence, claims, figure)),
        );
    }
    kinds
}

/// "Backup:", "step gbak", "=== Restore erp ===".
fn is_heading(sentence: &Sentence<'_>) -> bool {
    let fits = |sense| {
        matches!(
            sense,
            Sense::Backup
                | Sense::Restore
                | Sense::Gbak
                | Sense::Filler
                | Sense::Database
                | Sense::Calendar
                | Sense::MailHeader
        )
    };
    sentence.tokens.iter().filter_map(Token::sense).all(fits)
        && sentence.unknown_words().count() <= 1
        && sentence.figures().is_empty()
}

fn kind_of_figure(sentence: &Sentence<'_>, claims: &[Claim], figure: &Figure) -> Option<Kind> {
    let clause = sentence.clause_of(figure);
    let has = |sense| clause.iter().any(|token| token.is(sense));
    let subject = claims
        .iter()
        .map(|claim| claim.subject)
        .find(|subject| *subject != Subject::Unnamed)
        .unwrap_or(Subject::Unnamed);
    let has_ended = claims
        .iter()
        .any(|claim| claim.act.is_end() && !claim.act.is_failure());
    let (size, is_rounded) = match figure.value {
        _ if has(Sense::OtherTime) => return None,
        Value::Duration(time) => {
            let is_stated = has_ended || sentence.has(Sense::Duration) || has(Sense::Time);
            let includes_other_work = claims
                .iter()
                .any(|claim| claim.subject == Subject::OtherWork);
            return is_stated.then_some(Kind::Took {
                time,
                subject: if includes_other_work {
                    Subject::OtherWork
                } else {
                    subject
                },
            });
        }
        Value::Size { size, is_rounded } => (size, is_rounded),
    };
    // A size belongs to the file that is named nearest before it, or else after it.
    let (before, after) = sentence.tokens.split_at(figure.tokens.start);
    let path = before
        .iter()
        .rev()
        .chain(after)
        .find(|token| token.class == Class::Path)
        .map(|path| sentence.text_of(path));
    let is_of_database = has(Sense::Database) && !has(Sense::Backup) && !has(Sense::Gbak);
    match path {
        _ if has(Sense::Room) || is_of_database || subject == Subject::Chore => None,
        Some(path) if !has_extension(path, &DATABASE_EXTENSIONS) => {
            // "Compressed erp.fbk to 800 MB" gives the archive's size.
            let is_plain = !claims
                .iter()
                .any(|claim| claim.subject == Subject::OtherWork && claim.act.is_end());
            is_plain.then(|| Kind::Listing(Box::new(Listing::stated(path, size, is_rounded))))
        }
        Some(_) if !has_ended && subject == Subject::Unnamed => None,
        _ => {
            let is_backups = matches!(subject, Subject::Backup | Subject::Gbak | Subject::Unnamed);
            let is_stated = has_ended || sentence.has(Sense::Size) || subject != Subject::Unnamed;
            let is_unpacked = sentence.has(Sense::Uncompressed);
            (is_backups && is_stated).then_some(Kind::Size(StatedSize {
                size,
                is_rounded,
                is_unpacked,
            }))
        }
    }
}
