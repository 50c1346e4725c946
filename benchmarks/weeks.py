"""Twelve weeks of learning from reviews, with BANKING77's labels standing in for the reviewers.

A tenant starts with a few samples of each intent. Each week brings new messages. Those whose intent is read with less
than the review threshold form the caller's queue, and go back as samples with their true label; the rest are accepted
unseen. A job ends the week. `python -m benchmarks.weeks DATA --url URL --key KEY [--plot docs/weeks.svg]`
"""

import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from benchmarks.training import URL, Key, Url, extract, new_tenant, read_rows, send, train
from mnemoray import Mnemoray

WEEKS = 12
REVIEW_BELOW = 0.7
_LINES = {"right": "#1a7f37", "queued": "#0969da", "accepted_wrong": "#cf222e"}


@dataclass(frozen=True)
class Week:
    """Shares of the week's messages."""

    right: float
    queued: float
    accepted_wrong: float


def main(data: Path, key: Key, url: Url = URL, first_samples: int = 3, plot: Path | None = None) -> None:
    weeks = simulate(new_tenant(url, key), data, first_samples)
    if plot:
        plot.write_text(svg(weeks))


def simulate(client: Mnemoray, data: Path, first_samples: int) -> list[Week]:
    rows = read_rows(data / "intents" / "banking77-train.jsonl")
    random.Random(0).shuffle(rows)
    reviewed: list[dict[str, Any]] = []
    stream: list[dict[str, Any]] = []
    seen = Counter[str]()
    for row in rows:
        seen[row["intent"]] += 1
        (reviewed if seen[row["intent"]] <= first_samples else stream).append(row)
    random.Random(1).shuffle(stream)
    weeks, size = [], len(stream) // WEEKS
    for number in range(WEEKS):
        send(client, reviewed)
        job, messages = train(client), stream[number * size : (number + 1) * size]
        read = list(zip(messages, extract(client, messages), strict=True))
        reviewed = [row for row, result in read if result.intent_confidence < REVIEW_BELOW]
        wrong = [result for row, result in read if result.intent != row["intent"]]
        accepted_wrong = sum(result.intent_confidence >= REVIEW_BELOW for result in wrong)
        weeks.append(Week(1 - len(wrong) / size, len(reviewed) / size, accepted_wrong / size))
        print(
            f"week {number + 1}: {weeks[-1].right:.1%} of {size} right, {len(reviewed)} queued, "
            f"{accepted_wrong} errors accepted; {'a new' if job.promoted else 'the same'} version",
            flush=True,
        )
    print(f"the queue shrank by {1 - weeks[-1].queued / weeks[0].queued:.0%}")
    return weeks


def svg(weeks: list[Week]) -> str:
    def x(week: float) -> float:
        return round(50 + 420 * week / (len(weeks) - 1), 1)

    def y(share: float) -> float:
        return round(220 - 200 * share, 1)

    parts = ['<rect width="640" height="260" fill="#fff"/>', '<text x="260" y="254" text-anchor="middle">week</text>']
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<path d="M50 {y(share)}H470" stroke="#ddd"/>')
        parts.append(f'<text x="44" y="{y(share) + 4}" text-anchor="end">{share:.0%}</text>')
    parts += [f'<text x="{x(index)}" y="237" text-anchor="middle">{index + 1}</text>' for index in range(len(weeks))]
    for name, colour in _LINES.items():
        shares = [getattr(week, name) for week in weeks]
        points = " ".join(f"{x(index)},{y(share)}" for index, share in enumerate(shares))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
        label = f"{name.replace('_', ' ')} {shares[-1]:.1%}"
        parts.append(f'<text x="478" y="{y(shares[-1]) + 4}" fill="{colour}">{label}</text>')
    opening = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 260" font-family="sans-serif" font-size="12">'
    return "\n".join([opening, "<title>Shares of each week's messages</title>", *parts, "</svg>\n"])


if __name__ == "__main__":
    typer.run(main)
