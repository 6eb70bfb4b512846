//! Whether a row of a sheet says that its backup failed.

use super::{Kind, Layout};
use crate::ingest::sentence::{Sentence, Subject};
use crate::model::Status;
use crate::reference::{Sense, WORDS};
use csv::StringRecord;

/// A row with figures and no word against it is a success; an unknown word leaves that open.
pub fn of_row(layout: &Layout, row: &StringRecord) -> Status {
    let sheet = &WORDS.sheet;
    let column = layout.first(Kind::Status);
    let word = column
        .and_then(|(at, _)| row.get(at))
        .unwrap_or_default()
        .to_lowercase();
    if let Ok(number) = word.parse::<i64>() {
        // "Success: 1" and "Exit code: 0" both mean success.
        let is_a_flag =
            column.is_some_and(|(_, column)| Sentence::new(&column.heading).has(Sense::Ends));
        return if (number != 0) == is_a_flag {
            Status::Ok
        } else {
            Status::Failed
        };
    }
    let sentence = Sentence::new(&word);
    // "OK after a retry, the first failed"
    let opens_with_success = sentence
        .tokens
        .first()
        .is_some_and(|token| token.is(Sense::Ends));
    if opens_with_success && sentence.has(Sense::Retry) {
        Status::Unconfirmed
    } else if sentence.says_failure() || sheet.no.has(&word) {
        Status::Failed
    } else if sentence.has(Sense::Ends) || sheet.yes.has(&word) {
        Status::Ok
    } else if any_cell_says_failed(layout, row) {
        Status::Failed
    } else if word.is_empty() {
        Status::Ok
    } else {
        Status::Unconfirmed
    }
}

/// A database may be called `errors.fdb`.
fn any_cell_says_failed(layout: &Layout, row: &StringRecord) -> bool {
    let is_a_name = |at: usize| {
        layout
            .columns
            .get(at)
            .is_some_and(|column| column.kind == Some(Kind::Database))
    };
    row.iter()
        .enumerate()
        .any(|(at, cell)| !is_a_name(at) && says_backup_failed(cell))
}

/// A remark such as "upload failed" is not about the backup.
fn says_backup_failed(cell: &str) -> bool {
    let claims = if cell.contains(char::is_alphabetic) {
        Sentence::new(cell).claims()
    } else {
        Vec::new()
    };
    claims.iter().any(|claim| {
        claim.act.is_failure() && !matches!(claim.subject, Subject::OtherWork | Subject::Chore)
    })
}
