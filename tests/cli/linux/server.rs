//! `run` through a server.

use super::lab::{
    Machine, PASSWORD, Server, Setup, large_site, processes_of, signal, small_site, succeed,
    wait_for_gbak,
};
use crate::support::{Ran, column, has_note, names_in, wait_until};
use rustix::process::Signal;

#[test]
#[ignore = "needs Firebird"]
fn every_route_gives_the_files_size_and_the_servers_facts() {
    let site = small_site();
    let file = site.path("db.fdb").display().to_string();
    let machine = Machine::alone();
    let server = Server::start_on(
        &machine,
        site.write("server/databases.conf", format!("erp = {file}\n")),
        Setup::PLAIN,
    );
    let url = format!("inet://localhost:{}/{file}", server.port);
    for (arguments, route) in [
        (&[server.database.as_str()][..], "local_server"),
        (&[&url], "local_server"),
        (&["erp"], "local_server"),
        (&["db.fdb"], "local_server"),
        (&["db.fdb", "--service"], "local_service"),
    ] {
        let ran = server
            .run(
                &[
                    &["run"],
                    arguments,
                    &["out/b.fbk", "--overwrite", "-f", "json"],
                ]
                .concat(),
            )
            .exits(0);
        let backup = &ran.json()["backups"][0];
        assert_eq!(
            (backup["route"].as_str(), backup["bytes"].as_u64()),
            (
                Some(route),
                Some(site.path("out/b.fbk").metadata().unwrap().len())
            )
        );
        assert_eq!(
            (
                backup["facts"]["other_attachments"].as_u64(),
                backup["facts"]["page_buffers"].as_u64()
            ),
            (Some(0), Some(2048))
        );
        assert!(!has_note(backup, "busy_server") && !ran.out.contains(PASSWORD));
    }
    succeed(&mut site.program("gbak", &["-c", "out/b.fbk", "restored.fdb"]));
}

#[test]
#[ignore = "needs Firebird"]
fn a_wrong_password_is_explained_and_a_file_may_hold_the_right_one() {
    let site = small_site();
    let server = Server::start(&site);
    for command in [
        &["run"][..],
        &["run", "--service"],
        &["check"],
        &["baseline", "kept"],
    ] {
        let arguments = [command, &[&server.database, "out"]].concat();
        let refused = Ran::from(
            server
                .command(&arguments)
                .env("ISC_PASSWORD", "Wrong4Sure")
                .output()
                .unwrap(),
        );
        assert!(
            !refused
                .exits(2)
                .says("refused the user name or password")
                .out
                .contains("Wrong4Sure")
        );
        assert_eq!(names_in(&site.path("out")), [""; 0]);
    }
    site.write("secret", format!("\u{feff}{PASSWORD}\r\n"))
        .run(&["run", &server.database, "out", "--password-file", "secret"])
        .exits(0);
}

#[test]
#[ignore = "needs Firebird"]
fn ctrl_c_stops_the_server_too() {
    let site = large_site();
    let server = Server::start(&site);
    for arguments in [
        &["out"][..],
        &["out", "--service"],
        &["out/kept.fbk", "--service"],
    ] {
        let child = server
            .command(&[&["run", &server.database], arguments].concat())
            .spawn()
            .unwrap();
        wait_for_gbak(&site);
        assert!(!processes_of(&site).concat().contains(PASSWORD));
        signal(&child, Signal::INT);
        Ran::from(child.wait_with_output().unwrap())
            .exits(2)
            .says("interrupted");
        wait_until("the server has let go", || server.attachments() == 0);
        assert_eq!(names_in(&site.path("out")), [""; 0]);
    }
}

#[test]
#[ignore = "needs Firebird"]
fn a_server_that_does_not_answer_costs_only_a_note() {
    let site = small_site();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    // A real server answers gbak whenever it answers us, so this gbak opens the file by itself.
    site.write("gbak", "#!/bin/bash\nexec gbak \"${@/#localhost*:/}\"\n");
    succeed(&mut site.program("chmod", &["+x", "gbak"]));
    let database = format!(
        "localhost/{}:{}",
        silent.local_addr().unwrap().port(),
        site.path("db.fdb").display()
    );
    let mut command = site.command(&["run", &database, "out", "--gbak", "./gbak", "--verbose"]);
    succeed(command.env("ISC_PASSWORD", PASSWORD))
        .says("no answer in 3 s")
        .says("8 KB pages");
}

#[test]
#[ignore = "needs Firebird"]
fn streams_run_one_alone_and_then_all_at_once() {
    let site = small_site();
    let server = Server::start(&site);
    let report = server
        .run(&[
            "run",
            &server.database,
            "out",
            "--streams",
            "2",
            "--cold",
            "-f",
            "json",
        ])
        .json();
    assert_eq!(column(&report["backups"], "trial"), "alone stream stream");
    assert_eq!(
        (
            report["streams"]["count"].as_u64(),
            column(&report["backups"], "status").as_str()
        ),
        (Some(2), "ok ok ok")
    );
}
