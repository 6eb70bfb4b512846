use crate::support::{PROGRAM, Ran, Site, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::time::Duration;

pub const PASSWORD: &str = "Not4RealUse";
pub const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/lab");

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
    // Some servers get a /tmp of their own, and must still find the site.
    let site = Site::under(Path::new("/var/tmp"));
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
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

/// Stands between client and server, so that the server sees another port than gbak's own, and each
/// message comes late by `delay`. Returns its own port.
pub fn go_between(to: u16, delay: Duration) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let pass_on = move |mut from: TcpStream, mut to: TcpStream| {
        let mut buffer = vec![0; 1 << 16];
        to.set_nodelay(true).unwrap();
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            std::thread::sleep(delay);
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        to.shutdown(Shutdown::Both).ok();
    };
    std::thread::spawn(move || {
        for client in listener.incoming().map(Result::unwrap) {
            let server = TcpStream::connect(("127.0.0.1", to)).unwrap();
            for (from, to) in [
                (client.try_clone().unwrap(), server.try_clone().unwrap()),
                (server, client),
            ] {
                std::thread::spawn(move || pass_on(from, to));
            }
        }
    });
    port
}

/// Which server a plain path leads to depends on all the servers of the machine, so a test of
/// that must have the machine to itself.
pub struct Machine(#[expect(dead_code, reason = "closing it frees the lock")] File);

impl Machine {
    fn lock_file() -> File {
        File::create(Path::new(env!("CARGO_TARGET_TMPDIR")).join("servers.lock")).unwrap()
    }

    pub fn shared() -> Self {
        let file = Self::lock_file();
        file.lock_shared().unwrap();
        Self(file)
    }

    pub fn alone() -> Self {
        let file = Self::lock_file();
        file.lock().unwrap();
        Self(file)
    }
}

pub const SERVER_ACCOUNT: u32 = 2001;
pub const USER_ACCOUNT: u32 = 2002;

#[derive(Clone, Copy)]
pub struct Setup {
    pub folder: &'static str,
    pub mode: &'static str,
    pub account: Option<u32>,
    pub has_legacy_users: bool,
    /// Folders of which the server gets an empty one of its own.
    pub private: &'static [&'static str],
}

impl Setup {
    pub const PLAIN: Self = Self {
        folder: "server",
        mode: "Super",
        account: None,
        has_legacy_users: false,
        private: &[],
    };
    pub const APART: Self = Self {
        account: Some(SERVER_ACCOUNT),
        ..Self::PLAIN
    };
}

/// A private server on loopback.
pub struct Server<'a> {
    site: &'a Site,
    folder: &'static str,
    pub port: u16,
    pub database: String,
    _machine: Option<Machine>,
}

impl<'a> Server<'a> {
    pub fn start(site: &'a Site) -> Self {
        Self::start_as(site, Setup::PLAIN)
    }

    pub fn start_as(site: &'a Site, setup: Setup) -> Self {
        let machine = Machine::shared();
        let mut server = Self::start_on(&machine, site, setup);
        server._machine = Some(machine);
        server
    }

    pub fn start_on(_machine: &Machine, site: &'a Site, setup: Setup) -> Self {
        let port = free_port();
        let account = setup.account.map_or_default(|account| account.to_string());
        let mounts: String = setup
            .private
            .iter()
            .map(|folder| format!("mount -t tmpfs none {folder}; "))
            .collect();
        // The script is opened first, since the project may lie in one of those folders.
        let script = format!(
            "exec 3<{SCRIPTS}/server; {mounts} exec bash /dev/fd/3 up {} {port} {account}",
            setup.folder
        );
        let mut command = match setup.private {
            [] => site.program("bash", &["-c", &script]),
            _ => site.program("unshare", &["-m", "bash", "-c", &script]),
        };
        if setup.has_legacy_users {
            command.env("LEGACY_USERS", "yes");
        }
        succeed(
            command
                .env("ISC_PASSWORD", PASSWORD)
                .env("SERVER_MODE", setup.mode),
        );
        if let Some(account) = setup.account {
            give(&site.path("db.fdb"), account, 0o666);
        }
        let database = format!("localhost/{port}:{}", site.path("db.fdb").display());
        Self {
            site,
            folder: setup.folder,
            port,
            database,
            _machine: None,
        }
    }

    pub fn sql(&self, statements: &str) -> Ran {
        self.site.write("script.sql", statements);
        succeed(&mut self.client("isql-fb", &["-q", "-b", "-i", "script.sql", &self.database]))
    }

    /// A user who stays attached and idle.
    ///
    /// The user's own answer tells that it is in. To ask by other logins would race with it: on
    /// Classic, a login that meets the last logout can stay unlisted for good (Firebird issue 8150).
    pub fn attach(&self) -> Background {
        let mut isql = self.client("isql-fb", &["-q", "-b", "-m", &self.database]);
        let mut user = Background(isql.stdin(Stdio::piped()).spawn().unwrap());
        let question = "set list on; select 'yes' as is_attached from rdb$database; commit;";
        writeln!(user.0.stdin.as_ref().unwrap(), "{question}").unwrap();
        let mut printed = Vec::new();
        for line in BufReader::new(user.0.stdout.as_mut().unwrap()).lines() {
            let line = line.unwrap();
            if line.contains("IS_ATTACHED") {
                return user;
            }
            printed.push(line);
        }
        panic!("the user did not attach: {printed:#?}");
    }

