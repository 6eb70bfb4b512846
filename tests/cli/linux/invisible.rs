//! A wrapped command makes the same files and output, and ends in the same way, as a bare one.

use super::lab::*;
use crate::support::{PROGRAM, Site, names_in, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Output};

/// Bash scripts, run in `out`. `$W` is the wrapper or nothing, and `$DB` goes through a server.
const SHAPES: &[&str] = &[
    // Plain forms
    "$W gbak -b -g ../db.fdb a.fbk",
    "$W gbak ../db.fdb a.fbk",
    "$W gbak -B -V ../db.fdb a.fbk",
    "$W gbak -b -v -y log ../db.fdb a.fbk",
    "$W gbak -b -v -y suppress ../db.fdb a.fbk",
    "$W gbak -b -m ../db.fdb a.fbk",
    "$W gbak -b -verbint 5000 ../db.fdb a.fbk",
    "$W gbak -b ../db.fdb 1.fbk 1m 2.fbk 1g 3.fbk",
    "$W gbak -b ../db.fdb 'a b.fbk'",
    "$W gbak -b ../db.fdb $'\\xff.fbk'",
    "$W gbak -b ../db.fdb /dev/null",
    "echo old > a.fbk; $W gbak -b ../db.fdb a.fbk",
    "umask 077; $W gbak -b ../db.fdb a.fbk",
    "$W gbak -b -g $DB a.fbk",
    "$W gbak -b -g -v -se $SE $FILE $PWD/a.fbk",
    "$W gbak -b -g -se $SE $FILE stdout > a.fbk",
    "echo $ISC_PASSWORD | (unset ISC_PASSWORD; $W gbak -b -fe stdin $DB a.fbk)",
    "gbak -b ../db.fdb stdout | $W gbak -c stdin /dev/null/restored",
    "$W gbak -z",
    // The backup on standard output
    "$W gbak -b ../db.fdb stdout > a.fbk",
    "$W gbak -b ../db.fdb stdout > a.fbk 2>&1",
    "$W gbak -b ../db.fdb stdout 2>&1 | cat > a.fbk",
    "$W sh -c 'gbak -b ../db.fdb stdout' 2>&1 | cat > a.fbk",
    "$W gbak -b -v ../db.fdb stdout | cat > a.fbk",
    "$W gbak -b ../db.fdb /dev/stdout | cat > a.fbk",
    "echo old > a.fbk; $W gbak -b ../db.fdb stdout >> a.fbk",
    "mkfifo ../p; cat ../p > a.fbk & $W gbak -b ../db.fdb ../p; echo $?; wait; rm -f ../p",
    // Readers that die, and outputs that are full or closed
    "$W gbak -b ../db.fdb stdout | head -c 1000000 > a.fbk",
    "$W gbak -b $DB stdout | head -c $(($(gbak -b $DB stdout | wc -c) - 600000)) > a.fbk",
    "trap '' PIPE; $W gbak -b ../db.fdb stdout | head -c 100000 > a.fbk",
    "exec 5> >(:); wait $!; $W gbak -b -v ../db.fdb a.fbk >&5",
    "exec 5> >(:); wait $!; $W gbak -b ../db.fdb a.fbk 2>&5",
    "exec 5> >(:); wait $!; $W gbak -b absent.fdb a.fbk 2>&5",
    "exec 5> >(:); wait $!; $W gbak -b -v ../db.fdb stdout 2>&5 > a.fbk",
    "exec 5> >(:); wait $!; $W true 2>&5",
    "$W gbak -b ../db.fdb stdout > /dev/full",
    "$W gbak -b -v ../db.fdb a.fbk > /dev/full",
    "$W gbak -b ../db.fdb a.fbk 2> /dev/full",
    "$W gbak -b absent.fdb a.fbk 2> /dev/full",
    "$W gbak -b $DB stdout >&-",
    "$W gbak -b $DB a.fbk >&- 2>&- <&-",
    "$W sh -c 'ls /proc/$$/fd > open' >&- <&-",
    // Failures
    "$W gbak -b absent.fdb a.fbk",
    "$W gbak -b absent.fdb a.fbk 2> log",
    "$W gbak -b -v absent.fdb a.fbk 2>&1 | cat",
    "$W gbak -b -v ../db.fdb absent/a.fbk 2>&1 | cat",
    "touch log; $W gbak -b -y log ../db.fdb a.fbk",
    "$W gbak -b --password X ../db.fdb a.fbk",
    "$W gbak -b ../db.fdb",
    "ISC_PASSWORD=wrong $W gbak -b $DB a.fbk",
    "$W ./absent/gbak -b ../db.fdb a.fbk 2> /dev/null",
    "touch gbak; $W ./gbak -b ../db.fdb a.fbk 2> /dev/null",
    "printf 'kill -SEGV $$' > gbak; chmod +x gbak; exec 2> /dev/null; $W ./gbak -b ../db.fdb a.fbk",
    // Launchers
    "$W nice ionice -c3 gbak -b ../db.fdb a.fbk",
    "$W env A=1 timeout 60 gbak -b ../db.fdb a.fbk",
    "$W flock gbak.lock gbak -b ../db.fdb a.fbk",
    "flock lock $W flock -n -E 0 lock gbak -b ../db.fdb a.fbk",
    "$W sh -c 'exec gbak -b ../db.fdb a.fbk'",
    "$W sh -c 'exit 7'",
    // Limits, and what a process inherits
    "ulimit -f 100; exec 2> /dev/null; $W gbak -b $DB a.fbk",
    "ulimit -f 0; $W gbak -b $DB /dev/null",
    "ulimit -n 12; $W gbak -b $DB a.fbk",
    "$LIMITED=1 $W gbak -b $DB a.fbk",
    "$LIMITED=2 $W gbak -b $DB a.fbk",
    "$LIMITED=3 $W gbak -b $DB a.fbk",
    "$LIMITED=5 $W gbak -b $DB a.fbk",
    "trap '' HUP INT PIPE; $W $SPY -b db a.fbk",
    "env --ignore-signal=CHLD --block-signal=USR1 $W $SPY -b db a.fbk",
    "$W $SPY -b db a.fbk 7< /dev/null",
    // The report has nowhere to go
    "${W/--record ..\\/history/--record absent/history} gbak -b ../db.fdb a.fbk",
    "${W/--record ..\\/history/-o a.fbk} gbak -b absent.fdb a.fbk",
    "${W/--record ..\\/history/--record log} gbak -b -y log ../db.fdb a.fbk",
    "${W/--record ..\\/history/--fail-below 1000000} gbak -b ../db.fdb a.fbk",
];

