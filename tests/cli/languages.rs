//! Reports in Russian and Portuguese, and what stays the same in every language.

use crate::support::{Ran, Site, column, fixture, nightly_log};
use gbakmeter::words::Language;

const RATE: [&str; 3] = ["rate", "21GB", "28m40s"];
const ENGLISH: &str = "12.5 MB/s, SLOW (21.0 GB in 28 min 40 s)";
const RUSSIAN: &str = "12,5 МБ/с, МЕДЛЕННО (21,0 ГБ за 28 мин 40 с)";
const PORTUGUESE: &str = "12,5 MB/s, LENTO (21,0 GB em 28 min 40 s)";

/// With no other setting of a language.
fn run_with(site: &Site, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
    let mut command = site.command(arguments);
    for name in [
        "GBAKMETER_LANG",
        "LANGUAGE",
        "LC_ALL",
        "LC_MESSAGES",
        "LANG",
    ] {
        command.env_remove(name);
    }
    command.envs(variables.iter().copied());
    command.output().unwrap().into()
}

fn run_in(site: &Site, language: &str, arguments: &[&str]) -> Ran {
    site.run(&[arguments, &["--lang", language]].concat())
}

#[test]
fn the_option_outranks_the_variable() {
    let site = Site::new();
    let variable = [("GBAKMETER_LANG", "pt_BR")];
    run_with(&site, &variable, &RATE).says(PORTUGUESE);
    run_with(&site, &variable, &[&RATE[..], &["--lang", "RU"]].concat()).says(RUSSIAN);
    run_in(&site, "de", &RATE).exits(2).says("en, pt, ru");
    run_with(&site, &[("GBAKMETER_LANG", "de")], &RATE)
        .exits(0)
        .says("GBAKMETER_LANG=de is ignored");
}

#[test]
#[cfg(unix)]
fn without_either_it_is_the_systems_language() {
    let russian = ("LANG", "ru_RU.UTF-8");
    for (variables, headline) in [
        (vec![], ENGLISH),
        (vec![russian], RUSSIAN),
        (vec![russian, ("GBAKMETER_LANG", "")], RUSSIAN),
        (vec![russian, ("GBAKMETER_LANG", "en")], ENGLISH),
        (vec![russian, ("LC_MESSAGES", "de_DE.UTF-8")], ENGLISH),
        (vec![russian, ("LC_ALL", "pt_BR.UTF-8")], PORTUGUESE),
        (vec![russian, ("LANGUAGE", "pt_BR:pt:en")], PORTUGUESE),
        (vec![russian, ("LANGUAGE", "ru"), ("LC_ALL", "C")], ENGLISH),
        (
            vec![russian, ("LANGUAGE", "ru"), ("LC_ALL", "C.UTF-8")],
            ENGLISH,
        ),
    ] {
        run_with(&Site::new(), &variables, &RATE).says(headline);
    }
}

#[test]
fn what_programs_read_is_the_same_in_every_language() {
    let site = Site::new();
    let history = fixture("format-1/history.jsonl");
    let russian = [("GBAKMETER_LANG", "ru"), ("LANG", "ru_RU.UTF-8")];
    let timeless = |ran: Ran| {
        let is_timed =
            |line: &&str| line.contains("\"created\"") || line.starts_with("gbakmeter_report");
        Vec::from_iter(ran.out.lines().filter(|line| !is_timed(line))).join("\n")
    };
    let formats = ["json", "csv", "nagios", "prometheus", "influx"];
    let analyses = formats.map(|format| vec!["analyze", &history, "-f", format]);
    for arguments in analyses
        .iter()
        .chain(&[vec!["--help"], vec!["run", "--help"]])
    {
        let english = timeless(site.run(arguments));
        assert!(english.len() > 100);
        assert_eq!(timeless(run_with(&site, &russian, arguments)), english);
    }
    run_in(&site, "ru", &[&RATE[..], &["--record", "h.jsonl"]].concat()).says(RUSSIAN);
    assert!(site.read("h.jsonl").contains(ENGLISH));
    run_in(&site, "pt", &["analyze", "h.jsonl"]).says(PORTUGUESE);
}

#[test]
fn counts_take_their_plurals_and_dates_their_order() {
    let site = Site::new();
    for (nights, russian) in [(2, "2 бэкапа;"), (11, "11 бэкапов;"), (21, "21 бэкап;")]
    {
        site.write("x.log", nightly_log("erp", vec![Some(200); nights]));
        run_in(&site, "ru", &["analyze", "x.log"]).says(russian);
    }
    let log = fixture("erp.log");
    run_in(&site, "ru", &["analyze", &log]).says("18.03.2025 скорость скачком упала на 58%");
    run_in(&site, "pt", &["analyze", &log]).says("em 18/03/2025, de 41,7 MB/s para 17,6 MB/s");
}

