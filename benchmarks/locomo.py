"""Converts LoCoMo's locomo10.json for benchmarks.recall: `python -m benchmarks.locomo locomo10.json DATA`.

LoCoMo is by Snap Research, under its own licence. This was written without the published file at hand, and has been
run only on a small made-up sample in its layout.
"""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from benchmarks.recall import Message, Question, User

_SESSION = re.compile(r"session_(\d+)")
_TURN_ID = re.compile(r"D:?(\d+):(\d+)")


def main(source: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], data: Path) -> None:
    """Write DATA/recall/locomo.jsonl, one conversation to a line."""
    users = [convert(sample) for sample in json.loads(source.read_bytes())]
    target = data / "recall" / "locomo.jsonl"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("".join(f"{user.model_dump_json()}\n" for user in users), "utf-8")
    print(f"{target}: {len(users)} conversations, {sum(len(user.questions) for user in users)} questions")


def convert(sample: dict[str, Any]) -> User:
    """Keeps the questions of all five categories, if all their evidence resolves to turns."""
    messages = list(_messages(sample["conversation"]))
    known = {message.id for message in messages}
    questions = [Question(query=qa["question"], evidence=_turn_ids(qa.get("evidence", []))) for qa in sample["qa"]]
    resolved = [question for question in questions if question.evidence and known.issuperset(question.evidence)]
    return User(user=sample["sample_id"], messages=messages, questions=resolved)


def _messages(conversation: dict[str, Any]) -> Iterator[Message]:
    for number in sorted(int(found[1]) for key in conversation if (found := _SESSION.fullmatch(key))):
        session = f"session_{number}"
        start = datetime.strptime(conversation[f"{session}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for position, turn in enumerate(conversation[session]):
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield Message(
                id=turn["dia_id"],
                session_id=session,
                name=turn["speaker"],
                timestamp=start + timedelta(seconds=position),
                content=turn["text"] + photo,
            )


def _turn_ids(evidence: list[str]) -> list[str]:
    """An entry may hold several ids, or one with a stray colon or zero."""
    return list(dict.fromkeys(f"D{int(session)}:{int(turn)}" for session, turn in _TURN_ID.findall(" ".join(evidence))))


if __name__ == "__main__":
    typer.run(main)
