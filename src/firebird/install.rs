//! Firebird's programs and configuration on this machine.

use super::address::DEFAULT_PORT;
use std::path::{Path, PathBuf};

const USUAL_FOLDERS: [&str; 6] = [
    "/opt/firebird*",
    "/usr/local/firebird*",
    "/etc/firebird/*",
    "/etc/firebird",
    "/usr/lib*/firebird",
    "/usr/lib/firebird/*",
];

/// The names under which a server shows in the list of processes.
pub const SERVER_NAMES: [&str; 4] = ["firebird", "fbserver", "fb_smp_server", "fb_inet_server"];

/// `FIREBIRD` first, then the usual install folders, the newest version first.
fn folders() -> Vec<PathBuf> {
    let program_files = ["ProgramW6432", "ProgramFiles", "ProgramFiles(x86)"]
        .iter()
        .filter_map(|name| std::env::var(name).ok());
    let windows = program_files.map(|folder| format!("{}/Firebird/*", glob::Pattern::escape(&folder)));
    let patterns: Vec<String> =
        if cfg!(windows) { windows.collect() } else { USUAL_FOLDERS.map(str::to_owned).into() };
    let found = patterns.iter().flat_map(|pattern| {
        glob::glob(pattern).into_iter().flatten().flatten().collect::<Vec<_>>().into_iter().rev()
    });
    std::env::var_os("FIREBIRD").map(PathBuf::from).into_iter().chain(found).collect()
}

pub fn find_gbak() -> Option<PathBuf> {
    which::which("gbak").ok().or_else(|| {
        let places = folders().into_iter().flat_map(|folder| [folder.join("bin"), folder]);
        which::which_in_global("gbak", std::env::join_paths(places).ok()).ok()?.next()
    })
}

/// Whether a program is gbak, whatever its folder and extension.
pub fn is_gbak(program: &str) -> bool {
    let name = crate::model::file_name(program).to_lowercase();
    name.strip_suffix(".exe").unwrap_or(&name) == "gbak"
}

/// The `name = value` lines of a configuration file that are not commented out.
fn entries(file: &Path) -> Option<Vec<(String, String)>> {
    let bytes = std::fs::read(file).ok()?;
    let entry = |line: &str| {
        let (name, value) = line.split('#').next()?.split_once('=')?;
        Some((name.trim().to_owned(), value.trim().trim_matches('"').to_owned()))
    };
    Some(super::text(&bytes).lines().filter_map(entry).collect())
}

fn lookup(entries: Vec<(String, String)>, wanted: &str) -> Option<String> {
    entries.into_iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value)
}

/// What firebird.conf sets; everything else is at its default.
pub fn settings() -> Vec<(String, String)> {
    root().and_then(|folder| entries(&folder.join("firebird.conf"))).unwrap_or_default()
}

/// The folder with firebird.conf and the engine's other files.
pub fn root() -> Option<PathBuf> {
    folders().into_iter().find(|folder| folder.join("firebird.conf").is_file())
}

pub fn configured_port() -> u16 {
    lookup(settings(), "RemoteServicePort").and_then(|port| port.parse().ok()).unwrap_or(DEFAULT_PORT)
}

pub fn resolve_alias(alias: &str) -> Option<PathBuf> {
    let files = folders()
        .into_iter()
        .flat_map(|folder| ["databases.conf", "aliases.conf"].map(|name| folder.join(name)));
    let path = files.filter_map(|file| entries(&file)).find_map(|entries| lookup(entries, alias))?;
    Some(PathBuf::from(path)).filter(|path| path.is_absolute())
}
