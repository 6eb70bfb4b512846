//! Which engine a plain path reaches. A wrong choice locks users out, or loses their commits.

use super::lab::*;
use crate::support::{Site, column, names_in};

const MODES: [&str; 3] = ["Super", "SuperClassic", "Classic"];

fn open_site() -> Site {
    let site = small_site();
    give(&site.path("out"), USER_ACCOUNT, 0o755);
    give(&site.path("db.fdb"), USER_ACCOUNT, 0o666);
    site
}

fn route_of(command: &mut std::process::Command) -> String {
    column(
        &succeed(command.args(["-f", "json"])).json()["backups"],
        "route",
    )
}

#[test]
#[ignore = "needs Firebird and root"]
fn the_embedded_engine_runs_unasked_only_where_no_server_can_be() {
    let (_machine, site) = (Machine::alone(), open_site());
    let run = ["run", "db.fdb", "out"];
    assert_eq!(route_of(&mut as_user(&site, "", &run)), "embedded");
    ran(&mut as_user(&site, HIDE_PROCESSES, &run))
        .exits(2)
        .says("does not see all")
        .says("--embedded");
    let in_container = [
        "-pf",
        "--mount-proc",
        crate::support::PROGRAM,
        "run",
        "db.fdb",
        "out",
    ];
    ran(&mut site.program("unshare", &in_container))
        .exits(2)
        .says("does not see all");
    let held = ["db.fdb", crate::support::PROGRAM, "run", "db.fdb", "out"];
    ran(&mut site.program("flock", &held))
        .exits(2)
        .says("has the file open");
    ran(&mut as_user(
        &site,
        "",
        &["run", "db.fdb", "out", "--streams", "2"],
    ))
    .exits(2)
    .says("needs a server");
}

#[test]
#[ignore = "needs Firebird and root"]
fn in_each_mode_a_plain_path_goes_through_the_only_server_or_nowhere() {
    let machine = Machine::alone();
    for mode in MODES {
        let site = open_site();
        let server = Server::start_on(
            &machine,
            &site,
            Setup {
                mode,
                ..Setup::APART
            },
        );
        let run = ["run", "db.fdb", "out"];
        assert_eq!(
            route_of(&mut as_user(&site, "", &run)),
            "local_server",
            "{mode}, idle"
        );
        let _user = server.attach();
        assert_eq!(
            route_of(&mut as_user(&site, "", &run)),
            "local_server",
            "{mode}, in use"
        );
        for command in [
            &run[..],
            &["check", "db.fdb", "out"],
            &["run", "db.fdb", "out", "--streams", "2"],
        ] {
            ran(&mut as_user(&site, HIDE_PROCESSES, command))
                .exits(2)
                .says("localhost/PORT:/var/tmp");
        }
        let streams = ["run", &server.database, "out", "--streams", "2"];
        assert!(
            route_of(&mut as_user(&site, HIDE_PROCESSES, &streams))
                .ends_with("local_server local_server")
        );
    }
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_second_engine_never_gets_into_a_shared_file() {
    for mode in &MODES[1..] {
        let site = open_site();
        let server = Server::start_as(
            &site,
            Setup {
                mode,
                ..Setup::APART
            },
        );
        // The server's own settings, but another lock folder: the engines would not see each other's locks.
        let embedded = |prelude, more: &[&str]| {
            let mut command = as_user(
                &site,
                prelude,
                &[&["run", "--embedded", "db.fdb", "out"], more].concat(),
            );
            ran(command.env("FIREBIRD", site.path("server"))).exits(2)
        };
        for prelude in ["", HIDE_PROCESSES] {
            embedded(prelude, &[]).says("can damage a database");
            embedded(prelude, &["--streams", "2"]).says("needs a server");
        }
        let _user = server.attach();
        for prelude in ["", HIDE_PROCESSES] {
            embedded(prelude, &[]).says("is in use");
        }
    }
}

#[test]
#[ignore = "needs Firebird and root"]
fn of_two_servers_only_the_one_that_holds_the_file_is_used() {
    let (machine, site) = (Machine::alone(), open_site());
    let other = Server::start_on(
        &machine,
        &site,
        Setup {
            folder: "other",
            account: Some(2003),
            ..Setup::PLAIN
        },
    );
    let owner = Server::start_on(&machine, &site, Setup::APART);
    let run = || {
        let mut command = as_user(&site, "", &["run", "db.fdb", "out"]);
        command.env("FIREBIRD", site.path("other"));
        command
    };
    ran(&mut run())
        .exits(2)
        .says("several servers")
        .says(&owner.database)
        .says(&other.database);
    let _user = owner.attach();
    // Through the other server it would fail, since the owner has the file locked.
    assert_eq!(route_of(&mut run()), "local_server");
}

#[test]
#[ignore = "needs Firebird"]
fn a_kept_backup_is_made_by_the_servers_own_version_of_gbak() {
    let site = small_site();
    let server = Server::start(&site);
    // Firebird 5's gbak is not to be had, so this one only claims to be it.
    site.write(
        "newer/gbak",
        "#!/bin/sh\necho 'gbak:gbak version LI-V5.0.4.1812 Firebird 5.0'; exit 1\n",
    );
    succeed(&mut site.program("chmod", &["+x", "newer/gbak"]));
    let run = |path: String| {
        ran(server
            .command(&["run", &server.database, "out/kept.fbk"])
            .env("PATH", path))
    };
    let newer = site.path("newer").display().to_string();
    run(newer.clone())
        .exits(2)
        .says("Firebird 3.0's, and no gbak of that version");
    run(format!("{newer}:{}", std::env::var("PATH").unwrap())).exits(0);
    assert_eq!(names_in(&site.path("out")), ["kept.fbk"]);
}
