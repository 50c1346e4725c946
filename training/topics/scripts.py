"""Draws task dialogues from the scripts in en.yaml and zh.yaml, and from public single requests."""

import random
import re
from collections import defaultdict
from pathlib import Path

import yaml

from mnemoray.wire.inference import Turn
from training.topics.dialogues import Dialogue, joined, read_lines

_CHOICE = re.compile(r"\(([^()]*)\)")
_FILLER = re.compile(r"<(\w+)>")
_REQUESTS = {"en": "clinc150-train", "zh": "massive-zh-train"}
_NOT_TOPICS = {"meta", "small_talk", "general_greet", "general_quirky"}


def requests_by_intent(data: Path, language: str) -> dict[str, list[str]]:
    requests = defaultdict(list)
    for row in read_lines(data / "intents" / f"{_REQUESTS[language]}.jsonl"):
        if row.get("domain", row["intent"]) not in _NOT_TOPICS:
            requests[row["intent"]].append(row["text"])
    return dict(requests)


class Scripts:
    def __init__(self, language: str, requests: dict[str, list[str]], rng: random.Random) -> None:
        self.requests, self._rng = requests, rng
        self._script = yaml.safe_load(Path(__file__).with_name(f"{language}.yaml").read_text(encoding="utf-8"))

    def session(self) -> Dialogue:
        """Several tasks, one after another."""
        rng = self._rng
        names = rng.sample(sorted(self._script["tasks"]), rng.randint(2, 5))
        return joined(
            self._task(name) if rng.random() < 0.9 or not self.requests else self._lone_request() for name in names
        )

    def draw(self, part: str) -> str:
        """One line of a list at the script's top level."""
        return self._fill([self._rng.choice(self._script[part])])[0]

    def follow_up(self) -> str:
        """Something that a user says about the task in hand."""
        task = self._rng.choice(list(self._script["tasks"].values()))
        return self._fill([self._rng.choice(task["more"])])[0].partition(" >> ")[0]

    def _task(self, name: str) -> Dialogue:
        rng, task = self._rng, self._script["tasks"][name]
        public = [text for intent in task.get("intents", []) for text in self.requests.get(intent, [])]
        opening = rng.choice(public if public and rng.random() < 0.35 else task["opens"])
        if rng.random() < 0.2:
            opening = self.draw(rng.choice(["greetings", "switches"])) + opening
        more = self._some(task["more"], 3) + self._some(self._script["more"], int(rng.random() < 0.4))
        lines = [opening, *self._some(task["asks"], 2), rng.choice(task["results"]), *rng.sample(more, len(more))]
        if rng.random() < 0.25:
            lines[-1] += self.draw("offers")
        if rng.random() < 0.6:
            lines.append(rng.choice(self._script["closings"]))
        return _alternating(self._fill(lines))

    def _lone_request(self) -> Dialogue:
        request = self._rng.choice(self.requests[self._rng.choice(sorted(self.requests))])
        reply = self._rng.choice(self._script["more"]).partition(" >> ")[2]
        return _alternating([request, *self._fill([reply, *self._some(self._script["more"], 1)])])

    def _some(self, lines: list[str], most: int) -> list[str]:
        return self._rng.sample(lines, self._rng.randint(0, min(most, len(lines))))

    def _fill(self, lines: list[str]) -> list[str]:
        values = {name: self._rng.choice(options) for name, options in self._script["fillers"].items()}
        chosen = [_CHOICE.sub(lambda match: self._rng.choice(match[1].split("|")), line) for line in lines]
        return [_FILLER.sub(lambda match: values[match[1]], line) for line in chosen]


def _alternating(lines: list[str]) -> Dialogue:
    texts = [text.strip() for line in lines for text in line.split(" >> ")]
    return Dialogue([Turn("assistant" if index % 2 else "user", text) for index, text in enumerate(texts)], [])
