"""The window of whole topic units beside a fixed token window: `python -m benchmarks.window DATA --key KEY`.

Each dialogue is sent as a session and read back in the service's units. After each of the user's turns, once the
session has outgrown the budget, both windows are cut from it. A request is a topic unit as the data set labels it.
The fixed window keeps the latest whole turns that fit.
"""

import uuid
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

import httpx
import typer

from benchmarks.options import Key, Url, connect
from memory.context.lines import turn_line
from memory.context.prompt import line_cost
from memory.session.session import Turn
from memory.session.window import window
from mnemoray.transport import DEFAULT_URL
from mnemoray.wire.sessions import SessionView
from training.topics.dialogues import Dialogue, measured_sets

Window = Callable[[Sequence[Turn], Callable[[Turn], int], int], list[Turn]]
BUDGETS = [400, 800]
_START = datetime(2026, 1, 1, tzinfo=UTC)
_SECOND = timedelta(seconds=1)


class Outcome(NamedTuple):
    current_is_whole: bool
    whole: int
    cut: int
    tokens: int


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder that holds topics/.")],
    key: Key,
    url: Url = DEFAULT_URL,
    budget: Annotated[list[int], typer.Option(help="Tokens; a default context gives about 400.")] = BUDGETS,
    dialogues: Annotated[int, typer.Option(min=1, help="How many of each set.")] = 50,
) -> None:
    """Print how often the current request is whole, the requests kept whole and cut in a window, and its size."""
    print("| set | budget | window | cuts | current request whole | whole | cut | tokens |\n" + "|---" * 8 + "|")
    methods: dict[str, Window] = {"fixed": fixed_window, "units": window}
    with connect(url, key) as http:
        for name, each in measured_sets(data).items():
            sessions = [(served_turns(http, dialogue), dialogue.starts) for dialogue in each[:dialogues]]
            for tokens in budget:
                for title, method in methods.items():
                    if found := [one for session in sessions for one in outcomes(*session, method, tokens)]:
                        current, whole, cut, size = map(mean, zip(*found, strict=True))
                        scores = f"{current:.1%} | {whole:.2f} | {cut:.2f} | {size:.0f}"
                        print(f"| {name} | {tokens} | {title} | {len(found)} | {scores} |", flush=True)


def fixed_window(turns: Sequence[Turn], cost: Callable[[Turn], int], budget: int) -> list[Turn]:
    fitting = bisect(list(accumulate(map(cost, reversed(turns)))), budget)
    return list(turns[len(turns) - fitting :])


def served_turns(http: httpx.Client, dialogue: Dialogue) -> list[Turn]:
    """A turn's time tells which message it is from, since the service may split one."""
    user = {"user_id": f"window-{uuid.uuid4().hex}"}
    messages = [
        {"role": turn.role, "content": turn.text, "timestamp": (_START + number * _SECOND).isoformat()}
        for number, turn in enumerate(dialogue.turns)
    ]
    reply = http.post("/v1/remember", json=user | {"messages": messages}).raise_for_status().json()
    session = http.get(f"/v1/sessions/{reply['session_id']}", params=user).raise_for_status()
    http.post("/v1/erasures", json=user).raise_for_status()
    if reply["degraded"]:
        raise SystemExit(f"The service answered without {', '.join(reply['degraded'])}; run again when it is well.")
    turns = SessionView.model_validate_json(session.content).turns
    return [Turn(turn.role, turn.text, turn.unit, turn.at, "general", None) for turn in turns]


def outcomes(turns: Sequence[Turn], starts: Sequence[int], method: Window, budget: int) -> Iterator[Outcome]:
    costs = {turn: line_cost(turn_line(turn, ZoneInfo("UTC"))) for turn in turns}
    requests = {turn: bisect(starts, (turn.at - _START) // _SECOND) for turn in turns}
    for end, last in enumerate(turns, 1):
        if last.speaker == "user" and sum(costs[turn] for turn in turns[:end]) > budget:
            kept = method(turns[:end], costs.__getitem__, budget)
            said, held = (Counter(requests[turn] for turn in some) for some in (turns[:end], kept))
            whole = {request for request, count in held.items() if count == said[request]}
            yield Outcome(
                requests[last] in whole, len(whole), len(held) - len(whole), sum(map(costs.__getitem__, kept))
            )


if __name__ == "__main__":
    typer.run(main)
