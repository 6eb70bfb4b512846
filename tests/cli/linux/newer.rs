//! Firebird 4, and Firebird 5's engine under 4's programs: from an ordinary account, beside a server under another.

use super::lab::*;
use crate::support::{Ran, Site, column, names_in, wait_until};
use rustix::process::Signal;
use serde_json::Value;
use std::process::Command;
use std::time::Duration;

struct Newer<'a> {
    site: &'a Site,
    home: tempfile::TempDir,
    port: u16,
}

impl<'a> Newer<'a> {
    fn install(site: &'a Site, steps: &[&str]) -> Self {
        let newer = Self {
            site,
            home: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
            port: free_port(),
        };
        for step in steps {
            succeed(newer.script(step).arg(newer.port.to_string()));
        }
        give(
            &newer.home.path().join("root/security.fdb"),
            SERVER_ACCOUNT,
            0o600,
        );
        newer
    }

    fn script(&self, step: &str) -> Command {
        let mut command = self.site.program(format!("{SCRIPTS}/firebird4"), &[step]);
        command.arg(self.home.path()).env("ISC_PASSWORD", PASSWORD);
        command
    }

    /// `line` is split at its blanks. DB is the database with its server, and SE the service manager.
    fn command(&self, account: u32, line: &str) -> Command {
        let (port, folder) = (self.port, self.site.path("").display().to_string());
        let line = line
            .replace("DB", &format!("localhost/{port}:@new.fdb"))
            .replace("SE", &format!("localhost/{port}:service_mgr"))
            .replace('@', &folder);
        let mut command = self.script("run");
        command
            .env("ACCOUNT", account.to_string())
            .args(["env", "-C", &folder])
            .args(line.split(' '));
        command
    }

    fn user(&self, line: &str) -> Command {
        self.command(USER_ACCOUNT, line)
    }

    #[track_caller]
    fn report(&self, line: &str) -> Value {
        succeed(&mut self.user(&format!("./gbakmeter -f json {line}"))).json()
    }

    fn backups_in_the_server(&self) -> usize {
        let query = "set list on; select mon$user from mon$attachments where mon$garbage_collection = 0 and mon$system_flag = 0;";
        self.site.write("count.sql", query);
        succeed(&mut self.user("isql-fb -q -i count.sql DB"))
            .out
            .matches("MON$USER")
            .count()
    }

    /// With the site's database restored as `new.fdb`, on the disk.
    fn start(&self) -> Background {
        let site = self.site;
        place_the_program(site);
        succeed(&mut site.program("gbak", &["-b", "db.fdb", "old.fbk"]));
        std::os::unix::fs::symlink("disk/mnt/new.fdb", site.path("new.fdb")).unwrap();
        give(&site.path("out"), USER_ACCOUNT, 0o777);
        succeed(&mut self.command(SERVER_ACCOUNT, "gbak -c old.fbk @disk/mnt/new.fdb"));
        let server = Background(self.command(SERVER_ACCOUNT, "firebird").spawn().unwrap());
        wait_until("the server listens", || {
            std::net::TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        });
        server
    }
}

fn own_backups_are_whole(newer: &Newer<'_>, version: &str) {
    for (options, is_compressed) in [
        ("", false),
        (" --service", false),
        (" -- -zip", true),
        (" --service -- -zip", true),
    ] {
        let report = newer.report(&format!("run DB out/a.fbk --overwrite{options}"));
        let backup = &report["backups"][0];
        assert_eq!(
            backup["bytes"],
            newer.site.path("out/a.fbk").metadata().unwrap().len()
        );
        assert_eq!(backup["mode"]["compressed"], is_compressed);
        let finding = report["conclusion"]["finding"].as_str().unwrap();
        assert!(
            !(options.contains("--service") && finding.contains("Without -se")),
            "{finding}"
        );
        assert!(
            backup["facts"]["server_version"]
                .as_str()
                .unwrap()
                .starts_with(version)
        );
        assert!(backup["pages_read"].is_number() && report["commits"][0]["latency_us"].is_number());
        let file = &newer.site.json(&["analyze", "out/a.fbk"])["backups"][0];
        assert!(
            file["status"] != "incomplete" && file["mode"]["compressed"] == is_compressed,
            "{file}"
        );
    }
    succeed(&mut newer.user("gbak -c -m out/a.fbk @out/restored.fdb"));
}

