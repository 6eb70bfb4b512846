//! Tests that the server makes for us. They need no access to its disks.

mod commits;
mod reads;

use super::connection::Connection;
use super::load::Meter;
use super::processor;
use crate::firebird::monitoring::Monitor;
use crate::model::{Bytes, CommitTest, Obstacle, Origin, Probe, Share, Volume};
use crate::os;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// Each test ends within a few seconds by itself. This also outlasts a pause of the server.
const PATIENCE: Duration = Duration::from_secs(15);

pub struct Login {
    monitor: Monitor,
    database: String,
    /// Of the database, if it lies on one volume of this machine.
    volume: Option<Arc<Volume>>,
}

impl Login {
    /// None for the embedded engine, and without a password.
    pub fn of(connection: &Connection, file: Option<&Path>) -> Option<Self> {
        if connection.credentials.lack_a_password() {
            return None;
        }
        Some(Self {
            monitor: connection.monitor()?,
            database: connection.name.clone(),
            volume: file.and_then(os::volume_of).map(Arc::new),
        })
    }

    pub fn commits(&self) -> Result<CommitTest, Obstacle> {
        let meter = Meter::on(self.volume.as_deref());
        let timed = self
            .monitor
            .work_for(PATIENCE, move |session| commits::time(session, &meter));
        Ok(CommitTest {
            database: Some(self.database.clone()),
            volume: self.volume.clone(),
            ..timed.or(Err(Obstacle::NoAnswer))??
        })
    }

    pub fn processor_share(&self) -> Option<Share> {
        self.monitor.work_for(PATIENCE, processor::share_with).ok()
    }

    /// Do it before a sample, which would bring pages into the cache.
    pub fn random_reads(&self) -> anyhow::Result<Probe> {
        let meter = Meter::on(self.volume.as_deref());
        let probe = self
            .monitor
            .work_for(PATIENCE, move |session| reads::at_random(session, &meter))?;
        Ok(self.labelled(probe))
    }

    /// Do it right after a sample, which has used up a throttled volume's burst.
    pub fn sequential_reads(&self, unread: Bytes) -> anyhow::Result<Probe> {
        let meter = Meter::on(self.volume.as_deref());
        let probe = self.monitor.work_for(PATIENCE, move |session| {
            reads::in_sequence(session, &meter, unread)
        })?;
        Ok(self.labelled(probe))
    }

    fn labelled(&self, probe: Probe) -> Probe {
        Probe {
            target: Some(self.database.clone()),
            volume: self.volume.clone(),
            origin: Origin::Probe,
            ..probe
        }
    }
}
