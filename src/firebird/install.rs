//! Firebird's programs and configuration on this machine.

use super::address::DEFAULT_PORT;
use crate::os;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

type Settings = Vec<(String, String)>;

const USUAL_FOLDERS: [&str; 6] = [
    "/opt/firebird*",
    "/usr/local/firebird*",
    "/etc/firebird/*",
    "/etc/firebird",
    "/usr/lib*/firebird",
    "/usr/lib/firebird/*",
];

/// An `isql` in one of these is unixODBC's.
const SHARED_FOLDERS: [&str; 3] = ["/bin", "/usr/bin", "/usr/local/bin"];

/// The names under which a server shows in the list of processes.
pub const SERVER_NAMES: [&str; 4] = ["firebird", "fbserver", "fb_smp_server", "fb_inet_server"];

/// `FIREBIRD` first, then the usual install folders, the newest version first.
fn folders() -> Vec<PathBuf> {
    let program_files = ["ProgramW6432", "ProgramFiles", "ProgramFiles(x86)"]
        .iter()
        .filter_map(|name| std::env::var(name).ok());
    let windows =
        program_files.map(|folder| format!("{}/Firebird/*", glob::Pattern::escape(&folder)));
    let patterns: Vec<String> = if cfg!(windows) {
        windows.collect()
    } else {
        USUAL_FOLDERS.map(str::to_owned).into()
    };
    let found = patterns.iter().flat_map(|pattern| {
        glob::glob(pattern)
            .into_iter()
            .flatten()
            .flatten()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
    });
    std::env::var_os("FIREBIRD")
        .map(PathBuf::from)
        .into_iter()
        .chain(found)
        .collect()
}

/// What `--gbak` names: the program or its folder.
pub fn gbak_at(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        which::which_in("gbak", Some(path), ".").ok()
    } else {
        which::which(path).ok()
    }
}

/// The isql beside the given gbak, or else beside any. Distributions call it `isql-fb`.
pub fn isql(gbak: Option<&Path>) -> Option<PathBuf> {
    let beside = |gbak: PathBuf| {
        let gbak = gbak
            .read_link()
            .and_then(|_| gbak.canonicalize())
            .unwrap_or(gbak);
        let folder = gbak.parent()?;
        let named = |name| which::which_in(name, Some(folder), ".").ok();
        let is_shared = SHARED_FOLDERS
            .iter()
            .any(|shared| folder == Path::new(shared));
        named("isql-fb").or(named("isql").filter(|_| !is_shared))
    };
    gbak.and_then(gbak_at)
        .and_then(beside)
        .or_else(|| gbaks().into_iter().find_map(beside))
}

/// Every gbak on PATH, in the usual folders or beside a running server, in that order.
pub fn gbaks() -> Vec<PathBuf> {
    let installed = folders()
        .into_iter()
        .flat_map(|folder| [folder.join("bin"), folder]);
    let of_servers = os::processes_named(&SERVER_NAMES)
        .into_iter()
        .filter_map(|server| Some(Path::new(server.arguments.first()?).parent()?.to_owned()))
        .filter(|folder| folder.is_absolute());
    let places = installed.chain(of_servers);
    let on_path = which::which_all("gbak").into_iter().flatten();
    let elsewhere = which::which_in_global("gbak", std::env::join_paths(places).ok())
        .into_iter()
        .flatten();
    let mut seen = HashSet::new();
    on_path
        .chain(elsewhere)
        .filter(|gbak| seen.insert(gbak.canonicalize().ok()))
        .collect()
}

/// The `name = value` lines of a configuration file that are not commented out.
fn entries(file: &Path) -> Option<Settings> {
    let bytes = std::fs::read(file).ok()?;
    let entry = |line: &str| {
        let (name, value) = line.split('#').next()?.split_once('=')?;
        Some((
            name.trim().to_owned(),
            value.trim().trim_matches('"').to_owned(),
        ))
    };
    Some(super::text(&bytes).lines().filter_map(entry).collect())
}

fn lookup<'a>(settings: &'a Settings, wanted: &str) -> Option<&'a str> {
    settings
        .iter()
        .rfind(|(name, _)| name.eq_ignore_ascii_case(wanted))
        .map(|(_, value)| value.as_str())
}

/// What each firebird.conf on this machine sets. One that `FIREBIRD` names comes first.
fn configurations() -> Vec<Settings> {
    folders()
        .iter()
        .filter_map(|folder| entries(&folder.join("firebird.conf")))
        .collect()
}

/// The configurations that a gbak started by us may follow.
fn own_configurations() -> Vec<Settings> {
    let chosen = std::env::var_os("FIREBIRD")
        .and_then(|folder| entries(&Path::new(&folder).join("firebird.conf")));
    chosen.map_or_else(configurations, |settings| vec![settings])
}

/// What firebird.conf sets, where there is no doubt which one counts.
pub fn settings() -> Settings {
    let mut candidates = own_configurations();
    candidates.dedup();
    <[Settings; 1]>::try_from(candidates).map_or_default(|[only]| only)
}

fn port_in(settings: &Settings) -> u16 {
    lookup(settings, "RemoteServicePort")
        .and_then(|port| port.parse().ok())
        .unwrap_or(DEFAULT_PORT)
}

/// The ports on which an installed server would listen.
pub fn configured_ports() -> BTreeSet<u16> {
    configurations()
        .iter()
        .map(port_in)
        .chain([DEFAULT_PORT])
        .collect()
}

/// The port that `host:path` means; None where the installed versions disagree.
pub fn implied_port() -> Option<u16> {
    let mut ports: BTreeSet<u16> = own_configurations().iter().map(port_in).collect();
    if ports.len() > 1 {
        None
    } else {
        Some(ports.pop_first().unwrap_or(DEFAULT_PORT))
    }
}

/// Whether the embedded engine lets other engines into its file, as in the Classic modes.
pub fn embedded_engine_may_share() -> bool {
    let is_shared =
        |mode: &str| !["super", "threadeddedicated"].contains(&mode.to_lowercase().as_str());
    own_configurations()
        .iter()
        .any(|settings| lookup(settings, "ServerMode").is_some_and(is_shared))
}

/// Whether inetd or systemd is set to start a server for each client. It has no process while idle.
pub fn has_server_on_demand() -> bool {
    let matches = |pattern| glob::glob(pattern).into_iter().flatten().flatten();
    let is_enabled = |file: PathBuf| {
        let is_disabled =
            entries(&file).is_some_and(|settings| lookup(&settings, "disable") == Some("yes"));
        let text = std::fs::read_to_string(file).unwrap_or_default();
        let mut active_lines = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        !is_disabled && active_lines.any(|line| SERVER_NAMES.iter().any(|name| line.contains(name)))
    };
    matches("/etc/systemd/system/sockets.target.wants/firebird*")
        .next()
        .is_some()
        || matches("/etc/xinetd.d/*")
            .chain(matches("/etc/inetd.conf"))
            .any(is_enabled)
}

/// The file behind an alias, unless the installed versions disagree about it.
pub fn resolve_alias(alias: &str) -> Option<PathBuf> {
    let mut files = BTreeSet::new();
    for folder in folders() {
        let lists = ["databases.conf", "aliases.conf"].map(|name| entries(&folder.join(name)));
        files.extend(
            lists
                .iter()
                .flatten()
                .filter_map(|aliases| lookup(aliases, alias))
                .map(PathBuf::from),
        );
    }
    files
        .pop_first()
        .filter(|file| files.is_empty() && file.is_absolute())
}
