"""Works out what "there", "it", "she" and "that" mean, from the turn before and the speaker's last statement."""

import re
from dataclasses import dataclass, replace

from memory.access.caller import Caller
from memory.language.clauses import sentences
from memory.language.dates import find_period
from memory.language.lexicon import any_of, fold, word_lists
from memory.language.terms import terms
from memory.language.values import mentions, words
from memory.policy.rules import END_THAT, RuleMatch
from memory.policy.slots import Slots
from memory.records import ANY_VALUE, Fact, Statement
from memory.snapshot import Snapshot
from memory.writing.claims import Occasion
from memory.writing.lookup import Claims
from memory.writing.notes import is_plain
from memory.writing.subjects import find_subject
from memory.writing.weighing import DOUBTED
from mnemoray.wire.inference import Operation, Reading

_SURE = 0.9
_LONGEST = 120

_WORDS = word_lists(__file__)
_OPENER = re.compile(any_of(_WORDS["openers"]))
_ACKNOWLEDGEMENT = re.compile(any_of([*_WORDS["acknowledgements"], *_WORDS["openers"]]))
_PRONOUN = re.compile(rf"({any_of(_WORDS['pronouns'])})(?:'s|[在的也还有是对])?")
_OPENING = rf"(?:{_OPENER.pattern}[\s,.!:]*)*"
_OPENS_WITH_A_PRONOUN = re.compile(rf"{_OPENING}(?:(?:and|but|also|yes|no),? )?{_PRONOUN.pattern}")
_OWN_WORDS = re.compile(_WORDS["own_words"])
_RETRACTIONS, _CORRECTIONS = (
    [re.compile(rf"{_OPENING}(?:{pattern})(?:,? please)?[\s.!?。]*") for pattern in patterns]
    for patterns in (_WORDS["retractions"], _WORDS["corrections"])
)


def with_one_ending(reading: Reading, matches: list[RuleMatch]) -> Reading:
    """A pronoun ends one value. If the tagger ends several that come before it, it could not tell which."""
    unsure = set()
    for match in (match for match in matches if match.action == END_THAT):
        ended = [op for op in reading.operations if (op.action, op.target) == ("end", match.target)]
        ended = [op for op in ended if op.evidence < match.evidence and op.confidence >= DOUBTED]
        if len({op.value for op in ended}) > 1:
            unsure |= set(ended)
    doubted = [replace(op, confidence=op.confidence * DOUBTED) if op in unsure else op for op in reading.operations]
    return replace(reading, operations=doubted)


def is_retraction(text: str) -> bool:
    return _whole(_RETRACTIONS, text) is not None


