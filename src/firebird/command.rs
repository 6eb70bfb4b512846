//! gbak's command line.

use super::address::Address;
use crate::model::{Mode, Route, file_name};

/// Each switch, with its shortest spelling in capitals, and whether a value follows.
/// A spelling that fits several means the first, as `-m` does.
const SWITCHES: [(&str, bool); 50] = [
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
    ("One_at_a_time", false),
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
    ("SKIP_bad_data", true),
    ("STatistics", true),
    ("Transportable", false),
    ("TRUsted", false),
    ("USER", true),
    ("USE_all_space", false),
    ("Verbose", false),
    ("Verify", false),
    ("VERBInt", true),
    ("Y", true),
    ("Z", false),
    ("ZIP", false),
];

/// Switches that do not change what is measured, or whose values are private.
const UNREPORTED: [&str; 17] = [
    "transportable",
    "trusted",
    "z",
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

/// Stands for a switch that no version of gbak has.
const UNKNOWN: &str = "?";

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
        let arguments: Vec<String> = arguments
            .iter()
            .map(|argument| argument.as_ref().to_owned())
            .collect();
        let mut command = Self::default();
        let mut positions = 0..arguments.len();
        while let Some(position) = positions.next() {
            let Some(typed) = arguments[position]
                .strip_prefix('-')
                .filter(|typed| !typed.is_empty())
            else {
                command.operands.push(position);
                continue;
            };
            // What follows an unknown switch may be a password, as in `--password X`.
            let next_is_a_word = arguments
                .get(position + 1)
                .is_some_and(|next| !next.starts_with('-'));
            let (name, takes_value) =
                known_switch(typed).unwrap_or((UNKNOWN.to_owned(), next_is_a_word));
            command
                .switches
                .push((name, if takes_value { positions.next() } else { None }));
        }
        Self {
            arguments,
            ..command
        }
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
        self.switches.last().is_some_and(|(name, value)| {
            value.is_none() && known_switch(name).is_some_and(|known| known.1)
        })
    }

    /// The words that are, or may be, a password.
    pub fn secrets(&self) -> impl Iterator<Item = &str> {
        let private = self
            .switches
            .iter()
            .filter(|(name, _)| name == "password" || name == UNKNOWN);
        let after_switches =
            private.filter_map(|(_, position)| Some(self.arguments[(*position)?].as_str()));
        let attached = self
            .arguments
            .iter()
            .filter_map(|word| Some(word.strip_prefix('-')?.split_once('=')?.1));
        let out_of_order = if self.database().is_none() {
            &self.operands[..]
        } else {
            &[]
        };
        after_switches.chain(attached).chain(
            out_of_order
                .iter()
                .map(|&position| self.arguments[position].as_str()),
        )
    }

    /// Whether gbak can make sense of the operands: a database, then files with sizes between them.
    pub fn is_well_formed(&self) -> bool {
        let mut sizes = self
            .operands
            .iter()
            .skip(2)
            .step_by(2)
            .map(|&position| &self.arguments[position]);
        self.is_backup()
            && self.operands.len().is_multiple_of(2)
            && sizes.all(|size| size.starts_with(|letter: char| letter.is_ascii_digit()))
    }

    /// Whether it is a backup, or a mistyped attempt at one.
    pub fn means_to_back_up(&self) -> bool {
        self.is_backup() || (!self.is_restore() && self.has("backup_database"))
    }

    pub fn is_restore(&self) -> bool {
        ["create_database", "recreate_database", "replace_database"]
            .iter()
            .any(|mode| self.has(mode))
    }

    pub fn is_backup(&self) -> bool {
        !self.is_restore() && self.operands.len() >= 2
    }

    pub fn is_verbose(&self) -> bool {
        ["verbose", "verify", "verbint"]
            .iter()
            .any(|switch| self.has(switch))
    }

    pub fn database(&self) -> Option<&str> {
        // Among operands that are out of order, the first may be half of a password with a blank in it.
        if self.operands.len() > 2 && !self.is_restore() && !self.is_well_formed() {
            return None;
        }
        self.operands
            .first()
            .map(|&position| self.arguments[position].as_str())
    }

    /// A restore's first backup file, and the database that it makes.
    pub fn source_and_target(&self) -> Option<(&str, &str)> {
        let operand = |position: &usize| self.arguments[*position].as_str();
        match &self.operands[..] {
            [file, database] if self.is_restore() => Some((operand(file), operand(database))),
            // The others are further parts of the backup, or of the database.
            [file, others @ ..] if self.is_restore() => {
                let extension = |path: &str| path.rsplit('.').next().map(str::to_lowercase);
                let is_a_database =
                    |path: &&str| matches!(extension(path).as_deref(), Some("fdb" | "gdb"));
                Some((
                    operand(file),
                    others.iter().map(operand).find(is_a_database)?,
                ))
            }
            _ => None,
        }
    }

    /// The positions of the backup's files; the sizes of a split lie between them.
    pub fn file_positions(&self) -> impl Iterator<Item = usize> {
        self.operands.iter().copied().skip(1).step_by(2)
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.file_positions()
            .map(|position| self.arguments[position].as_str())
    }

    pub fn writes_to_stdout(&self) -> bool {
        self.files().any(|file| file == "stdout")
    }

    pub fn mode(&self) -> Mode {
        let partial = [
            "metadata",
            "meta_data",
            "skip_data",
            "include_data",
            "skip_schema_data",
            "include_schema_data",
        ];
        Mode {
            compressed: self.has("zip"),
            piped: self.files().any(is_not_a_file),
            partial: partial.iter().any(|switch| self.has(switch)),
            workers: self
                .value("parallel")
                .and_then(|workers| workers.parse().ok()),
            collects_garbage: Some(!self.has("garbage_collect")),
        }
    }

    /// The switches that bear on the result, in one spelling and order, with nothing private.
    pub fn reported_switches(&self) -> Vec<String> {
        let spell = |(name, position): &(String, Option<usize>)| {
            let (known, _) = SWITCHES
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(name))?;
            let short = name[..shortest_spelling(known)].to_owned();
            let number = position.and_then(|position| self.arguments[position].parse::<u32>().ok());
            Some(number.map_or(format!("-{short}"), |number| format!("-{short} {number}")))
        };
        let reported = self
            .switches
            .iter()
            .filter(|(name, _)| !UNREPORTED.contains(&name.as_str()));
        let mut switches: Vec<String> = reported.filter_map(spell).collect();
        switches.sort();
        switches
    }

    /// Where the database is, with the server taken from `-se` if that is used.
    pub fn address(&self) -> Option<Address> {
        let database = Address::parse(self.database()?);
        let service = self
            .value("service")
            .and_then(|service| Address::parse(service).server);
        Some(Address {
            server: service.or(database.server),
            ..database
        })
    }

    pub fn route(&self, own_name: Option<&str>) -> Option<Route> {
        let local = self
            .address()?
            .server
            .map(|server| server.is_this_machine(own_name));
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
    name.rfind(|letter: char| letter.is_ascii_uppercase())
        .map_or(1, |last| last + 1)
}

