"""Makes one reading of what the tagger and the rules found, and checks it against the words around each value."""

import heapq
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from memory.language.clauses import sentences
from memory.language.lexicon import HAN, any_of, fold, word_lists
from memory.language.terms import terms
from memory.language.values import Span
from memory.policy.rules import RuleMatch
from memory.policy.slots import Slot, Slots
from memory.writing.forgetting import overlapping
from mnemoray.wire.inference import Operation, Reading

WORTH_A_REVIEW = 0.35
"""A tagger's weaker guesses would only flood the queue. Their statement is still a note."""
MAX_OPERATIONS = 100
"""From the tagger, for one message. Each fact shows the whole statement, so more would make answers quadratic."""
DOUBTED = 0.5
"""What doubt multiplies a confidence by, which sends the claim to review."""
_REACH = 200

_WORDS = word_lists(__file__)
_CLOSELY = rf"(?:(?:'[a-z]+)?(?: [a-z]+){{0,2}}(?: an?| the| my)? |[{HAN}]{{0,4}})$"
_UNREAL = re.compile(rf"{any_of(_WORDS['unreal'])}{_CLOSELY}|{any_of(_WORDS['unreal_clause'])}[^,;]{{0,40}}$")
_HARMLESS = re.compile(any_of(_WORDS["harmless"]))
_NOT_YET = re.compile(any_of(_WORDS["not_yet"]) + _CLOSELY)
_SPEAKER = re.compile(r"(?:i|we|my)\b|我|")
_VISIT = re.compile(rf"{any_of(_WORDS['visits'])} ?$")
_ALSO_BEFORE = re.compile(rf"{any_of(_WORDS['also_before'])}(?:(?: [a-z]+)? |[{HAN}]{{0,2}})$")
_ALSO_AFTER = re.compile(rf",? {any_of(_WORDS['also_after'])} ?(?:[,.!]|$)")
_JOKE, _ANOTHER = re.compile(any_of(_WORDS["jokes"])), any_of(_WORDS["another"])
_NOT_A_REQUEST = re.compile(any_of(_WORDS["not_a_request"]))
_EARLIER_CLAUSES = re.compile(rf"^.*[,;](?=[^,;]*{any_of(_WORDS['forgetting'])})")
_ENDING = re.compile(any_of(_WORDS["endings"]))
_NOT_THE_SPEAKER = re.compile(rf"(?:{any_of(_WORDS['not_the_speaker'])}|不是我)(?: ?[,.!。]|$)")
_JOINER = re.compile(rf",? ?{any_of(_WORDS['joiners'])} ?(?:an? )?")
_BREADTH, _SCOPE = re.compile(any_of(_WORDS["breadth"])), re.compile(any_of(_WORDS["scope"]))


def weigh(text: str, reading: Reading, ruled: list[Operation], slots: Slots) -> Reading:
    """Where a rule and the tagger speak of the same words or the same claim, the rule stands."""
    taken, is_ruled = {(op.target, op.value) for op in ruled}, overlapping([op.evidence for op in ruled])
    tagged = [op for op in reading.operations if (op.target, op.value) not in taken and not is_ruled(op.evidence)]
    surest = set(heapq.nlargest(MAX_OPERATIONS, range(len(tagged)), key=lambda index: tagged[index].confidence))
    tagged = [op for index, op in enumerate(tagged) if index in surest and op.confidence >= WORTH_A_REVIEW]
    checked = list(_checked(text, _paired(text, tagged, slots), slots)) if tagged else []
    kind = reading.kind
    if any(op.action == "forget" for op in ruled):
        kind = "forget"
    elif kind == "forget" and not any(op.action == "forget" for op in checked) and _NOT_A_REQUEST.search(_folded(text)):
        kind = "request"
    return replace(reading, kind=kind, operations=ruled + checked)


def weigh_match(text: str, match: RuleMatch) -> RuleMatch:
    """A rule finds its words in a joke, a dream and somebody else's belief as well."""
    start, end = match.evidence
    subject = _SPEAKER.match(fold(text[start:end]))  # "Thinks I" reaches into the match.
    before = _folded(text[max(0, start - _REACH) : start + (subject.end() if subject else 0)])
    is_unreal = before and _UNREAL.search(before[sentences(before)[-1][0] :])
    return replace(match, confidence=match.confidence * DOUBTED) if is_unreal or _is_joke(text) else match


