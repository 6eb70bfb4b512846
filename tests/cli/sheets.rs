use crate::support::{Site, column, fixture, nightly_log};

#[test]
fn sheets_as_people_save_them_give_the_same_speeds() {
    for sheet in [
        "Date,Database,Size (GB),Duration (min)\n2025-03-18,erp,7.5,8\n2025-03-19,erp,15,8\n",
        "Sicherungen\r\n\r\nDATUM;Datenbank;Größe [GB];Dauer\r\n18.03.2025;erp;7,5;0:08:00\r\n;;;\r\n19.03.2025;erp;15;0:08:00\r\nSumme;;22,5;\r\n",
        "date\tdb\tsize\ttime\n3/18/2025\terp\t7.5 GB\t8 min\n3/19/2025\terp\t\"15,360.0 MB\"\t480s\n",
        "StartTime,EndTime,SizeMB,MB/s\n2025-03-18 23:56,2025-03-19 00:04,7680,1\n2025-03-19 02:00,2025-03-19 02:08,15360,1\n",
        "Date;Bytes;Seconds\n45734;8,05306368E+09;4,8E+02\n45735,5;1,610612736E+10;480\n",
        "Дата;Размер, ГБ;Время (мм:сс)\n18.03.25;7,5;8:00\n19.03.25;15;8:00\n",
    ] {
        let backups = &Site::new()
            .write("sheet", sheet)
            .json(&["analyze", "sheet"])["backups"];
        assert_eq!(column(backups, "mb_per_s"), "16 32", "{sheet}");
        assert!(
            column(backups, "started").starts_with("2025-03-18"),
            "{sheet}"
        );
    }
}

#[test]
fn an_ambiguous_cell_is_named_with_its_line_and_the_fix() {
    let site = Site::new();
    site.write("s.csv", "date;size (GB);duration\n\n2025-03-18;10;1:50\n");
    site.run(&["analyze", "s.csv"])
        .exits(2)
        .says("s.csv:3: `1:50` is ambiguous")
        .says("--duration-unit");
    assert_eq!(
        site.json(&["analyze", "s.csv", "--duration-unit", "h"])["backups"][0]["seconds"],
        6600.0
    );
}

#[test]
fn a_failed_row_has_no_speed_however_it_is_marked() {
    for (heading, good, bad) in [
        ("Success", "True", "False"),
        ("Success", "1", "0"),
        ("Exit code", "0", "1"),
        ("Status", "OK, no error", "not ok"),
        ("Статус", "выполнен", "не выполнен"),
        ("Situação", "concluído", "Cancelado"),
        ("Bemerkung", "", "nicht erfolgreich"),
    ] {
        let sheet = format!(
            "Zip size (GB);FBK size (GB);Seconds;{heading}\n1;5;512;{good}\n1;5;60;{bad}\n"
        );
        assert_eq!(
            column(
                &Site::new().write("s", &sheet).json(&["analyze", "s"])["backups"],
                "mb_per_s"
            ),
            "10 -",
            "{sheet}"
        );
    }
}

#[test]
fn a_time_of_day_is_not_taken_for_a_duration() {
    let sheet = "Date,Time,Size (GB)\n2025-03-18,02:00:00,5\n2025-03-19,02:00:01,5\n";
    Site::new()
        .write("s", sheet)
        .run(&["analyze", "s"])
        .exits(2)
        .says("looks like a time of day");
}

#[test]
fn options_name_the_columns_of_another_language() {
    let site = Site::new();
    site.write("s.csv", "Päivä;Koko;Kesto\n18.3.2025;7,5;8\n");
    let columns = [
        "--column",
        "date=Päivä",
        "--column",
        "size=koko",
        "--column",
        "duration=Kesto",
    ];
    let arguments = [
        &[
            "analyze",
            "s.csv",
            "--size-unit",
            "GB",
            "--duration-unit",
            "min",
        ],
        &columns[..],
    ]
    .concat();
    assert_eq!(site.json(&arguments)["backups"][0]["mb_per_s"], 16.0);
}

#[test]
fn our_own_csv_reads_back() {
    let site = Site::new();
    site.write(
        "x.log",
        nightly_log("=erp", [Some(600), Some(700)])
            + "gbak: ERROR:no\ngbak:Exiting before completion due to errors\n",
    );
    site.run(&["analyze", "x.log", "-o", "x.csv"]).exits(0);
    let (first, second) = (
        site.json(&["analyze", "x.log"]),
        site.json(&["analyze", "x.csv"]),
    );
    for field in [
        "source", "status", "basis", "database", "started", "bytes", "seconds", "disk",
    ] {
        assert_eq!(
            column(&first["backups"], field),
            column(&second["backups"], field)
        );
    }
}

#[test]
fn a_report_read_back_from_csv_has_the_same_verdicts() {
    let site = Site::new();
    let unsure = r#"{"backups":[{"source":"a.fbk","status":"ok","basis":"file_times","bytes":9000000000,"seconds":900,
        "notes":[{"code":"assumed_clock"}]}]}"#;
    site.write("unsure.json", unsure);
    let [before, after] =
        ["before", "after"].map(|side| fixture(&format!("format-1/baselines/{side}")));
    let inputs = [
        "logs",
        "diagnoses",
        "benchmarks",
        "format-1/history.jsonl",
        "logs/stat-tdrw-fb5-parallel.log",
    ]
    .map(fixture);
    let mut commands = vec![
        vec!["analyze", "unsure.json"],
        vec!["analyze", &before],
        vec!["compare", &before, &after],
    ];
    commands.extend(inputs.iter().map(|input| vec!["analyze", input]));
    for command in commands {
        let first = site.json(&command);
        let csv = site.run(&[&command[..], &["-f", "csv"]].concat()).out;
        for sheet in [with_semicolons(&csv), csv] {
            let second = site
                .write("r.csv", sheet)
                .run(&["analyze", "r.csv", "-f", "json"])
                .exits(0)
                .json();
            for field in ["headline", "finding", "disk", "outcome", "recommendation"] {
                assert_eq!(
                    first["conclusion"][field], second["conclusion"][field],
                    "{command:?}"
                );
            }
            for field in ["status", "band", "limited_by", "disk", "cache", "error"] {
                assert_eq!(
                    column(&first["backups"], field),
                    column(&second["backups"], field),
                    "{command:?}"
                );
            }
            assert_eq!(
                first["cross_check"]["disk"], second["cross_check"]["disk"],
                "{command:?}"
            );
        }
    }
}

fn with_semicolons(sheet: &str) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(b';')
        .from_writer(Vec::new());
    for row in csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(sheet.as_bytes())
        .records()
    {
        writer.write_record(&row.unwrap()).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}
