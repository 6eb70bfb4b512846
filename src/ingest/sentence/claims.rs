//! What a sentence says happened: who began, ended or failed, clause by clause.

use super::{Class, Sentence, Token};
use crate::ingest::quantity::{size_unit, time_unit};
use crate::reference::Sense;
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    Backup,
    Restore,
    /// The program, which does both.
    Gbak,
    /// A sweep, an archiver, an upload.
    OtherWork,
    /// Deleting old files, sending mail.
    Chore,
    Unnamed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Act {
    Begins,
    Retries,
    Ends,
    /// A backup tool records gbak's success.
    IsConfirmed,
    Fails,
    /// With an exit code, which is zero or not.
    Exits {
        is_zero: bool,
    },
    /// The subject has no verb.
    IsNamed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Claim {
    pub subject: Subject,
    pub act: Act,
}

impl Act {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Fails | Self::Exits { is_zero: false })
    }

    /// Whether the work is over, well or badly.
    pub fn is_end(self) -> bool {
        matches!(
            self,
            Self::Ends | Self::IsConfirmed | Self::Fails | Self::Exits { .. }
        )
    }

    /// Of several verbs in a clause, the weightiest counts: "finished with 2 errors" is a failure.
    fn weight(self) -> u8 {
        match self {
            Self::Fails | Self::Exits { is_zero: false } => 5,
            Self::IsConfirmed => 4,
            Self::Exits { is_zero: true } => 3,
            Self::Ends => 2,
            Self::Begins | Self::Retries => 1,
            Self::IsNamed => 0,
        }
    }
}

fn subject_of(token: &Token) -> Option<Subject> {
    Some(match token.sense()? {
        Sense::Gbak => Subject::Gbak,
        Sense::Backup | Sense::BackupBegins | Sense::BackupEnds | Sense::Confirmed => {
            Subject::Backup
        }
        Sense::Restore | Sense::RestoreBegins | Sense::RestoreEnds => Subject::Restore,
        Sense::OtherWork | Sense::OtherWorkEnds => Subject::OtherWork,
        Sense::Chore => Subject::Chore,
        _ => return None,
    })
}

