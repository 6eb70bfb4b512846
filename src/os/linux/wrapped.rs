//! Runs the user's own command as if we were not there.

use super::{process, process_ids, read_text};
use procfs::Current;
use rustix::process::{Pid, Resource, Rlimit, WaitId, WaitIdOptions};
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Far more than gbak's threads and our own tasks together.
const TASKS_TO_SPARE: u64 = 100;

// Before `main`, Rust ignores SIGPIPE and opens /dev/null in place of a closed standard stream.
static CLOSED_AT_START: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];
static IGNORED_SIGPIPE_AT_START: AtomicBool = AtomicBool::new(false);

// SAFETY: the C library calls each function in this section once, before `main`; this one needs no runtime.
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_MAIN: extern "C" fn() = remember_the_start;

extern "C" fn remember_the_start() {
    for (stream, was_closed) in (0..).zip(&CLOSED_AT_START) {
        // SAFETY: it only asks about a descriptor.
        was_closed.store(unsafe { libc::fcntl(stream, libc::F_GETFD) } == -1, Relaxed);
    }
    IGNORED_SIGPIPE_AT_START.store(!super::is_heeded(&libc::SIGPIPE), Relaxed);
}

pub(super) fn was_closed_at_start(stream: i32) -> bool {
    CLOSED_AT_START[stream as usize].load(Relaxed)
}

/// Every signal but those that pause or resume a process, which the terminal sends to both of us.
fn relayed_signals() -> libc::sigset_t {
    // SAFETY: the set is filled in before it is changed or used.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigfillset(&raw mut set);
        for signal in [libc::SIGTSTP, libc::SIGTTIN, libc::SIGTTOU, libc::SIGCONT] {
            libc::sigdelset(&raw mut set, signal);
        }
        set
    }
}

/// Takes one of the held signals, if one comes in time.
fn next_signal(patience: Duration) -> Option<libc::siginfo_t> {
    let timeout = libc::timespec {
        tv_sec: patience.as_secs().cast_signed(),
        tv_nsec: patience.subsec_nanos().into(),
    };
    // SAFETY: all zeros is a valid `siginfo_t`, and the pointers are to live values.
    unsafe {
        let mut signal = std::mem::zeroed();
        (libc::sigtimedwait(&relayed_signals(), &raw mut signal, &raw const timeout) > 0)
            .then_some(signal)
    }
}

/// Forgets the signals that a failed write of ours has raised.
pub fn discard_own_signals() {
    for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
        // SAFETY: ignoring a signal discards it; the old action, which needs no handler, is put back.
        unsafe { libc::signal(signal, libc::signal(signal, libc::SIG_IGN)) };
    }
}

/// What we inherited and have changed, to be handed on as it was.
#[derive(Clone, Copy)]
pub struct Inheritance {
    mask: libc::sigset_t,
    ignored_children: bool,
}

impl Inheritance {
    /// From here on signals wait for us, and for helpers that we start, instead of ending us.
    pub fn hold_signals() -> Self {
        // SAFETY: the old mask is filled in by the call; the default action needs no handler.
        unsafe {
            let mut mask = std::mem::zeroed();
            libc::pthread_sigmask(libc::SIG_BLOCK, &relayed_signals(), &raw mut mask);
            // While SIGCHLD is ignored, a child's exit code is thrown away.
            Self {
                mask,
                ignored_children: libc::signal(libc::SIGCHLD, libc::SIG_DFL) == libc::SIG_IGN,
            }
        }
    }

    fn hand_to(self, command: &mut Command) -> &mut Command {
        let restore = move || {
            // SAFETY: plain system calls on values of our own; no handler is installed.
            unsafe {
                if IGNORED_SIGPIPE_AT_START.load(Relaxed) {
                    libc::signal(libc::SIGPIPE, libc::SIG_IGN);
                }
                if self.ignored_children {
                    libc::signal(libc::SIGCHLD, libc::SIG_IGN);
                }
                for stream in (0..3).filter(|&stream| was_closed_at_start(stream)) {
                    libc::close(stream);
                }
                libc::pthread_sigmask(
                    libc::SIG_SETMASK,
                    &raw const self.mask,
                    std::ptr::null_mut(),
                );
            }
            Ok(())
        };
        // SAFETY: between fork and exec, `restore` takes no lock and does not allocate.
        unsafe { command.pre_exec(restore) }
    }

