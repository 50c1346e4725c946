"""Each sub-package declares its own tables, records and jobs, in schema.py, records.py and jobs.py."""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Literal


def declared(name: Literal["schema", "records", "jobs"]) -> list[ModuleType]:
    paths = sorted(Path(__file__).parent.glob(f"*/{name}.py"))
    return [import_module(f"memory.{path.parent.name}.{name}") for path in paths]
