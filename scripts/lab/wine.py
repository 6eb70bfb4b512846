"""The Windows program under Wine, as the lab's user, with the real gbak and isql behind a bridge."""

import os
import secrets
import shutil
from pathlib import Path

from lab import HERE, PORT, USER_ACCOUNT, Lab, Word, call, running

BRIDGE_PORT = PORT + 5


class Wine:
    def __init__(self, lab: Lab, build: Path) -> None:
        """`build` is the folder with gbakmeter.exe and examples/bridged_tool.exe."""
        self.home = lab.home / "wine"
        self.home.mkdir()
        os.chown(self.home, USER_ACCOUNT, USER_ACCOUNT)
        os.environ.update(BRIDGE_PORT=str(BRIDGE_PORT), BRIDGE_KEY=secrets.token_hex(16))
        self.as_user: list[Word] = [*lab.as_user, f"HOME={self.home}", f"WINEPREFIX={self.home}/prefix"]
        self.as_user += ["WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=", "PATH=/usr/bin:/bin"]
        (self.home / "prefix").mkdir()
        os.chown(self.home / "prefix", USER_ACCOUNT, USER_ACCOUNT)
        call(*self.as_user, "wineserver", "--persistent", cwd="/")
        lab.callback(call, *self.as_user, "sh", "-c", "wineserver --kill; wineserver --wait", cwd="/")
        call(*self.as_user, "wineboot", "--init", cwd="/")

        drive = self.home / "prefix/drive_c"
        installed = drive / "Program Files/Firebird/Firebird_3_0"
        installed.mkdir(parents=True)
        for name in ("gbak.exe", "isql.exe"):
            shutil.copy(build / "examples/bridged_tool.exe", installed / name)
        self.gbak = installed / "gbak.exe"
        self.program = Path(shutil.copy(build / "gbakmeter.exe", drive))
        bridge = shutil.copy(HERE / "bridge", self.home)
        lab.enter_context(running(*self.as_user, bridge, cwd="/"))

    def check(self, database: str, folder: Path) -> list[Word]:
        """The command, with the backup folder as a drive of its own."""
        drive = self.home / "prefix/dosdevices/e:"
        drive.unlink(missing_ok=True)
        drive.symlink_to(folder)
        return [*self.as_user, "wine", self.program, "check", database, "E:\\", "-f", "json"]
