//! Rows of the product's own CSV, also after a spreadsheet has saved it again.

use super::{Layout, unguarded};
use crate::model::{Backup, Basis, Measurements, Named, Origin, Seconds, Status, Tool};
use crate::store::wire::{self, NoteRecord};
use crate::words::Trouble;
use anyhow::{Context, Result};
use csv::StringRecord;

/// A row's note `parallel` says that there were several workers, but not how many.
const SEVERAL_WORKERS: u32 = 2;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub layout: &'a Layout,
    pub cells: &'a StringRecord,
}

impl<'a> Row<'a> {
    fn cell(self, heading: &str) -> Option<&'a str> {
        let cell = self.cells.get(self.layout.position_of(heading)?)?;
        if cell.is_empty() {
            None
        } else {
            Some(unguarded(cell))
        }
    }

    pub fn is_backup(self) -> bool {
        self.cell("record") == Some("backup")
    }

    pub fn add_other_record(self, measured: &mut Measurements) -> Result<()> {
        match (self.cell("record"), self.cell("details")) {
            (Some(kind), Some(details)) => {
                wire::add_from_details(kind, details, measured).context(Trouble::DamagedDetails)
            }
            _ => Ok(()),
        }
    }

    /// `plain` is what the row says when it is read as any sheet's.
    pub fn backup(self, plain: Backup) -> Result<Backup> {
        let mut record =
            wire::backup_from_details(self.cell("details")).context(Trouble::DamagedDetails)?;
        record.bytes = plain.size();
        record.seconds = plain.seconds();
        record.status = self
            .cell("status")
            .and_then(Status::from_name)
            .or(Some(plain.status()));
        record.source = self
            .cell("source")
            .map(Origin::parse)
            .or(Some(plain.origin));
        record.database = plain.database.map(|name| name.to_string().into());
        record.tool = self.cell("tool").and_then(Tool::from_name);
        record.basis = self.cell("basis").and_then(Basis::from_name);
        record.at_most_seconds = self
            .cell("at_most_seconds")
            .and_then(|cell| cell.replace(',', ".").parse().ok())
            .map(Seconds);
        record.host = self.cell("host").map(|host| host.to_owned().into());
        record.server = self.cell("server").map(|server| server.to_owned().into());
        record.error = self.cell("error").map(str::to_owned);
        for code in self.cell("notes").unwrap_or_default().split(' ') {
            match code {
                "compressed" => record.mode.compressed = true,
                "piped" => record.mode.piped = true,
                "partial" => record.mode.partial = true,
                "parallel" => record.mode.workers = record.mode.workers.or(Some(SEVERAL_WORKERS)),
                "garbage_collection" => record.mode.collects_garbage = Some(true),
                _ => record.notes.push(NoteRecord::of_code(code)),
            }
        }
        Ok(record.into())
    }
}
