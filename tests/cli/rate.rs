use crate::support::{Site, has_note};

#[test]
fn published_cases_come_out_in_their_bands() {
    let site = Site::new();
    for (size, time, band) in [
        ("124 ГБ", "42 мин", "very_fast"),
        ("80GB", "30m", "medium"),
        ("80GB", "40m", "medium"),
        ("463GB", "11h", "slow"),
        ("80 GB", "1h 50min", "slow"),
        ("293GB", "5h", "slow"),
        ("8,5G", "1:00:00", "very_slow"),
        ("22548578304", "1080", "slow"),
    ] {
        assert_eq!(
            site.json(&["rate", size, time])["backups"][0]["band"],
            band,
            "{size} in {time}"
        );
    }
}

#[test]
fn quotes_may_be_left_out() {
    Site::new()
        .run(&["rate", "80", "GB", "1h", "50min"])
        .exits(0)
        .says("12.4 MB/s, SLOW");
}

#[test]
fn an_ambiguous_value_shows_both_spellings() {
    Site::new()
        .run(&["rate", "21GB", "1:50"])
        .exits(2)
        .says("`1h50m` or `1m50s`");
}

#[test]
fn a_databases_size_gives_an_estimate() {
    for arguments in [
        ["rate", "--database-size", "35GB", "18m"],
        ["rate", "35GB", "18m", "--database-size"],
    ] {
        let backup = &Site::new().json(&arguments)["backups"][0];
        assert_eq!(backup["bytes"], 21u64 << 30);
        assert!(has_note(backup, "estimated_size"));
    }
}

#[test]
fn size_and_time_alone_claim_little_about_the_disk() {
    let site = Site::new();
    for (size, time, disk) in [
        ("21GB", "18m", "suspect"),
        ("80GB", "30m", "likely_ok"),
        ("1GB", "10s", "unproven"),
    ] {
        let backup = &site.json(&["rate", size, time])["backups"][0];
        assert_eq!(
            (backup["disk"].as_str(), has_note(backup, "small")),
            (Some(disk), size == "1GB")
        );
    }
}

#[test]
fn the_floor_decides_the_exit_code() {
    let site = Site::new();
    site.run(&["rate", "21GB", "18m", "--fail-below", "20"])
        .exits(1);
    site.run(&["rate", "21GB", "18m", "--fail-below", "19"])
        .exits(0);
    site.run(&[
        "analyze",
        &crate::support::fixture("logs/plain-y-no-duration.log"),
        "--fail-below",
        "1",
    ])
    .exits(3);
}
