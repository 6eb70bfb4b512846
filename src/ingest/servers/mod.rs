//! Which records are of one server. Many servers have a database of the same name and path.

mod group;
mod likeness;
mod naming;
mod place;
mod relation;
mod tree;

use crate::model::{Incident, Measurements};
use group::{Group, Row};
use place::{Leaf, parts_of};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// What `--fleet` was given.
pub struct Fleet {
    pub inputs: Vec<PathBuf>,
    /// Those directly under the inputs, whatever they hold.
    pub folders: Vec<PathBuf>,
}

/// Gives each backup and restore its server, unless there is only one and no `fleet`.
pub fn tell_apart(measured: &mut Measurements, fleet: Option<&Fleet>) {
    if fleet.is_none() && place::is_all_one(measured) {
        return forget_a_lone_name(measured);
    }
    let leaves = place::leaves(measured);
    let (servers, doubts) = match fleet {
        Some(fleet) => by_folder(leaves, fleet),
        None => (tree::servers_of(leaves), Vec::new()),
    };
    let is_alone = servers.len() == 1 && fleet.is_none();
    let names = naming::names_of(&servers);
    let rows: Vec<Vec<Row>> = servers.into_iter().map(Group::into_rows).collect();
    measured.incidents.extend(doubts);
    if is_alone {
        return forget_a_lone_name(measured);
    }
    for (name, rows) in names.into_iter().zip(rows) {
        let name: Arc<str> = name.into();
        for row in rows {
            match row {
                Row::Backup(row) => measured.backups[row as usize].server = Some(name.clone()),
                Row::Restore(row) => measured.restores[row as usize].server = Some(name.clone()),
            }
        }
    }
}

/// A report that was saved with its server's name keeps it, as long as all the records have it.
fn forget_a_lone_name(measured: &mut Measurements) {
    let of_backups = measured
        .backups
        .iter_mut()
        .map(|backup| (&mut backup.server, &backup.saved_in));
    let of_restores = measured
        .restores
        .iter_mut()
        .map(|restore| (&mut restore.server, &restore.saved_in));
    let mut all: Vec<_> = of_backups.chain(of_restores).collect();
    if all
        .iter()
        .any(|(server, saved_in)| server.is_none() || saved_in.is_none())
    {
        for (server, _) in &mut all {
            **server = None;
        }
    }
}

/// Each folder under an input is one server. Also returns the folders that hold nothing, or too much.
fn by_folder<'a>(leaves: Vec<Leaf<'a>>, fleet: &Fleet) -> (Vec<Group<'a>>, Vec<Incident>) {
    let parts =
        |path: &PathBuf| Vec::from_iter(parts_of(&path.to_string_lossy()).map(str::to_owned));
    let inputs: Vec<Vec<String>> = fleet.inputs.iter().map(parts).collect();
    let mut folders: BTreeMap<Vec<String>, Vec<Leaf<'a>>> = BTreeMap::new();
    folders.extend(
        fleet
            .folders
            .iter()
            .map(|folder| (parts(folder), Vec::new())),
    );
    // Files that lie in an input itself are told apart as usual.
    let mut loose: BTreeMap<Vec<String>, Vec<Leaf<'a>>> = BTreeMap::new();
    for leaf in leaves {
        let path: Vec<String> = parts_of(leaf.input).map(str::to_owned).collect();
        let input = inputs
            .iter()
            .find(|input| path.starts_with(input))
            .unwrap_or(&path);
        let depth = input.len() + 1;
        if depth < path.len() {
            folders
                .entry(path[..depth].to_vec())
                .or_default()
                .push(leaf);
        } else {
            loose.entry(input.clone()).or_default().push(leaf);
        }
    }

    let (mut servers, mut doubts) = (Vec::new(), Vec::new());
    // One folder alone may only wrap the fleet, as in an archive.
    if loose.is_empty() && folders.len() == 1 && folders.values().all(|leaves| !leaves.is_empty()) {
        loose = std::mem::take(&mut folders);
    }
    for (folder, leaves) in loose {
        let mut found = tree::servers_of(leaves);
        if let [only] = &mut found[..] {
            only.name_after(folder);
        }
        servers.extend(found);
    }
    for (folder, mut leaves) in folders {
        let detail = folder.last().cloned();
        // A container has another host's name each night.
        leaves.iter_mut().for_each(|leaf| leaf.group.name = None);
        let found = tree::servers_of(leaves);
        match found.len() {
            0 => {
                doubts.push(Incident::EmptyServer { detail });
                continue;
            }
            1 => {}
            _ => doubts.push(Incident::CrowdedFolder { detail }),
        }
        let mut server = Group::of_all(found);
        server.name_after(folder);
        servers.push(server);
    }
    (servers, doubts)
}