@dataclass(frozen=True)
class Pointer:
    """One message's view back, over no more than its caller may read."""

    snapshot: Snapshot
    caller: Caller
    occasion: Occasion
    slots: Slots

    def last_statement(self) -> Statement | None:
        last = self.snapshot.statements.get(self.occasion.follows or "")
        if last is None or not self.caller.sees(last.domain):
            return None
        # A deletion takes turns out of the session, and then its last one may not be the last that was said.
        is_near = (
            last.session == self.occasion.statement.session and self.occasion.statement.position - last.position <= 2
        )
        return last if is_near or not self.snapshot.profile.deleted_at_revision else None

    def retracts_clearly(self) -> bool:
        """After a question or a suggestion, "forget that" and "don't remember that" may be the reply to it."""
        said, last = self.occasion.statement, self.last_statement()
        if _OWN_WORDS.search(fold(said.text)):
            return True
        if last and (last.session != said.session or said.position - last.position > 2):
            return False
        return not self._follows_a_question() and (last is None or self._is_unbroken())

    def with_people(self, reading: Reading) -> Reading:
        """The tagger sees only the turn before, often the assistant's. "She" is whom the last statement was about."""
        last = self.last_statement()
        if (
            last is None
            or not reading.operations
            or not _OPENS_WITH_A_PRONOUN.match(fold(self.occasion.statement.text))
        ):
            return reading
        people = {fact.subject_id: fact for fact in self.snapshot.citing(last.id) if fact.subject_id}

        def resolved(operation: Operation) -> Operation:
            pronoun = _PRONOUN.fullmatch(fold(operation.subject))
            roles = [f.subject for f in people.values() if pronoun and f.subject not in _WORDS["pronouns"][pronoun[1]]]
            return replace(operation, subject=roles[0]) if len(roles) == 1 else operation

        return replace(reading, operations=list(map(resolved, reading.operations)))

    def settle(self, matches: list[RuleMatch], reading: Reading) -> list[RuleMatch]:
        """Gives each `end_that` its fact, or drops it."""
        settled = (self._ending(match, reading) if match.action == END_THAT else match for match in matches)
        return list(filter(None, settled))

    def corrections(self, reading: Reading) -> list[Operation]:
        """ "I meant walnuts, not peanuts" fills the slot that peanuts did. Without the old value it is only a guess."""
        said, last = self.occasion.statement, self.last_statement()
        if not last or not (found := _whole(_CORRECTIONS, said.text)):
            return []
        facts = [fact for fact in self.snapshot.citing(last.id) if fact.status == "active"]
        facts = [fact for fact in facts if not found["old"] or words(fact.value) == words(found["old"])]
        value = said.text[slice(*found.span("new"))]
        if len(facts) != 1 or not terms(value) or find_period(value, self.occasion.said_at, self.occasion.zone):
            return []
        read = {op.target for op in reading.operations if op.action == "assert" and op.confidence >= DOUBTED}
        if facts[0].slot in read or (read and not found["old"]):
            return []
        who = "user" if facts[0].subject_id is None else facts[0].subject
        new = Operation("assert", who, facts[0].slot, value, found.span("new"), _SURE)
        if not found["old"]:
            return [replace(new, confidence=_SURE * DOUBTED)]
        old = found.span("old")
        return [replace(new, action="end", value=said.text[slice(*old)], evidence=old), new]

    def _ending(self, match: RuleMatch, reading: Reading) -> RuleMatch | None:
        said, slot = self.occasion.statement, self.slots[match.target]
        told = {op.action for op in reading.operations if op.target == match.target and op.confidence >= DOUBTED}
        subject = find_subject(self.snapshot, said.speaker, match.subject)
        if subject is None or "end" in told or ("assert" in told and not slot.several):
            return None
        in_slot = self.snapshot.view(Claims).in_slot(subject.role, subject.id, match.target)
        held = [fact for fact in in_slot if fact.status == "active" and self.caller.sees(fact.domain)]
        before = _OPENER.sub(" ", fold(said.text[: match.evidence[0]]))
        before = before if terms(before) else ""
        named, naming = self._named(held, before)
        if slot.several and (len(named) != 1 or "read" not in self.caller.scopes):  # A review would show the value.
            return None
        # "Do you take ibuprofen with the warfarin?" names two drugs, and only one is known to be one.
        is_clear = self._names_only(naming, named) and (slot.domain != "health" or self._is_unbroken())
        confidence = match.confidence * (1 if is_clear or self._resumes(match, held) else DOUBTED)
        value = named[0].value if slot.several else ANY_VALUE
        return replace(match, action="end", value=value, confidence=confidence) if held else None

    def _named(self, held: list[Fact], before: str) -> tuple[list[Fact], str]:
        """With the text that names them: the message if it has said anything yet, else an earlier turn."""
        last, previous = self.last_statement(), self.occasion.previous or ""
        if last and any(denial.slot == fact.slot for denial in last.denies for fact in held):
            return [], ""  # It named an old value too.
        if last and not before and self._is_unbroken():
            return [fact for fact in held if last.id in fact.cites()], last.text
        if self._follows_a_question() and _brings_in(question := previous[sentences(previous)[-1][0] :], ""):
            previous = question
        return [fact for fact in held if mentions(before or previous, fact.value)], before or previous

    def _names_only(self, text: str, facts: list[Fact]) -> bool:
        """ "Porto is sunnier than Leeds" names the home, and something else that "there" could mean."""
        stated = [(fact.slot, value) for fact in facts for value in (fact.value, fact.subject)]
        return is_plain(_ACKNOWLEDGEMENT.sub(" ", fold(text)), stated, self.slots)

    def _resumes(self, match: RuleMatch, held: list[Fact]) -> bool:
        """A first message that says nothing else points at the last thing that was kept, in whichever session."""
        said, (start, end) = self.occasion.statement, match.evidence
        if said.position or _brings_in(f"{said.text[:start]} {said.text[end:]}", ""):
            return False
        earlier = (other for other in self.snapshot.statements.values() if other.id != said.id)
        last = max(earlier, key=lambda other: (other.said_at, other.order), default=None)
        return last is not None and self._names_only(last.text, [fact for fact in held if last.id in fact.cites()])

    def _follows_a_question(self) -> bool:
        return (self.occasion.previous or "").endswith(("?", "？"))

    def _is_unbroken(self) -> bool:
        """Whether nothing new has been spoken of since the speaker's last statement."""
        last = self.last_statement()
        return last is not None and not _brings_in(self.occasion.previous or "", last.text)


def _brings_in(text: str, known: str) -> bool:
    new = set(terms(_ACKNOWLEDGEMENT.sub(" ", fold(text)))) - set(terms(known))
    return any(term.isascii() or len(term) == 1 for term in new)


def _whole(patterns: list[re.Pattern[str]], text: str) -> re.Match[str] | None:
    folded = fold(text) if len(text) <= _LONGEST else ""
    return next(filter(None, (pattern.fullmatch(folded) for pattern in patterns)), None)
