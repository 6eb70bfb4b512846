use super::lab::{Background, PASSWORD, free_port, small_site};
use crate::support::{Site, column, has_note, names_in, wait_until};

const QUICK: [&str; 6] = ["baseline", "kept", "--repeat", "2", "--pause", "0"];

fn saved(site: &Site) -> Vec<String> {
    names_in(&site.path("kept"))
        .into_iter()
        .map(|name| format!("kept/{name}"))
        .collect()
}

#[test]
#[ignore = "needs Firebird"]
fn a_databases_baseline_holds_runs_raw_output_and_conditions() {
    let site = small_site();
    let report = site.json(&[
        "baseline",
        "kept",
        "--embedded",
        "db.fdb",
        "out",
        "--repeat",
        "1",
        "--cold",
        "--pause",
        "0",
    ]);
    assert_eq!(
        (
            column(&report["backups"], "trial"),
            report["probes"].as_array().unwrap().len()
        ),
        ("repeat".into(), 4)
    );
    assert_eq!(
        report["conditions"][0]["values"]["database page size"],
        "8 KB"
    );
    assert_eq!(
        names_in(&site.path(&saved(&site)[0])),
        ["01-gbak.log", "baseline.json"]
    );
    site.run(&["baseline", "kept", "--embedded", "absent.fdb", "out"])
        .exits(2)
        .says("no baseline was saved");
    assert_eq!(saved(&site).len(), 1);
}

#[test]
#[ignore = "needs sysbench"]
fn a_second_baseline_shows_the_change_and_other_parameters_are_refused() {
    let site = Site::new();
    let sysbench = |option| {
        site.json(
            &[
                &QUICK[..],
                &["--", "sysbench", "cpu", "--time=1", option, "run"],
            ]
            .concat(),
        )
    };
    assert!(has_note(
        &sysbench("--threads=1")["benchmarks"][0],
        "short_run"
    ));
    assert_eq!(
        sysbench("--threads=2")["comparisons"][0]["metric"],
        "events_per_s"
    );
    site.run(&["compare", &saved(&site)[0], &saved(&site)[1]])
        .exits(3)
        .says("number of threads: 2")
        .says("command:");
}

#[test]
#[ignore = "needs wrk and Python"]
fn wrk_runs_with_errors_are_not_counted_and_passwords_not_saved() {
    let (site, port) = (Site::new(), free_port().to_string());
    let mut server = site.program(
        "python3",
        &["-m", "http.server", "--bind", "127.0.0.1", &port],
    );
    let _server = Background(server.stderr(std::process::Stdio::null()).spawn().unwrap());
    wait_until("the server listens", || {
        std::net::TcpStream::connect(format!("127.0.0.1:{port}")).is_ok()
    });
    let wrk = |page: &str| {
        site.run(
            &[
                &QUICK[..],
                &[
                    "--",
                    "wrk",
                    "-t1",
                    "-c1",
                    "-d1s",
                    "--latency",
                    &format!("http://me:{PASSWORD}@127.0.0.1:{port}/{page}"),
                ],
            ]
            .concat(),
        )
    };
    wrk("absent").exits(2).says("Non-2xx");
    wrk("").exits(0).says("p99 latency, ms");
    let folder = &saved(&site)[0];
    assert!(
        names_in(&site.path(folder))
            .iter()
            .all(|name| !site.read(&format!("{folder}/{name}")).contains(PASSWORD))
    );
}

#[test]
#[ignore = "needs Firebird and fio"]
fn fio_is_never_handed_a_database() {
    let site = small_site();
    site.write("job", "[a]\ndirectory=.\nfilename = db.fdb\n");
    for job in [
        &["--name=a", "--filename=db.fdb"][..],
        &["--name=a", "--filename", "x:db.fdb"],
        &["job"],
    ] {
        site.run(&[&QUICK[..], &["--", "fio"], job].concat())
            .exits(2)
            .says("is a database");
    }
    site.run(
        &[
            &QUICK[..],
            &[
                "--",
                "fio",
                "--name=a",
                "--size=4m",
                "--rw=randread",
                "--direct=1",
            ],
        ]
        .concat(),
    )
    .exits(0)
    .says("random read IOPS");
}
