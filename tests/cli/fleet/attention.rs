//! Falls, small backups, staleness and the window.

use super::seeded::{DATABASE, backup, night};
use crate::support::{Ran, Site};
use chrono::{Datelike, TimeDelta};

/// `of_night` gives the GB and the MB/s, by the days ago.
fn log(database: &str, days: i64, of_night: impl Fn(i64) -> Option<(f64, f64)>) -> String {
    let line = |day| {
        let (gigabytes, speed) = of_night(day)?;
        let seconds = gigabytes * 1024.0 / speed * (1.0 + (day * 7 % 5) as f64 / 100.0);
        Some(backup(
            night(day),
            database,
            (gigabytes * 1024.0) as u64 * (1 << 20),
            seconds as i64,
        ))
    };
    (1..=days).rev().filter_map(line).collect()
}

fn analyzed(text: &str, options: &[&str]) -> Ran {
    Site::new()
        .write("x.log", text)
        .run(&[&["analyze", "x.log"], options].concat())
}

fn nagios(text: &str) -> Ran {
    analyzed(text, &["-f", "nagios"])
}

#[test]
fn a_lasting_fall_is_a_warning_at_any_speed() {
    let slow_between = |days: std::ops::Range<i64>, speed| {
        log(DATABASE, 90, |day| {
            Some((20.0, if days.contains(&day) { speed } else { 49.0 }))
        })
    };
    let fallen = slow_between(1..11, 22.0);
    nagios(&fallen).exits(1).says("55% slower");
    analyzed(&fallen, &[])
        .says("erp.fdb: 55% slower;")
        .says("Speed fell 55% in one step");
    for (days, speed) in [(1..3, 22.0), (1..11, 42.0), (1..40, 22.0), (3..15, 22.0)] {
        nagios(&slow_between(days, speed)).exits(0);
    }
    let in_two_steps = log(DATABASE, 90, |day| {
        Some((20.0, [34.0, 41.0, 49.0][(day as usize / 12).min(2)]))
    });
    analyzed(&in_two_steps, &[]).says("Speed fell 31% in the last 30 days");
}

#[test]
fn the_daily_rhythm_of_an_hourly_job_is_no_fall() {
    let of_hour = |hour: i64| {
        backup(
            night(20) + TimeDelta::hours(hour),
            DATABASE,
            10 << 30,
            if hour % 24 < 10 { 200 } else { 400 } + hour % 7,
        )
    };
    nagios(&(0..19 * 24 - 5).map(of_hour).collect::<String>()).exits(0);
}

#[test]
fn a_backup_of_under_half_its_usual_size_is_a_warning_unless_that_is_routine() {
    let small_on = |days: &[i64], size| {
        log(DATABASE, 40, |day| {
            Some((if days.contains(&day) { size } else { 20.0 }, 49.0))
        })
    };
    nagios(&small_on(&[1], 9.0))
        .exits(1)
        .says("only 9.0 GB of 20.0 GB");
    analyzed(&small_on(&[1, 2], 9.0), &[])
        .says("has only 9.0 GB, where 20.0 GB is usual")
        .says("Keep the older backups");
    for (days, size) in [(&[1][..], 11.0), (&[2], 9.0), (&[1, 8, 15, 22], 9.0)] {
        nagios(&small_on(days, size)).exits(0);
    }
}

#[test]
fn a_database_is_stale_when_others_went_on_past_its_own_schedule() {
    let beside_a_nightly = |has_backup: fn(i64) -> bool| {
        let other = log("/db/crm.fdb", 200, |day| {
            has_backup(day).then_some((10.0, 49.0))
        });
        let site = Site::new();
        site.write("erp.log", log(DATABASE, 200, |_| Some((20.0, 49.0))))
            .write("crm.log", other);
        site.run(&["analyze", ".", "-f", "nagios"])
    };
    beside_a_nightly(|day| day > 19)
        .exits(2)
        .says("crm.fdb: STALE, 19 days old");
    beside_a_nightly(|day| day > 2).exits(0);
    beside_a_nightly(|day| day % 7 == 0).exits(0);
    beside_a_nightly(|day| day % 7 == 0 && day > 7).exits(2);
    beside_a_nightly(|day| night(day).weekday().number_from_monday() < 6).exits(0);
    // A backup by hand has no schedule, and after months a database is no longer in use.
    beside_a_nightly(|day| day == 30).exits(0);
    beside_a_nightly(|day| day > 100).exits(0);
}

