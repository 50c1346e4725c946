"""The files of trained versions, at a path or at any URI that fsspec can open (s3://, gs://, …)."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from fsspec import url_to_fs


def publish(folder: Path, uri: str) -> None:
    for file in folder.rglob("*"):
        if file.is_file():
            write(f"{uri}/{file.relative_to(folder).as_posix()}", file.read_bytes())


@contextmanager
def fetched(uri: str) -> Iterator[Path]:
    """The files in a local folder. No copy outlasts the block, so that deleting a version deletes it everywhere."""
    files, path = url_to_fs(uri)
    if not files.isdir(path):
        raise FileNotFoundError("A version's weights are missing; every node must reach MNEMORAY_ARTIFACTS_URI.")
    if "file" in files.protocol:
        yield Path(path)
        return
    with TemporaryDirectory() as folder:
        files.get(f"{path}/", folder, recursive=True)
        yield Path(folder)


def write(uri: str, data: bytes) -> None:
    """Whole or not at all."""
    files, path = url_to_fs(uri)
    files.makedirs(path.rpartition("/")[0], exist_ok=True)
    files.pipe_file(f"{path}.draft", data)
    files.mv(f"{path}.draft", path)


def read(uri: str) -> bytes | None:
    files, path = url_to_fs(uri)
    return files.cat_file(path) if files.exists(path) else None


def discard(uri: str) -> None:
    files, path = url_to_fs(uri)
    with suppress(FileNotFoundError):
        files.rm(path, recursive=True)
