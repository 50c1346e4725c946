"""The record that a running server keeps in its data folder, for the local CLI and for the next start."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil
from pydantic import BaseModel

FILE = "server.json"
FOLDER_PREFIX = "mnemoray-"
KILL_TIMEOUT_S = 10


class Instance(BaseModel):
    url: str
    """Plain HTTP on loopback, for the local CLI."""
    tls_url: str | None = None
    data_dir: Path
    folder: Path
    """Ray's temporary files. It is also the working folder of every process of this instance."""
    session: int
    """The POSIX session of those processes."""

    @classmethod
    def read(cls, data_dir: Path) -> Self | None:
        try:
            return cls.model_validate_json((data_dir / FILE).read_bytes())
        except (OSError, ValueError):
            return None

    def write(self) -> None:
        (self.data_dir / FILE).write_text(self.model_dump_json())

    def processes(self) -> list[psutil.Process]:
        """A session id can be reused, and anyone may enter the folder; only our own processes have both."""
        found = []
        for process in psutil.process_iter():
            with suppress(OSError, psutil.Error):
                ours = os.getsid(process.pid) == self.session and process.cwd().startswith(str(self.folder))
                if ours and process.pid != os.getpid():
                    found.append(process)
        return found

    def end(self) -> None:
        """Kills whatever is left of the instance, and removes its temporary files."""
        deadline = time.monotonic() + KILL_TIMEOUT_S
        while (left := self.processes()) and time.monotonic() < deadline:
            for process in left:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            time.sleep(0.05)
        if self.folder.name.startswith(FOLDER_PREFIX):
            shutil.rmtree(self.folder, ignore_errors=True)