fn the_wrapper_and_watch_agree(newer: &Newer<'_>) {
    for (name, route) in [("b", "DB"), ("c", "-zip DB"), ("d", "-se SE @new.fdb")] {
        let watch = format!("./gbakmeter watch out/{name}.fbk -f json");
        let watching = newer.user(&watch).spawn().unwrap();
        std::thread::sleep(Duration::from_secs(1));
        let wrap = format!("./gbakmeter run -o out/r.json -- gbak -b -g {route} @out/{name}.fbk");
        succeed(&mut newer.user(&wrap));
        let wrapped = newer.site.json(&["analyze", "out/r.json"]);
        let watched = Ran::from(watching.wait_with_output().unwrap())
            .exits(0)
            .json();
        let size = newer
            .site
            .path(&format!("out/{name}.fbk"))
            .metadata()
            .unwrap()
            .len();
        for report in [wrapped, watched] {
            assert_eq!(report["backups"][0]["bytes"], size, "{route}");
            assert!(["ok", "unconfirmed"].contains(&column(&report["backups"], "status").as_str()));
        }
    }
}

fn check_names_the_slow_disk(newer: &Newer<'_>) {
    let report = newer.report("check DB out");
    let reading = &report["conclusion"]["parts"]["reading"];
    assert!(
        (3.0..7.0).contains(&reading["mb_per_s"].as_f64().unwrap()),
        "{report:#}"
    );
    assert_eq!(
        report["backups"][0]["limited_by"], "database_disk",
        "{report:#}"
    );
}

/// The server writes the last of these by itself, so it must be cancelled there.
fn a_stop_leaves_nothing(newer: &Newer<'_>) {
    let folder = newer.site.path("kept");
    std::fs::create_dir(&folder).unwrap();
    for (owner, options, stop) in [
        (USER_ACCOUNT, "", Signal::INT),
        (USER_ACCOUNT, " --service", Signal::KILL),
        (SERVER_ACCOUNT, " --service", Signal::INT),
        (SERVER_ACCOUNT, " --service", Signal::KILL),
    ] {
        give(&folder, owner, 0o755);
        let run = newer
            .user(&format!("./gbakmeter run DB kept/a.fbk{options}"))
            .spawn()
            .unwrap();
        wait_until("the backup runs", || newer.backups_in_the_server() > 0);
        signal(&run, stop);
        assert_ne!(run.wait_with_output().unwrap().status.code(), Some(0));
        wait_until("the server has let go", || {
            newer.backups_in_the_server() == 0
        });
        wait_until("the file is gone", || names_in(&folder).is_empty());
    }
}

fn try_everything(steps: &[&str], version: &str) {
    let site = large_site();
    let newer = Newer::install(&site, steps);
    let _machine = Machine::alone();
    let disk = Disk::new(&site);
    let _server = newer.start();
    own_backups_are_whole(&newer, version);
    the_wrapper_and_watch_agree(&newer);
    disk.make_slow("new.fdb", "5");
    check_names_the_slow_disk(&newer);
    disk.make_slow("new.fdb", "5");
    a_stop_leaves_nothing(&newer);
}

#[test]
#[ignore = "needs root, and downloads Firebird 4"]
fn every_command_works_on_firebird_4() {
    try_everything(&["get"], "4.0");
}

#[test]
#[ignore = "needs root, and downloads Firebird 4 and 5"]
fn every_command_works_on_the_engine_of_firebird_5() {
    try_everything(&["get", "five"], "5.0");
}
