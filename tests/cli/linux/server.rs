//! `run` through a server.

use super::lab::{PASSWORD, Server, large_site, processes_of, signal, small_site, succeed, wait_for_gbak};
use crate::support::{Ran, has_note, names_in, wait_until};
use rustix::process::Signal;

#[test]
#[ignore = "needs Firebird"]
fn every_route_gives_the_files_size_and_the_servers_facts() {
    let site = small_site();
    let file = site.path("db.fdb").display().to_string();
    let server = Server::start(site.write("server/databases.conf", format!("erp = {file}\n")));
    let url = format!("inet://localhost:{}/{file}", server.port);
    for (arguments, route) in [
        (&[server.database.as_str()][..], "local_server"),
        (&[&url], "local_server"),
        (&["erp"], "local_server"),
        (&["db.fdb"], "local_server"),
        (&["db.fdb", "--service"], "local_service"),
    ] {
        let ran =
            server.run(&[&["run"], arguments, &["out/b.fbk", "--overwrite", "-f", "json"]].concat()).exits(0);
        let backup = &ran.json()["backups"][0];
        assert_eq!(
            (backup["route"].as_str(), backup["bytes"].as_u64()),
            (Some(route), Some(site.path("out/b.fbk").metadata().unwrap().len()))
        );
        assert_eq!(
            (backup["facts"]["other_attachments"].as_u64(), backup["facts"]["page_buffers"].as_u64()),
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
    for route in [&[][..], &["--service"]] {
        let arguments = [&["run", &server.database, "out"], route].concat();
        let refused =
            Ran::from(server.command(&arguments).env("ISC_PASSWORD", "Wrong4Sure").output().unwrap());
        assert!(!refused.exits(2).says("refused the user name or password").out.contains("Wrong4Sure"));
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
    for arguments in [&["out"][..], &["out", "--service"], &["out/kept.fbk", "--service"]] {
        let child = server.command(&[&["run", &server.database], arguments].concat()).spawn().unwrap();
        wait_for_gbak(&site);
        assert!(!processes_of(&site).concat().contains(PASSWORD));
        signal(&child, Signal::INT);
        Ran::from(child.wait_with_output().unwrap()).exits(2).says("interrupted");
        wait_until("the server has let go", || server.attachments() == 0);
        assert_eq!(names_in(&site.path("out")), [""; 0]);
    }
}

#[test]
#[ignore = "needs Firebird"]
fn cancelling_a_service_backup_spares_the_nightly_job() {
    let site = large_site();
    let server = Server::start(&site);
    let (manager, file) =
        (format!("localhost/{}:service_mgr", server.port), site.path("db.fdb").display().to_string());
    let nightly = server
        .client("gbak", &["-b", "-g", "-se", &manager, &file, &format!("{file}.nightly")])
        .spawn()
        .unwrap();
    // With nowhere to make a pipe, the server must write the file itself, and only a cancellation stops it.
    std::fs::set_permissions(site.path("out"), std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    let ours = server
        .command(&["run", &server.database, "out/kept.fbk", "--service"])
        .env("TMPDIR", "/absent")
        .spawn()
        .unwrap();
    wait_until("the server writes our file", || {
        site.path("out/kept.fbk").metadata().is_ok_and(|file| file.len() > 0)
    });
    signal(&ours, Signal::INT);
    Ran::from(ours.wait_with_output().unwrap()).exits(2);
    Ran::from(nightly.wait_with_output().unwrap()).exits(0);
    assert_eq!((names_in(&site.path("out")), server.attachments()), (vec![], 0));
}

#[test]
#[ignore = "needs Firebird"]
fn a_server_that_does_not_answer_costs_only_a_note() {
    let site = small_site();
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    // A real server answers gbak whenever it answers us, so this gbak opens the file by itself.
    site.write("gbak", "#!/bin/bash\nexec gbak \"${@/#localhost*:/}\"\n");
    succeed(&mut site.program("chmod", &["+x", "gbak"]));
    let database =
        format!("localhost/{}:{}", silent.local_addr().unwrap().port(), site.path("db.fdb").display());
    let mut command = site.command(&["run", &database, "out", "--gbak", "./gbak"]);
    succeed(command.env("ISC_PASSWORD", PASSWORD)).says("no answer in 3 s").says("8 KB pages");
}