fn with_window(text: &str, window: &str) -> serde_json::Value {
    analyzed(text, &["--window", window, "-f", "json"]).json()["databases"][0].take()
}

#[test]
fn the_window_gets_a_date_a_range_and_a_cause() {
    // Both reach 6 hours 100 days from now.
    let limit = 6.0 * 3600.0 * 50.0 / 1024.0 / 1.02;
    let growing = log(DATABASE, 200, |day| {
        Some((limit - (100 + day) as f64, 50.0))
    });
    let slowing = log(DATABASE, 200, |day| {
        Some((limit, 50.0 + (100 + day) as f64 / 10.0))
    });
    for (text, cause) in [(&growing, "growth"), (&slowing, "slowing")] {
        let database = with_window(text, "6h");
        let date = |value: &serde_json::Value| {
            value
                .as_str()
                .unwrap()
                .parse::<chrono::NaiveDate>()
                .unwrap()
        };
        let (truth, range) = (night(-100).date(), &database["window"]["range"]);
        assert!(
            (date(&database["outgrows_window"]) - truth)
                .num_days()
                .abs()
                <= 7,
            "{database}"
        );
        assert!(
            (date(&range[0])..=date(&range[1])).contains(&truth),
            "{database}"
        );
        assert_eq!(database["window"]["cause"], cause);
        analyzed(text, &["--window", "6h"])
            .says("will take more than 6 h from about")
            .says(&format!("The cause is {cause}"));
    }
    analyzed(&growing, &["--window", "6h", "-f", "nagios"]).exits(0);
    analyzed(&growing, &["--window", "5h40m", "-f", "nagios"])
        .exits(1)
        .says("window ends");
    analyzed(&growing, &["--window", "5h"])
        .says("usually takes more than 5 h")
        .says("The cause is growth");
}

#[test]
fn a_history_that_cannot_support_a_date_gets_none() {
    let steady = log(DATABASE, 200, |_| Some((900.0, 50.0)));
    let short = log(DATABASE, 14, |day| Some((900.0 - 10.0 * day as f64, 50.0)));
    let one_step = log(DATABASE, 200, |day| {
        Some((900.0, if day > 60 { 70.0 } else { 50.0 }))
    });
    let one_long_night = log(DATABASE, 200, |day| {
        Some((900.0, if day > 1 { 50.0 } else { 30.0 }))
    });
    let far_off = log(DATABASE, 40, |day| Some((100.0 - day as f64, 50.0)));
    for text in [steady, short, one_step, one_long_night, far_off] {
        assert!(with_window(&text, "6h")["outgrows_window"].is_null());
        analyzed(&text, &["--window", "6h"]).says("No forecast for 6 h");
    }
}

#[test]
fn overruns_are_counted_and_weekly_ones_are_a_warning() {
    let long_on = |is_long: fn(i64) -> bool| {
        log(DATABASE, 90, |day| {
            Some((500.0, if is_long(day) { 21.0 } else { 50.0 }))
        })
    };
    let options = ["--window", "6h", "-f", "nagios"];
    analyzed(&long_on(|day| day % 7 == 2), &options)
        .exits(1)
        .says("over its window 5 times");
    analyzed(&long_on(|day| day == 1), &options)
        .exits(0)
        .says("over its window once");
    analyzed(&long_on(|day| day == 1), &options[..2]).says("one backup took more than 6 h");
    analyzed("", &["--window", "6"]).exits(2).says("unit");
}

#[test]
fn the_end_of_a_short_rise_and_a_moved_database_are_no_cause_for_alarm() {
    nagios(&log(DATABASE, 120, |day| {
        Some((20.0, if (8..13).contains(&day) { 150.0 } else { 80.0 }))
    }))
    .exits(0);
    let during = |database, days: std::ops::Range<i64>| {
        log(database, 60, |day| {
            days.contains(&day).then_some((20.0, 49.0))
        })
    };
    for moved in ["/ssd/erp.fdb", "production"] {
        nagios(&(during(DATABASE, 20..61) + &during(moved, 1..20))).exits(0);
    }
}

#[test]
fn a_date_in_the_future_hides_no_failure() {
    let future = backup(night(-400), DATABASE, 20 << 30, 400);
    nagios(
        &(log(DATABASE, 9, |_| Some((20.0, 49.0))) + &future + &super::seeded::failure(night(0))),
    )
    .exits(2);
}
