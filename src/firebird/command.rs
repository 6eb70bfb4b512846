//! gbak's command line.

use super::address::Address;
use crate::model::{Mode, Route};

/// Each switch, with its shortest spelling in capitals, and whether a value follows.
/// A spelling that fits several means the first, as `-m` does.
const SWITCHES: [(&str, bool); 44] = [
    ("Backup_database", false),
    ("BUffers", true),
    ("Create_database", false),
    ("COnvert", false),
    ("CRYpt", true),
    ("Direct_io", false),
    ("Expand", false),
    ("FActor", true),
    ("FEtch_password", true),
    ("FIX_FSS_Data", true),
    ("FIX_FSS_Metadata", true),
    ("Garbage_collect", false),
    ("Inactive", false),
    ("IGnore", false),
    ("INCLUDE_data", true),
    ("INCLUDE_SCHEMA_Data", true),
    ("Kill", false),
    ("KEYHolder", true),
    ("KEYName", true),
    ("Limbo", false),
    ("Metadata", false),
    ("Meta_data", false),
    ("MOde", true),
    ("No_validity", false),
    ("NODbtriggers", false),
    ("NT", false),
    ("OLd_descriptions", false),
    ("Page_size", true),
    ("PARallel", true),
    ("PASsword", true),
    ("Recreate_database", false),
    ("REPlace_database", false),
    ("REPLICA", true),
    ("ROle", true),
    ("SErvice", true),
    ("SKIP_Data", true),
    ("SKIP_SCHEMA_Data", true),
    ("STatistics", true),
    ("USER", true),
    ("Verbose", false),
    ("Verify", false),
    ("VERBInt", true),
    ("Y", true),
    ("ZIP", false),
];

/// Switches that do not change what is measured, or whose values are private.
const UNREPORTED: [&str; 14] = [
    "backup_database",
    "fetch_password",
    "password",
    "user",
    "role",
    "service",
    "statistics",
    "verbose",
    "verify",
    "verbint",
    "y",
    "page_size",
    "keyname",
    "keyholder",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct GbakCommand {
    /// Full names in lower case, each with the position of its value.
    switches: Vec<(String, Option<usize>)>,
    operands: Vec<usize>,
    arguments: Vec<String>,
}

impl GbakCommand {
    /// `arguments` are those after the program's name.
    pub fn parse(arguments: &[impl AsRef<str>]) -> Self {
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.as_ref().to_owned()).collect();
        let mut command = Self::default();
        let mut positions = 0..arguments.len();
        while let Some(position) = positions.next() {
            let Some(typed) = arguments[position].strip_prefix('-').filter(|typed| !typed.is_empty()) else {
                command.operands.push(position);
                continue;
            };
            let (name, takes_value) = full_name(&typed.to_lowercase());
            command.switches.push((name, if takes_value { positions.next() } else { None }));
        }
        Self { arguments, ..command }
    }

    pub fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|(name, _)| name == switch)
    }

    pub fn value(&self, switch: &str) -> Option<&str> {
        let (_, position) = self.switches.iter().find(|(name, _)| name == switch)?;
        Some(&self.arguments[(*position)?])
    }

    /// Whether the last switch would take whatever comes next for its value.
    pub fn lacks_a_value(&self) -> bool {
        self.switches.last().is_some_and(|(name, value)| value.is_none() && full_name(name).1)
    }

    /// The positions of the values of `-pas`.
    pub fn passwords(&self) -> impl Iterator<Item = usize> {
        self.switches.iter().filter(|(name, _)| name == "password").filter_map(|(_, position)| *position)
    }

    pub fn is_restore(&self) -> bool {
        ["create_database", "recreate_database", "replace_database"].iter().any(|mode| self.has(mode))
    }

    pub fn is_backup(&self) -> bool {
        !self.is_restore() && self.operands.len() >= 2
    }

    pub fn is_verbose(&self) -> bool {
        ["verbose", "verify", "verbint"].iter().any(|switch| self.has(switch))
    }

    pub fn database(&self) -> Option<&str> {
        self.operands.first().map(|&position| self.arguments[position].as_str())
    }

    /// The positions of the backup's files; the sizes of a split lie between them.
    pub fn file_positions(&self) -> impl Iterator<Item = usize> {
        self.operands.iter().copied().skip(1).step_by(2)
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.file_positions().map(|position| self.arguments[position].as_str())
    }

    pub fn writes_to_stdout(&self) -> bool {
        self.files().any(|file| file == "stdout")
    }

    pub fn mode(&self) -> Mode {
        let partial =
            ["metadata", "meta_data", "skip_data", "include_data", "skip_schema_data", "include_schema_data"];
        Mode {
            compressed: self.has("zip"),
            piped: self.files().any(is_not_a_file),
            partial: partial.iter().any(|switch| self.has(switch)),
            workers: self.value("parallel").and_then(|workers| workers.parse().ok()),
            collects_garbage: Some(!self.has("garbage_collect")),
        }
    }

    /// The switches that bear on the result, in one spelling and order, with nothing private.
    pub fn reported_switches(&self) -> Vec<String> {
        let spell = |(name, position): &(String, Option<usize>)| {
            // An unknown switch may be a mistyped password.
            let (known, _) = SWITCHES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
            let short = name[..shortest_spelling(known)].to_owned();
            let number = position.and_then(|position| self.arguments[position].parse::<u32>().ok());
            Some(number.map_or(format!("-{short}"), |number| format!("-{short} {number}")))
        };
        let reported = self.switches.iter().filter(|(name, _)| !UNREPORTED.contains(&name.as_str()));
        let mut switches: Vec<String> = reported.filter_map(spell).collect();
        switches.sort();
        switches
    }

    /// Where the database is, with the server taken from `-se` if that is used.
    pub fn address(&self) -> Option<Address> {
        let database = Address::parse(self.database()?);
        let service = self.value("service").and_then(|service| Address::parse(service).server);
        Some(Address { server: service.or(database.server), ..database })
    }

    pub fn route(&self, own_name: Option<&str>) -> Option<Route> {
        let local = self.address()?.server.map(|server| server.is_this_machine(own_name));
        Some(match (local, self.has("service")) {
            (None, _) => Route::Embedded,
            (Some(true), false) => Route::LocalServer,
            (Some(true), true) => Route::LocalService,
            (Some(false), false) => Route::RemoteServer,
            (Some(false), true) => Route::RemoteService,
        })
    }
}

