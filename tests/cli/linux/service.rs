//! `--service`: the server does the work, and no signal of ours reaches it.

use super::lab::*;
use crate::support::{Ran, Site, names_in, wait_until};
use rustix::process::Signal;
use std::time::Duration;

/// Every attachment takes 1.5 s.
const SLOW_ATTACH: &str =
    "set term ^; create trigger SLOW on connect as declare until timestamp; begin
    until = dateadd(1500 millisecond to cast('now' as timestamp));
    while (cast('now' as timestamp) < until) do begin end end^";

fn is_backing_up(server: &Server<'_>) -> bool {
    server.sql("set list on; select mon$user from mon$attachments where mon$garbage_collection = 0 and mon$system_flag = 0;")
        .out
        .contains("MON$USER")
}

#[track_caller]
fn assert_nothing_is_left(site: &Site, server: &Server<'_>) {
    wait_until("all its processes are gone", || {
        processes_of(site).is_empty()
    });
    wait_until("the server has let go", || server.attachments() == 0);
    assert_eq!(names_in(&site.path("out")), [""; 0]);
}

/// The names in a folder as the server sees it.
fn servers_view(site: &Site, folder: &str) -> Vec<String> {
    names_in(format!("/proc/{}/root{folder}", site.read("server/pid").trim()).as_ref())
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_server_with_its_own_tmp_gets_a_pipe_that_it_can_reach_or_none() {
    for (private, code) in [(&["/tmp"][..], 0), (&["/tmp", "/dev/shm"], 2)] {
        let site = small_site();
        give(&site.path("out"), USER_ACCOUNT, 0o750);
        let server = Server::start_as(
            &site,
            Setup {
                private,
                ..Setup::APART
            },
        );
        for target in ["out", "out/kept.fbk"] {
            let run = ran(&mut as_user(
                &site,
                "",
                &["run", &server.database, target, "--service"],
            ))
            .exits(code);
            run.says(if code == 0 {
                "MB/s"
            } else {
                "leave out --service"
            });
        }
        assert_eq!(names_in(&site.path("out")).len(), usize::from(code == 0));
        for folder in private {
            assert!(!servers_view(&site, folder).concat().contains("gbakmeter"));
        }
    }
}

#[test]
#[ignore = "needs Firebird and root"]
fn the_pipe_lies_in_no_sticky_folder() {
    let site = large_site();
    give(&site.path("out"), 0, 0o1777);
    let server = Server::start_as(&site, Setup::APART);
    let child = as_user(&site, "", &["run", &server.database, "out", "--service"])
        .spawn()
        .unwrap();
    // With fs.protected_fifos, a server may not open another account's pipe in a sticky folder.
    let pipe = || {
        Some(
            site.path("out")
                .join(names_in(&site.path("out")).pop()?)
                .join("pipe"),
        )
        .filter(|pipe| pipe.exists())
    };
    wait_until("the pipe is made", || pipe().is_some());
    let folder = pipe().unwrap().parent().unwrap().metadata().unwrap();
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&folder) & 0o7777,
        0o711
    );
    Ran::from(child.wait_with_output().unwrap()).exits(0);
}

