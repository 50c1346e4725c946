"""Files to import, with a row for each text. The ids of their people start with `prefix`."""

import json
from collections.abc import Sequence

ROWS_A_PERSON = 20


def mem0(prefix: str, texts: Sequence[str]) -> str:
    rows = [{"user_id": f"{prefix}-{n // ROWS_A_PERSON}", "memory": text} for n, text in enumerate(texts)]
    return json.dumps({"results": rows}, indent=2)


def chats(prefix: str, texts: Sequence[str]) -> str:
    rows = ({"user_id": f"{prefix}-{n // ROWS_A_PERSON}", "role": "user", "content": t} for n, t in enumerate(texts))
    return "\n".join(map(json.dumps, rows))


def profiles(prefix: str, texts: Sequence[str]) -> str:
    rows = (f"{prefix}-{n},Person {n},Town {n},Firm {n},nuts; soy" for n in range(len(texts)))
    return "\n".join(["user_id,name,city,employer,allergies", *rows])


KINDS = {
    f"mem0's JSON, {ROWS_A_PERSON} rows a person": mem0,
    f"a chat log, {ROWS_A_PERSON} rows a person": chats,
    "profiles, a person and five facts a row": profiles,
}