def is_addition(text: str, value: Span) -> bool:
    """ "I speak French too"."""
    start, end = value
    before, after = fold(text[max(0, start - _REACH) : start]), fold(text[end : end + _REACH])
    return bool(_ALSO_BEFORE.search(before) or _ALSO_AFTER.match(after))


def is_sweeping(value: str) -> bool:
    """ "All my data" names no memory. Taken as a topic, it would delete whatever has the word "data" in it."""
    rest, broad = _BREADTH.subn(" ", fold(value))
    return bool(broad) and not terms(_SCOPE.sub(" ", rest))


def speaks_broadly(text: str) -> bool:
    return bool(_BREADTH.search(fold(text)))


def _folded(text: str) -> str:
    return _HARMLESS.sub(lambda found: " " * len(found[0]), fold(text))


def _is_joke(text: str) -> bool:
    return len(text) <= _REACH and bool(_JOKE.search(fold(text)))


def _checked(text: str, operations: list[Operation], slots: Slots) -> Iterator[Operation]:
    folded, spans, is_joke = _folded(text), sentences(text), _is_joke(text)
    for operation in operations:
        start, end = operation.evidence
        first, last = spans[bisect_right(spans, start, key=lambda span: span[0]) - 1]
        before, after = folded[max(first, start - _REACH) : start], folded[end : min(last, end + _REACH)]
        is_other = operation.subject != "user"
        if operation.action == "forget":
            # Chinese puts the verb after the thing, so its question may follow too.
            asking = _EARLIER_CLAUSES.sub("", before)
            if not _NOT_A_REQUEST.search(asking if after.isascii() else f"{asking}|{after}"):
                yield replace(operation, confidence=operation.confidence * DOUBTED) if is_joke else operation
        elif not (is_other and re.search(f"{_ANOTHER} ?{re.escape(fold(operation.subject))}", before)):
            if is_joke or _is_doubted(operation, slots.get(operation.target) or Slot(), before, after):
                operation = replace(operation, confidence=operation.confidence * DOUBTED)
            yield operation
            if is_other and operation.action == "assert" and _NOT_THE_SPEAKER.search(f"{before}|{after}"):
                yield replace(operation, action="end", subject="user")


def _is_doubted(operation: Operation, slot: Slot, before: str, after: str) -> bool:
    """By the rest of the value's sentence. To lose an allergy is worse than to hold a wrong one."""
    is_vital = slot.critical and slot.confirm
    if operation.action != "end":
        return not is_vital and bool(_UNREAL.search(before))  # "If I eat nuts, I swell up" is no supposition.
    if _UNREAL.search(before) or ((not slot.several or slot.domain == "health") and _NOT_YET.search(before)):
        return True
    if not slot.several and _VISIT.search(before):
        return True
    reminder = _NOT_A_REQUEST.search(before)
    said = f"{before[reminder.end() :] if reminder else before}|{after}"
    return bool(reminder or (is_vital and slot.domain == "health")) and not _ENDING.search(said)


def _paired(text: str, operations: list[Operation], slots: Slots) -> list[Operation]:
    """Otherwise the second of "a teacher and a writer" would supersede the first."""
    paired: list[Operation] = []
    for operation in operations:
        last, slot = paired[-1] if paired else None, slots.get(operation.target)
        if (
            last
            and slot
            and not (slot.several or slot.choices)
            and (last.action, last.subject, last.target) == ("assert", operation.subject, operation.target)
            and operation.action == "assert"
            and _JOINER.fullmatch(fold(text[last.evidence[1] : operation.evidence[0]]))
        ):
            span, confidence = (last.evidence[0], operation.evidence[1]), min(last.confidence, operation.confidence)
            paired[-1] = replace(last, value=text[slice(*span)], evidence=span, confidence=confidence)
        else:
            paired.append(operation)
    return paired
