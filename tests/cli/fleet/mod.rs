//! Many servers in one report.

mod attention;
mod identity;
mod namesakes;
mod restores;
pub mod seeded;

use crate::support::{FORMATS, Site, column};
use seeded::{Fate, write_fleet};
use serde_json::Value;

const LIMITS: [&str; 4] = ["--max-age", "3d", "--window", "2h"];

fn report(site: &Site, arguments: &[&str]) -> Value {
    site.json(&[&["analyze"], arguments, &LIMITS].concat())
}

/// All that is said of a database, but its name and its places in the report.
fn verdict(database: &Value) -> Value {
    let mut verdict = database.clone();
    for field in ["server", "label", "latest"] {
        verdict[field].take();
    }
    for field in ["latest", "last_good"] {
        verdict["restores"][field].take();
    }
    verdict
}

fn verdicts(report: &Value) -> Vec<Value> {
    report["databases"]
        .as_array()
        .unwrap()
        .iter()
        .map(verdict)
        .collect()
}

#[test]
fn each_server_gets_the_verdict_that_it_gets_alone() {
    let site = Site::new();
    let servers = write_fleet(&site, 24);
    let together = report(&site, &["fleet"]);
    assert_eq!(
        report(&site, &["fleet", "--fleet"])["databases"],
        together["databases"]
    );
    assert_eq!(verdicts(&together).len(), servers.len());
    for (name, fate) in servers {
        let folder = format!("fleet/{name}");
        let databases = together["databases"].as_array().unwrap();
        let own = databases
            .iter()
            .find(|database| database["server"] == name)
            .unwrap();
        assert_eq!(
            verdicts(&report(&site, &[&folder])),
            [verdict(own)],
            "{name}"
        );
        let (need, state) = match fate {
            Fate::Failing => (Some("failed"), 2),
            Fate::RestoreFailing => (Some("restore_failed"), 2),
            Fate::Stale => (Some("stale"), 2),
            Fate::Slow => (Some("slow"), 2),
            Fate::Slowing => (Some("slower"), 1),
            Fate::Shrunk => (Some("smaller"), 1),
            Fate::Growing => (Some("window"), 1),
            Fate::Sound => (None, 0),
        };
        assert_eq!(
            own["attention"],
            serde_json::json!(need.as_slice()),
            "{name}"
        );
        site.run(&[&["analyze", &folder, "-f", "nagios"], &LIMITS[..]].concat())
            .exits(state);
    }
}

#[test]
fn the_most_urgent_come_first_and_are_counted_with_no_option() {
    let site = Site::new();
    write_fleet(&site, 8);
    let counts = "1 failed, 1 failed to restore, 1 stale, 1 got smaller, 1 slow, 1 got slower";
    site.run(&["analyze", "fleet"]).exits(0).says(&format!(
        "8 databases on 8 servers: {counts}; worst is erp.fdb on customer-0"
    ));
    site.run(&["analyze", "fleet", "-f", "nagios"])
        .exits(2)
        .says(counts);
    assert_eq!(
        column(&report(&site, &["fleet"])["databases"], "server").replace("customer-", ""),
        "0 3 6 7 1 4 2 5"
    );
}

#[test]
fn every_format_names_the_servers_also_without_their_names() {
    let site = Site::new();
    write_fleet(&site, 3);
    for format in FORMATS {
        let named = site.run(&["analyze", "fleet", "-f", format]).out;
        let nameless = site
            .run(&["analyze", "fleet", "-f", format, "--anonymize"])
            .out;
        for number in 0..3 {
            assert!(named.contains(&format!("customer-{number}")), "{format}");
            assert!(
                nameless.contains(&format!("server-{}", number + 1)),
                "{format}"
            );
        }
        assert!(
            !nameless.contains("customer-") && !nameless.contains("erp"),
            "{nameless}"
        );
    }
}

#[test]
fn a_saved_fleet_reads_back_with_the_same_verdicts() {
    let site = Site::new();
    write_fleet(&site, 8);
    let original = report(&site, &["fleet"]);
    for name in ["saved.json", "saved.csv"] {
        site.run(&["analyze", "fleet", "-o", name]).exits(0);
        assert_eq!(
            report(&site, &[name])["databases"],
            original["databases"],
            "{name}"
        );
        assert_eq!(
            verdicts(&report(&site, &[name, "fleet"])),
            verdicts(&original),
            "{name}"
        );
    }
    site.run(&["analyze", "fleet", "--anonymize", "-o", "nameless.json"])
        .exits(0);
    for nameless in [
        report(&site, &["nameless.json"]),
        report(&site, &["fleet", "--anonymize"]),
    ] {
        for (own, others) in verdicts(&nameless).iter().zip(verdicts(&original)) {
            assert_eq!(
                [&own["attention"], &own["restores"]],
                [&others["attention"], &others["restores"]]
            );
        }
    }
}

#[test]
fn each_row_of_the_page_leads_to_its_history() {
    let site = Site::new();
    write_fleet(&site, 16);
    let page = site.run(&["analyze", "fleet", "-f", "html"]).out;
    let (_, body) = page.split_once("</header>").unwrap();
    assert!(body.starts_with("<section><h2>Databases, the most urgent first"));
    let links: Vec<&str> = body.split("href=\"#database-").skip(1).collect();
    assert_eq!(links.len(), 16);
    for link in links {
        let (number, rest) = link.split_once("\">").unwrap();
        let (server, _) = rest.split_once('<').unwrap();
        assert!(
            body.contains(&format!(
                "id=\"database-{number}\"><h2>erp.fdb on {server} "
            )),
            "{server}"
        );
    }
    assert_eq!(
        body.matches("<figcaption>The time that the backups took")
            .count(),
        16
    );
}

#[test]
fn a_change_is_judged_for_each_server() {
    let site = Site::new();
    seeded::write_server(&site, "fleet/a", Fate::Sound, 1);
    seeded::write_server(&site, "fleet/b", Fate::Slowing, 2);
    let at = seeded::night(10).date().to_string();
    let compare = |options: &[&str]| {
        site.run(&[&["compare", "fleet", "--at", &at], options].concat())
            .exits(1)
    };
    compare(&[]).says("WORSE: erp.fdb on b");
    compare(&["--anonymize"]).says("WORSE: database-1 on server-");
    compare(&["-f", "prometheus"]).says(r#"database="erp.fdb",server="b",verdict="worse""#);
    compare(&["-f", "influx"]).says("metric=backup_mb_per_s,server=b ");
    for saved in ["saved.json", "saved.csv"] {
        compare(&["-o", saved]);
        site.run(&["analyze", saved, "--lang", "ru"])
            .says("erp.fdb на b, МБ/с");
    }
    seeded::write_server(&site, "fleet/c", Fate::Failing, 3);
    site.run(&["compare", "fleet", "--at", &at, "-f", "nagios"])
        .exits(2)
        .says("WORSE: erp.fdb on c");
}