#[test]
#[ignore = "needs Firebird and root"]
fn no_signal_during_a_slow_attach_leaves_a_file_or_a_backup() {
    let site = large_site();
    let server = Server::start_as(&site, Setup::APART);
    server.sql(SLOW_ATTACH);
    // In the first folder we make a pipe; in the second only the server may write.
    for (owner, mode) in [(USER_ACCOUNT, 0o777), (SERVER_ACCOUNT, 0o755)] {
        give(&site.path("out"), owner, mode);
        for stop in [Signal::KILL, Signal::TERM] {
            let child = as_user(
                &site,
                "",
                &["run", &server.database, "out/kept.fbk", "--service"],
            )
            .spawn()
            .unwrap();
            wait_for_gbak(&site);
            signal(&child, stop);
            assert_ne!(child.wait_with_output().unwrap().status.code(), Some(0));
            std::thread::sleep(Duration::from_secs(2));
            wait_until("all its processes are gone", || {
                processes_of(&site).is_empty()
            });
            assert!(!is_backing_up(&server));
            // Until it can be cancelled, the server may well finish; but never in a pipe's place.
            let left = names_in(&site.path("out"));
            if owner == SERVER_ACCOUNT && left == ["kept.fbk"] {
                assert_ne!(
                    site.json(&["analyze", "out"])["backups"][0]["status"],
                    "incomplete"
                );
                std::fs::remove_file(site.path("out/kept.fbk")).unwrap();
            }
            assert_nothing_is_left(&site, &server);
        }
    }
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_backup_that_the_server_writes_is_cancelled_and_the_nightly_job_is_not() {
    let site = large_site();
    let disk = Disk::new(&site);
    disk.take_database();
    give(&site.path("out"), SERVER_ACCOUNT, 0o755);
    let file = site.path("db.fdb").display().to_string();
    for mode in ["Super", "Classic"] {
        let server = Server::start_as(
            &site,
            Setup {
                mode,
                ..Setup::APART
            },
        );
        succeed(&mut site.program("dd", &["if=db.fdb", "iflag=nocache", "count=0"]));
        disk.cap("4");
        let manager = format!("localhost/{}:service_mgr", server.port);
        let nightly = format!("{}/nightly.fbk", site.path("server").display());
        let nightly = server
            .client("gbak", &["-b", "-g", "-se", &manager, &file, &nightly])
            .spawn()
            .unwrap();
        // No login may ask for it yet, for the reason given at `Server::attach`.
        wait_until("the nightly job runs", || {
            site.path("server/nightly.fbk").exists()
        });
        assert!(is_backing_up(&server));
        let translated = format!(
            "127.0.0.1/{}:{file}",
            go_between(server.port, Duration::ZERO)
        );
        for (database, stop) in [
            (&server.database, Signal::INT),
            (&server.database, Signal::KILL),
            (&translated, Signal::KILL),
        ] {
            let ours = as_user(&site, "", &["run", database, "out/kept.fbk", "--service"])
                .spawn()
                .unwrap();
            wait_until("the server writes our file", || {
                site.path("out/kept.fbk").exists()
            });
            signal(&ours, stop);
            assert_ne!(ours.wait_with_output().unwrap().status.code(), Some(0));
            wait_until("the file is gone", || {
                names_in(&site.path("out")).is_empty()
            });
        }
        disk.cap("max");
        Ran::from(nightly.wait_with_output().unwrap()).exits(0);
        assert_nothing_is_left(&site, &server);
    }
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_role_or_a_signal_to_every_process_does_not_leave_the_server_running() {
    let site = large_site();
    let disk = Disk::new(&site);
    disk.take_database();
    give(&site.path("out"), SERVER_ACCOUNT, 0o755);
    let server = Server::start_as(&site, Setup::APART);
    server.sql(&format!(
        "create user BOB password '{PASSWORD}' using plugin Srp; grant rdb$admin to BOB; commit;"
    ));
    succeed(&mut site.program("dd", &["if=db.fdb", "iflag=nocache", "count=0"]));
    disk.cap("2");
    let backup = [
        "run",
        &server.database,
        "out/kept.fbk",
        "--service",
        "--user",
        "BOB",
        "--",
        "-role",
        "RDB$ADMIN",
    ];
    for signals in [
        "kill -INT $0",
        "kill -TERM $0 $1",
        "kill -KILL $(pgrep -x gbak -P $(pgrep -d, -P $0))",
    ] {
        let ours = as_user(&site, "", &backup).spawn().unwrap();
        wait_until("the server writes our file", || {
            site.path("out/kept.fbk").exists()
        });
        let id = ours.id().to_string();
        let family = format!("c=$(pgrep -d, -P {id}); pgrep -P {id},$c");
        let family = succeed(&mut site.program("sh", &["-c", &family])).out;
        succeed(&mut site.program("sh", &["-c", signals, &id, &family]));
        assert_ne!(ours.wait_with_output().unwrap().status.code(), Some(0));
        assert_nothing_is_left(&site, &server);
    }
    ran(&mut as_user(&site, "", &backup[..6]))
        .exits(2)
        .says("could not stop a backup");
    succeed(&mut server.client(
        "gfix",
        &["-shut", "single", "-force", "0", &server.database],
    ));
    ran(&mut as_user(&site, "", &backup[..4]))
        .exits(2)
        .says("only one user");
}
