//! Ctrl-C, and the lives of our child processes.

use super::{open_process, owned};
use crate::os::INTERRUPTED;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;
use std::sync::LazyLock;
use std::sync::atomic::Ordering;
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

/// Turns requests to stop into `interrupted()`, so that we can clean up first.
pub fn catch_interrupts() -> io::Result<()> {
    extern "system" fn note(_event: u32) -> i32 {
        INTERRUPTED.store(true, Ordering::Relaxed);
        1
    }
    // SAFETY: the handler lives for ever and only sets a flag.
    if unsafe { SetConsoleCtrlHandler(Some(note), 1) } == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// The console sends Ctrl-C to the child too; we only have to outlast it.
pub fn spawn_with_our_signals(command: &mut Command) -> io::Result<Child> {
    catch_interrupts().ok();
    spawn_bound(command)
}

/// Starts a child that has no console to prompt on, and that ends if we are killed.
pub fn spawn_isolated(command: &mut Command) -> io::Result<Child> {
    spawn_bound(command.creation_flags(DETACHED_PROCESS))
}

fn spawn_bound(command: &mut Command) -> io::Result<Child> {
    let child = command.spawn()?;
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
pub fn hide_argument(_position: usize) -> Option<()> {
    None
}