    pub fn client(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.site.program(program, arguments);
        command
            .env("ISC_PASSWORD", PASSWORD)
            .env("FIREBIRD", self.site.path(self.folder));
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.client(PROGRAM, arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn attachments(&self) -> usize {
        let listed = self
            .sql("set list on; select mon$user from mon$attachments where mon$system_flag = 0;");
        listed.out.matches("MON$USER").count() - 1
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.site
            .program(format!("{SCRIPTS}/server"), &["down", self.folder])
            .output()
            .ok();
    }
}

pub fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

/// The command lines of the programs that a test started, known by its lock folder.
pub fn processes_of(site: &Site) -> Vec<String> {
    let mark = format!("FIREBIRD_LOCK={}", site.path("").display());
    let text =
        |path: PathBuf| String::from_utf8_lossy_owned(std::fs::read(path).unwrap_or_default());
    let folders = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    // Reading a busy program's environment can block for long; its name cannot.
    folders
        .filter(|folder| {
            ["gbak", "fio"]
                .iter()
                .any(|name| text(folder.join("comm")).starts_with(name))
        })
        .filter(|folder| text(folder.join("environ")).contains(&mark))
        .map(|folder| text(folder.join("cmdline")).replace('\0', " "))
        .collect()
}

pub fn wait_for_gbak(site: &Site) {
    wait_until("gbak runs", || {
        processes_of(site)
            .iter()
            .any(|line| line.split(' ').next().unwrap().ends_with("gbak"))
    });
    std::thread::sleep(Duration::from_millis(200));
}

/// Runs a shell script with a private volume of `size` on `out`.
pub fn with_small_volume(site: &Site, size: &str, script: &str) -> Ran {
    let script = format!(
        "mount -t tmpfs -o size={size} none out; {script}; code=$?; ls -A out | sed 's/^/LEFT /'; exit $code"
    );
    site.program("unshare", &["-rm", "sh", "-c", &script])
        .env("GBAKMETER", PROGRAM)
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

pub fn give(path: &Path, account: u32, mode: u32) {
    std::os::unix::fs::chown(path, Some(account), Some(account)).unwrap();
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

/// Where other accounts can reach it.
pub fn place_the_program(site: &Site) -> PathBuf {
    let program = site.path("gbakmeter");
    if !program.exists() && std::fs::hard_link(PROGRAM, &program).is_err() {
        std::fs::copy(PROGRAM, &program).unwrap();
    }
    program
}

/// The program under an ordinary account. `prelude` runs before it, as root, with mounts of its own.
pub fn as_user(site: &Site, prelude: &str, arguments: &[&str]) -> Command {
    place_the_program(site);
    std::fs::create_dir_all(site.path("user-lock")).unwrap();
    give(&site.path("user-lock"), USER_ACCOUNT, 0o770);
    let script = format!(
        "{prelude}\nexec setpriv --reuid {USER_ACCOUNT} --regid {USER_ACCOUNT} --clear-groups ./gbakmeter \"$@\""
    );
    let mut command = site.program(
        "unshare",
        &[&["-m", "sh", "-ec", &script, "sh"], arguments].concat(),
    );
    command
        .env("ISC_PASSWORD", PASSWORD)
        .env("FIREBIRD_LOCK", site.path("user-lock"));
    command
}

pub const HIDE_PROCESSES: &str = "mount -t proc -o hidepid=2 proc /proc";
pub const HIDE_COUNTERS: &str = "mount -t proc -o hidepid=2 proc /proc
    for file in /proc/diskstats /proc/vmstat /sys/class/block/*/stat; do mount --bind /dev/null $file; done";

pub fn ran(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

/// A disk that nothing else writes to, on `disk/mnt` in the site.
pub struct Disk<'a>(&'a Site);

impl<'a> Disk<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self::with_late_writes(site, "0")
    }

    pub fn with_late_writes(site: &'a Site, milliseconds: &str) -> Self {
        let arguments = ["up", "disk", "600M", "0", milliseconds];
        succeed(&mut site.program(format!("{SCRIPTS}/slow-disk"), &arguments));
        Self(site)
    }

    pub fn cap(&self, mb_per_s: &str) {
        succeed(
            &mut self
                .0
                .program(format!("{SCRIPTS}/slow-disk"), &["rate", "disk", mb_per_s]),
        );
    }

    /// Drops a file of the site from the cache, and waits until the cap holds.
    pub fn make_slow(&self, file: &str, mb_per_s: &str) {
        let script = format!("sync {file}; dd if={file} iflag=nocache count=0");
        succeed(&mut self.0.program("sh", &["-ec", &script]));
        self.cap(mb_per_s);
        // The disk looks at its rate once a second.
        std::thread::sleep(Duration::from_millis(1100));
    }

    /// Moves the site's database onto the disk, and leaves a link in its place.
    pub fn take_database(&self) {
        let script = "mv db.fdb disk/mnt; ln -s disk/mnt/db.fdb; sync -f disk/mnt";
        succeed(&mut self.0.program("sh", &["-ec", script]));
    }
}

impl Drop for Disk<'_> {
    fn drop(&mut self) {
        // A killed server takes a moment to let go of its files.
        wait_until("the disk is down", || {
            ran(&mut self
                .0
                .program(format!("{SCRIPTS}/slow-disk"), &["down", "disk"]))
            .code
                == Some(0)
        });
    }
}
