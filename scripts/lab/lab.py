"""Disks of known speed, a server under another account, and an unprivileged user to measure them."""

import json
import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SERVER_ACCOUNT = 2001
USER_ACCOUNT = 2002
PORT = 3071
Word = str | Path | int


def call(*command: Word, **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in command], text=True, **{"check": True, **options})


@contextmanager
def running(*command: Word, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Keeps a command, and whatever it starts, going for the length of a `with`."""
    words = [str(word) for word in command]
    options = {"stdout": subprocess.DEVNULL, **options}
    process = subprocess.Popen(words, text=True, start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, 9)
        process.wait()


def make_cold(file: Path) -> None:
    call("sync", file)
    call("dd", f"if={file}", "iflag=nocache", "count=0", "status=none")


def make_warm(file: Path) -> None:
    call("cat", file, stdout=subprocess.DEVNULL)


class Disk:
    def __init__(self, home: Path, stack: ExitStack, read_delay_ms: int = 0, write_delay_ms: int = 0) -> None:
        self.home, self.folder = home, home / "mnt"
        call(HERE / "slow-disk", "up", home, "4G", read_delay_ms, write_delay_ms)
        stack.callback(call, HERE / "slow-disk", "down", home)

    def cap(self, mb_per_s: int | str) -> None:
        call(HERE / "slow-disk", "rate", self.home, mb_per_s)

    def stop_reading_ahead(self) -> None:
        """Then every page is a request of its own, as in a fragmented database."""
        call("blockdev", "--setra", 0, (self.home / "device").read_text().strip())


class Lab(ExitStack):
    """Takes everything down again when its `with` ends."""

    def __init__(self, program: str) -> None:
        super().__init__()
        self.home = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="gbakmeter-lab-")))
        self.home.chmod(0o1777)
        self.program = Path(shutil.copy(shutil.which(program) or program, self.home))
        os.environ.update(ISC_USER="SYSDBA", ISC_PASSWORD=secrets.token_hex(8))
        self.as_user: list[Word] = ["setpriv", "--reuid", USER_ACCOUNT, "--regid", USER_ACCOUNT, "--clear-groups"]
        self.as_user += ["env", f"FIREBIRD_LOCK={self.home}/lock"]

    def disk(self, name: str, read_delay_ms: int = 0, write_delay_ms: int = 0) -> Disk:
        return Disk(self.home / name, self, read_delay_ms, write_delay_ms)

    def start_server(self, port: int = PORT, mode: str = "Super") -> int:
        """Returns its process. Call it after making the disks, so that it stops before they go."""
        home = self.home / f"server-{port}"
        call("env", f"SERVER_MODE={mode}", HERE / "server", "up", home, port, SERVER_ACCOUNT)
        self.callback(call, HERE / "server", "down", home)
        return self.server_process(port)

    def server_process(self, port: int = PORT) -> int:
        return int((self.home / f"server-{port}" / "pid").read_text())

    def database(self, shape: str, megabytes: int) -> Path:
        file = self.home / f"{shape}-{megabytes}.fdb"
        if not file.exists():
            call(HERE / "make-database", file, megabytes, shape)
        return file

    def place(self, master: Path, folder: Path, route: str, name: str = "lab.fdb") -> tuple[Path, str]:
        """Copies a database for one route; returns the file and its connection string."""
        file = folder / name
        file.unlink(missing_ok=True)
        shutil.copy(master, file)
        owner = USER_ACCOUNT if route == "embedded" else SERVER_ACCOUNT
        os.chown(file, owner, owner)
        call("sync", "-f", file)
        return file, str(file) if route == "embedded" else f"localhost/{PORT}:{file}"

    def report(self, *arguments: Word, as_root: bool = False) -> dict[str, Any]:
        output = self.home / "report.json"
        output.unlink(missing_ok=True)
        call(*([] if as_root else self.as_user), self.program, "-o", output, *arguments, cwd=self.home, check=False)
        return dict(json.loads(output.read_text()))
