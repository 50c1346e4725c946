"""What a call does, which decides how it may be retried."""

import re
from collections.abc import Mapping
from typing import Any

_POSTS_THAT_READ = re.compile(
    r"/v1/(context|recall|extract|resolve|predict|people/find|entities/compare|vault/open|devices/affinity"
    r"|grants/[^/]+/recall)"
)
_ACT_EACH_TIME = re.compile(r"/v1/(keys|tenants|training/models/[^/]+/rollback)")


def writes(method: str, path: str, body: Mapping[str, Any]) -> bool:
    if path == "/v1/items/batch":
        return any(dict(operation).get("op") == "put" for operation in body["operations"])
    if path == "/v1/tools/call":
        return body["name"] not in ("recall", "context")
    return method != "GET" and not (method == "POST" and _POSTS_THAT_READ.fullmatch(path))


def acts_each_time(method: str, path: str) -> bool:
    """These ignore the Idempotency-Key: a second one would make a second key, or go back a second version."""
    return method == "POST" and bool(_ACT_EACH_TIME.fullmatch(path))
