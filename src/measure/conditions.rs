//! The pre-flight: what the machine is, and whether it is fit to be measured.

use crate::firebird::install;
use crate::model::{DatabaseFacts, HEAVY_LOAD, Incident, Named, Place, Share};
use crate::os::{self, Device, ProcessorTimes};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

const LOOK: Duration = Duration::from_millis(500);
const HEAVY: Share = Share(0.5);
const LIGHT: Share = Share(0.2);
const LITTLE_FREE: Share = Share(0.1);

#[derive(Default)]
pub struct Preflight {
    pub conditions: BTreeMap<String, String>,
    pub incidents: Vec<Incident>,
    pub idle_cores: Option<u32>,
}

impl Preflight {
    /// `places` are the files or folders to be measured.
    pub fn gather(places: &[(Place, Option<&Path>)]) -> Result<Self> {
        let mut preflight = Self {
            conditions: os::machine_facts().into_iter().collect(),
            incidents: os::odd_settings(),
            idle_cores: None,
        };
        preflight.set("gbakmeter", Some(env!("CARGO_PKG_VERSION")));
        let cores = std::thread::available_parallelism().ok();
        preflight.set("processors", cores);

        let mut devices = Vec::new();
        for &(place, path) in places {
            if let Some(path) = path
                && let Some(device) = preflight.add_place(place, path)
                && let Some(first) = device.counters()
            {
                devices.push((place, device, first));
            }
        }
        let processors = os::processor_times();
        super::pause(LOOK)?;
        let busy = processors.and_then(busy_since);
        preflight.add_load("processor", busy, Incident::BusyProcessor);
        if let (Some(cores), Some(Share(busy))) = (cores, busy) {
            preflight.idle_cores = Some((cores.get() as f64 * (1.0 - busy)).round() as u32);
        }
        for (place, device, first) in devices {
            let busy = device
                .counters()
                .map(|last| Share(last.busy.saturating_sub(first.busy).div_duration_f64(LOOK)));
            preflight.add_load(
                &format!("{} disk", role(place)),
                busy,
                Incident::BusyDisk { place },
            );
        }
        Ok(preflight)
    }

    /// Returns its device.
    fn add_place(&mut self, place: Place, path: &Path) -> Option<Device> {
        let free = os::space_of(path).and_then(|space| space.free.share_of(space.total));
        if free.is_some_and(|free| free < LITTLE_FREE) {
            self.incidents.push(Incident::VolumeNearlyFull { place });
        }
        let volume = os::volume_of(path)?;
        let role = role(place);
        self.set(&format!("{role} file system"), Some(&volume.filesystem));
        if !volume.options.is_empty() {
            self.set(&format!("{role} mount options"), Some(&volume.options));
        }
        if let Some(disk) = volume.disks.first() {
            for (name, value) in os::disk_facts(disk) {
                self.set(&format!("{role} {name}"), Some(value));
            }
        }
        Device::open(&volume)
    }

    pub fn set(&mut self, name: &str, value: Option<impl ToString>) {
        self.conditions
            .extend(value.map(|value| (name.to_owned(), value.to_string())));
    }

    /// In words, so that only a real difference shows in a comparison.
    fn add_load(&mut self, part: &str, busy: Option<Share>, if_heavy: Incident) {
        let Some(busy) = busy else { return };
        let level = if busy >= HEAVY {
            self.incidents.push(if_heavy);
            HEAVY_LOAD
        } else if busy >= LIGHT {
            "light"
        } else {
            "idle"
        };
        self.set(&format!("background load on the {part}"), Some(level));
    }

    pub fn add_firebird(&mut self, facts: Option<&DatabaseFacts>, is_local: bool) {
        let settings = if is_local {
            install::settings()
        } else {
            Vec::new()
        };
        for (name, value) in settings {
            // Folders and hosts are private, and do not bear on speed.
            let names_a_place = value.contains(['/', '\\'])
                || ["Address", "Name", "Access"]
                    .iter()
                    .any(|word| name.contains(word));
            if !names_a_place {
                self.set(&format!("firebird setting {name}"), Some(value));
            }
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

/// How the keys of a place's conditions begin.
fn role(place: Place) -> String {
    place.name().replace('_', " ")
}

fn busy_since(first: ProcessorTimes) -> Option<Share> {
    let last = os::processor_times()?;
    let idle = last.idle.checked_sub(first.idle)?;
    let total = last.total.checked_sub(first.total)?.max(1);
    Some(Share(1.0 - idle as f64 / total as f64))
}