impl Sentence<'_> {
    pub fn claims(&self) -> Vec<Claim> {
        let mut claims = Vec::new();
        // "Upload finished, 2 errors" is about the upload throughout.
        let mut topic = Subject::Unnamed;
        for clause in self.clauses() {
            let tokens = &self.tokens[clause.clone()];
            if tokens.iter().any(|token| token.is(Sense::OtherTime)) {
                continue;
            }
            let act = self.act_in(clause);
            let named = subject_in(tokens);
            if named.is_none() && act == Act::IsNamed {
                continue;
            }
            topic = named.unwrap_or(topic);
            let claim = Claim {
                subject: topic,
                act,
            };
            let is_backups = matches!(topic, Subject::Backup | Subject::Gbak);
            if !is_backups || !tokens.iter().any(is_long_work) {
                claims.push(claim);
                continue;
            }
            // "Backup and upload finished": the other work lies between the backup's start and end.
            let other = Claim {
                subject: Subject::OtherWork,
                act: Act::IsNamed,
            };
            claims.extend(if act.is_end() {
                [other, claim]
            } else {
                [claim, other]
            });
        }
        claims
    }

    pub fn says_failure(&self) -> bool {
        self.claims().iter().any(|claim| claim.act.is_failure())
    }

    /// Also where it is of another time, or of other work.
    pub fn mentions_failure(&self) -> bool {
        (0..self.tokens.len())
            .filter_map(|at| self.act_at(at))
            .any(Act::is_failure)
    }

    pub fn names(&self, subject: Subject) -> bool {
        self.tokens
            .iter()
            .any(|token| subject_of(token) == Some(subject))
    }

    /// The tokens between breaks. A label such as "ERROR:" belongs to the clause that it labels.
    pub(super) fn clauses(&self) -> impl Iterator<Item = Range<usize>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let start = next;
            let length = self.tokens.get(start..)?.iter().position(Token::is_break);
            let mut end = length.map_or(self.tokens.len(), |length| start + length);
            if self.is_level_label(start..end) {
                let after = self.tokens[end + 1..].iter().position(Token::is_break);
                end = after.map_or(self.tokens.len(), |length| end + 1 + length);
            }
            next = end + 1;
            Some(start..end)
        })
    }

    fn is_level_label(&self, clause: Range<usize>) -> bool {
        let is_labelled = self
            .tokens
            .get(clause.end)
            .is_some_and(|token| token.class == Class::Colon);
        let mut senses = self.tokens[clause]
            .iter()
            .filter_map(Token::sense)
            .filter(|sense| *sense != Sense::Calendar);
        is_labelled && senses.next() == Some(Sense::Failure) && senses.next().is_none()
    }

    fn act_in(&self, clause: Range<usize>) -> Act {
        let mut weightiest = Act::IsNamed;
        for at in clause {
            let Some(act) = self.act_at(at) else { continue };
            // "Backup started successfully" has not ended.
            let has_only_begun =
                weightiest == Act::Begins && act == Act::Ends && self.is_adverb(at);
            if act.weight() > weightiest.weight() && !has_only_begun {
                weightiest = act;
            }
        }
        weightiest
    }

    /// A word of success that follows another verb at once.
    fn is_adverb(&self, at: usize) -> bool {
        let before = self.tokens[..at]
            .iter()
            .rfind(|token| !token.is(Sense::Filler));
        before.is_some_and(|token| token.is(Sense::Begins))
    }

    fn act_at(&self, at: usize) -> Option<Act> {
        Some(match self.tokens[at].sense()? {
            Sense::Trouble => Act::Fails,
            Sense::Failure if self.is_negated(at, true) => return None,
            Sense::Failure => Act::Fails,
            Sense::ExitCode => Act::Exits {
                is_zero: self.exit_code_after(at)? == "0",
            },
            Sense::Retry => Act::Retries,
            Sense::Confirmed => Act::IsConfirmed,
            Sense::Begins | Sense::BackupBegins | Sense::RestoreBegins
                if self.is_negated(at, false) =>
            {
                Act::Fails
            }
            Sense::Begins | Sense::BackupBegins | Sense::RestoreBegins => Act::Begins,
            Sense::Ends | Sense::BackupEnds | Sense::RestoreEnds | Sense::OtherWorkEnds => {
                if self.is_negated(at, false) {
                    Act::Fails
                } else {
                    Act::Ends
                }
            }
            _ => return None,
        })
    }

    /// A negation counts only for the word beside it: "FAILED: no space" is a failure, and so is the
    /// Portuguese "erro no backup". A zero negates only what can be counted.
    fn is_negated(&self, at: usize, is_countable: bool) -> bool {
        let negates = |token: &Token| {
            token.is(Sense::Negation) || (is_countable && self.text_of(token) == "0")
        };
        // "No validation error", "no backup errors".
        let is_attribute = |token: &Token| is_countable && subject_of(token).is_some();
        let before = self.tokens[..at]
            .iter()
            .rfind(|token| !token.is(Sense::Filler) && !is_attribute(token));
        // In "warnings: 0 errors: 2" the zero has its own label.
        if before.is_some_and(negates) && !self.has_count_after(at) {
            return true;
        }
        let mut after = self.meaningful_after(at);
        let is_negated_after = after.next().is_some_and(negates);
        // "Errors: 0" and "ошибок нет" end there; "Error: no access" goes on.
        is_negated_after
            && after
                .next()
                .is_none_or(|next| next.is_break() || self.is_label(next))
    }

    fn has_count_after(&self, at: usize) -> bool {
        let has_mark = self.text[self.tokens[at].range.end..]
            .trim_start()
            .starts_with([':', '=']);
        let next = self.meaningful_after(at).next();
        has_mark
            && next.is_some_and(|token| token.class == Class::Number && self.text_of(token) != "0")
    }

    /// The tokens that follow, without fillers and without the colon that ends this label.
    fn meaningful_after(&self, at: usize) -> impl Iterator<Item = &Token> {
        let after = self.tokens[at + 1..]
            .iter()
            .filter(|token| !token.is(Sense::Filler));
        after.skip_while(|token| token.class == Class::Colon)
    }

    fn is_label(&self, token: &Token) -> bool {
        self.text[token.range.end..].starts_with([':', '='])
    }

    fn exit_code_after(&self, at: usize) -> Option<&str> {
        let is_part_of_label = |token: &&Token| {
            token.class == Class::Colon
                || matches!(token.sense(), Some(Sense::ExitCode | Sense::Gbak))
        };
        let mut after = self.meaningful_after(at).skip_while(is_part_of_label);
        let code = self.text_of(after.next()?);
        let unit = after.next().map(|token| self.text_of(token).to_lowercase());
        let is_a_quantity =
            unit.is_some_and(|unit| time_unit(&unit).or(size_unit(&unit)).is_some());
        (code.bytes().all(|byte| byte.is_ascii_digit()) && !is_a_quantity).then_some(code)
    }
}

