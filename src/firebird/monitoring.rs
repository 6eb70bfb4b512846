//! Questions to a running server, through its monitoring tables.

use super::client::Row;
use super::door::Door;
use super::session::Session;
use crate::model::{Bytes, DatabaseFacts};
use anyhow::{Result, anyhow, ensure};
use std::sync::mpsc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(3);
/// A client that was left behind is ended this much later, so that its end is not taken for the answer.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Monitor(pub Door);

// The casts keep to column types that the client knows, in every version and dialect.
const FACTS: &str = "select cast(mon$database_name as varchar(255)), cast(mon$pages as double precision), \
    cast(mon$page_size as integer), cast(mon$page_buffers as integer), cast(mon$forced_writes as integer), \
    cast(mon$ods_major as integer), cast(mon$ods_minor as integer), \
    cast(rdb$get_context('SYSTEM', 'ENGINE_VERSION') as varchar(40)), \
    (select cast(count(*) as integer) from mon$attachments \
      where mon$attachment_id <> current_connection and mon$remote_protocol is not null), \
    cast(mon$sweep_interval as integer) \
    from mon$database";

// Shadows and nbackup's delta are listed there too.
const MORE_FILES: &str = "select cast(rdb$file_name as varchar(255)) from rdb$files \
    where rdb$file_sequence > 0 and coalesce(rdb$shadow_number, 0) = 0 order by rdb$file_sequence";

const ATTACHMENTS: &str = "select cast(mon$attachment_id as double precision), \
    cast(mon$remote_address as varchar(255)), cast(mon$remote_pid as integer), \
    cast(mon$garbage_collection as integer), iif(mon$attachment_id = current_connection, 1, 0) \
    from mon$attachments where mon$remote_protocol is not null";

#[derive(Debug, Clone)]
pub struct Attachment {
    pub id: u64,
    /// By TCP `host/port`, or the host alone before 2.5.9.
    pub address: String,
    /// The client's process. Before Firebird 5, a service has none.
    pub process: Option<u32>,
    pub collects_garbage: bool,
    /// The attachment through which we asked.
    pub is_the_asker: bool,
}

impl Monitor {
    /// The clients have no timeouts of their own, so the work is done on a thread that can be left behind.
    pub fn work_for<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let door = self.0.clone();
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let answer = door
                .enter(patience + GRACE)
                .and_then(|client| work(&mut Session(client)));
            sender.send(answer).ok();
        });
        receiver
            .recv_timeout(patience)
            .map_err(|_| anyhow!("no answer in {} s", patience.as_secs()))?
    }

    pub fn facts(&self) -> Result<DatabaseFacts> {
        let (mut row, more_files) = self.work_for(PATIENCE, |Session(client)| {
            Ok((client.one_row(FACTS)?, client.rows(MORE_FILES)?))
        })?;
        let path = row.text();
        let (pages, page) = (row.number()?, Bytes(row.number()?));
        Ok(DatabaseFacts {
            path,
            bytes: Some(page.times(pages as f64)),
            page_bytes: Some(page),
            page_buffers: row.number()?.try_into().ok(),
            forced_writes: Some(row.number()? != 0),
            on_disk_structure: Some(format!("{}.{}", row.number()?, row.number()?)),
            server_version: row.text(),
            other_attachments: row.number()?.try_into().ok(),
            sweep_interval: row.number()?.try_into().ok(),
            more_files: more_files
                .into_iter()
                .filter_map(|mut row| row.text())
                .collect(),
        })
    }

    /// Every client's attachment that this user may see.
    pub fn attachments(&self) -> Result<Vec<Attachment>> {
        let attachment = |mut row: Row| {
            Ok(Attachment {
                id: row.number()?,
                address: row.text().unwrap_or_default(),
                process: row
                    .number()
                    .ok()
                    .and_then(|process| process.try_into().ok()),
                collects_garbage: row.number()? != 0,
                is_the_asker: row.number()? != 0,
            })
        };
        let rows = self.work_for(PATIENCE, |session| session.0.rows(ATTACHMENTS))?;
        rows.into_iter().map(attachment).collect()
    }

    /// Whether this login is an administrator's or the database's owner's.
    pub fn may_back_up(&self) -> Result<bool> {
        let query = "select cast(count(*) as integer) from rdb$relations where rdb$relation_name = 'RDB$DATABASE' \
            and (current_user in ('SYSDBA', rdb$owner_name) or current_role = 'RDB$ADMIN')";
        self.work_for(PATIENCE, |session| {
            Ok(session.0.one_row(query)?.number()? > 0)
        })
    }

    /// Fails unless this login could end an attachment while a backup runs.
    pub fn require_right_to_cancel(&self) -> Result<()> {
        const SINGLE_USER: u64 = 2;
        let query = "select cast(mon$shutdown_mode as integer) from mon$database";
        let mode = self.work_for(PATIENCE, |session| session.0.one_row(query)?.number())?;
        ensure!(
            mode < SINGLE_USER,
            "the database takes only one user at a time"
        );
        // The right is checked though no attachment has this number.
        self.cancel(0)
    }

    /// Ends an attachment. A server never gives its number to another.
    pub fn cancel(&self, attachment: u64) -> Result<()> {
        let statement =
            format!("delete from mon$attachments where mon$attachment_id = {attachment}");
        self.work_for(PATIENCE, move |session| session.0.execute(&statement))
    }
}