#[test]
fn an_error_is_quoted_and_its_explanation_translated() {
    let site = Site::new();
    let error = "Your user name and password are not defined.";
    site.write(
        "a.log",
        format!("gbak: ERROR:{error}\ngbak:Exiting before completion due to errors\n"),
    )
    .write("b.zip", "PK\x03\x04 and no more");
    run_in(&site, "ru", &["analyze", "a.log", "b.zip", "-o", "r.json"]);
    for inputs in [&["a.log", "b.zip"][..], &["r.json"]] {
        run_in(&site, "ru", &[&["analyze", "--verbose"], inputs].concat())
            .says(error)
            .says("Сервер не принял имя пользователя или пароль.")
            .says("`--password-file`")
            .says("b.zip: это повреждённый архив zip");
    }
}

#[test]
fn what_the_first_release_stored_is_translated() {
    let site = Site::new();
    let history = fixture("format-1/history.jsonl");
    run_in(&site, "ru", &["analyze", &history])
        .says("gbak завершился, код возврата 1")
        .says("база без имени")
        .says("МЕДЛЕННЫЙ диск 210,8");
    let [before, after] =
        ["before", "after"].map(|name| fixture(&format!("format-1/baselines/{name}")));
    run_in(&site, "pt", &["compare", &before, &after])
        .exits(1)
        .says("escalonador de E/S do banco: none -> mq-deadline");
}

#[test]
fn a_page_names_its_language_and_is_replaced_in_any() {
    let site = Site::new();
    for language in Language::all() {
        for file in ["r.html", "r.md", "r.txt"] {
            run_in(&site, language.code, &[&RATE[..], &["-o", file]].concat()).exits(0);
        }
        let opening = format!("<html lang=\"{}\"", language.code);
        assert!(site.read("r.html").contains(&opening));
    }
}

/// Names, paths and values are ASCII, so in Russian our own English would be all the Latin words that are left.
#[test]
#[cfg_attr(windows, ignore = "slow under Wine, and the same on every system")]
fn no_english_is_left_in_a_russian_page() {
    let english =
        regex::Regex::new(r"\b(the|is|in|on|MB|GB|ms|min|unnamed|true|idle)\b|[0-9]\.[0-9]+%<")
            .unwrap();
    let site = Site::new();
    let checks = crate::support::names_in(fixture("checks").as_ref());
    let checks = checks.iter().map(|name| format!("checks/{name}"));
    for input in checks.chain(["erp.log", "format-1/baselines/before"].map(str::to_owned)) {
        let arguments = ["analyze", &fixture(&input), "-f", "html", "--anonymize"];
        let page = run_in(&site, "ru", &arguments).exits(0).out;
        let body = page.split_once("<body>").unwrap().1;
        assert_eq!(english.find(body).map(|found| &body[found.start()..]), None);
    }
}

#[test]
fn a_russian_page_keeps_its_unit_of_speed_on_one_line() {
    let page = run_in(&Site::new(), "ru", &["rate", "21GB", "18m", "-f", "html"]).out;
    assert!(
        page.contains(r#"19,9 <span class="unit">МБ/с</span>"#),
        "{page}"
    );
}

#[test]
fn our_own_lines_in_a_log_are_read_in_any_language() {
    let lines = [
        format!("gbakmeter: erp.fdb: {ENGLISH}"),
        format!("gbakmeter: erp.fdb: {RUSSIAN}"),
        format!("gbakmeter: erp.fdb: {PORTUGUESE}"),
        "gbakmeter: erp.fdb: СБОЙ, скорость не определена\ngbakmeter: Бэкап завершился сбоем."
            .to_owned(),
    ];
    let mut log = Vec::new();
    for (day, line) in lines.iter().enumerate() {
        // A script on a Russian Windows writes its own lines in code page 866.
        let start = format!(
            "0{}.03.2025 03:00:00 Начало резервного копирования\r\n",
            day + 1
        );
        log.extend_from_slice(&encoding_rs::IBM866.encode(&start).0);
        log.extend_from_slice(format!("{line}\n").as_bytes());
    }
    let backups = &Site::new().write("a.log", log).json(&["analyze", "a.log"])["backups"];
    assert_eq!(column(backups, "status"), "ok ok ok failed");
    assert_eq!(column(backups, "seconds"), "1720 1720 1720 -");
}