fn is_long_work(token: &Token) -> bool {
    matches!(
        subject_of(token),
        Some(Subject::OtherWork | Subject::Restore)
    )
}

/// The first subject, as in "compressing the backup", unless it only qualifies the next: "backup upload".
fn subject_in(clause: &[Token]) -> Option<Subject> {
    // "The backup was compressed" is about the archiver, whatever comes first.
    if clause.iter().any(|token| token.is(Sense::OtherWorkEnds))
        && !clause.iter().any(is_failure_word)
    {
        return Some(Subject::OtherWork);
    }
    let first = clause
        .iter()
        .position(|token| subject_of(token).is_some())?;
    let mut subject = subject_of(&clause[first])?;
    for token in clause[first + 1..]
        .iter()
        .filter(|token| !token.is(Sense::Detail))
    {
        match (subject, subject_of(token)) {
            (Subject::Gbak | Subject::Backup, Some(Subject::Gbak)) => {}
            (Subject::Gbak | Subject::Backup, Some(next)) => subject = next,
            _ => break,
        }
    }
    // "Verifying by a restore" is a restore, and "backup x.fbk deleted" a chore.
    let has = |wanted| clause.iter().any(|token| subject_of(token) == Some(wanted));
    let has_verb = clause.iter().any(|token| {
        matches!(token.sense(), Some(Sense::Begins | Sense::Ends)) || is_failure_word(token)
    });
    Some(match subject {
        Subject::OtherWork | Subject::Chore | Subject::Gbak if has(Subject::Restore) => {
            Subject::Restore
        }
        Subject::Backup if has(Subject::Chore) && !has_verb => Subject::Chore,
        Subject::Backup if clause.iter().any(|token| token.is(Sense::RestoreEnds)) => {
            Subject::Restore
        }
        _ => subject,
    })
}

fn is_failure_word(token: &Token) -> bool {
    matches!(token.sense(), Some(Sense::Failure | Sense::Trouble))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negation_counts_only_for_its_own_word() {
        let failures = [
            "Backup FAILED: no space left on device",
            "Backup finished with 2 errors",
            "backup not successful",
            "Backup did not complete",
            "gbak exited with code 1",
            "Backup failed, exit code 0",
            "warnings: 0 errors: 2",
            "Success: False",
            "Ошибка: нет места на диске",
            "Резервная копия не создана",
            "Копирование завершено с ошибками",
            "Erro no backup",
            "Backup não foi concluído",
            "Backup finalizado sem sucesso",
            "Sicherung nicht erfolgreich",
            "Sicherung erfolglos beendet",
            "La copia de seguridad no se ha completado",
            "Respaldo finalizado, código de salida 1",
            "Main process exited, code=exited, status=1/FAILURE",
        ];
        let others = [
            "Backup finished, wrote 6 GB, no errors",
            "gbak exited normally after 10 minutes",
            "finished with 0 errors",
            "errors: 0 warnings: 2",
            "ERRORLEVEL=0",
            "No validation error was found",
            "\"error_message\": null,",
            "Завершено, ошибок не обнаружено",
            "Бэкап завершён без ошибок, код возврата 0",
            "Backup no servidor concluído sem erros",
            "Sicherung fehlerfrei beendet, keine Fehler",
            "Respaldo completado sin errores",
            "saved to /srv/errors/failed.fbk",
        ];
        for text in failures {
            assert!(Sentence::new(text).says_failure(), "{text}");
        }
        for text in others {
            assert!(!Sentence::new(text).says_failure(), "{text}");
        }
    }

    #[test]
    fn each_clause_has_its_own_subject() {
        for (text, claims) in [
            ("gbak terminou, compactando", "Gbak Ends, OtherWork IsNamed"),
            (
                "Upload finished, 2 errors",
                "OtherWork Ends, OtherWork Fails",
            ),
            (
                "backup - ERROR - upload failed",
                "Backup IsNamed, OtherWork Fails",
            ),
            ("Backup file upload failed", "OtherWork Fails"),
            (
                "Backup failed during copy",
                "OtherWork IsNamed, Backup Fails",
            ),
            ("Restoring backup a.fbk", "Restore Begins"),
            ("Backup started successfully", "Backup Begins"),
            ("Deleting old backups", "Chore IsNamed"),
            ("Last backup failed", ""),
        ] {
            let found = Sentence::new(text).claims();
            let found: Vec<String> = found
                .iter()
                .map(|claim| format!("{:?} {:?}", claim.subject, claim.act))
                .collect();
            assert_eq!(found.join(", "), claims, "{text}");
        }
    }
}
