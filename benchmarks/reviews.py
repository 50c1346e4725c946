"""Rounds of the service's own review queue, with PersonaExt's labels standing in for the reviewers.

Each round's messages are remembered, each fact that waits is ruled on, and a job learns from the rulings. A text has
one label, and many are doubtful, so a true fact can count as an error. `python -m benchmarks.reviews DATA --key KEY`
"""

import random
from pathlib import Path
from typing import Any

import typer

from benchmarks.facts import agrees
from benchmarks.training import URL, Key, Url, new_tenant, read_rows, train
from mnemoray import Mnemoray


def main(data: Path, key: Key, url: Url = URL, rounds: int = 3) -> None:
    client = new_tenant(url, key)
    rows = list({row["text"]: row for row in read_rows(data / "facts" / "personaext.jsonl")}.values())
    random.Random(0).shuffle(rows)
    size = len(rows) // rounds
    for number in range(rounds):
        if number:
            job = train(client)
            print(f"{'promoted' if job.promoted else 'not promoted'}. {job.reason}")
        people = range(number * size, (number + 1) * size)
        outcomes = [_say_and_review(client, f"person {index}", rows[index]) for index in people]
        right, queued, wrong = map(sum, zip(*outcomes, strict=True))
        print(f"round {number + 1}: {right} of {size} right, {queued} queued, {wrong} errors accepted", flush=True)


def _say_and_review(client: Mnemoray, user: str, row: dict[str, Any]) -> tuple[bool, bool, bool]:
    """Whether the labelled fact was found, whether any fact waited, and whether only another one was accepted."""
    facts = [memory for memory in client.remember(user, row["text"]).memories if memory.kind == "fact"]
    found = any(agrees(fact, row["slot"], row["value"]) for fact in facts)
    reviews = list(client.reviews(user))
    correctable = not found and f" {row['value']} " in f" {row['text']} "
    for review in reviews:
        if agrees(review.memory, row["slot"], row["value"]):
            client.decide(review.id, "approve")
        elif correctable:
            client.decide(review.id, "correct", slot=row["slot"], value=row["value"])
            correctable = False
        else:
            client.decide(review.id, "reject")
    return found, bool(reviews), not found and any(fact.status == "active" for fact in facts)


if __name__ == "__main__":
    typer.run(main)
