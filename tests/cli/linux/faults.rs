//! Kills and full disks.

use super::lab::{Server, large_site, processes_of, with_small_volume};
use crate::support::{Site, column, names_in, wait_until};
use std::time::Duration;

#[test]
#[ignore = "needs Firebird and fio"]
fn kill_9_at_any_moment_leaves_no_file_process_or_attachment() {
    let site = large_site();
    let server = Server::start(&site);
    site.run(&["rate", "1GB", "1m", "--record", "history"])
        .exits(0);
    let rounds = std::env::var("KILL_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(8);
    let commands = [
        "run db.fdb out",
        "run db.fdb out/kept.fbk",
        "run db.fdb out --service",
        "run db.fdb out/kept.fbk --service",
        "run db.fdb out --streams 2",
        "check db.fdb out",
        "probe out --size 32MB",
        "probe out --size 32MB --fio",
        "baseline out db.fdb out",
        "watch out",
    ];
    for command in commands.iter().cycle().take(commands.len() * rounds) {
        let mut child = server
            .command(
                &command
                    .replace("db.fdb", &server.database)
                    .split(' ')
                    .collect::<Vec<_>>(),
            )
            .args(["--record", "history"])
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_millis(
            random.u64(..if command.contains("fio") { 4000 } else { 1500 }),
        ));
        child.kill().and_then(|()| child.wait()).unwrap();
        wait_until("all its processes are gone", || {
            processes_of(&site).is_empty()
        });
        wait_until("the server has let go", || server.attachments() == 0);
        // A backup that was finished in time is rightly kept.
        if site.path("out/kept.fbk").exists() {
            assert_ne!(
                site.json(&["analyze", "out/kept.fbk"])["backups"][0]["status"],
                "incomplete"
            );
            std::fs::remove_file(site.path("out/kept.fbk")).unwrap();
        }
        assert_eq!(names_in(&site.path("out")), [""; 0], "{command}");
    }
    assert_eq!(
        column(&site.json(&["analyze", "history"])["notes"], "code"),
        ""
    );
}

#[test]
#[ignore = "needs user namespaces"]
fn a_full_disk_damages_neither_history_nor_report() {
    let site = Site::new();
    std::fs::create_dir(site.path("out")).unwrap();
    let logs = crate::support::fixture("logs");
    let script = format!(
        "$GBAKMETER rate 1GB 1m --record out/history -o out/report.json; cp out/history out/report.json .
        cat /dev/zero > out/filler
        $GBAKMETER analyze {logs} --record out/history -f nagios; $GBAKMETER analyze {logs} -o out/report.json
        cmp history out/history && cmp report.json out/report.json"
    );
    let ran = with_small_volume(&site, "64k", &script)
        .exits(0)
        .says("cannot record")
        .says("cannot write");
    assert_eq!(ran.out.matches("LEFT").count(), 3);
}