/// A switch's full name, and whether a value follows it.
fn known_switch(typed: &str) -> Option<(String, bool)> {
    let fits = |(name, _): &&(&str, bool)| {
        typed.len() >= shortest_spelling(name)
            && name
                .get(..typed.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(typed))
    };
    SWITCHES
        .iter()
        .find(fits)
        .map(|(name, takes_value)| (name.to_lowercase(), *takes_value))
}

/// Whether a word names gbak, whatever its folder. A link may have a version in its name, as `gbak-3.0` has.
pub fn is_gbak(word: &str) -> bool {
    let name = file_name(word).to_lowercase();
    let Some(suffix) = name.trim_suffix(".exe").strip_prefix("gbak") else {
        return false;
    };
    let version = suffix
        .trim_start_matches(['-', '_'])
        .trim_start_matches("fb");
    version
        .chars()
        .all(|letter| letter.is_ascii_digit() || "._".contains(letter))
}

/// The position of gbak in a command such as `nice gbak …`, and its own command line.
pub fn find_gbak(words: &[String]) -> Option<(usize, GbakCommand)> {
    // The first word is a program, so any name that starts with gbak will do: a site's own script, say.
    let is_named_after_it = |word: &str| file_name(word).to_lowercase().starts_with("gbak");
    let is_candidate = |&position: &usize| {
        is_gbak(&words[position]) || (position == 0 && is_named_after_it(&words[0]))
    };
    let mut candidates = Vec::new();
    for position in (0..words.len()).filter(is_candidate) {
        let command = GbakCommand::parse(&words[position + 1..]);
        // An account or a lock may be called gbak too; then the real one looks like an operand too many.
        if position == 0 || command.is_well_formed() {
            return Some((position, command));
        }
        candidates.push((position, command));
    }
    candidates.pop()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> GbakCommand {
        GbakCommand::parse(&line.split(' ').collect::<Vec<_>>())
    }

    #[test]
    fn switches_take_any_case_prefix_and_place() {
        let command = parse(
            "db a.fbk 2g b.fbk -G -PASS secret -se srv:service_mgr -par 4 -ZIP -y log -user me",
        );
        assert_eq!(command.files().collect::<Vec<_>>(), ["a.fbk", "b.fbk"]);
        assert_eq!(command.secrets().collect::<Vec<_>>(), ["secret"]);
        assert_eq!(command.reported_switches(), ["-g", "-par 4", "-zip"]);
        assert_eq!(command.route(None), Some(Route::RemoteService));
        assert!(command.is_backup());
    }

    #[test]
    fn pipes_and_shared_memory_lead_to_a_server() {
        for (line, route) in [
            (r"-b \\srv\C:\erp.fdb a.fbk", Route::RemoteServer),
            (r"-b \\own\erp a.fbk", Route::LocalServer),
            (r"-b -se \\srv\service_mgr erp a.fbk", Route::RemoteService),
            (r"-b -se \\.\service_mgr erp a.fbk", Route::LocalService),
            ("-b xnet://erp a.fbk", Route::LocalServer),
            ("-b -se xnet://service_mgr erp a.fbk", Route::LocalService),
        ] {
            assert_eq!(parse(line).route(Some("OWN")), Some(route), "{line}");
        }
    }

    #[test]
    fn a_mistyped_password_is_never_the_database() {
        for line in [
            "-b --password X db a.fbk",
            "-b -pwd X db",
            "-b -pas W X db a.fbk",
            "-b -password=X db a.fbk",
        ] {
            assert_ne!(parse(line).database(), Some("X"), "{line}");
            assert!(parse(line).means_to_back_up(), "{line}");
        }
    }

    #[test]
    fn gbak_is_told_from_locks_and_accounts_of_its_name() {
        for (line, position) in [
            ("flock gbak.lock gbak -b db a.fbk", Some(2)),
            (
                "flock /run/gbak /opt/firebird/bin/gbak -b db a.fbk",
                Some(2),
            ),
            ("sudo -u gbak gbak -b db a.fbk", Some(3)),
            ("gbak -b gbak a.fbk", Some(0)),
            ("tail gbak.log", None),
        ] {
            let words: Vec<String> = line.split(' ').map(str::to_owned).collect();
            assert_eq!(
                find_gbak(&words).map(|(position, _)| position),
                position,
                "{line}"
            );
        }
    }

    #[test]
    fn restores_are_not_backups() {
        for line in [
            "-c a.fbk db",
            "-r o a.fbk db",
            "-REP a.fbk db -pa 8192",
            "-z",
        ] {
            assert!(!parse(line).is_backup(), "{line}");
        }
    }
}
