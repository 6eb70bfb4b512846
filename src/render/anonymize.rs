//! Replaces every name in a report, the same name always in the same way.
//!
//! Free text that might hold a name is dropped rather than searched.

use crate::model::{Note, Report, Volume};
use crate::reference::known_error;
use std::collections::HashMap;

#[derive(Default)]
struct Aliases(HashMap<&'static str, HashMap<String, usize>>);

impl Aliases {
    fn replace(&mut self, kind: &'static str, name: &mut String) {
        let known = self.0.entry(kind).or_default();
        let next = known.len() + 1;
        *name = format!("{kind}-{}", known.entry(std::mem::take(name)).or_insert(next));
    }

    fn replace_any(&mut self, kind: &'static str, name: Option<&mut String>) {
        name.into_iter().for_each(|name| self.replace(kind, name));
    }

    /// Keeps the line number.
    fn replace_source(&mut self, source: &mut String) {
        if ["run", "rate", "probe"].contains(&source.as_str()) {
            return;
        }
        let line = source
            .rfind(':')
            .filter(|&colon| source[colon + 1..].parse::<usize>().is_ok())
            .map(|colon| source.split_off(colon));
        self.replace("path", source);
        source.push_str(&line.unwrap_or_default());
    }

    fn replace_volume(&mut self, volume: &mut Volume) {
        self.replace("path", &mut volume.mount);
        volume.options = without_values(&volume.options);
    }

    fn replace_condition(&mut self, name: &str, value: &mut String) {
        let is_figure = value.trim_end_matches(['K', 'M', 'G']).parse::<f64>().is_ok()
            || ["true", "false"].contains(&value.as_str());
        if name.ends_with("mount options") {
            *value = without_values(value);
        } else if name == "command" || (name.starts_with("firebird setting") && !is_figure) {
            self.replace("text", value);
        }
    }
}

/// Mount options name hosts, users and folders in their values.
fn without_values(options: &str) -> String {
    options.split(',').filter(|option| !option.contains('=')).collect::<Vec<_>>().join(",")
}

fn drop_details(notes: &mut [Note]) {
    notes.iter_mut().for_each(|note| note.detail = None);
}

/// Takes a judged report, and judges it again under the new names.
pub fn anonymize(report: &mut Report) {
    let mut aliases = Aliases::default();
    // All spellings of one database get one alias.
    for history in &report.databases {
        for &row in &history.rows {
            report.backups[row].database = report.backups[row].database.take().and(history.database.clone());
        }
    }
    aliases.replace_any("host", report.host.as_mut());
    for backup in &mut report.backups {
        aliases.replace_any("database", backup.database.as_mut());
        aliases.replace_any("host", backup.host.as_mut());
        aliases.replace_source(&mut backup.source);
        aliases.replace_any("path", backup.file.as_mut());
        aliases.replace_any("path", backup.facts.as_mut().and_then(|facts| facts.path.as_mut()));
        backup.tables.iter_mut().for_each(|table| aliases.replace("table", &mut table.name));
        if let Some(evidence) = &mut backup.evidence {
            evidence
                .database_volume
                .iter_mut()
                .chain(&mut evidence.backup_volume)
                .for_each(|used| aliases.replace_volume(&mut used.volume));
        }
        let cause = |error: &String| {
            known_error(error).map_or("The error's text is withheld.".to_owned(), |known| known.cause.clone())
        };
        backup.error = backup.error.as_ref().map(cause);
        drop_details(&mut backup.notes);
    }
    for probe in &mut report.probes {
        aliases.replace_source(&mut probe.source);
        aliases.replace_any("path", probe.target.as_mut());
        probe.volume.iter_mut().for_each(|volume| aliases.replace_volume(volume));
        drop_details(&mut probe.notes);
    }
    report.benchmarks.iter_mut().for_each(|run| aliases.replace_source(&mut run.source));
    report
        .comparisons
        .iter_mut()
        .for_each(|comparison| aliases.replace_any("database", comparison.database.as_mut()));
    for difference in &mut report.differences {
        difference
            .before
            .iter_mut()
            .chain(&mut difference.after)
            .for_each(|value| aliases.replace_condition(&difference.condition, value));
    }
    report
        .conditions
        .iter_mut()
        .flat_map(|conditions| &mut conditions.values)
        .for_each(|(name, value)| aliases.replace_condition(name, value));
    drop_details(&mut report.notes);
    crate::verdict::judge(report);
}
