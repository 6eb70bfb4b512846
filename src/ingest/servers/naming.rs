//! A name for each server that no other has.

use super::group::Group;
use std::collections::HashMap;

/// Its host, or else its folder below the one that all the servers share.
pub fn names_of(servers: &[Group<'_>]) -> Vec<String> {
    let uses = uses_of(servers.iter().filter_map(|server| server.name));
    let own_name = |server: &Group<'_>| {
        server
            .name
            .filter(|name| uses[name] == 1)
            .map(str::to_owned)
    };
    let by_folder: Vec<&[String]> = servers
        .iter()
        .filter(|server| own_name(server).is_none())
        .map(|server| &server.place[..])
        .collect();
    let shared = shared_depth(&by_folder);
    let names: Vec<String> = servers
        .iter()
        .map(|server| own_name(server).unwrap_or_else(|| folder_of(&server.place, shared)))
        .collect();
    numbered_if_alike(&names)
}

fn shared_depth(places: &[&[String]]) -> usize {
    let Some(first) = places.first() else {
        return 0;
    };
    let is_shared = |&depth: &usize| {
        places
            .iter()
            .all(|place| place.get(depth) == first.get(depth))
    };
    (0..first.len()).take_while(is_shared).count()
}

fn folder_of(place: &[String], shared: usize) -> String {
    match (&place[shared..], place.last()) {
        ([], Some(top)) => top.clone(),
        ([], None) => ".".to_owned(),
        (below, _) => below.join("/"),
    }
}

fn numbered_if_alike(names: &[String]) -> Vec<String> {
    let mut so_far: HashMap<&str, usize> = HashMap::new();
    let mut numbered = Vec::new();
    for name in names {
        let count = so_far.entry(name).or_default();
        *count += 1;
        numbered.push(if *count == 1 {
            name.clone()
        } else {
            format!("{name} ({count})")
        });
    }
    numbered
}

fn uses_of<'a>(names: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut uses = HashMap::new();
    for name in names {
        *uses.entry(name).or_default() += 1;
    }
    uses
}
