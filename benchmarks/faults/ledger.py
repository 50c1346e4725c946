"""The writes, each of which can be told from every other, and the check of what the service then holds."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from mnemoray import Mnemoray

MIX = {"remember": 20, "operation": 1, "note": 9, "entity": 30, "event": 40}
"""Per cent. An operation is a /v1/remember that asks the business endpoint."""
USERS = 1000
SENTENCES = ("I really like {} tea.", "I work at {} Limited.", "My dog is called {}.", "I am allergic to {} seeds.")
_EPOCH = datetime.now(UTC).replace(microsecond=0) - timedelta(days=30)


@dataclass
class Write:
    number: int
    kind: str
    user: str
    began: float = 0
    took_s: float = 0
    tries: int = 0
    error: str | None = None
    degraded: list[str] = field(default_factory=list)
    message_id: str | None = None

    @classmethod
    def numbered(cls, number: int) -> "Write":
        chance = random.Random(number)
        return cls(number, chance.choices(list(MIX), list(MIX.values()))[0], f"user {chance.randrange(USERS)}")

    @property
    def mark(self) -> str:
        """The text, id or time by which it is found again."""
        word = "".join(
            ("ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru")[int(d)] for d in f"{self.number:03}"
        )
        return {
            "remember": SENTENCES[self.number % len(SENTENCES)].format(word.title()),
            "operation": f"Cancel my refund for order {10_000 + self.number}.",
            "note": f"The parcel from {word.title()} has come.",
            "entity": word,
            "event": (_EPOCH + timedelta(seconds=10 * self.number)).isoformat(),
        }[self.kind]

    def send(self, client: Mnemoray) -> None:
        if self.kind == "entity":
            client.put_entities(self.user, [{"type": "order", "id": self.mark, "state": {"status": "paid"}}])
        elif self.kind == "event":
            client.add_events(self.user, [{"intent": "visit", "timestamp": self.mark}])
        elif self.kind == "note":
            client.add_memories(self.user, [{"text": self.mark}])
        else:
            answer = client.remember(self.user, self.mark, session_id=f"chat of {self.user}")
            self.degraded, self.message_id = answer.degraded, answer.messages[0].id


def check(client: Mnemoray, writes: Iterable[Write]) -> dict[str, list[Write]]:
    """The writes that are lost, doubled or unfinished. One that failed may be there, but only once."""
    by_user, faults = defaultdict(list), defaultdict(list)
    for write in writes:
        by_user[write.user].append(write)
    for user, own in by_user.items():
        for write, copies, is_finished in _held(client, user, own):
            if copies > 1:
                faults["doubled"].append(write)
            elif not copies and not write.error:
                faults["lost"].append(write)
            elif copies and not is_finished:
                faults["unfinished"].append(write)
    return faults


def _held(client: Mnemoray, user: str, writes: list[Write]) -> Iterator[tuple[Write, int, bool]]:
    """A message that restates a memory only adds its id there. So a double is an id that no answer gave."""
    memories = list(client.memories(user, status="all"))
    answered = {write.message_id for write in writes}
    sources = {source: memory.text for memory in memories for source in memory.message_ids or [memory.id]}
    copies = Counter(text for source, text in sources.items() if source not in answered)
    copies.update(entity.id for entity in client.entities(user))
    copies.update(event.timestamp.isoformat() for event in client.past_events(user))
    allowed = {memory.text for memory in memories if memory.details.get("check") == "allowed"}
    for write in writes:
        yield (
            write,
            copies[write.mark] + (write.message_id in sources),
            write.kind != "operation" or write.mark in allowed,
        )
