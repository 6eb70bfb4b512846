//! Runs the user's own command as if we were not there.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Threading::WaitForSingleObject;

/// A failed write raises nothing here.
pub fn discard_own_signals() {}

/// Windows hands everything on as it was.
#[derive(Clone, Copy)]
pub struct Inheritance;

impl Inheritance {
    /// The console sends Ctrl-C to the command too; we only have to outlast it.
    pub fn hold_signals() -> Self {
        super::outlast_interrupts();
        Self
    }

    /// Ends as the command does. Returns only if it cannot be started.
    pub fn become_command(self, command: &mut Command) -> io::Error {
        match command.status() {
            Ok(status) => exit_as(status),
            Err(error) => error,
        }
    }
}

/// The user's command, which lives on if we are killed.
pub struct Wrapped(Child);

impl Wrapped {
    pub fn start(command: &mut Command, _inheritance: Inheritance) -> io::Result<Self> {
        command.spawn().map(Self)
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn ends_within(&mut self, patience: Duration) -> bool {
        // SAFETY: the handle is open.
        unsafe {
            WaitForSingleObject(self.0.as_raw_handle(), patience.as_millis() as u32) != WAIT_TIMEOUT
        }
    }

    pub fn status(mut self) -> io::Result<ExitStatus> {
        self.0.wait()
    }
}

pub fn exit_as(status: ExitStatus) -> ! {
    std::process::exit(super::exit_code(status))
}

/// Sees to it that we end as the command did in `patience`, whatever blocks the report.
pub fn exit_as_by(status: ExitStatus, patience: Duration) {
    let wait = move || {
        std::thread::sleep(patience);
        exit_as(status)
    };
    std::thread::Builder::new().spawn(wait).ok();
}

/// Windows limits neither an account's processes nor its threads.
pub fn has_tasks_to_spare() -> bool {
    true
}
