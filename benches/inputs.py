"""Made-up inputs of the shapes that sites have."""

import json
import os
import random
import subprocess
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

FIRST_NIGHT = datetime(2015, 1, 1, 4)
SHAPES = ("plain", "statistics", "stamped", "utf-16", "restores")


def routine_lines(size: int) -> list[str]:
    chance, lines, length = random.Random(1), ["starting transaction"], 0
    while length < size:
        table = f"{chance.choice(['ORDER', 'STOCK', 'PROFILE', 'INVOICE'])}_{chance.randrange(10**5)}"
        batch = [f"    writing table {table}", *(f"         writing column FIELD_{n}" for n in range(12))]
        batch += [f"    writing index PK_{table}", f"    writing data for table {table}"]
        batch += [f"{n * 10000} records written" for n in range(1, chance.randrange(2, 40))]
        lines += batch
        length += sum(len(line) + 6 for line in batch)
    return lines


def nights(shape: str, count: int, total_bytes: int) -> Iterator[bytes]:
    """Each night's verbose log, between two stamps. With `restores`, half of it is the restore that follows."""
    tag = {"statistics": "gbak:  812.345  0.002    120      0 ", "stamped": "@T host gbak[41]: gbak:"}.get(shape, "gbak:")
    swell = {"plain": 1, "statistics": 2.05, "stamped": 2.25, "utf-16": 2.05, "restores": 2.1}[shape]
    body = "".join(f"{tag}{line}\n" for line in routine_lines(int(total_bytes / count / swell)))
    restore_body = body.replace("writing", "restoring").replace("written", "restored")
    for night in range(count):
        start = FIRST_NIGHT + timedelta(days=night)
        end = start + timedelta(seconds=800 + night * 7 % 50)
        head = f"{tag}readied database /db/erp.fdb for backup\n{tag}creating file /backup/erp.fbk\n"
        tail = f"{tag}closing file, committing, and finishing. {(20 << 30) + night * 512} bytes written\n"
        gbak = (head + body).replace("@T", start.isoformat()) + tail.replace("@T", end.isoformat())
        text = f"{start} backup started\n{gbak}{end} backup finished\n"
        if shape == "restores":
            text += f"{end} restore started\ngbak:opened file /backup/erp.fbk\n{restore_body}"
            text += f"gbak:finishing, closing, and going home\n{end + timedelta(minutes=40)} restore finished\n"
        yield text.replace("\n", "\r\n").encode("utf-16-le") if shape == "utf-16" else text.encode()


def write_logs(target: Path, shape: str, count: int, total_bytes: int, as_one_file: bool) -> None:
    mark = b"\xff\xfe" if shape == "utf-16" else b""
    target.mkdir()
    if as_one_file:
        with (target / "all.log").open("wb") as file:
            file.write(mark)
            file.writelines(nights(shape, count, total_bytes))
        return
    for number, text in enumerate(nights(shape, count, total_bytes)):
        (target / f"{number:05}.log").write_bytes(mark + text)


SHORT_NIGHTS = {
    "verbose": "{start} backup started\ngbak:readied database /db/erp.fdb for backup\ngbak:creating file /backup/erp.fbk\n"
    "gbak:database /db/erp.fdb has a page size of 8192 bytes.\ngbak:writing tables\n"
    "gbak:closing file, committing, and finishing. {size} bytes written\n{end} backup finished\n",
    "script only": "{start} Starting backup of /db/erp.fdb\n{end} Backup finished, no errors, {size} bytes\n",
    "cp866": "{start} Начало резервного копирования базы erp.fdb\n{end} Резервное копирование завершено без ошибок, {size} байт\n",
    "our own lines": "{start} backup started\ngbakmeter: erp.fdb: 25,6 МБ/с, СРЕДНЕ (20,0 ГБ за 13 мин 20 с)\n",
}


