//! Signals, and the lives of our child processes.

use crate::os::INTERRUPTED;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

/// Catching a signal that `nohup` or a shell has set to be ignored would undo that for our children.
fn is_heeded(signal: &i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(*signal, std::ptr::null(), &raw mut current) != 0
            || current.sa_sigaction != libc::SIG_IGN
    }
}

/// Turns requests to stop into `interrupted()`, so that we can clean up first.
pub fn catch_interrupts() -> io::Result<()> {
    let mut signals = [SIGINT, SIGTERM, SIGQUIT].into_iter().chain(Some(SIGHUP).filter(is_heeded));
    signals.try_for_each(|signal| signal_hook::flag::register(signal, INTERRUPTED.clone()).map(drop))
}

/// Starts a child that gets the signals sent to us.
pub fn spawn_with_our_signals(command: &mut Command) -> io::Result<Child> {
    let heeded = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2].into_iter().filter(is_heeded);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    let child = spawn_bound(command, false)?;
    let id = Pid::from_child(&child);
    std::thread::spawn(move || {
        for signal in signals.forever().filter_map(Signal::from_named_raw) {
            // Fails once the child is reaped, when its id may be someone else's.
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            if rustix::process::waitid(WaitId::Pid(id), options).is_ok() {
                rustix::process::kill_process(id, signal).ok();
            }
        }
    });
    Ok(child)
}

/// Starts a child that has no terminal to prompt on, and that ends if we are killed.
pub fn spawn_isolated(command: &mut Command) -> io::Result<Child> {
    spawn_bound(command, true)
}

/// The parent-death signal follows the calling thread, which must therefore outlive the child.
fn spawn_bound(command: &mut Command, own_session: bool) -> io::Result<Child> {
    let parent = rustix::process::getpid();
    let prepare = move || {
        if own_session {
            rustix::process::setsid()?;
        }
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if rustix::process::getppid() == Some(parent) {
            Ok(())
        } else {
            Err(io::ErrorKind::Interrupted.into())
        }
    };
    // SAFETY: between fork and exec, `prepare` makes only system calls: it takes no lock and does not allocate.
    unsafe { command.pre_exec(prepare) }.spawn()
}

/// Starts a child that outlives us and Ctrl-C.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

/// Asks a child to stop.
pub fn terminate(child: &mut Child) {
    rustix::process::kill_process(Pid::from_child(child), Signal::TERM).ok();
}

/// Blocks until a child has ended, but leaves it unreaped so that its last counters can be read.
pub fn wait_for_exit(process: u32) {
    if let Some(id) = Pid::from_raw(process.cast_signed()) {
        let wait = || rustix::process::waitid(WaitId::Pid(id), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        rustix::io::retry_on_intr(wait).ok();
    }
}

/// As a shell reports it.
pub fn exit_code(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

/// Overwrites one of our own arguments with stars, so that `ps` does not show it.
pub fn hide_argument(position: usize) -> Option<()> {
    let mut lengths = std::env::args_os().map(|argument| argument.len());
    let offset: usize = lengths.by_ref().take(position).map(|length| length + 1).sum();
    let memory = std::fs::File::options().write(true).open("/proc/self/mem").ok()?;
    memory.write_all_at(&vec![b'*'; lengths.next()?], super::own_argument_area()? + offset as u64).ok()
}
