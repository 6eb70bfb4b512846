"""Times gbakmeter beside its peers. Each figure is the median of runs that take turns."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs

ROOT = Path(__file__).resolve().parent.parent
FORMATS = ("text", "json", "csv", "markdown", "html", "nagios", "prometheus", "influx")
LANGUAGES = sorted(file.stem for file in (ROOT / "src/words/languages").glob("*.ftl"))
AWK = "awk '/started/ {s = $2} /bytes written/ {b = $(NF - 2)} /finished/ {print $1, s, $2, b}'"


def times_in_turns(commands: list[str | list[str]], runs: int) -> list[list[float]]:
    """A string goes to the shell. Output is read, since grep stops early when it goes nowhere."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(runs + 1):
        for command, own in zip(commands, times):
            start = time.perf_counter()
            with open("output", "wb") as output:
                subprocess.run(command, shell=isinstance(command, str), stdout=output, check=False)
            own.append(time.perf_counter() - start)
    return [own[1:] for own in times]


def race(commands: list[str | list[str]], runs: int = 7) -> list[float]:
    return [statistics.median(own) for own in times_in_turns(commands, runs)]


def peak_mb(*command: str) -> float:
    run = subprocess.run(["/usr/bin/time", "-qf", "%M", *command], capture_output=True, text=True, check=False)
    return int(run.stderr.split()[-1]) / 1024


def expect_speeds(program: str, path: str, count: int) -> None:
    report = json.loads(subprocess.run([program, "analyze", path, "-f", "json"], capture_output=True, check=True).stdout)
    found = sum(backup["mb_per_s"] is not None for backup in report["backups"])
    if found != count:
        sys.exit(f"{path}: {found} speeds, not {count}")


def startup(program: str) -> None:
    samples = ["logs/bat-ptbr-midnight.log", "logs/sheet-ptbr-start-end.csv", "gbak/fb3-plain.fbk", "benchmarks/wrk.txt"]
    for arguments in [["rate", "21GB", "18m"], *(["analyze", f"{ROOT}/fixtures/{name}"] for name in samples)]:
        times = race([[program, *arguments, "-f", form, "--lang", language] for form in FORMATS for language in LANGUAGES], 20)
        print(f"{arguments[0]} {Path(arguments[1]).name:26} {min(times) * 1000:.1f} to {max(times) * 1000:.1f} ms over the formats and languages")