pub fn is_not_a_file(target: &str) -> bool {
    ["stdout", "/dev/stdout", "/dev/null", "nul"].contains(&target.to_lowercase().as_str())
}

fn shortest_spelling(name: &str) -> usize {
    name.rfind(|letter: char| letter.is_ascii_uppercase()).map_or(1, |last| last + 1)
}

fn full_name(typed: &str) -> (String, bool) {
    let fits = |(name, _): &&(&str, bool)| {
        typed.len() >= shortest_spelling(name)
            && name.get(..typed.len()).is_some_and(|start| start.eq_ignore_ascii_case(typed))
    };
    SWITCHES
        .iter()
        .find(fits)
        .map_or((typed.to_owned(), false), |(name, value)| (name.to_lowercase(), *value))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> GbakCommand {
        GbakCommand::parse(&line.split(' ').collect::<Vec<_>>())
    }

    #[test]
    fn switches_take_any_case_prefix_and_place() {
        let command =
            parse("db a.fbk 2g b.fbk -G -PASS secret -se srv:service_mgr -par 4 -ZIP -y log -user me");
        assert_eq!(command.files().collect::<Vec<_>>(), ["a.fbk", "b.fbk"]);
        assert_eq!(command.passwords().collect::<Vec<_>>(), [6]);
        assert_eq!(command.reported_switches(), ["-g", "-par 4", "-zip"]);
        assert_eq!(command.route(None), Some(Route::RemoteService));
        assert!(command.is_backup());
    }

    #[test]
    fn restores_are_not_backups() {
        for line in ["-c a.fbk db", "-r o a.fbk db", "-REP a.fbk db -pa 8192", "-z"] {
            assert!(!parse(line).is_backup(), "{line}");
        }
    }
}
