//! Ctrl-C, and the lives of our child processes.

use super::{open_process, owned};
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;
use std::sync::LazyLock;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::{
    DETACHED_PROCESS, INFINITE, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};

/// Windows closes this when we end, however we end, and so ends the processes in it.
static JOB: LazyLock<Option<OwnedHandle>> = LazyLock::new(|| {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    // SAFETY: the new handle is ours to close, and `limits` goes with its size.
    unsafe {
        let job = owned(CreateJobObjectW(null(), null()))?;
        let size = size_of_val(&limits) as u32;
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        );
        Some(job)
    }
});

fn handle_console_events(handler: extern "system" fn(u32) -> i32) -> io::Result<()> {
    // SAFETY: the handler is a plain function, which Windows calls on a thread of its own.
    if unsafe { SetConsoleCtrlHandler(Some(handler), 1) } == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Turns requests to stop into `interrupted()`, so that we can clean up first.
pub fn catch_interrupts() -> io::Result<()> {
    extern "system" fn stop(_event: u32) -> i32 {
        crate::os::insist_on_stopping()
    }
    handle_console_events(stop)
}

/// Lets Ctrl-C pass us by. A handler, unlike ignoring, does not pass to our children.
pub fn outlast_interrupts() {
    extern "system" fn carry_on(_event: u32) -> i32 {
        1
    }
    handle_console_events(carry_on).ok();
}

/// Starts a child that has no console to prompt on, and that ends if we are killed.
pub fn spawn_isolated(command: &mut Command) -> io::Result<Child> {
    let child = command.creation_flags(DETACHED_PROCESS).spawn()?;
    if let Some(job) = JOB.as_ref() {
        // SAFETY: both handles are open. Before Windows 8 this fails inside another job, which is harmless.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
    }
    Ok(child)
}

/// Starts a child that outlives us and Ctrl-C.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.creation_flags(DETACHED_PROCESS).spawn()
}

pub fn terminate(child: &mut Child) {
    child.kill().ok();
}

pub fn wait_for_exit(process: u32) {
    if let Some(handle) = open_process(process, PROCESS_SYNCHRONIZE) {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(handle.as_raw_handle(), INFINITE) };
    }
}

pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or(1)
}

/// Windows shows a command line only to its own account and to administrators.
pub fn hide_arguments(_first: usize) -> Option<()> {
    None
}

pub fn own_program() -> io::Result<std::path::PathBuf> {
    std::env::current_exe()
}