def logs(program: str) -> None:
    cases = [(shape, 3650, one) for shape in inputs.SHAPES for one in (False, True)] + [("plain", 365, True)]
    for shape, count, as_one_file in cases:
        inputs.write_logs(Path("logs"), shape, count, (1 << 30) * count // 3650, as_one_file)
        os.sync()
        expect_speeds(program, "logs", count)
        pattern = "'started|finished|bytes written'" if shape == "stamped" else "'^[0-9]|bytes written'"
        grep = f"iconv -f utf-16 logs/* | LC_ALL=C grep -E {pattern}" if shape == "utf-16" else f"LC_ALL=C grep -hE {pattern} logs/*"
        own, pipeline, limit = race([[program, "analyze", "logs"], f"{grep} | {AWK}", "rg -c 'bytes written' logs"], 3 if shape == "utf-16" else 7)
        size = sum(file.stat().st_size for file in Path("logs").iterdir()) / 2**30
        print(f"{shape:10} {size:.2f} GB in {1 if as_one_file else count:4} files: {own:.3f} s, {peak_mb(program, 'analyze', 'logs'):.0f} MB;", end=" ")
        print(f"grep | awk {pipeline:.3f} s ({pipeline / own:.1f}x); rg -c {limit:.3f} s", flush=True)
        shutil.rmtree("logs")


def million(program: str) -> None:
    for shape in inputs.SHORT_NIGHTS:
        inputs.write_short_nights(Path("million.log"), shape, 1_000_000)
        command = [program, "analyze", "million.log"]
        if "1000000 backups" not in subprocess.run(command, capture_output=True, text=True, check=True).stdout:
            sys.exit(f"{shape}: not all backups were found")
        print(f"a log of a million backups, {shape}: {race([command], 3)[0]:.2f} s, {peak_mb(*command):.0f} MB", flush=True)
    Path("million.log").unlink()


def files(program: str) -> None:
    for count in (1000, 10_000):
        inputs.write_backup_files(Path("files"), count)
        expect_speeds(program, "files", count)
        own, peer = race([[program, "analyze", "files"], "head -qc 128 files/*; stat -c '%s %Y %W' files/*"])
        print(f"{count} .fbk files: {own:.3f} s; head and stat alone {peer:.3f} s ({peer / own:.1f}x)")
        shutil.rmtree("files")


def formats(program: str) -> None:
    inputs.write_fleet(Path("fleet"), 50, 3650)
    for form, seconds in zip(FORMATS, race([[program, "analyze", "fleet.json", "-f", form] for form in FORMATS], 3)):
        print(f"182,500 backups, JSON to {form:10} {seconds:.2f} s")
    for form in ("text", "markdown", "html"):
        times = race([[program, "analyze", "fleet.json", "-f", form, "--lang", language] for language in LANGUAGES], 3)
        print(f"the same to {form:10}", *(f"{language} {seconds:.2f} s" for language, seconds in zip(LANGUAGES, times)))
    sheet, split = race([[program, "analyze", "fleet.csv"], [program, "compare", "fleet.json", "--at", "2020-01-01"]], 3)
    print(f"the same from a sheet {sheet:.2f} s; compare --at {split:.2f} s; {peak_mb(program, 'analyze', 'fleet.json'):.0f} MB")


def fleet(program: str) -> None:
    inputs.write_servers(Path("servers"), 1000, 3 * 365)
    command = [program, "analyze", "servers", "--window", "1h"]
    if "1000 databases on 1000 servers" not in subprocess.run(command, capture_output=True, text=True, check=True).stdout:
        sys.exit("not all servers were told apart")
    for form, seconds in zip(FORMATS, race([[*command, "-f", form] for form in FORMATS], 1)):
        print(f"1,000 servers of three years, logs to {form:10} {seconds:.2f} s, {peak_mb(*command, '-f', form):.0f} MB", flush=True)
    times = race([[*command, "-f", "html", "--lang", language] for language in LANGUAGES], 1)
    print("the same to html", *(f"{language} {seconds:.2f} s" for language, seconds in zip(LANGUAGES, times)))
    shutil.rmtree("servers")


def history(program: str) -> None:
    inputs.write_history(Path("history.jsonl"), ROOT / "fixtures/diagnoses/database-capped-tcp.json", program, 100_000)
    command = [program, "analyze", "history.jsonl", "-f", "nagios"]
    own, peer = race([command, ["jq", "-c", ".backups[0].mb_per_s", "history.jsonl"]], 3)
    size = Path("history.jsonl").stat().st_size / 2**20
    print(f"100,000 recorded runs ({size:.0f} MB) to Nagios: {own:.2f} s, {peak_mb(*command):.0f} MB; jq {peer:.2f} s ({peer / own:.1f}x)")
    Path("history.jsonl").unlink()


def run(program: str) -> None:
    os.environ.update(ISC_USER="SYSDBA", FIREBIRD_LOCK=str(Path("lock").resolve()))

    def commands(database: str, megabytes: int) -> list[str | list[str]]:
        subprocess.run([ROOT / "scripts/lab/make-database", database, str(megabytes), "mixed"], check=True)
        os.sync()
        bare = f"gbak -b -g {database} a.fbk; rm a.fbk"
        return [bare, f"{program} run --embedded {database}", f"{program} run -o report.txt -- {bare}"]

    bare, own, wrapped = race(commands("tiny.fdb", 3), 30)
    print(f"fixed cost: run {(own - bare) * 1000:.0f} ms; run -- gbak {(wrapped - bare) * 1000:.0f} ms")
    # gbak itself varies by more than the cost, so each run is held against its neighbour.
    bare_times, *others = times_in_turns(commands("big.fdb", 1024), 30)
    for name, times in zip(("run", "run -- gbak"), others):
        extras = [seconds / neighbour - 1 for seconds, neighbour in zip(times, bare_times)]
        low, middle, high = statistics.quantiles(extras)
        print(f"1 GB database, gbak {statistics.median(bare_times):.2f} s: {name} {middle:+.1%} (half of the runs {low:+.1%} to {high:+.1%})")
    with subprocess.Popen([program, "run", "--embedded", "big.fdb"], stdout=subprocess.DEVNULL) as process:
        time.sleep(min(bare_times) * 0.7)
        status = dict(line.split(":") for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
        print(f"run's own peak memory: {int(status['VmHWM'].split()[0]) / 1024:.1f} MB")


def main(program: str, *wanted: str) -> None:
    program = str(Path(program).resolve())
    os.environ["GBAKMETER_LANG"] = "en"
    with tempfile.TemporaryDirectory(dir=Path(program).parent) as scratch:
        os.chdir(scratch)
        for part in (startup, logs, million, files, formats, fleet, history, run):
            if not wanted or part.__name__ in wanted:
                part(program)


if __name__ == "__main__":
    main(*sys.argv[1:])
