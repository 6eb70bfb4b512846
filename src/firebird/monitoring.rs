//! Questions to a running server, through its monitoring tables.

use super::address::Server;
use super::session::Session;
use crate::model::{Bytes, DatabaseFacts};
use anyhow::{Result, anyhow, ensure};
use rsfbclient::{Execute, FbError, Queryable};
use std::sync::mpsc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(3);

/// Has no `Debug`, so that the password cannot reach a message.
#[derive(Clone, Default)]
pub struct Credentials {
    pub user: String,
    pub password: Option<String>,
    pub role: Option<String>,
}

#[derive(Clone)]
pub struct Monitor {
    pub server: Server,
    pub port: u16,
    pub database: String,
    pub credentials: Credentials,
}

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
    /// `host/port`, or the host alone before 2.5.9.
    pub address: String,
    /// The client's process. Before Firebird 5, a service has none.
    pub process: Option<u32>,
    pub collects_garbage: bool,
    /// The attachment through which we asked.
    pub is_the_asker: bool,
}

impl Monitor {
    fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Session) -> Result<T, FbError> + Send + 'static,
    ) -> Result<T> {
        self.work_for(PATIENCE, |session| Ok(question(session)?))
    }

    /// The client has no timeouts of its own, so it runs on a thread that can be left behind.
    pub fn work_for<T: Send + 'static>(
        &self,
        patience: Duration,
        work: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let password = self
            .credentials
            .password
            .as_ref()
            .ok_or_else(|| anyhow!("no password was given"))?;
        let mut builder = rsfbclient::builder_pure_rust();
        builder
            .host(&self.server.host)
            .port(self.port)
            .db_name(&self.database);
        builder.user(&self.credentials.user).pass(password);
        if let Some(role) = &self.credentials.role {
            builder.role(role);
        }
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            // Dropping the session detaches and closes it; its `close` would leave the socket open.
            let answer = match builder.connect() {
                Ok(connection) => work(&mut Session(connection)),
                Err(error) => Err(error.into()),
            };
            sender.send(answer).ok();
        });
        receiver
            .recv_timeout(patience)
            .map_err(|_| anyhow!("no answer in {} s", patience.as_secs()))?
    }

    pub fn facts(&self) -> Result<DatabaseFacts> {
        type Row = (
            String,
            f64,
            i64,
            i64,
            i64,
            i64,
            i64,
            Option<String>,
            i64,
            i64,
        );
        let (row, more_files): (Option<Row>, Vec<(String,)>) = self.ask(|session| {
            session.0.with_transaction(|reading| {
                Ok((
                    reading.query_first(FACTS, ())?,
                    reading.query(MORE_FILES, ())?,
                ))
            })
        })?;
        let (path, pages, page, buffers, forced, major, minor, version, others, sweep_interval) =
            row.ok_or_else(|| anyhow!("no row"))?;
        let page = Bytes(page.try_into()?);
        Ok(DatabaseFacts {
            path: Some(path),
            bytes: Some(page.times(pages)),
            page_bytes: Some(page),
            page_buffers: buffers.try_into().ok(),
            forced_writes: Some(forced != 0),
            on_disk_structure: Some(format!("{major}.{minor}")),
            server_version: version,
            other_attachments: others.try_into().ok(),
            sweep_interval: sweep_interval.try_into().ok(),
            more_files: more_files.into_iter().map(|(name,)| name).collect(),
        })
    }

    /// Every client's attachment that this user may see.
    pub fn attachments(&self) -> Result<Vec<Attachment>> {
        type Row = (f64, Option<String>, Option<i64>, i64, i64);
        let rows: Vec<Row> = self.ask(|session| session.0.query(ATTACHMENTS, ()))?;
        let attachment = |(id, address, process, collects_garbage, is_own): Row| Attachment {
            id: id as u64,
            address: address.unwrap_or_default(),
            process: process.and_then(|process| process.try_into().ok()),
            collects_garbage: collects_garbage != 0,
            is_the_asker: is_own != 0,
        };
        Ok(rows.into_iter().map(attachment).collect())
    }

    /// Fails unless this login could end an attachment while a backup runs.
    pub fn require_right_to_cancel(&self) -> Result<()> {
        const SINGLE_USER: i64 = 2;
        let query = "select cast(mon$shutdown_mode as integer) from mon$database";
        let mode: Option<(i64,)> = self.ask(move |session| session.0.query_first(query, ()))?;
        ensure!(
            mode < Some((SINGLE_USER,)),
            "the database takes only one user at a time"
        );
        // The right is checked though no attachment has this number.
        self.cancel(0)
    }

    /// Ends an attachment. A server never gives its number to another.
    pub fn cancel(&self, attachment: u64) -> Result<()> {
        let statement =
            format!("delete from mon$attachments where mon$attachment_id = {attachment}");
        self.ask(move |session| session.0.execute(&statement, ()).map(drop))
    }
}
