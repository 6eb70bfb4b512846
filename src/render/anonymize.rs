//! Replaces every name in a report, the same name always in the same way.
//!
//! Free text that might hold a name is dropped rather than searched.

use crate::model::{
    Backup, Failure, Incident, Measurements, Origin, Outcome, Remark, Restore, Topic, Volume,
};
use crate::reference::fault_of;
use crate::verdict::{groups, restore_groups};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub fn anonymize(mut report: Measurements) -> Measurements {
    let mut aliases = Aliases::default();
    spell_each_database_alike(&mut report);
    spell_each_stray_job_alike(&mut report.restores);
    aliases.replace("host", report.host.as_mut());
    for backup in &mut report.backups {
        aliases.replace_in_backup(backup);
    }
    for restore in &mut report.restores {
        aliases.replace_origin(&mut restore.origin);
        aliases.replace("database", restore.database.as_mut());
        aliases.replace("database", restore.backup_of.as_mut());
        aliases.replace("path", restore.file.as_mut());
        restore.saved_in = None;
        aliases.replace_shared("server", restore.server.as_mut());
        aliases.replace("host", restore.host.as_mut());
        withhold_error(&mut restore.outcome);
    }
    for explanation in &mut report.explanations {
        aliases.replace_origin(&mut explanation.origin);
        for quote in explanation
            .reasons
            .iter_mut()
            .flat_map(|reason| &mut reason.lines)
        {
            quote.text = None;
        }
    }
    for probe in &mut report.probes {
        aliases.replace_origin(&mut probe.origin);
        aliases.replace("path", probe.target.as_mut());
        if let Some(volume) = &mut probe.volume {
            aliases.replace_volume(volume);
        }
    }
    for test in &mut report.commits {
        aliases.replace("database", test.database.as_mut());
        if let Some(volume) = &mut test.volume {
            aliases.replace_volume(volume);
        }
    }
    for benchmark in &mut report.benchmarks {
        aliases.replace_origin(&mut benchmark.origin);
    }
    for pairing in &mut report.pairings {
        aliases.replace("database", pairing.database.as_mut());
        aliases.replace("server", pairing.server.as_mut());
    }
    for difference in &mut report.differences {
        for value in difference.before.iter_mut().chain(&mut difference.after) {
            aliases.replace_condition(&difference.condition, value);
        }
    }
    for conditions in &mut report.conditions {
        for (key, value) in Arc::make_mut(&mut conditions.values) {
            aliases.replace_condition(key, value);
        }
    }
    report.incidents = report
        .incidents
        .into_iter()
        .map(Incident::without_detail)
        .collect();
    report
}

/// Otherwise each spelling would get an alias of its own, and the history would fall apart.
fn spell_each_database_alike(report: &mut Measurements) {
    let backups = &mut report.backups;
    let mut respelled = FxHashMap::default();
    for rows in groups(backups) {
        let Some(name) = rows
            .iter()
            .rev()
            .find_map(|&row| backups[row].database.clone())
        else {
            continue;
        };
        for row in rows {
            let backup = &mut backups[row];
            if let Some(own) = backup.database.as_mut().filter(|own| **own != name) {
                let old = std::mem::replace(own, name.clone());
                respelled.insert((backup.server.clone(), old), name.clone());
            }
        }
    }
    for restore in &mut report.restores {
        if let Some(database) = &mut restore.backup_of
            && let Some(name) = respelled.get(&(restore.server.clone(), database.as_str().into()))
        {
            *database = name.to_string();
        }
    }
}

/// Restores that belong to no database are held together by the likeness of their names.
fn spell_each_stray_job_alike(restores: &mut [Restore]) {
    for rows in restore_groups(restores) {
        let first = restores[rows[0]].clone();
        if first.backup_of.is_none() {
            for row in rows {
                restores[row].file.clone_from(&first.file);
                restores[row].database.clone_from(&first.database);
            }
        }
    }
}