/// Shows what it has inherited.
const SPY: &str = "#!/usr/bin/env python3
import os
print([line for line in open('/proc/self/status') if line.startswith(('SigBlk', 'SigIgn', 'Umask'))])
print(os.listdir('/proc/self/fd'), sorted(set(os.environ) - {'W'}), os.getpgid(0) == os.getpgid(os.getppid()))
";

/// Everything that a script could tell a run by, but for the wrapper's own lines on standard error.
#[derive(Debug, PartialEq)]
struct Trace {
    ending: (Option<i32>, Option<i32>),
    out: String,
    err: Vec<String>,
    files: Vec<(String, u32, u64, Option<String>)>,
}

fn without_our_lines(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text);
    text.lines()
        .filter(|line| !line.starts_with("gbakmeter"))
        .map(str::to_owned)
        .collect()
}

fn trace(site: &Site, output: &Output) -> Trace {
    let mut files = Vec::new();
    for entry in site.path("out").read_dir().unwrap().map(Result::unwrap) {
        let (content, metadata) = (
            std::fs::read(entry.path()).unwrap(),
            entry.metadata().unwrap(),
        );
        let mode = std::os::unix::fs::MetadataExt::mode(&metadata);
        let name = entry.file_name().to_string_lossy().into_owned();
        // A backup holds its date, so only its size can be equal.
        files.push(match name.ends_with(".fbk") {
            true => (name, mode, metadata.len(), None),
            false => (name, mode, 0, Some(without_our_lines(&content).join("\n"))),
        });
        std::fs::remove_file(entry.path()).unwrap();
    }
    files.sort();
    Trace {
        ending: (output.status.code(), output.status.signal()),
        out: without_our_lines(&output.stdout).join("\n"),
        err: without_our_lines(&output.stderr),
        files,
    }
}

#[test]
#[ignore = "needs Firebird and root"]
fn no_command_shape_tells_wrapped_from_bare() {
    let site = small_site();
    let server = Server::start(&site);
    site.write("gbak-spy", SPY);
    std::fs::copy(PROGRAM, site.path("gbakmeter")).unwrap();
    give(&site.path("gbak-spy"), 0, 0o755);
    give(&site.path("out"), 0, 0o777);
    let wrapper = format!(
        "{} run -o /dev/null --record ../history --",
        site.path("gbakmeter").display()
    );
    let mut differences = Vec::new();
    for shape in SHAPES {
        let [bare, wrapped] = ["", &wrapper].map(|wrapper| {
            let wrapper = if shape.contains("/-o ") {
                wrapper.replace("-o /dev/null ", "")
            } else {
                wrapper.to_owned()
            };
            let script = format!("cd out; {shape}; echo \"${{PIPESTATUS[@]}}\"");
            let mut command = server.client("setsid", &["-w", "bash", "-c", &script]);
            command.env("W", wrapper).env("DB", &server.database).env("FILE", site.path("db.fdb"));
            command
                .env("SE", format!("localhost/{}:service_mgr", server.port))
                .env("SPY", site.path("gbak-spy"));
            command.env(
                "LIMITED",
                "setpriv --reuid 2009 --regid 2009 --clear-groups env FIREBIRD_LOCK=/tmp prlimit --nproc",
            );
            wait_until("the server has let go of the file", || {
                ran(&mut site.program("flock", &["-n", "db.fdb", "true"])).code == Some(0)
            });
            trace(&site, &command.output().unwrap())
        });
        if bare != wrapped {
            differences.push(format!("{shape}\n   bare: {bare:?}\nwrapped: {wrapped:?}"));
        }
    }
    assert!(
        SHAPES.len() >= 50 && differences.is_empty(),
        "{}",
        differences.join("\n\n")
    );
}

