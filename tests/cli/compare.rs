use crate::support::{Site, column, fixture, nightly_log};

/// Real wrk output, with its rate replaced.
fn wrk_runs(site: &Site, folder: &str, rates: [f64; 3]) {
    let real = std::fs::read_to_string(fixture("benchmarks/wrk.txt")).unwrap();
    let line = real
        .lines()
        .find(|line| line.starts_with("Requests/sec"))
        .unwrap();
    for (number, rate) in rates.into_iter().enumerate() {
        site.write(
            &format!("{folder}/{number}.txt"),
            real.replace(line, &format!("Requests/sec: {rate:.2}")),
        );
    }
}

#[test]
fn the_worked_example_is_the_same_and_12_percent_down_is_worse() {
    let (site, before) = (Site::new(), [80291.0, 79800.0, 80450.0]);
    wrk_runs(&site, "before", before);
    wrk_runs(&site, "after", [76500.0, 76100.0, 76300.0]);
    wrk_runs(&site, "slower", before.map(|rate| rate * 0.88));
    site.run(&["compare", "before", "after"])
        .exits(0)
        .says("SAME: requests/s -4.8%")
        .says("Keep the change");
    site.run(&["compare", "before", "slower"])
        .exits(1)
        .says("WORSE")
        .says("Investigate");
    site.run(&["compare", "before", "slower", "--tolerance", "15"])
        .exits(0);
    site.run(&["compare", "before/0.txt", "slower"])
        .exits(3)
        .says("2 runs more");
}

#[test]
fn a_history_is_split_at_a_date() {
    let site = Site::new();
    site.write(
        "x.log",
        nightly_log(
            "erp",
            (0..20).map(|night| Some(if night < 10 { 400 } else { 600 } + night % 3)),
        ),
    );
    site.run(&["compare", "x.log", "--at", "2025-01-11"])
        .exits(1)
        .says("Roll back");
    site.run(&["compare", "x.log", "--at", "2026-01-01"])
        .exits(2)
        .says("no dated result after");
}

#[test]
fn backups_that_now_fail_are_worse_however_fast_the_rest() {
    let row = |day| {
        format!(
            "2025-03-{day},5,60,{}\n",
            if day > 24 { "failed" } else { "ok" }
        )
    };
    let sheet = format!(
        "date,GB,seconds,status\n{}",
        (10..30).map(row).collect::<String>()
    );
    Site::new()
        .write("s", sheet)
        .run(&["compare", "s", "--at", "2025-03-20"])
        .exits(1)
        .says("50% of the backups");
}

#[test]
fn unlike_things_are_not_compared_silently() {
    let site = Site::new();
    site.write("erp.log", nightly_log("erp", [Some(400); 3]))
        .write("crm.log", nightly_log("crm", [Some(800); 3]));
    site.run(&["compare", "erp.log", "crm.log"])
        .exits(3)
        .says("different databases");
    let [cold, warm] = ["database-capped-tcp", "starved-tcp"]
        .map(|name| fixture(&format!("diagnoses/{name}.json")));
    site.run(&["compare", &cold, &warm])
        .exits(3)
        .says("the cache differs: cold before, warm after");
}

#[test]
fn real_sysbench_output_is_read_and_failed_runs_are_not() {
    let report = Site::new().json(&["analyze", &fixture("benchmarks")]);
    assert_eq!(
        column(&report["benchmarks"], "tool"),
        "sysbench cpu sysbench memory sysbench oltp wrk"
    );
    assert_eq!(
        column(&report["benchmarks"][2]["readings"], "metric"),
        "transactions_per_s queries_per_s oltp_p95_latency_ms"
    );
    assert_eq!(column(&report["notes"], "code"), "failed_run");
}
