"""A tagger behind any OpenAI-compatible endpoint, such as vLLM or Ollama."""

import math
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import Any

import httpx
from pydantic import SecretStr, ValidationError

from mnemoray.wire.inference import Reading, Utterance
from models.taggers.prompt import Answer, Scored, chat_for, read_with, schema_for
from models.taggers.windows import Window

UNSCORED = 0.75
"""The confidence given where the endpoint returns no log probabilities. It is a convention, not an estimate."""

_CONCURRENT = 8
_SCORED_FIELDS = ("action", "subject", "target", "value")


class EndpointError(ConnectionError):
    """The endpoint did not answer; the same call may succeed later. The message quotes no text."""


class EndpointTagger:
    def __init__(self, url: str, model: str, api_key: SecretStr | None, timeout_s: float = 60.0) -> None:
        self.name = model
        headers = {"Authorization": f"Bearer {api_key.get_secret_value()}"} if api_key else {}
        self._client = httpx.Client(base_url=url, headers=headers, timeout=timeout_s)

    def tag(self, utterances: Sequence[Utterance], tenant: str, slots: Mapping[str, str]) -> list[Reading]:
        def answer(windows: list[Window]) -> list[Scored]:
            with ThreadPoolExecutor(_CONCURRENT) as pool:
                return list(pool.map(lambda window: self._ask(window, slots), windows))

        return read_with(answer, utterances, slots, self.name)

    def _ask(self, window: Window, slots: Mapping[str, str]) -> Scored:
        schema = {"name": "reading", "strict": True, "schema": schema_for(slots)}
        request = {
            "model": self.name,
            "messages": chat_for(window.text, window.previous, slots),
            "temperature": 0,
            "max_tokens": 1024,
            "logprobs": True,
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        try:
            choice = self._client.post("chat/completions", json=request).raise_for_status().json()["choices"][0]
            content = choice["message"]["content"] or ""
        except httpx.HTTPStatusError as error:
            raise EndpointError(f"The tagger's endpoint answered {error.response.status_code}.") from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise EndpointError(f"The tagger's endpoint gave no completion ({type(error).__name__}).") from None
        try:
            answer = Answer.model_validate_json(content)
        except ValidationError:  # asking again would get the same, so the message is kept as a note
            return Answer(kind="statement", operations=[]), []
        return answer, _confidences((choice.get("logprobs") or {}).get("content") or [], len(answer.operations))


def _confidences(tokens: Sequence[Mapping[str, Any]], count: int) -> list[float]:
    """For each operation, the probability of the tokens that spell its action, subject, target and value."""
    spelled = "".join(token["token"] for token in tokens)
    ends = list(accumulate(len(token["token"]) for token in tokens))
    fields = [list(re.finditer(rf'"{name}"\s*:\s*"((?:[^"\\]|\\.)*)"', spelled)) for name in _SCORED_FIELDS]
    if any(len(matches) != count for matches in fields):
        return [UNSCORED] * count
    return [
        math.exp(
            sum(
                token["logprob"]
                for token, end in zip(tokens, ends, strict=True)
                if any(end > field.start(1) and end - len(token["token"]) < field.end(1) for field in operation)
            )
        )
        for operation in zip(*fields, strict=True)
    ]
