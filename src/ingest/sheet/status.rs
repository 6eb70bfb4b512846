//! Whether a row of a sheet says that its backup failed.

use super::{Kind, Layout};
use crate::model::Status;
use crate::reference::WORDS;
use csv::StringRecord;

/// A row with figures and no word against it is a success; an unknown word leaves that open.
pub fn of_row(layout: &Layout, row: &StringRecord) -> Status {
    let (script, sheet) = (&WORDS.script, &WORDS.sheet);
    let column = layout.first(Kind::Status);
    let word = column
        .and_then(|(at, _)| row.get(at))
        .unwrap_or_default()
        .to_lowercase();
    if let Ok(number) = word.parse::<i64>() {
        // "Success: 1" and "Exit code: 0" both mean success.
        let is_a_flag = column.is_some_and(|(_, column)| script.end.occurs_in(&column.heading));
        return if (number != 0) == is_a_flag {
            Status::Ok
        } else {
            Status::Failed
        };
    }
    if says_failed(&word) || sheet.no.has(&word) || script.negation.has(&word) {
        Status::Failed
    } else if script.end.occurs_in(&word) || sheet.yes.has(&word) {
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
        .any(|(at, cell)| !is_a_name(at) && says_failed(&cell.to_lowercase()))
}

fn says_failed(text: &str) -> bool {
    let script = &WORDS.script;
    let is_negated = script.negation.occurs_in(text);
    if script.failure.occurs_in(text) {
        return !is_negated;
    }
    // "Not completed", but not "completed, 0 warnings".
    is_negated && !text.contains('0') && script.end.occurs_in(text)
}
