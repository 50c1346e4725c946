"""Constrained decoding: the only tokens allowed are those that continue a well-formed answer with quoted values."""

import json
import math
from bisect import bisect_left
from collections.abc import Collection, Generator, Iterable, Mapping
from typing import get_args

from tokenizers import Tokenizer, decoders
from transformers.convert_slow_tokenizer import bytes_to_unicode

from mnemoray.wire.inference import Action, Kind
from models.taggers.prompt import MOST_OPERATIONS, TOPIC, Answer, Proposal, Scored, previous_of
from models.taggers.windows import Window
from models.taggers.words import MASK, split_words
from models.transformer import ModelError

_VALUE_WORDS = 30
_DETAIL_WORDS = 8


class Vocabulary:
    """The bytes of each ordinary token of a byte-level BPE, as Qwen, Llama 3 and SmolLM have."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        if not isinstance(tokenizer.decoder, decoders.ByteLevel):
            raise ModelError("The tagger's model needs a byte-level BPE tokenizer; serve others behind an endpoint.")
        byte_of = {char: byte for byte, char in bytes_to_unicode().items()}
        special = tokenizer.get_added_tokens_decoder()
        self.ids = {
            bytes(byte_of[char] for char in token): index
            for token, index in tokenizer.get_vocab().items()
            if index not in special
        }
        self.bytes = {index: token for token, index in self.ids.items()}
        self.longest = max(map(len, self.ids))


class Decoding:
    """One answer in the making. Offer the model `allowed()`, and `take` its pick, until there is a `result`."""

    _options: list[bytes]
    _written: bytes
    _probability: float

    def __init__(self, vocabulary: Vocabulary, window: Window, slots: Collection[str]) -> None:
        self.result: Scored | None = None
        self._vocabulary = vocabulary
        self._script = _script(window, slots)
        self._ask(next(self._script))

    def allowed(self) -> list[int]:
        ids, at = self._vocabulary.ids, len(self._written)
        rests = {option[at : at + self._vocabulary.longest] for option in self._options}
        if len(self._options) == 1:  # nothing is left to decide, so the fewest steps are best
            rest = rests.pop()
            return [next(ids[rest[:n]] for n in range(len(rest), 0, -1) if rest[:n] in ids)]
        starts = {rest[:n] for rest in rests for n in range(1, len(rest) + 1)}
        return sorted(ids[start] for start in starts if start in ids)

    def take(self, token: int, probability: float) -> None:
        """`probability` is the token's share among those allowed."""
        self._written += self._vocabulary.bytes[token]
        self._probability *= probability
        first = bisect_left(self._options, self._written)
        self._options = self._options[first : bisect_left(self._options, self._written + b"\xff")]
        if self._options == [self._written]:
            try:
                self._ask(self._script.send((self._meanings[self._written], self._probability)))
            except StopIteration as end:
                self.result = end.value

    def _ask(self, options: Mapping[str, str]) -> None:
        self._meanings = {text.encode(): meaning for text, meaning in options.items()}
        self._options, self._written, self._probability = sorted(self._meanings), b"", 1.0


def _script(window: Window, slots: Collection[str]) -> Generator[dict[str, str], tuple[str, float], Scored]:
    """Yields each choice as {what to write: what it means}. No option is the start of another."""
    values = _quotes(window.text[window.lead :], _VALUE_WORDS)
    details = _quotes(window.text, _DETAIL_WORDS)
    subjects = ["user", "someone", *details, *_quotes(previous_of(window), _DETAIL_WORDS)]
    kind, _ = yield _field('{"kind":', get_args(Kind), ', "operations":')
    proposals: list[Proposal] = []
    confidences: list[float] = []
    while True:
        more, done = ('}, {"', "}]}") if proposals else (' [{"', " []}")
        looping = proposals and proposals[-1] in proposals[:-1]  # greedy decoding would repeat it to the limit
        may_go_on = values and kind in ("statement", "forget") and len(proposals) < MOST_OPERATIONS and not looping
        going_on, wanted = yield {done: ""} | ({more: "yes"} if may_go_on else {})
        if not going_on:
            return Answer.model_validate({"kind": kind, "operations": proposals}), confidences
        picks = {}
        picks["action"] = yield _field('action":', get_args(Action) if slots else ["forget"], ",")
        picks["subject"] = yield _field(' "subject":', subjects, ",")
        picks["target"] = yield _field(' "target":', [*slots, *[TOPIC] * (picks["action"][0] == "forget")], ",")
        picks["value"] = yield _field(' "value":', values, ",")
        confidences.append(wanted * math.prod(probability for _, probability in picks.values()))
        picks["when"] = yield _field(' "when":', details, ",") | {' "when": null,': ""}
        picks["occasion"] = yield _field(' "occasion":', details, "") | {' "occasion": null': ""}
        proposals.append(Proposal.model_validate({name: words or None for name, (words, _) in picks.items()}))


def _field(before: str, options: Iterable[str], after: str) -> dict[str, str]:
    return {f"{before} {json.dumps(option, ensure_ascii=False)}{after}": option for option in options}


def _quotes(text: str, longest: int) -> list[str]:
    """Every run of up to `longest` whole words that has a letter or digit, and no mask."""
    text = text.encode(errors="replace").decode()
    words = split_words(text)
    runs = (text[start:end] for i, (start, _) in enumerate(words) for _, end in words[i : i + longest])
    return [run for run in runs if any(map(str.isalnum, run)) and not MASK.search(run)]
