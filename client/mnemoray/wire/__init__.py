"""The requests and responses of the HTTP API, shared by the server and the client.

Building all these models takes longer than a call does, so `wire.recall` imports its module when it is first read.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mnemoray.wire import (  # noqa: F401
        backups,
        behaviour,
        entities,
        erasures,
        evidence,
        fields,
        freshness,
        grants,
        identity,
        imports,
        items,
        keys,
        master_key,
        me,
        memories,
        operations,
        people,
        policy,
        prediction,
        recall,
        remember,
        reviews,
        sessions,
        sinks,
        sync,
        tools,
        training,
        vault,
        vectors,
    )
else:

    def __getattr__(name: str) -> ModuleType:
        if not find_spec(f"{__name__}.{name}"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")