/// The process of this name that descends from `ancestor` or is it.
fn process_named(name: &str, ancestor: &Child) -> Pid {
    let children =
        std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", ancestor.id())).unwrap();
    let has_name = |id: &&str| {
        std::fs::read_to_string(format!("/proc/{id}/comm"))
            .unwrap()
            .trim()
            == name
    };
    let own = ancestor.id().to_string();
    Pid::from_raw(
        children
            .split_whitespace()
            .chain([own.as_str()])
            .find(has_name)
            .unwrap()
            .parse()
            .unwrap(),
    )
    .unwrap()
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_signal_to_either_process_does_what_it_does_to_bare_gbak() {
    let site = large_site();
    let server = Server::start(&site);
    let gbak = ["gbak", "-b", "-g", &server.database, "out/a.fbk"];
    let run = |is_wrapped: bool, to_gbak: bool, stop: Signal| {
        let mut command = if is_wrapped {
            server.command(&["run", "-o", "/dev/null", "--"])
        } else {
            server.client("env", &[])
        };
        let child = command.args(gbak).spawn().unwrap();
        wait_until("gbak writes", || {
            site.path("out/a.fbk")
                .metadata()
                .is_ok_and(|file| file.len() > 0)
        });
        kill_process(
            if to_gbak {
                process_named("gbak", &child)
            } else {
                Pid::from_child(&child)
            },
            stop,
        )
        .unwrap();
        let trace = trace(&site, &child.wait_with_output().unwrap());
        // How far it had got, and in which call it was stopped, is chance.
        (trace.ending, trace.files.len())
    };
    for stop in [
        Signal::HUP,
        Signal::QUIT,
        Signal::USR1,
        Signal::ALARM,
        Signal::PIPE,
    ] {
        let bare = run(false, true, stop);
        assert_eq!(
            [run(true, true, stop), run(true, false, stop)],
            [bare; 2],
            "{stop:?}"
        );
    }
    assert_eq!(
        run(true, true, Signal::KILL),
        run(false, true, Signal::KILL)
    );

    // gbak carries on after some of these, by chance. This one shows that each arrives, once.
    let script = "#!/bin/bash\ntrap 'echo INT' INT; trap 'echo TERM' TERM; touch ready; until [ -e done ]; do sleep 0.1; done";
    give(
        &site.write("gbak-traps", script).path("gbak-traps"),
        0,
        0o755,
    );
    // Tests that were started in the background inherit an ignored INT, which bash cannot trap.
    let child = site
        .program("env", &["--default-signal=INT", PROGRAM])
        .args(["run", "--", "./gbak-traps", "-b", "db.fdb", "a.fbk"])
        .spawn()
        .unwrap();
    wait_until("the traps are set", || site.path("ready").exists());
    for stop in [Signal::INT, Signal::TERM] {
        signal(&child, stop);
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    site.write("done", "");
    assert_eq!(child.wait_with_output().unwrap().stdout, b"INT\nTERM\n");
}

#[test]
#[ignore = "needs Firebird"]
fn the_backup_and_its_errors_outlive_the_wrapper() {
    let site = large_site();
    for script in [
        "exec $W gbak -b -g -v db.fdb out/a.fbk",
        "exec $W gbak -b -g db.fdb stdout > >(cat > out/a.fbk)",
        "trap '' XFSZ; ulimit -f 90000; exec setsid $W gbak -b -g db.fdb out/a.fbk",
    ] {
        let start = |wrapper: &str| {
            site.program("bash", &["-c", script])
                .env("W", wrapper)
                .spawn()
                .unwrap()
        };
        let bare = trace(&site, &start("").wait_with_output().unwrap());
        for (victim, stop) in [
            ("wrapper", Signal::KILL),
            ("courier", Signal::KILL),
            ("wrapper", Signal::STOP),
        ] {
            let child = start(&format!("{PROGRAM} run -o /dev/null --"));
            wait_for_gbak(&site);
            let process = if victim == "wrapper" {
                Pid::from_child(&child)
            } else {
                process_named("gbakmeter", &child)
            };
            kill_process(process, stop).unwrap();
            if stop == Signal::STOP {
                wait_until("gbak has ended", || {
                    !processes_of(&site)
                        .iter()
                        .any(|line| line.starts_with("gbak "))
                });
                signal(&child, Signal::CONT);
            }
            let mut wrapped = trace(&site, &child.wait_with_output().unwrap());
            if (victim, stop) == ("wrapper", Signal::KILL) {
                wrapped.ending = bare.ending;
            }
            assert_eq!(wrapped, bare, "{script}: {stop:?} to the {victim}");
        }
    }
    assert_eq!(names_in(&site.path("out")), [""; 0]);
}
