"""Asks the business system which entities some users have."""

import json
from collections.abc import Sequence

import httpx
from pydantic import BaseModel, ValidationError
from standardwebhooks.webhooks import Webhook

from memory.entities.sync.mapping import Upstream
from memory.errors import UnavailableError
from memory.records import new_id
from memory.writing.business import signed_headers
from mnemoray.wire.entities import Hash, State, state_hash
from mnemoray.wire.fields import Id, Ids

MAX_ANSWER_BYTES = 64 << 20
TIMEOUT_S = 30


class Listed(BaseModel):
    type: Id
    id: Id
    state_hash: Hash | None = None
    state: State | None = None
    aliases: Ids | None = None

    def hash(self) -> str | None:
        return self.state_hash if self.state is None else state_hash(self.state)


class _User(BaseModel):
    user_id: Id
    entities: list[Listed]


class _Answer(BaseModel):
    users: list[_User]


def ask(
    http: httpx.Client, upstream: Upstream, user_ids: Sequence[str], *, states: bool
) -> dict[str, dict[tuple[str, str], Listed]]:
    """A user whom the answer leaves out is unknown, not empty, so that a half-broken endpoint deletes nothing."""
    body = json.dumps({"user_ids": user_ids, "types": upstream.types, "want": "states" if states else "hashes"})
    headers = signed_headers(new_id(), body, Webhook(upstream.secret) if upstream.secret else None)
    content = bytearray()
    try:
        with http.stream("POST", str(upstream.url), content=body, headers=headers, timeout=TIMEOUT_S) as response:
            if not response.is_success:
                raise UnavailableError(f"The endpoint answered with status {response.status_code}.")
            for chunk in response.iter_raw():
                content += chunk
                if len(content) > MAX_ANSWER_BYTES:
                    raise UnavailableError(f"The endpoint's answer is larger than {MAX_ANSWER_BYTES >> 20} MiB.")
        users = _Answer.model_validate_json(content).users
    except httpx.HTTPError as error:
        raise UnavailableError(f"The endpoint did not answer ({type(error).__name__}).") from None
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"][:5]))
        raise UnavailableError(f"The endpoint's answer is not as documented, at `{where}`.") from None
    if any((one.state if states else one.hash()) is None for user in users for one in user.entities):
        raise UnavailableError(f"The endpoint left out an entity's `{'state' if states else 'state_hash'}`.")
    return {
        user.user_id: {(one.type, one.id): one for one in user.entities if one.type in upstream.types} for user in users
    }
