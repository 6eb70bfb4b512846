//! From the files up: what lies side by side is one server, unless any two of them are rivals.

use super::group::{Group, Level};
use super::place::{Leaf, Step};
use super::relation::Relation;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

pub fn servers_of(leaves: Vec<Leaf<'_>>) -> Vec<Group<'_>> {
    if leaves.is_empty() {
        return Vec::new();
    }
    servers_under(&[], leaves)
}

fn servers_under<'a>(node: &[Step], leaves: Vec<Leaf<'a>>) -> Vec<Group<'a>> {
    let mut members = Vec::new();
    let mut branches: BTreeMap<Step, Vec<Leaf<'a>>> = BTreeMap::new();
    for mut leaf in leaves {
        match leaf.steps.get(node.len()) {
            Some(step) => branches.entry(step.clone()).or_default().push(leaf),
            None => {
                leaf.group.place = place_of(node);
                members.push(leaf.group);
            }
        }
    }
    let has_one_branch = members.is_empty() && branches.len() == 1;
    for (step, leaves) in branches {
        members.extend(servers_under(&[node, &[step]].concat(), leaves));
    }
    if members.len() > 1 && !has_one_branch {
        members = settled(members, &place_of(node));
    }
    if let [only] = &mut members[..] {
        only.place = place_of(node);
        only.level = match node.last() {
            Some(Step::File(_)) => Level::File,
            Some(Step::Series(_)) => Level::Series,
            _ => Level::Folder,
        };
        only.has_rivals = false;
    }
    members
}

fn place_of(node: &[Step]) -> Vec<String> {
    let mut place = Vec::new();
    for (depth, step) in node.iter().enumerate() {
        let is_last = depth + 1 == node.len();
        match step {
            Step::Folder(name) | Step::File(name) => place.push(name.clone()),
            Step::Series(name) if is_last && !name.is_empty() => place.push(name.clone()),
            Step::Series(_) | Step::Files => {}
        }
    }
    place
}

/// The servers that the members of one node make up.
fn settled<'a>(mut members: Vec<Group<'a>>, node: &[String]) -> Vec<Group<'a>> {
    let relations: Vec<(usize, usize, Relation)> = neighbours(&members)
        .into_iter()
        .map(|(a, b)| (a, b, members[a].relation_to(&members[b])))
        .collect();
    let names: BTreeSet<&str> = members.iter().filter_map(|member| member.name).collect();
    let has_several = names.len() > 1
        || members.iter().any(|member| member.has_rivals)
        || relations
            .iter()
            .any(|(.., relation)| *relation == Relation::Rivals);
    if !has_several {
        return vec![Group::of_all(members)];
    }

    for member in &mut members {
        // Among rivals, a folder that shares no night with any could follow any of them.
        member.has_rivals |=
            member.level == Level::Folder || (names.len() > 1 && member.name.is_some());
    }
    let mut sets = Sets::of(&members);
    for (a, b, relation) in relations {
        if relation == Relation::Same {
            sets.unite(a, b);
        } else if relation != Relation::Unrelated {
            members[a].has_rivals = true;
            members[b].has_rivals = true;
        }
    }
    let (rivals, rest): (Vec<_>, Vec<_>) = sets
        .gather(members)
        .into_iter()
        .partition(|group| group.has_rivals);
    let mut servers = with_namesakes_united(rivals, node);
    if !rest.is_empty() {
        let mut rest = Group::of_all(rest);
        rest.place = node.to_vec();
        rest.has_rivals = true;
        servers.push(rest);
    }
    servers
}

