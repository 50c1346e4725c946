"""Files that commands read and write."""

import os
import sys
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from memory.errors import InvalidError
from memory.importing.rows import read_text

Model = TypeVar("Model", bound=BaseModel)


def read_document(path: Path) -> str:
    return sys.stdin.read() if path == Path("-") else read_text(path, fix="Save it as UTF-8")


def read_model(path: Path, model: type[Model], what: str) -> Model:
    try:
        return model.model_validate_json(read_document(path))
    except ValidationError:
        raise InvalidError(f"{path} is not {what}.") from None


def write_new(path: Path, content: bytes) -> None:
    """Readable by its owner alone. An existing file is never replaced."""
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
    except OSError as error:
        raise InvalidError(f"Cannot write {path}: {error.strerror}.") from None
