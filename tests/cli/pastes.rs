//! What people paste into tickets, and logs with little or nothing of gbak's own.

use crate::support::{Site, column, gbak_lines, report_of};

const SLOW_BACKUP: &str = "$ time gbak -b -g db1:/data/a.fdb a.fbk\nreal 60m0.0s\nuser 3m0.0s\nsys 1m0.0s\n\
    $ ls -l\n-rw-r--r-- 1 fb fb 7549747200 Mar 18 11:09 a.fbk\n";
const DISKSPD_TABLE: &str = "Read IO\n\
    thread |  bytes | I/Os | MiB/s | I/O per s | AvgLat | LatStdDev | file\n\
    total: 6291456000 | 96000 | 100.00 | 1600.00 | 0.620 | 0.100\n";
const REFUSED: &str =
    "gbak: ERROR:connection rejected\ngbak:Exiting before completion due to errors\n";

#[test]
fn each_part_of_a_ticket_goes_to_its_own_reader() {
    let table = "| Night | Size (GB) | Time |\n|---|---|---|\n| 2025-03-01 | **7** | ~20m |\n";
    let report = report_of(&format!(
        "Hello, our backup is slow.\n{SLOW_BACKUP}\n{DISKSPD_TABLE}\nIt used to be:\n\n{table}\nThanks"
    ));
    assert_eq!(column(&report["backups"], "seconds"), "3600 1200");
    assert_eq!(column(&report["probes"], "mb_per_s"), "100");
}

#[test]
fn a_cell_neither_makes_a_sheet_a_log_nor_a_failure_good() {
    let report = report_of(
        "size (GB);minutes;status;note\n6;10;ok;\n1;2;;gbak: ERROR:connection lost\n2;3;failed: no space;\n6;10;no errors;\n4;6;;Média\n",
    );
    assert_eq!(
        column(&report["backups"], "status"),
        "ok failed failed unconfirmed"
    );
}

