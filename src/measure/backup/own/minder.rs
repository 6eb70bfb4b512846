//! Stops a backup that the server writes by itself.
//!
//! Killing `gbak -se` leaves the server to run on, so the backup must be cancelled inside the server.
//! A helper process does that. It starts gbak, and cancels as soon as its standard input is closed:
//! by us, or by our death. gbak's socket tells which attachment is ours.

use super::recognition::{marked_as_ours, sole_newcomer};
use crate::firebird::address::Address;
use crate::firebird::client::Credentials;
use crate::firebird::command::GbakCommand;
use crate::firebird::door::Door;
use crate::firebird::monitoring::{Attachment, Monitor};
use crate::firebird::output::{Line, Message};
use crate::measure::helper::Helper;
use crate::measure::supervise::Supervised;
use crate::os::{self, Standard};
use anyhow::{Context, Result, bail};
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const BEAT: Duration = Duration::from_millis(50);
/// gbak may be killed at any moment, and then its socket can no longer be seen.
const FIRST_BEAT: Duration = Duration::from_millis(2);
/// An ON CONNECT trigger can delay the attachment of a gbak that is already dead.
const TIME_TO_APPEAR: Duration = Duration::from_secs(5);
/// After a cancellation, and between two looks that must agree.
const SETTLE: Duration = Duration::from_millis(300);

/// Starts `gbak` under a minder. Returns the minder, which prints what gbak does, and gbak's process.
pub fn start(gbak: &Command, monitor: &Monitor) -> Result<(Child, u32)> {
    let mut command = Helper::Minder.command()?;
    let Monitor(door) = monitor;
    let isql = door.isql.get().cloned().unwrap_or_default();
    command.arg(door.address()).arg(isql);
    command.arg(gbak.get_program()).args(gbak.get_args());
    door.credentials.pass_to(&mut command);
    let mut minder = os::spawn_detached(
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped()),
    )?;
    let mut id = [0; 4];
    if minder
        .stdout
        .as_mut()
        .is_some_and(|output| output.read_exact(&mut id).is_ok())
    {
        return Ok((minder, u32::from_ne_bytes(id)));
    }
    bail!(
        "{}",
        String::from_utf8_lossy(&minder.wait_with_output()?.stderr).trim()
    )
}

/// The minder's own work. Returns gbak's exit code.
pub fn serve(arguments: &[OsString]) -> i32 {
    mind(arguments).unwrap_or_else(|error| {
        writeln!(io::stderr(), "{error:#}").ok();
        1
    })
}

static MUST_STOP: AtomicBool = AtomicBool::new(false);
/// From gbak's first line to its closing line, or while the backup itself comes unhindered, the server is known to hold our attachment.
static IS_ATTACHED: AtomicBool = AtomicBool::new(false);

/// `isql` is empty unless the login needs it.
fn monitor_of(address: &OsStr, isql: &OsStr, gbak: &GbakCommand) -> Result<Monitor> {
    let Address { server, path } = Address::parse(&address.to_string_lossy());
    let server = server.context("no server")?;
    let door = Door {
        port: server.port_number(),
        server,
        database: path,
        credentials: Credentials {
            role: gbak.value("role").map(str::to_owned),
            ..Credentials::inherited()
        },
        gbak: None,
        isql: Arc::default(),
    };
    if !isql.is_empty() {
        door.isql.set(isql.into()).ok();
    }
    Ok(Monitor(door))
}

fn mind(arguments: &[OsString]) -> Result<i32> {
    let [address, isql, gbak, switches @ ..] = arguments else {
        bail!("too few arguments")
    };
    os::use_builtin_name_lookup();
    let order = GbakCommand::parse(&crate::measure::as_text(switches));
    let monitor = monitor_of(address, isql, &order)?;
    std::thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        MUST_STOP.store(true, Relaxed);
    });
    let before = monitor
        .attachments()
        .context("cannot list the server's attachments")?;
    if MUST_STOP.load(Relaxed) {
        return Ok(1);
    }

    let mut command = Command::new(gbak);
    command
        .args(switches)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = os::spawn_isolated(&mut command)
        .with_context(|| format!("cannot start {}", gbak.display()))?;
    io::stdout()
        .write_all(&child.id().to_ne_bytes())
        .and_then(|()| io::stdout().flush())
        .ok();
    let (output, errors) = (child.stdout.take(), child.stderr.take());
    let sends_the_backup = order.writes_to_stdout();
    let forwarders = [
        std::thread::spawn(move || match output {
            Some(output) if sends_the_backup => forward_backup(output),
            Some(output) => forward_lines(output, io::stdout()),
            None => {}
        }),
        std::thread::spawn(move || {
            errors
                .into_iter()
                .for_each(|errors| forward_lines(errors, io::stderr()))
        }),
    ];
    let mut minded = Minded {
        gbak: Supervised::new(child),
        monitor,
        before,
        ports: Vec::new(),
        ours: Vec::new(),
        has_cancelled: false,
    };
    minded.follow();
    minded.clean_up()?;
    for forwarder in forwarders {
        forwarder.join().ok();
    }
    Ok(os::exit_code(minded.gbak.status()?))
}

