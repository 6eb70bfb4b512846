//! Further processes of this program, for work that must go on if the first is killed.

use super::{litter, minder, wrap};
use crate::os;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy)]
pub enum Helper {
    /// Removes a temporary name.
    Sweeper,
    /// Runs `gbak -se`, and cancels its backup in the server.
    Minder,
    /// Passes a wrapped command's errors on.
    Courier,
}

impl Helper {
    /// The first argument of its command line.
    fn word(self) -> &'static str {
        match self {
            Self::Sweeper => "sweep-litter",
            Self::Minder => "mind-service",
            Self::Courier => "pass-errors-on",
        }
    }

    pub fn command(self) -> io::Result<Command> {
        let mut command = Command::new(os::own_program()?);
        command.arg(self.word());
        Ok(command)
    }

    /// Does a helper's work if this process was started as one, and returns its exit code.
    pub fn serve(words: &[OsString]) -> Option<i32> {
        let [_program, word, arguments @ ..] = words else { return None };
        let helper =
            [Self::Sweeper, Self::Minder, Self::Courier].into_iter().find(|helper| word == helper.word())?;
        os::outlast_interrupts();
        match helper {
            Self::Sweeper => litter::sweep(Path::new(arguments.first()?)),
            Self::Minder => return Some(minder::serve(arguments)),
            Self::Courier => wrap::pass_errors_on(),
        }
        Some(0)
    }
}