    /// Turns this process into the command. Returns only if it cannot be started.
    pub fn become_command(self, command: &mut Command) -> io::Error {
        self.hand_to(command).exec()
    }
}

/// The user's command, which gets our signals and lives on if we are killed.
pub struct Wrapped(Child);

impl Wrapped {
    pub fn start(command: &mut Command, inheritance: Inheritance) -> io::Result<Self> {
        inheritance.hand_to(command).spawn().map(Self)
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    /// Passes signals on meanwhile. The ended command is not reaped, so its last counters can be read.
    pub fn ends_within(&mut self, patience: Duration) -> bool {
        let deadline = Instant::now() + patience;
        let ended = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        while matches!(
            rustix::process::waitid(WaitId::Pid(Pid::from_child(&self.0)), ended),
            Ok(None)
        ) {
            let Some(signal) = next_signal(deadline.saturating_duration_since(Instant::now()))
            else {
                return false;
            };
            // The terminal has sent these to the command as well.
            let is_typed = signal.si_code == libc::SI_KERNEL
                && [libc::SIGINT, libc::SIGQUIT].contains(&signal.si_signo);
            if signal.si_signo != libc::SIGCHLD && !is_typed {
                // SAFETY: the id is still our child's, since it has not been reaped.
                unsafe { libc::kill(self.id().cast_signed(), signal.si_signo) };
            }
        }
        true
    }

    pub fn status(mut self) -> io::Result<ExitStatus> {
        self.0.wait()
    }
}

/// Ends as the command did: with its code, or by its signal.
pub fn exit_as(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // A core dump of ours would overwrite the command's.
        rustix::process::setrlimit(
            Resource::Core,
            Rlimit {
                current: Some(0),
                maximum: Some(0),
            },
        )
        .ok();
        rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable).ok();
        // SAFETY: the set is emptied before it is used; the default action needs no handler.
        unsafe {
            let mut only = std::mem::zeroed();
            libc::sigemptyset(&raw mut only);
            libc::sigaddset(&raw mut only, signal);
            libc::signal(signal, libc::SIG_DFL);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &raw const only, std::ptr::null_mut());
            libc::raise(signal);
        }
    }
    std::process::exit(super::exit_code(status))
}

/// Sees to it that we end as the command did, on Ctrl-C or in `patience`, whatever blocks the report.
pub fn exit_as_by(status: ExitStatus, patience: Duration) {
    // The signal that ended the command must not cut short the record of that.
    while next_signal(Duration::ZERO).is_some() {}
    let deadline = Instant::now() + patience;
    let wait = move || {
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if next_signal(left)
                .is_some_and(|signal| [libc::SIGINT, libc::SIGTERM].contains(&signal.si_signo))
            {
                break;
            }
        }
        exit_as(status)
    };
    std::thread::Builder::new().spawn(wait).ok();
}

/// Whether our own tasks are too few to take one that the command needs.
pub fn has_tasks_to_spare() -> bool {
    let of_account = rustix::process::getrlimit(Resource::Nproc).current;
    of_account.is_none_or(account_has_room) && control_groups_have_room()
}

fn account_has_room(limit: u64) -> bool {
    let fits = |tasks: u64| tasks + TASKS_TO_SPARE <= limit;
    // The machine's total is far cheaper to learn than the account's, and usually settles it.
    if procfs::LoadAverage::current().is_ok_and(|machine| fits(machine.max.into())) {
        return true;
    }
    let account = rustix::process::getuid().as_raw();
    let statuses = process_ids().filter_map(|id| process(id)?.status().ok());
    fits(
        statuses
            .filter(|status| status.ruid == account)
            .map(|status| status.threads)
            .sum(),
    )
}

/// systemd's `TasksMax` and a container's limit, on our own group or any above it.
fn control_groups_have_room() -> bool {
    let has_room = |group: &Path| {
        let count = |name| read_text(group.join(name))?.parse::<u64>().ok();
        count("pids.max")
            .is_none_or(|limit| count("pids.current").unwrap_or(0) + TASKS_TO_SPARE <= limit)
    };
    let groups = procfs::process::Process::myself().and_then(|process| process.cgroups());
    groups.into_iter().flatten().all(|group| {
        let folder = format!(
            "/sys/fs/cgroup/{}{}",
            group.controllers.join(","),
            group.pathname
        );
        Path::new(&folder).ancestors().all(has_room)
    })
}