/// The pairs worth a comparison, since all pairs of a thousand servers would take too long.
/// On each night, those are the members next to each other by database and size, and the two ends.
fn neighbours(members: &[Group<'_>]) -> BTreeSet<(usize, usize)> {
    // Where two periods overlap, one of them begins or ends.
    let telling: FxHashSet<_> = members.iter().flat_map(Group::nights_at_its_ends).collect();
    let mut nights: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (member, group) in members.iter().enumerate() {
        for seen in group
            .sightings
            .iter()
            .filter(|seen| telling.contains(&seen.night))
        {
            let size = seen.record.outcome().figures().size;
            let night = nights.entry((seen.night, seen.record.tool())).or_default();
            night.push((seen.database, size, member));
        }
    }
    let mut pairs = folders_in_sequence(members);
    for mut night in nights.into_values() {
        night.sort_unstable();
        let adjacent = night.windows(2).map(|pair| (pair[0].2, pair[1].2));
        let of_databases = night.chunk_by(|a, b| a.0 == b.0);
        let ends = of_databases.map(|same| (same[0].2, same[same.len() - 1].2));
        for (a, b) in adjacent.chain(ends).filter(|(a, b)| a != b) {
            pairs.insert((a.min(b), a.max(b)));
        }
    }
    pairs
}

/// Folders that share no night are compared with the next one of their database.
fn folders_in_sequence(members: &[Group<'_>]) -> BTreeSet<(usize, usize)> {
    let mut folders: Vec<usize> = (0..members.len())
        .filter(|&member| members[member].level == Level::Folder)
        .collect();
    let database = |group: &Group<'_>| group.sightings.iter().find_map(|seen| seen.database);
    folders.sort_by_cached_key(|&member| (database(&members[member]), members[member].period()));
    folders
        .windows(2)
        .map(|pair| (pair[0].min(pair[1]), pair[0].max(pair[1])))
        .collect()
}

/// `2024/acme` and `2025/acme` are one server, and so are two histories of one host.
fn with_namesakes_united<'a>(groups: Vec<Group<'a>>, node: &[String]) -> Vec<Group<'a>> {
    let mut namesakes: BTreeMap<(Option<&str>, Option<String>), Vec<Group<'a>>> = BTreeMap::new();
    for group in groups {
        let folder = if group.name.is_none() {
            group.place.last().cloned()
        } else {
            None
        };
        namesakes
            .entry((group.name, folder))
            .or_default()
            .push(group);
    }
    let mut servers = Vec::new();
    for ((name, folder), groups) in namesakes {
        let are_one = |(a, b): (usize, usize)| match name {
            Some(_) => groups[a].relation_to(&groups[b]) != Relation::Rivals,
            None => groups[a].follows_or_leads(&groups[b]),
        };
        let in_order = (1..groups.len()).map(|later| (later - 1, later));
        if groups.len() == 1 || !in_order.chain(neighbours(&groups)).all(are_one) {
            servers.extend(groups);
            continue;
        }
        let mut server = Group::of_all(groups);
        server.place = [node, folder.as_slice()].concat();
        servers.push(server);
    }
    servers
}

/// Members that hold the same backups. Each points towards the first of its set.
struct Sets<'a> {
    parents: Vec<usize>,
    names: Vec<Option<&'a str>>,
}

impl<'a> Sets<'a> {
    fn of(members: &[Group<'a>]) -> Self {
        Self {
            parents: (0..members.len()).collect(),
            names: members.iter().map(|member| member.name).collect(),
        }
    }

    fn first_of(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Two names stay two servers.
    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.first_of(a), self.first_of(b));
        if self.names[a].zip(self.names[b]).is_none_or(|(a, b)| a == b) {
            self.parents[a.max(b)] = a.min(b);
            self.names[a.min(b)] = self.names[a].or(self.names[b]);
        }
    }

    fn gather(mut self, members: Vec<Group<'a>>) -> Vec<Group<'a>> {
        let mut sets: BTreeMap<usize, Vec<Group<'a>>> = BTreeMap::new();
        for (member, group) in members.into_iter().enumerate() {
            sets.entry(self.first_of(member)).or_default().push(group);
        }
        sets.into_values().map(Group::of_all).collect()
    }
}
