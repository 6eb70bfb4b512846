use crate::support::{Ran, Site, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;

pub const PASSWORD: &str = "Not4RealUse";
const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/lab");

#[track_caller]
pub fn succeed(command: &mut Command) -> Ran {
    Ran::from(command.output().unwrap()).exits(0)
}

/// Made once for each size, then copied.
fn master(megabytes: u32) -> PathBuf {
    static MAKING: Mutex<()> = Mutex::new(());
    let _guard = MAKING.lock();
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("short-{megabytes}.fdb"));
    if !file.exists() {
        let draft = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        succeed(
            Command::new(format!("{SCRIPTS}/make-database"))
                .arg(draft.path().join("db"))
                .args([&megabytes.to_string(), "short"]),
        );
        std::fs::rename(draft.path().join("db"), &file).unwrap();
    }
    file
}

/// A site with `db.fdb` and an empty folder `out`.
fn site_with(megabytes: u32) -> Site {
    let site = Site::new();
    std::fs::set_permissions(site.path(""), PermissionsExt::from_mode(0o755)).unwrap();
    std::fs::copy(master(megabytes), site.path("db.fdb")).unwrap();
    std::fs::create_dir(site.path("out")).unwrap();
    site
}

pub fn small_site() -> Site {
    site_with(3)
}

/// Its backup lasts long enough to be caught in the act.
pub fn large_site() -> Site {
    site_with(120)
}

pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A private server on loopback.
pub struct Server<'a> {
    site: &'a Site,
    pub port: u16,
    pub database: String,
}

impl<'a> Server<'a> {
    pub fn start(site: &'a Site) -> Self {
        let port = free_port();
        succeed(
            site.program(format!("{SCRIPTS}/server"), &["up", "server", &port.to_string()])
                .env("ISC_PASSWORD", PASSWORD),
        );
        Self { site, port, database: format!("localhost/{port}:{}", site.path("db.fdb").display()) }
    }

    pub fn client(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.site.program(program, arguments);
        command.env("ISC_PASSWORD", PASSWORD).env("FIREBIRD", self.site.path("server"));
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.client(crate::support::PROGRAM, arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn attachments(&self) -> usize {
        self.site.write(
            "count.sql",
            "set list on; select mon$user from mon$attachments where mon$system_flag = 0;",
        );
        succeed(&mut self.client("isql-fb", &["-q", "-i", "count.sql", &self.database]))
            .out
            .matches("MON$USER")
            .count()
            - 1
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.site.program(format!("{SCRIPTS}/server"), &["down", "server"]).output().ok();
    }
}

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// The command lines of the programs that a test started, known by its lock folder.
pub fn processes_of(site: &Site) -> Vec<String> {
    let mark = format!("FIREBIRD_LOCK={}\0", site.path("lock").display());
    let text = |path: PathBuf| String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
    let folders = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    // Reading a busy program's environment can block for long; its name cannot.
    folders
        .filter(|folder| ["gbak", "fio"].iter().any(|name| text(folder.join("comm")).starts_with(name)))
        .filter(|folder| text(folder.join("environ")).contains(&mark))
        .map(|folder| text(folder.join("cmdline")).replace('\0', " "))
        .collect()
}

pub fn wait_for_gbak(site: &Site) {
    wait_until("gbak runs", || {
        processes_of(site).iter().any(|line| line.split(' ').next().unwrap().ends_with("gbak"))
    });
    std::thread::sleep(std::time::Duration::from_millis(200));
}

/// Runs a shell script with a private volume of `size` on `out`.
pub fn with_small_volume(site: &Site, size: &str, script: &str) -> Ran {
    let script = format!(
        "mount -t tmpfs -o size={size} none out; {script}; code=$?; ls -A out | sed 's/^/LEFT /'; exit $code"
    );
    site.program("unshare", &["-rm", "sh", "-c", &script])
        .env("GBAKMETER", crate::support::PROGRAM)
        .output()
        .unwrap()
        .into()
}

/// Ends a helper when its test does.
pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
