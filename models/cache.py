"""The folder of prepared models: each entry is built once, by one process, and is there whole or not at all."""

import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

FORMAT = 1
"""Raised when a change to the export makes earlier entries wrong."""


def entry_for(cache: Path, kind: str, model: str) -> Path:
    """Where a model, named as on the hub or by its folder, is kept. A folder whose files change gets a new entry."""
    identity = [str(FORMAT), model]
    if (folder := Path(model)).is_dir():
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        identity += [f"{path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files]
    digest = hashlib.sha256("\n".join(identity).encode()).hexdigest()[:12]
    return cache / kind / f"{re.sub(r'[^A-Za-z0-9_-]', '-', folder.name)}-{digest}"


def built_once(path: Path, build: Callable[[Path], object]) -> Path:
    """Return `path`. If it is missing, `build` first writes a file or folder that is then moved there."""
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f"{path.name}.lock")):
        if not path.exists():
            drafts = path.with_name(f"{path.name}.draft")
            shutil.rmtree(drafts, ignore_errors=True)  # a build that was killed leaves its draft behind
            drafts.mkdir()
            try:
                build(drafts / path.name)
                (drafts / path.name).rename(path)
            finally:
                shutil.rmtree(drafts)
    return path