def write_short_nights(target: Path, shape: str, count: int) -> None:
    """Two backups an hour, each in a few lines."""
    with target.open("w", encoding="cp866" if shape == "cp866" else "utf-8") as file:
        for number in range(count):
            start = FIRST_NIGHT + timedelta(minutes=30 * number)
            end = start + timedelta(seconds=800 + number * 7 % 50)
            file.write(SHORT_NIGHTS[shape].format(start=start, end=end, size=(20 << 30) + number * 512))


def write_backup_files(target: Path, count: int) -> None:
    """Sparse files of 1 GB, with a real header and end mark."""
    target.mkdir()
    for night in range(count):
        start = FIRST_NIGHT + timedelta(hours=6 * night)
        with (target / f"{night:05}.fbk").open("wb") as file:
            file.write(b"\0\2\4\n\0\0\0\7\7erp.fdb\1\x18" + start.ctime().encode() + b"\0")
            file.seek((1 << 30) + night * 512 + 500)
            file.write(b"\n" + bytes(11))
        os.utime(file.name, (0, start.timestamp() + 60))


def write_fleet(target: Path, databases: int, count: int) -> None:
    """A sheet and a saved report of the same backups."""
    chance = random.Random(2)
    rows = [
        (f"db{database}.fdb", (FIRST_NIGHT + timedelta(days=night)).isoformat(), (9 << 30) + night * 4096 + database, 300 + night // 900 * 60 + chance.randrange(30))
        for night in range(count)
        for database in range(databases)
    ]
    target.with_suffix(".csv").write_text("database,date,bytes,seconds\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))
    backups = [dict(zip(("database", "started", "bytes", "seconds"), row), source=f"x.log:{line}") for line, row in enumerate(rows)]
    target.with_suffix(".json").write_text(json.dumps({"format": 1, "backups": backups}))


def write_history(path: Path, recorded_run: Path, program: str, count: int) -> None:
    """What `run --record` leaves after many nights of 50 databases, each run with a full timeline and ten tables."""
    subprocess.run([program, "analyze", recorded_run, "--record", path], stdout=subprocess.DEVNULL, check=True)
    report = json.loads(path.read_text())
    backup = report["backups"][0]
    backup["tables"] = [{"name": f"TABLE_{number}", "seconds": 10.5 - number, "records": 123456} for number in range(10)]
    chance = random.Random(12)
    with path.open("w") as file:
        for number in range(count):
            started = datetime(2020, 1, 1, 2) + timedelta(days=number // 50, minutes=number % 50)
            backup.update(database=f"/db/d{number % 50}.fdb", file=f"/backup/d{number % 50}-{started:%Y%m%d}.fbk", started=f"{started.isoformat()}+00:00")
            backup.update(session=f"{number:016x}", bytes=(5 << 30) + number * 512, seconds=200 + chance.random() * 20)
            print(json.dumps(report, separators=(",", ":")), file=file)


def write_servers(target: Path, count: int, nights: int) -> None:
    """A folder with one log for each server, all of one database. Of each 30, some fail, stop, slow down or grow."""
    today = datetime.now().replace(hour=2, minute=0, second=0, microsecond=0)
    for server in range(count):
        chance = random.Random(server)
        size, speed, kind = chance.uniform(5, 90) * 2**30, 8 if server % 30 == 3 else chance.uniform(30, 70), server % 30
        growth = 0.002 if kind == 13 else 0.0002
        text = []
        for days_ago in range(nights, 19 if kind == 5 else 0, -1):
            start = today - timedelta(days=days_ago)
            if kind == 7 and days_ago <= 3:
                text.append(f"{start} backup started\ngbak: ERROR:connection rejected by remote interface\ngbak:Exiting before completion due to errors\n")
                continue
            written = int(size * (1 + growth) ** -days_ago * (0.3 if kind == 17 and days_ago == 1 else 1)) // 512 * 512
            seconds = written / 2**20 / speed * chance.gauss(1, 0.04) * (1.45 if kind == 11 and days_ago <= 12 else 1)
            text.append(SHORT_NIGHTS["verbose"].format(start=start, end=start + timedelta(seconds=int(seconds)), size=written))
        folder = target / f"customer-{server:04}"
        folder.mkdir(parents=True)
        (folder / "backup.log").write_text("".join(text))
