"""Files that commands read and write."""

import os
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from memory.errors import InvalidError

Model = TypeVar("Model", bound=BaseModel)


def read_model(path: Path, model: type[Model], what: str) -> Model:
    try:
        return model.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError:
        raise InvalidError(f"{path} is not {what}.") from None


def write_new(path: Path, content: bytes) -> None:
    """Readable by its owner alone. An existing file is never replaced."""
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
    except OSError as error:
        raise InvalidError(f"Cannot write {path}: {error.strerror}.") from None
