//! Further processes of this program, for work that must go on if the first is killed.

use crate::os;
use std::io;
use std::process::Command;
use strum::{EnumString, IntoStaticStr};

/// Each is named by the first argument of its command line.
#[derive(Clone, Copy, EnumString, IntoStaticStr)]
pub enum Helper {
    /// Removes a temporary name.
    #[strum(serialize = "sweep-litter")]
    Sweeper,
    /// Runs `gbak -se`, and cancels its backup in the server.
    #[strum(serialize = "mind-service")]
    Minder,
    /// Passes a wrapped command's errors on.
    #[strum(serialize = "pass-errors-on")]
    Courier,
}

impl Helper {
    pub fn command(self) -> io::Result<Command> {
        let mut command = Command::new(os::own_program()?);
        command.arg(<&str>::from(self));
        Ok(command)
    }
}