/// Goes on reading when nobody listens any more, or gbak would die of it.
fn forward_lines(stream: impl Read, mut onward: impl Write) {
    for mut line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
        match Line::parse(&String::from_utf8_lossy(&line)).map(|line| line.message) {
            Some(Message::Readied(_) | Message::Creating(_)) => IS_ATTACHED.store(true, Relaxed),
            Some(Message::Closing(_) | Message::Error(_)) => IS_ATTACHED.store(false, Relaxed),
            _ => {}
        }
        line.push(b'\n');
        onward.write_all(&line).ok();
    }
}

/// The same for the backup itself, past the buffer that would cut it into lines.
fn forward_backup(mut stream: impl Read) {
    let mut onward = os::duplicate(Standard::Output);
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = stream.read(&mut buffer) {
        if MUST_STOP.load(Relaxed) {
            // A gbak that waits for our reader may outlast its attachment. From here on, it never waits.
            IS_ATTACHED.store(true, Relaxed);
        } else if let Some(onward) = &mut onward {
            onward.write_all(&buffer[..length]).ok();
        }
    }
    IS_ATTACHED.store(false, Relaxed);
}

struct Minded {
    gbak: Supervised,
    monitor: Monitor,
    /// The attachments that were there before gbak started.
    before: Vec<Attachment>,
    /// Of gbak's sockets.
    ports: Vec<u16>,
    ours: Vec<u64>,
    has_cancelled: bool,
}

impl Minded {
    fn follow(&mut self) {
        // Where addresses have no port, or a translated one, ours is best found before other jobs join it.
        let mut has_looked = false;
        while self.goes_on_for_a_beat() {
            if self.awaits_a_socket() {
                self.note_ports();
            }
            if !has_looked && IS_ATTACHED.load(Relaxed) {
                self.ours = self.find_ours();
                has_looked = true;
            }
            if MUST_STOP.load(Relaxed) {
                self.cancel_ours();
                self.gbak.wait(SETTLE);
            }
        }
    }

    fn goes_on_for_a_beat(&mut self) -> bool {
        let beat = if self.awaits_a_socket() {
            FIRST_BEAT
        } else {
            BEAT
        };
        self.gbak.wait(beat).is_none()
    }

    /// A pipe and shared memory have none.
    fn awaits_a_socket(&self) -> bool {
        self.ports.is_empty() && self.monitor.0.port.is_some()
    }

    /// A signal may have reached gbak too, as when systemd stops a whole service. The server then goes on.
    fn clean_up(&mut self) -> io::Result<()> {
        let status = self.gbak.status()?;
        if status.success() || (self.awaits_a_socket() && self.ours.is_empty()) {
            return Ok(());
        }
        let since = Instant::now();
        self.cancel_ours();
        let was_stopped = MUST_STOP.load(Relaxed) || status.code().is_none();
        while was_stopped && !self.has_cancelled && since.elapsed() < TIME_TO_APPEAR {
            std::thread::sleep(SETTLE);
            self.cancel_ours();
        }
        Ok(())
    }

    fn cancel_ours(&mut self) {
        // One that is known already must not wait for another look.
        if self.ours.is_empty() {
            self.ours = self.find_ours();
        }
        for attachment in self.ours.drain(..) {
            self.has_cancelled |= self.monitor.cancel(attachment).is_ok();
        }
    }

    fn note_ports(&mut self) {
        if self.gbak.wait(Duration::ZERO).is_none() {
            self.ports.extend(
                os::sockets_of(self.gbak.child.id())
                    .iter()
                    .map(|socket| socket.local_port),
            );
        }
    }

    fn find_ours(&mut self) -> Vec<u64> {
        let process = self.gbak.child.id();
        self.note_ports();
        let was_attached = IS_ATTACHED.load(Relaxed);
        let now = self.monitor.attachments().unwrap_or_default();
        let marked = marked_as_ours(&self.before, &now, process, &self.ports);
        // Once ours is cancelled, gbak may still be passing on what it had received.
        if !marked.is_empty() || !was_attached || self.has_cancelled {
            return marked;
        }
        // Had ours just ended, the one newcomer would be somebody else's, and gbak would be gone by now.
        let newcomer = sole_newcomer(&self.before, &now);
        let is_still_attached = self.gbak.wait(SETTLE).is_none() && IS_ATTACHED.load(Relaxed);
        if is_still_attached {
            Vec::from_iter(newcomer)
        } else {
            Vec::new()
        }
    }
}
