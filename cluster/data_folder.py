"""One process at a time owns a data folder."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cluster.instance import FILE, Instance
from memory.errors import SetupError


@contextmanager
def own(data_dir: Path) -> Iterator[None]:
    """The system drops the lock when its holder dies. What a killed holder left running is ended first."""
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (data_dir / "server.lock").open("w")
    except OSError as error:
        raise SetupError(f"Cannot use {data_dir} as the data folder: {error.strerror}.") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupError(
                f"The data folder {data_dir} is locked by another Mnemoray; stop it, or choose another with --data-dir."
            ) from None
        # A copy of a live data folder carries the record of a server that is not ours to end.
        if (killed := Instance.read(data_dir)) and killed.data_dir == data_dir.resolve():
            killed.end()
        try:
            yield
        finally:
            (data_dir / FILE).unlink(missing_ok=True)
