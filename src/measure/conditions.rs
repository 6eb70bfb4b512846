//! The pre-flight: what the machine is, and whether it is fit to be measured.

use crate::firebird::install;
use crate::model::{Code, DatabaseFacts, HEAVY_LOAD, Note, Share};
use crate::os::{self, Device};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const LOOK: Duration = Duration::from_millis(500);
const BUSY: Share = Share(0.5);

#[derive(Default)]
pub struct Preflight {
    pub conditions: BTreeMap<String, String>,
    pub notes: Vec<Note>,
}

impl Preflight {
    /// `places` are the files or folders to be measured, each with its role.
    pub fn gather(places: &[(&str, Option<&Path>)]) -> Result<Self> {
        let mut preflight = Self { conditions: os::machine_facts().into_iter().collect(), notes: Vec::new() };
        preflight.set("gbakmeter", Some(env!("CARGO_PKG_VERSION")));
        preflight.set("processors", std::thread::available_parallelism().ok());
        preflight.notes.extend(
            os::environment_warnings().into_iter().map(|warning| Note::new(Code::Preflight, warning)),
        );

        let mut devices = Vec::new();
        for (role, path) in places.iter().filter_map(|&(role, path)| Some((role, path?))) {
            let space = os::space_of(path).and_then(|space| space.free.share_of(space.total));
            if space.is_some_and(|free| free < Share(0.1)) {
                preflight
                    .notes
                    .push(Note::new(Code::Preflight, format!("The {role} volume is over 90% full.")));
            }
            let Some(volume) = os::volume_of(path) else { continue };
            preflight.set(&format!("{role} file system"), Some(&volume.filesystem));
            preflight.set(
                &format!("{role} mount options"),
                Some(&volume.options).filter(|options| !options.is_empty()),
            );
            for (name, value) in volume.disks.first().map(|disk| os::disk_facts(disk)).unwrap_or_default() {
                preflight.set(&format!("{role} {name}"), Some(value));
            }
            devices.extend(Device::open(&volume).and_then(|device| Some((role, device.counters()?, device))));
        }

        let processors = os::processor_times();
        super::pause(LOOK)?;
        let busy = processors.zip(os::processor_times()).and_then(|(first, last)| {
            Some(
                1.0 - last.idle.checked_sub(first.idle)? as f64
                    / last.total.checked_sub(first.total)?.max(1) as f64,
            )
        });
        preflight.add_load("processor", busy);
        for (role, first, device) in devices {
            let busy =
                device.counters().map(|last| last.busy.saturating_sub(first.busy).div_duration_f64(LOOK));
            preflight.add_load(&format!("{role} disk"), busy);
        }
        Ok(preflight)
    }

    pub fn set(&mut self, name: &str, value: Option<impl ToString>) {
        self.conditions.extend(value.map(|value| (name.to_owned(), value.to_string())));
    }

    /// In words, so that only a real difference shows in a comparison.
    fn add_load(&mut self, part: &str, busy: Option<f64>) {
        let level = busy.map(|busy| {
            if busy >= BUSY.0 {
                HEAVY_LOAD
            } else if busy >= 0.2 {
                "light"
            } else {
                "idle"
            }
        });
        self.set(&format!("background load on the {part}"), level);
        if level == Some(HEAVY_LOAD) {
            let message = format!("The {part} was busy before the test began, so something else is running.");
            self.notes.push(Note::new(Code::Preflight, message));
        }
    }

    pub fn add_firebird(&mut self, facts: Option<&DatabaseFacts>, is_local: bool) {
        // These settings hold folders and hosts, which do not bear on speed.
        let is_public = |name: &str, value: &str| {
            !value.contains(['/', '\\'])
                && !["Address", "Name", "Access"].iter().any(|word| name.contains(word))
        };
        for (name, value) in
            install::settings().into_iter().filter(|(name, value)| is_local && is_public(name, value))
        {
            self.set(&format!("firebird setting {name}"), Some(value));
        }
        let Some(facts) = facts else { return };
        self.set("firebird version", facts.server_version.as_ref());
        self.set("database size", facts.bytes);
        self.set("database page size", facts.page_bytes);
        self.set("database page buffers", facts.page_buffers);
        self.set("database forced writes", facts.forced_writes);
        self.set("database ODS", facts.on_disk_structure.as_ref());
    }
}