#[test]
fn the_evidence_in_a_paste_changes_the_advice() {
    let advice = |paste: String| {
        report_of(&paste)["conclusion"]["next_step"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(advice(SLOW_BACKUP.into()).contains("gbak -se"));
    assert!(advice(SLOW_BACKUP.replace("-g db1:", "")).contains("Add `-g`"));
    assert!(
        advice(SLOW_BACKUP.replace("db1:", "-se db1:service_mgr ")).contains("gbakmeter check")
    );
    let busy = report_of(
        &SLOW_BACKUP
            .replace("db1:", "")
            .replace("user 3m", "user 55m"),
    );
    assert_eq!(
        (
            &busy["backups"][0]["limited_by"],
            &busy["conclusion"]["disk"]
        ),
        (&"cpu".into(), &"unproven".into())
    );
}

#[test]
fn prose_is_rated_only_with_one_size_and_one_time() {
    for (text, seconds) in [
        (
            "Our gbak backup is 80 GB and takes 2 hours. Is that normal?",
            "7200",
        ),
        ("Бэкап 80 Гб идёт 1 час 5 минут, памяти 64 Гб", "3900"),
        ("O backup de 80 GB roda das 22:00 às 23:47.", "6420"),
        ("Our 80 GB database takes 2 hours to back up.", ""),
        ("Our backup is 80 GB and the restore takes 9 hours.", ""),
        ("My backup failed after 2 hours at 80 GB.", ""),
        ("Our last backup ran for 4 hours and died at 35 GB.", ""),
        ("The film is 80 GB and takes 2 hours.", ""),
    ] {
        assert_eq!(
            column(&report_of(text)["backups"], "seconds"),
            seconds,
            "{text}"
        );
    }
    let site = Site::new();
    site.write("one.txt", "Our backup is 80 GB and takes 2 hours.")
        .write("more.txt", "Our database is 45 GB and the backup 28 GB. It took 25 minutes, and now takes 2 h 10 min.")
        .write("night.log", gbak_lines("a.fdb", "a.fbk", 512));
    assert!(
        site.run(&["analyze", "one.txt"])
            .out
            .contains("\"80 GB\", \"2 hours\"")
    );
    let asked = site.run(&["analyze", "more.txt", "-f", "json"]).json();
    assert!(
        asked["conclusion"]["next_step"]
            .as_str()
            .unwrap()
            .contains("gbakmeter rate \"28.0 GB\" \"2 h 10 min\"")
    );
    assert_eq!(
        site.json(&["rate", "28.0 GB", "2 h 10 min"])["backups"][0]["seconds"],
        7800.0
    );
    assert_eq!(
        site.json(&["rate", "8GB", "23:00-00:47"])["backups"][0]["seconds"],
        6420.0
    );
    // A manual beside the logs is no backup.
    assert_eq!(
        column(&site.json(&["analyze", "."])["backups"], "bytes"),
        "512"
    );
}

#[test]
fn a_listing_alone_bounds_the_time_of_a_file_with_its_start_in_its_name() {
    let report = report_of(
        "18.03.2025  22:41    19.327.352.832 a_20250318_2200.fbk\n19.03.2025  22:41    19.327.352.832 a_20250319_2241.fbk\n",
    );
    assert_eq!(column(&report["backups"], "at_most_seconds"), "2520");
}

#[test]
fn scripts_and_tools_without_verbose_output() {
    for (log, statuses, seconds) in [
        (
            format!("2025-03-17 02:00:00 Backup started\n2025-03-17 02:00:01 Backup FAILED\n{REFUSED}2025-03-18 02:00:00 Backup started\n2025-03-18 02:10:00 Backup OK\n"),
            "failed unconfirmed",
            "1 600",
        ),
        ("2025-03-17 02:10:00 Backup FAILED\n2025-03-18 02:10:00 Backup OK: a.fbk, 6 GB in 600 s\n".into(), "failed unconfirmed", "- 600"),
        ("02:00:00 gbak started\n02:10:00 gbak finished\n02:10:00 uploading\n02:11:00 ERROR: timed out\n".into(), "unconfirmed", "600"),
        ("02:00:00 gbak started\n02:00:10 gbak failed, retrying\n02:10:10 gbak finished\n".into(), "failed unconfirmed", "10 600"),
        ("02:00:00 Backup of a.fdb started\n02:00:01 sweep\n02:30:00 Backup of a.fbk done\n".into(), "unconfirmed", "-"),
        ("C:\\>gbak -b a.fdb a.fbk\nC:\\>if 0 NEQ 0 echo FAILED\nDuration: 00:10:00\n".into(), "unconfirmed", "600"),
        ("Starting gbak\nTue Mar 18 02:00:00 2025\nFinished\nTue Mar 18 02:10:00 2025\n".into(), "unconfirmed", "600"),
        (
            "02:00:00 Backup of a.fdb started\n02:00:09 Backup of b.fdb started\n02:05:09 Backup of b.fdb done\n02:10:00 Backup of a.fdb done\n".into(),
            "unconfirmed unconfirmed",
            "600 300",
        ),
        ("job-1 | 02:00:00 gbak started\nweb-1 | 02:05:00 ERROR 502\njob-1 | 02:10:00 done\n".into(), "unconfirmed", "600"),
        ("Started .... 2025-03-18 02:00:00\nFinished ... 2025-03-18 02:10:00\nFile ....... a.fbk\nErrors ..... 0\n".into(), "unconfirmed", "600"),
        (
            "BACKUP TASK\nExecuted between 17.03.2025 23:00:00 and 23:10:00\nNew Backup File created as \"a.fbk.gz\"\n".into(),
            "ok",
            "-",
        ),
        ("02:00:00 gbak started\n02:02:00 Shares unlocked OK\n02:55:00 Backup finished\n".into(), "unconfirmed", "-"),
        ("02:00:00 Backup of a.fdb started\ngzip: stdout: No space left on device\n02:20:00 Backup finished\n".into(), "failed", "-"),
        ("02:00:00 gbak started\n02:30:00 Backup ended abnormally\n".into(), "failed", "1800"),
        ("02:00:00 gbak started (48 GB)\n02:30:00 Backup OK\n02:30:06 ERROR: could not send backup report\n".into(), "unconfirmed", "1800"),
        (
            "02:10:00 Backing up b.fdb\n02:11:00 b.fdb FAILED\n02:11:00 Backing up c.fdb\n02:30:00 c.fdb OK\n02:30:01 Backup job: 1 succeeded, 1 failed\n".into(),
            "failed unconfirmed",
            "60 1140",
        ),
        (
            "2025-03-18 02:00:00 gbak started\n2025-03-18 02:10:00 gbak done\nStart: 2025-03-18 02:00:00\nEnd: 2025-03-18 02:10:00\nFile: a.fbk\n".into(),
            "unconfirmed",
            "600",
        ),
        ("02:00:00 MySQL backup started\n02:10:00 MySQL backup finished\n".into(), "", ""),
        ("26.10.2025 01:30:00 Начало gbak\n26.10.2025 03:30:00 Конец\n".into(), "unconfirmed", "7200"),
    ] {
        let backups = report_of(&log)["backups"].take();
        assert_eq!([column(&backups, "status"), column(&backups, "seconds")], [statuses, seconds], "{log}");
    }
}

#[test]
fn restores_are_kept_in_every_saved_form() {
    let site = Site::new();
    let restore = "gbak:opened file a.fbk\ngbak:created database t.fdb, page_size 8192 bytes\ngbak:restoring table T\n";
    let going_home = "gbak:finishing, closing, and going home\n";
    site.write(
        "x.log",
        format!("2025-03-17 03:00:00 Restore started\n{restore}{going_home}2025-03-17 09:40:00 done\n2025-03-18 03:00:00 Restore started\n{restore}{REFUSED}"),
    );
    let report = site.json(&["analyze", "x.log"]);
    assert_eq!(
        [
            column(&report["restores"], "status"),
            column(&report["restores"], "seconds")
        ],
        ["ok failed", "24000 -"]
    );
    assert_eq!(report["conclusion"]["headline"], "t.fdb: restore FAILED");
    for saved in ["r.json", "r.csv"] {
        site.run(&["analyze", "x.log", "-o", saved]);
        assert_eq!(
            site.json(&["analyze", saved])["restores"],
            report["restores"],
            "{saved}"
        );
    }
    assert!(
        site.run(&["analyze", "x.log", "-f", "nagios"])
            .out
            .contains("CRITICAL")
    );
    let nameless = site
        .run(&["analyze", "x.log", "-f", "json", "--anonymize", "--explain"])
        .out;
    assert!(
        !nameless.contains("t.fdb") && !nameless.contains("a.fbk"),
        "{nameless}"
    );
}

#[test]
fn explain_names_the_rule_and_quotes_the_lines_without_passwords() {
    let site = Site::new();
    site.write(
        "x.log",
        "02:00:00 gbak -b a.fdb a.fbk -pas 'two words'\n02:10:00 Backup FAILED\n",
    );
    let explanations = site.json(&["analyze", "x.log", "--explain"])["explanations"].take();
    assert_eq!(
        column(&explanations, "rule"),
        "failure_word no_rule enclosing_stamps"
    );
    let text = site.run(&["analyze", "x.log", "--explain"]).out;
    assert!(
        text.contains("line 1: 02:00:00 gbak -b a.fdb a.fbk ...") && !text.contains("words"),
        "{text}"
    );
}

#[test]
fn pasted_disk_tests_give_their_speeds_and_the_latency_limits_apply() {
    for (paste, patterns, disk) in [
        (
            "Sequential Read : 200.0 MB/s\nRandom Write 4KB (QD=1) : 0.183 MB/s [ 44.7 IOPS]\n",
            "sequential_read random_write",
            "slow",
        ),
        (
            "Random Read 4KiB (Q= 1,T= 1) : 1.2 MB/s [ 300.0 IOPS]\n",
            "random_read",
            "suspect",
        ),
        (
            " Timing cached reads: 9000 MB in 2.00 seconds = 4500 MB/sec\n Timing buffered disk reads: 30 MB in 3.00 seconds = 10.00 MB/sec\n",
            "sequential_read",
            "slow",
        ),
        (
            "9 requests completed in 108 ms, 36 KiB read, 83 iops, 333.3 KiB/s\nmin/avg/max/mdev = 9 ms / 12.0 ms / 15 ms / 1 ms\n",
            "random_read",
            "slow",
        ),
        (
            "> Disk  Sequential 64.0 Write    12,50 MB/s    3.1\n",
            "sequential_write",
            "slow",
        ),
        (
            "1GiB total file size\nDoing random read test\nread, MiB/s: 2900.00\nwritten, MiB/s: 0.00\n",
            "random_read",
            "unproven",
        ),
        (
            "$ dd if=/dev/zero of=t bs=8k count=100 oflag=dsync\n100+0 записей считано\n100+0 записей написано\nскопировано 819200 байт (819 kB), 1,5 c, 546 kB/c\n",
            "sequential_write",
            "slow",
        ),
        (DISKSPD_TABLE, "unknown", "unproven"),
    ] {
        let report = report_of(paste);
        assert_eq!(column(&report["probes"], "pattern"), patterns, "{paste}");
        assert_eq!(report["conclusion"]["disk"], disk, "{paste}");
        assert_eq!(column(&report["backups"], "status"), "", "{paste}");
    }
}

#[test]
fn a_report_of_the_first_release_in_a_log_is_one_night() {
    let night = |day: u32| {
        format!(
            "2025-03-{day} 02:00:00 start\na.fdb: 10.2 MB/s, SLOW (6.0 GB in 10 min)\n\nThe backup waited on it 52% of the time.\n\n\
            Backup\n  database  /db/a.fdb\n  file      /backup/a.fbk\n  started   2025-03-{day} 02:00\n\n\
            Next: Fix the error, and\n      run the backup again.\n2025-03-{day} 02:10:00 end\n"
        )
    };
    let backups = report_of(&(night(17) + &night(18)))["backups"].take();
    assert_eq!(
        [column(&backups, "status"), column(&backups, "seconds")],
        ["ok ok", "600 600"]
    );
}

#[test]
fn a_retry_with_no_start_of_its_own_is_still_the_latest() {
    let report = report_of(
        "2025-03-18 02:00:00 Starting backup of a.fdb\n2025-03-18 02:05:00 gbak exit code 1\n\
        2025-03-18 02:05:00 Sleeping before retry\n2025-03-18 02:45:00 gbak exit code 0\n",
    );
    assert_eq!(column(&report["backups"], "status"), "failed unconfirmed");
    assert_eq!(report["databases"][0]["latest"], 1);
}
