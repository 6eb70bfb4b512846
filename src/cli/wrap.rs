//! `gbakmeter run -- gbak …`

use super::output::{Output, Stream, warn};
use super::session::Session;
use crate::measure::wrap::{find_gbak, wrap};
use crate::os;
use std::ffi::OsString;
use std::io::ErrorKind;

/// gbak hides the value of `-pas` from `ps`, and our own command line must not give it away.
pub fn hide_passwords(words: &[OsString]) {
    let Some(start) = words.iter().position(|word| word == "--").map(|dashes| dashes + 1) else { return };
    let of_gbak = find_gbak(&words[start..])
        .into_iter()
        .flat_map(|(at, gbak)| gbak.passwords().map(|password| at + 1 + password).collect::<Vec<_>>());
    let texts = crate::measure::as_text(&words[start..]);
    for position in
        of_gbak.chain(crate::measure::foreign::secrets(&texts).into_iter().map(|(position, _)| position))
    {
        os::hide_argument(start + position);
    }
}

/// The exit code is gbak's, whatever becomes of the report.
pub fn execute(words: &[OsString], has_own_options: bool, output: &Output) -> i32 {
    if has_own_options {
        warn("your command runs unchanged, so only the report options apply");
    }
    let mut session = Session::new();
    let (code, backup) = match wrap(words) {
        Ok(result) => result,
        Err(error) => {
            warn(&format!("cannot start {}: {error}", words[0].display()));
            // As a shell would.
            return if error.kind() == ErrorKind::NotFound { 127 } else { 126 };
        }
    };
    let Some(backup) = backup else {
        warn("the command was not a gbak backup, so it is not rated");
        return code;
    };
    session.add_backup(backup);
    let report = || {
        let recorded = output.judge_and_record(&mut session.report);
        output.show(&mut session.report, Stream::Stderr).and(recorded)
    };
    if let Ok(Err(error)) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(report)) {
        warn(&format!("{error:#}"));
    }
    code
}