/// For each kind of name, the alias of each name.
#[derive(Default)]
struct Aliases(FxHashMap<&'static str, FxHashMap<String, Arc<str>>>);

impl Aliases {
    fn alias(&mut self, kind: &'static str, name: &str) -> Arc<str> {
        let known = self.0.entry(kind).or_default();
        if !known.contains_key(name) {
            known.insert(
                name.to_owned(),
                format!("{kind}-{}", known.len() + 1).into(),
            );
        }
        known[name].clone()
    }

    fn replace(&mut self, kind: &'static str, name: Option<&mut String>) {
        if let Some(name) = name {
            *name = self.alias(kind, name).to_string();
        }
    }

    fn replace_shared(&mut self, kind: &'static str, name: Option<&mut Arc<str>>) {
        if let Some(name) = name {
            *name = self.alias(kind, name);
        }
    }

    fn replace_in_backup(&mut self, backup: &mut Backup) {
        self.replace_shared("database", backup.database.as_mut());
        self.replace_origin(&mut backup.origin);
        self.replace_shared("path", backup.file.as_mut());
        self.replace_shared("server", backup.server.as_mut());
        backup.saved_in = None;
        // Most details hold no name, and many backups share them.
        let has_names = !backup.tables().is_empty()
            || backup
                .facts()
                .is_some_and(|facts| facts.path.is_some() || !facts.more_files.is_empty());
        if has_names && let Some(details) = backup.details.as_mut().map(Arc::make_mut) {
            if let Some(facts) = &mut details.facts {
                for path in facts.path.iter_mut().chain(&mut facts.more_files) {
                    self.replace("path", Some(path));
                }
            }
            for table in &mut details.tables {
                self.replace("table", Some(&mut table.name));
            }
        }
        if let Some(live) = &mut backup.live {
            self.replace_shared("host", live.host.as_mut());
            if let Some(evidence) = &mut live.evidence {
                for used in evidence
                    .database_volume
                    .iter_mut()
                    .chain(&mut evidence.backup_volume)
                {
                    self.replace_volume(&mut used.volume);
                }
            }
        }
        withhold_error(&mut backup.outcome);
        for remark in &mut backup.remarks {
            match remark {
                Remark::AlsoRecorded(origin) => *origin = None,
                Remark::NoFacts(reason) | Remark::Understood(reason) => *reason = None,
                Remark::AmbiguousDate | Remark::Relayed | Remark::Renamed | Remark::Displaced => {}
            }
        }
    }

    fn replace_origin(&mut self, origin: &mut Origin) {
        if let Origin::Input { name, .. } = origin {
            *name = self.alias("path", name);
        }
    }

    fn replace_volume(&mut self, volume: &mut Arc<Volume>) {
        let volume = Arc::make_mut(volume);
        self.replace("path", Some(&mut volume.mount));
        volume.options = without_values(&volume.options);
    }

    fn replace_condition(&mut self, key: &str, value: &mut String) {
        match Topic::of(key) {
            Topic::MountOptions => *value = without_values(value),
            Topic::Command => self.replace("text", Some(value)),
            Topic::FirebirdSetting if !is_figure(value) => self.replace("text", Some(value)),
            _ => {}
        }
    }
}

fn withhold_error(outcome: &mut Outcome) {
    if let Outcome::Failed {
        cause: Some(cause), ..
    } = outcome
        && matches!(**cause, Failure::Said { .. } | Failure::NotStarted { .. })
    {
        **cause = Failure::Withheld {
            fault: fault_of(cause),
        };
    }
}

fn is_figure(value: &str) -> bool {
    value
        .trim_end_matches(['K', 'M', 'G'])
        .parse::<f64>()
        .is_ok()
        || value.parse::<bool>().is_ok()
}

/// Mount options name hosts, users and folders in their values.
fn without_values(options: &str) -> String {
    let flags: Vec<&str> = options
        .split(',')
        .filter(|option| !option.contains('='))
        .collect();
    flags.join(",")
}
