//! Logins that only Firebird's own client can make.

use super::lab::*;
use crate::support::{Site, column, names_in, wait_until};
use gbakmeter::firebird::address::Server as Host;
use gbakmeter::firebird::client::Credentials;
use gbakmeter::firebird::door::Door;
use gbakmeter::firebird::monitoring::Monitor;
use rustix::process::Signal;
use std::time::Duration;

const LEGACY: Setup = Setup {
    has_legacy_users: true,
    ..Setup::APART
};

fn door_to(site: &Site, server: &Server<'_>, credentials: Credentials) -> Door {
    Door {
        server: Host::on_loopback(server.port),
        port: Some(server.port),
        database: site.path("db.fdb").display().to_string(),
        credentials,
        gbak: None,
        isql: Default::default(),
    }
}

fn json_as_user(site: &Site, arguments: &[&str]) -> serde_json::Value {
    let arguments = [&["-f", "json"], arguments].concat();
    ran(&mut as_user(site, HIDE_COUNTERS, &arguments))
        .exits(0)
        .json()
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_legacy_user_gets_facts_and_the_commit_test_in_either_dialect() {
    let site = small_site();
    let disk = Disk::with_late_writes(&site, "15");
    disk.take_database();
    give(&site.path("out"), USER_ACCOUNT, 0o755);
    let server = Server::start_as(&site, LEGACY);
    for dialect in ["3", "1"] {
        succeed(&mut server.client("gfix", &["-sql_dialect", dialect, &server.database]));
        let report = json_as_user(&site, &["run", &server.database, "out"]);
        let (facts, commits) = (&report["backups"][0]["facts"], &report["commits"][0]);
        assert_eq!(
            (&facts["page_buffers"], &facts["other_attachments"]),
            (&2048.into(), &0.into())
        );
        assert!(
            (14_000.0..60_000.0).contains(&commits["latency_us"].as_f64().unwrap()),
            "{commits}"
        );
        assert_eq!(commits["other_transactions"], 0);
    }
    let port = go_between(server.port, Duration::from_millis(3));
    let from_afar = format!("127.0.0.1/{port}:{}", site.path("db.fdb").display());
    let report = json_as_user(&site, &["run", &from_afar, "out", "--for", "1s"]);
    assert_eq!(column(&report["commits"], "latency_us"), "");
    assert_eq!(report["backups"][0]["facts"]["page_buffers"], 2048);

    let mut wrong = server.command(&["check", &server.database, "out"]);
    ran(wrong.env("ISC_PASSWORD", "Wrong4Sure"))
        .exits(2)
        .says("refused the user name or password");
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_legacy_user_reads_through_the_server_and_cancels_in_it() {
    let (site, machine) = (large_site(), Machine::alone());
    let disk = Disk::new(&site);
    disk.take_database();
    let server = Server::start_on(&machine, &site, LEGACY);
    give(&site.path("db.fdb"), SERVER_ACCOUNT, 0o600);
    give(&site.path("disk/mnt"), SERVER_ACCOUNT, 0o755);
    give(&site.path("out"), USER_ACCOUNT, 0o755);
    disk.make_slow("db.fdb", "5");
    let report = json_as_user(&site, &["check", &server.database, "out"]);
    assert_eq!(column(&report["probes"], "engine"), "server server builtin");
    let speed = report["conclusion"]["parts"]["reading"]["mb_per_s"].as_f64();
    assert!((3.5..6.0).contains(&speed.unwrap()), "{report:#}");

    give(&site.path("out"), SERVER_ACCOUNT, 0o755);
    for stop in [Signal::INT, Signal::KILL] {
        disk.make_slow("db.fdb", "5");
        let backup = ["run", &server.database, "out/kept.fbk", "--service"];
        let run = as_user(&site, "", &backup).spawn().unwrap();
        wait_until("the server writes our file", || {
            site.path("out/kept.fbk").exists()
        });
        signal(&run, stop);
        assert_ne!(run.wait_with_output().unwrap().status.code(), Some(0));
        wait_until("the file is gone", || {
            names_in(&site.path("out")).is_empty()
        });
        wait_until("the server has let go", || server.attachments() == 0);
    }
}

#[test]
#[ignore = "needs Firebird"]
fn a_login_is_known_to_be_fit_for_a_backup_or_not() {
    let site = small_site();
    let server = Server::start(&site);
    server.sql(&format!(
        "create user CLERK password '{PASSWORD}'; grant rdb$admin to CLERK; commit;"
    ));
    for (user, role, may) in [
        ("SYSDBA", None, true),
        ("CLERK", None, false),
        ("CLERK", Some("RDB$ADMIN"), true),
    ] {
        let credentials = Credentials {
            user: Some(user.to_owned()),
            password: Some(PASSWORD.to_owned()),
            role: role.map(str::to_owned),
        };
        let monitor = Monitor(door_to(&site, &server, credentials));
        assert_eq!(monitor.may_back_up().unwrap(), may, "{user} {role:?}");
    }
}

/// No Windows client or server is to be had. These programs note how they were called, and then do
/// the same by TCP and with a password.
fn windows_tools(site: &Site, server: &Server<'_>) {
    for program in ["gbak", "isql-fb"] {
        let script = format!(
            r#"#!/bin/bash
echo "{program} user=${{ISC_USER-none}} password=${{ISC_PASSWORD-none}} $*" >>tools/calls
words=("${{@/#xnet:\/\//localhost/{port}:}}")
ISC_USER=SYSDBA ISC_PASSWORD={PASSWORD} exec {program} "${{words[@]/#\\\\.\\/localhost/{port}:}}"
"#,
            port = server.port
        );
        site.write(&format!("tools/{program}"), script);
        give(&site.path(&format!("tools/{program}")), 0, 0o755);
    }
}

#[test]
#[ignore = "needs Firebird and root"]
fn pipes_shared_memory_and_trusted_logins_are_left_to_firebirds_client() {
    let site = large_site();
    let disk = Disk::new(&site);
    disk.take_database();
    let server = Server::start_as(&site, Setup::APART);
    windows_tools(&site, &server);
    site.write("tools/calls", "");
    give(&site.path("tools/calls"), USER_ACCOUNT, 0o644);
    give(&site.path("out"), USER_ACCOUNT, 0o755);
    let file = site.path("db.fdb").display().to_string();
    let (by_xnet, by_pipe) = (format!("xnet://{file}"), format!(r"\\.\{file}"));
    let trusted = ["--trusted", "--gbak", "tools"];
    for database in [&by_xnet, &by_pipe, &server.database] {
        site.write("tools/calls", "");
        let report = json_as_user(
            &site,
            &[&["run", database, "out", "--for", "1s"][..], &trusted].concat(),
        );
        assert_eq!(report["backups"][0]["route"], "local_server");
        assert!(report["commits"][0]["latency_us"].is_number(), "{report:#}");
        let calls = site.read("tools/calls");
        let as_given =
            |call: &str| call.contains("user=none password=none") && call.contains(database);
        assert!(
            calls
                .lines()
                .filter(|call| !call.ends_with("-z"))
                .all(as_given),
            "{calls}"
        );
    }

    // With no port to know it by, the backup is the one newcomer.
    give(&site.path("out"), SERVER_ACCOUNT, 0o755);
    disk.make_slow("db.fdb", "2");
    let backup = [
        &["run", &by_xnet, "out/kept.fbk", "--service"][..],
        &trusted,
    ]
    .concat();
    let run = as_user(&site, "", &backup).spawn().unwrap();
    wait_until("the server writes our file", || {
        site.path("out/kept.fbk").exists()
    });
    signal(&run, Signal::KILL);
    assert_ne!(run.wait_with_output().unwrap().status.code(), Some(0));
    wait_until("the file is gone", || {
        names_in(&site.path("out")).is_empty()
    });
}

#[test]
#[ignore = "needs Firebird"]
fn an_isql_that_is_not_firebirds_or_that_hangs_does_no_harm() {
    let site = small_site();
    let server = Server::start(&site);
    let tools = |isql: &str| {
        site.write("tools/gbak", "#!/bin/sh\nexec gbak \"$@\"\n")
            .write("tools/isql", isql);
        succeed(&mut site.program("chmod", &["-R", "+x", "tools"]));
    };
    tools("#!/bin/sh\necho '[ISQL]ERROR: Could not SQLConnect'\n");
    let mut wrong = server.command(&[
        "run",
        &server.database,
        "out/a.fbk",
        "--gbak",
        "tools",
        "--service",
    ]);
    ran(wrong.env("ISC_PASSWORD", "Wrong4Sure"))
        .exits(2)
        .says("refused the user name or password");

    tools(&format!(
        "#!/bin/sh\necho $$ >{}\nexec sleep 600\n",
        site.path("pid").display()
    ));
    let monitor = Monitor(Door {
        gbak: Some(site.path("tools")),
        ..door_to(&site, &server, Credentials::default())
    });
    assert!(monitor.facts().is_err());
    let process = format!("/proc/{}", site.read("pid").trim());
    wait_until("it is ended", || !std::path::Path::new(&process).exists());
}
