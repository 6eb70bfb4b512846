//! Words that a saved report holds as English text. They are known by their English messages, and
//! told again in the report's language. A text that none of them made is quoted as it is.

use super::form::Form;
use super::notation::is_figure;
use super::{Language, Words};
use crate::model::{Bytes, Incident, Statement, statements};
use fluent_bundle::FluentArgs;
use std::fmt;
use std::sync::LazyLock;

statements! {
    /// An error that can become the detail of a note.
    pub enum Trouble {
        NothingMatches,
        CannotBeListed,
        DamagedZip,
        TooLarge,
        TooDeep { count: usize },
        TooDense { count: u64 },
        LongLine,
        NoSuchColumns,
        NotAWholeReport,
        NewerFormat { format: u64, known: u64 },
        DamagedDetails,
        TimeOfDay { heading: String },
        NeedsAUnit { cause: String, option: String },
        Ambiguous { text: String, first: String, second: String },
        NotASize { text: String },
        NotADuration { text: String },

        NoGbak,
        NoGbakOfVersion { version: String },
        SeveralGbaks,
        MayNotBackUp,
        NoRoom { folder: String, needed: Bytes, usable: Bytes },
        NoRoomForScratch { folder: String, needed: Bytes },
        RanOutOfRoom { folder: String },
        NoWayToRead { path: String },
        PagesEmptyOrCached,
        StoodStill,
    }
}

statements! {
    /// The name or the value of a condition, as `measure` and `os` write it. The first that fits counts.
    pub enum Term {
        FirebirdSetting { name: String },
        Package { name: String },
        Mitigation { name: String },
        OperatingSystem,
        Kernel,
        Processor,
        Processors,
        Memory,
        Hypervisor,
        HypervisorOrMaker,
        Congestion,
        FirstDiskModel,
        FirebirdVersion,
        DatabaseSize,
        PageSize,
        PageBuffers,
        ForcedWrites,
        Structure,
        Command,
        Runs,
        Sample,
        StartsCold,
        LoadOnProcessor,
        LoadOnDisk { place: String },
        FileSystem { place: String },
        MountOptions { place: String },
        DiskModel { place: String },
        Scheduler { place: String },
        ReadAhead { place: String },
        WriteCache { place: String },
        Database,
        Backup,
        WorkingFolder,

        True,
        False,
        Heavy,
        Light,
        Idle,
        UnnamedHypervisor,
        Cold,
        Partly,
        Warm,
        Sampled,
        Full,
        Embedded,
        LocalServer,
        LocalService,
        RemoteServer,
        RemoteService,
        ExitStatus { code: String },
        ExitCode { code: String },
        Signal { name: String },
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Words::english().say(self))
    }
}

impl std::error::Error for Trouble {}

type Forms = Vec<(&'static str, Form)>;

static TROUBLES: LazyLock<Forms> = LazyLock::new(|| {
    // 0.1.0 stored a note as its text only. The message of `Stored` itself would fit any text.
    let mut keys = [Trouble::keys(), Incident::keys()].concat();
    keys.retain(|key| *key != "Incident-Stored");
    english_forms(&keys)
});
static TERMS: LazyLock<Forms> = LazyLock::new(|| english_forms(Term::keys()));

fn english_forms(keys: &[&'static str]) -> Forms {
    Vec::from_iter(
        keys.iter()
            .map(|&key| (key, Words::english().form(key, &[]))),
    )
}

impl Words {
    /// An error's causes follow one another, with a colon between them.
    pub(super) fn trouble(&self, english: &str) -> String {
        if self.is_english() {
            return english.to_owned();
        }
        let mut told = Vec::new();
        let mut rest = english;
        while let Some((first, later)) = rest.split_once(": ")
            && self.retell(&TROUBLES, rest).is_none()
        {
            told.push(self.retell(&TROUBLES, first).unwrap_or(first.to_owned()));
            rest = later;
        }
        told.push(self.retell(&TROUBLES, rest).unwrap_or(rest.to_owned()));
        told.join(": ")
    }

    /// A condition's name or value, or a list of values.
    pub fn term(&self, english: &str) -> String {
        if self.is_english() {
            return english.to_owned();
        }
        if is_figure(english) {
            return self.figure(english);
        }
        let retell = |text: &str| self.retell(&TERMS, text);
        let as_a_list = || english.split(", ").map(retell).collect::<Option<Vec<_>>>();
        retell(english)
            .or_else(|| Some(as_a_list()?.join(", ")))
            .unwrap_or(english.to_owned())
    }

    fn retell(&self, forms: &Forms, english: &str) -> Option<String> {
        let (key, filling) = forms
            .iter()
            .find_map(|(key, form)| Some((key, form.read(english)?)))?;
        let mut arguments = FluentArgs::new();
        for (name, value) in filling.0 {
            let value = if is_figure(value) {
                self.figure(value)
            } else {
                value.to_owned()
            };
            arguments.set(name, value);
        }
        self.format(key, &arguments).ok()
    }

    fn is_english(&self) -> bool {
        self.language.code == Language::english().code
    }
}
