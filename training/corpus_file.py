"""Reads the bundled corpus. `corpus/README.md` describes its format."""

import hashlib
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

import yaml

from mnemoray.wire.inference import Action, Kind

CORPUS = Path(__file__).with_name("corpus")
DOMAINS = ("health", "finance", "work", "study", "general")

_ACTIONS: dict[str, Action] = {"": "assert", "-": "end", "!": "forget", "~": "act"}
_MARK = re.compile(r"\[([a-z_]+)(@?)([-!~]?):([^\[\]]+)\]")
_FILLER = re.compile(r"\{(\w+)\}")

Fillers = Mapping[str, Sequence[str]]


class CorpusError(ValueError):
    """A line that breaks the format."""


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    label: str
    """A slot, `topic`, `who`, `when` or `occasion`."""
    action: Action = "assert"
    other: bool = False
    """Whether it is true of somebody other than the speaker."""


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    previous: str | None = None
    kind: Kind | None = "statement"
    """None where it is not known."""
    domain: str = "general"
    spans: tuple[Span, ...] | None = ()
    """None where nobody marked the text, which is not the same as its having no spans."""
    phrasing: str = ""
    """Shared by all copies of a line, so that they fall on one side of a split."""


def load_corpus(folder: Path = CORPUS, copies: int = 3, seed: int = 0) -> list[Example]:
    """Each line once, or up to `copies` times if it has fillers. Another seed draws other fillers."""
    draw = random.Random(seed)
    lists = {path.parent: yaml.safe_load(path.read_text("utf-8")) for path in folder.rglob("fillers.yaml")}
    examples: list[Example] = []
    for path in sorted(folder.rglob("*.txt")):
        examples += _read_file(path, lists.get(path.parent, {}), copies, draw)
    reserved = set((CORPUS / "reserved.sha256").read_text().split())
    return [example for example in examples if fingerprint(example.text) not in reserved]


def fingerprint(text: str) -> str:
    """Alike for texts that differ only in case, spaces and punctuation."""
    return hashlib.sha256("".join(filter(str.isalnum, text.lower())).encode()).hexdigest()[:16]


def is_held_out(example: Example, share: float = 0.1) -> bool:
    """Depends on the phrasing alone, so that adding lines moves no other line across the split."""
    return int(_digest(example.phrasing or example.text), 16) % 1000 < share * 1000


def parse_marks(marked: str) -> tuple[str, tuple[Span, ...]]:
    """The text without its marks, and where they stood in it."""
    text, spans, read = "", [], 0
    for mark in _MARK.finditer(marked):
        label, other, sign, value = mark.groups()
        text += marked[read : mark.start()]
        spans.append(Span(len(text), len(text) + len(value), label, _ACTIONS[sign], bool(other)))
        text, read = text + value, mark.end()
    text += marked[read:]
    if re.search(r"\[[a-z_]+[-@!~]*:", text):
        raise CorpusError("a mark is unclosed, nested or has an unknown sign")
    return text, tuple(spans)


def _read_file(path: Path, fillers: Fillers, copies: int, draw: random.Random) -> Iterator[Example]:
    heading: list[str] = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        line = line.strip()
        if line.startswith("## "):
            heading = line.split()[1:]
        elif line and not line.startswith("# "):
            try:
                for filled in dict.fromkeys(_fill(line, fillers, draw) for _ in range(copies)):
                    yield _example(filled, heading, _digest(line))
            except CorpusError as error:
                raise CorpusError(f"{path.parent.name}/{path.name}, line {number}: {error}") from None


def _fill(line: str, fillers: Fillers, draw: random.Random) -> str:
    def pick(name: re.Match[str]) -> str:
        if name[1] not in fillers:
            raise CorpusError(f"fillers.yaml has no list named {name[1]}")
        return str(draw.choice(fillers[name[1]]))

    return _FILLER.sub(pick, line)


def _example(line: str, heading: list[str], phrasing: str) -> Example:
    if len(heading) != 2 or heading[0] not in get_args(Kind) or heading[1] not in DOMAINS:
        raise CorpusError("it needs a `## KIND DOMAIN` heading above it")
    previous, _, marked = line.rpartition(">>")
    text, spans = parse_marks(marked.strip())
    return Example(text, previous.strip() or None, cast(Kind, heading[0]), heading[1], spans, phrasing)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
