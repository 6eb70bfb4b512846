//! Signals, and the lives of our child processes.

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};

/// Whether a signal is not set to be ignored, as `nohup` sets one.
pub(super) fn is_heeded(signal: &i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(*signal, std::ptr::null(), &raw mut current) != 0
            || current.sa_sigaction != libc::SIG_IGN
    }
}

/// Turns requests to stop into `interrupted()`, so that we can clean up first.
pub fn catch_interrupts() -> io::Result<()> {
    let stops = [SIGINT, SIGTERM, SIGQUIT]
        .into_iter()
        .chain(Some(SIGHUP).filter(is_heeded));
    let mut signals = signal_hook::iterator::Signals::new(stops)?;
    let listen = move || {
        signals.forever().next();
        crate::os::insist_on_stopping()
    };
    std::thread::Builder::new().spawn(listen).map(drop)
}

/// For a helper that cleans up after us: a service manager sends its signal to every process at once.
pub fn outlast_interrupts() {
    for signal in [SIGINT, SIGTERM, SIGQUIT, SIGHUP] {
        // A handler, unlike ignoring, does not pass to the helper's own children.
        signal_hook::flag::register(signal, std::sync::Arc::default()).ok();
    }
}

/// Starts a child that has no terminal to prompt on, and that ends if we are killed.
///
/// The parent-death signal follows the calling thread, which must therefore outlive the child.
pub fn spawn_isolated(command: &mut Command) -> io::Result<Child> {
    let parent = rustix::process::getpid();
    let prepare = move || {
        rustix::process::setsid()?;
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
        let wait = || {
            rustix::process::waitid(
                WaitId::Pid(id),
                WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
            )
        };
        rustix::io::retry_on_intr(wait).ok();
    }
}

/// As a shell reports it.
pub fn exit_code(status: ExitStatus) -> i32 {
    status
        .code()
        .unwrap_or_else(|| 128 + status.signal().unwrap_or(0))
}

/// Blanks our own arguments from `first` on, so that `ps` does not show them.
pub fn hide_arguments(first: usize) -> Option<()> {
    let lengths: Vec<usize> = std::env::args_os()
        .map(|argument| argument.len() + 1)
        .collect();
    let (shown, hidden) = lengths.split_at_checked(first)?;
    let start = super::own_argument_area()? + shown.iter().sum::<usize>() as u64;
    let memory = std::fs::File::options()
        .write(true)
        .open("/proc/self/mem")
        .ok()?;
    memory
        .write_all_at(&vec![0; hidden.iter().sum()], start)
        .ok()
}

/// This very program, even if an upgrade has replaced its file since it started.
pub fn own_program() -> io::Result<std::path::PathBuf> {
    let running = std::path::PathBuf::from("/proc/self/exe");
    std::env::current_exe()
        .map(|file| if file.exists() { file } else { running })
        .or_else(|_| {
            which::which(std::env::args_os().next().unwrap_or_default()).map_err(io::Error::other)
        })
}
