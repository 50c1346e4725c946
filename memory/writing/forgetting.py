"""Deletion. A deleted memory's words leave its statements, its history, the session and the training samples."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate

from msgspec.structs import replace

from memory.access.caller import Caller
from memory.change import Change
from memory.language.clauses import clauses, sentences
from memory.language.lexicon import fold
from memory.language.terms import terms
from memory.language.values import Span, contains, mentions, words
from memory.policy.slots import Slots
from memory.records import Evidence, Fact, Statement
from memory.writing.lookup import Claims
from memory.writing.notes import file_under, sort_out
from memory.writing.subjects import Subject, find_subject

GAP = "…"


def delete(change: Change, record: Fact | Statement, slots: Slots, action: str = "deleted") -> None:
    """A statement goes with its memory, unless another memory shows it; then only the memory's words go."""
    if isinstance(record, Statement):
        drop_statement(change, record, slots, action)
        return
    change.remove(record, action)
    for statement in [change.snapshot.statements[statement_id] for statement_id in record.cites()]:
        if statement.note or change.snapshot.citing(statement.id):
            cut(change, statement, evidence_in(statement, record), slots, _mentions(statement, record))
        else:
            drop_statement(change, statement, slots, action)


def forget(change: Change, caller: Caller, subject: Subject, target: str, value: str, slots: Slots) -> int:
    """Does what "forget that…" asks, as far as the caller may read. Returns how many records it touched."""
    snapshot, wanted, own = change.snapshot, words(value), _forgettable(change, caller, subject)
    chosen = {(name, slot.accept(value)) for name, slot in slots.items() if slot.choices}
    named = [fact for fact in own if contains(words(fact.value), wanted) or (fact.slot, fact.value) in chosen]
    facts = [fact for fact in named if fact.slot == target] or named or _in_named_slot(own, value, slots)
    values, topic = {value, *(fact.value for fact in facts)}, set(terms(value)) if not facts else set()
    if not facts and subject.id is None and (person := find_subject(snapshot, subject.role, value)) and person.id:
        facts = _forgettable(change, caller, person)
        values |= {fact.value for fact in facts if fact.slot == "name"}
    cited = defaultdict(list)
    for fact in facts:
        change.remove(fact, "forgotten")
        for statement_id in fact.cites():
            cited[statement_id].append(fact)
    # Every statement is looked at, so a cheap test of the spelling comes before the test of whole words.
    hints = [max(found, key=len)[:-1] for text in values if (found := words(text))] + [t[:-1] or t for t in topic]
    touched = len(facts)
    for statement in list(snapshot.statements.values()):
        folded = fold(statement.text)
        if statement.id in cited or (caller.sees(statement.domain) and any(hint in folded for hint in hints)):
            spans = [span for text in values for span in mentions(statement.text, text)]
            spans += [span for fact in cited.get(statement.id, ()) for span in _mentions(statement, fact)]
            spans += [s for s in sentences(statement.text) if topic and topic <= set(terms(statement.text[slice(*s)]))]
            stated = [span for fact in cited.get(statement.id, ()) for span in evidence_in(statement, fact)]
            touched += cut(change, statement, stated, slots, spans)
    touched += _forget_wordings(change, caller, subject, values)
    if touched:
        change.void_transcripts()
    return touched


def cut(change: Change, statement: Statement, spans: Sequence[Span], slots: Slots, echoes: Sequence[Span] = ()) -> bool:
    """Takes `spans` out of a statement, and `echoes` too unless a settled fact stands on them."""
    facts, is_cut, is_echo = change.snapshot.citing(statement.id), overlapping(spans), overlapping(echoes)
    spared = [
        span
        for fact in facts
        for span in evidence_in(statement, fact)
        if not (is_cut(span) or (is_echo(span) and _gives_way(fact, statement)))
    ]
    text = without(statement.text, [*spans, *echoes], spared)
    if text == statement.text:
        sort_out(change, [statement.id], slots)
        return False
    if spared or terms(text):
        reword(change, replace(statement, earlier=()), text, slots, "redacted")
    else:
        drop_statement(change, statement, slots, "deleted")
    return True


def without(text: str, spans: Sequence[Span], spared: Sequence[Span]) -> str:
    """Each span goes with its sentence; if that holds a spared span, with its clause; failing that, alone."""
    is_spared = overlapping(spared)
    gone = [span for span in spans if not is_spared(span)]
    if not gone:
        return text
    keep, is_gone = [True] * len(text), overlapping(gone)
    for units in (sentences(text), clauses(text)):
        for start, end in units:
            if is_gone((start, end)) and not is_spared((start, end)):
                keep[start:end] = [False] * (end - start)
    pieces = [character if kept else "" for character, kept in zip(text, keep, strict=True)]
    for start, end in gone:
        if any(pieces[start:end]):
            pieces[start:end] = [GAP] + [""] * (end - start - 1)
    return "".join(pieces).strip(" ,;，；、")


def remainder(statement: Statement, fact: Fact) -> str:
    """The statement without the clauses that state the fact."""
    is_gone = overlapping([*evidence_in(statement, fact), *_mentions(statement, fact)])
    kept = (statement.text[slice(*span)] for span in clauses(statement.text) if not is_gone(span))
    return "".join(kept).strip(" ,;，；、")


def reword(change: Change, statement: Statement, text: str, slots: Slots, action: str) -> Statement:
    """Gives a statement new words. What drew on the old ones follows them, or goes."""
    old_text = statement.text
    denies = tuple(denial for denial in statement.denies if mentions(text, denial.value))
    numbers = tuple(number for number in statement.numbers if number[0] in text)
    statement = change.update(
        statement, action, text=text, denies=denies, numbers=numbers, vectors=None, domain_vectors=None, details={}
    )
    _release(change, statement, old_text, text, slots)
    change.void_transcripts()
    sort_out(change, [statement.id], slots)
    return change.snapshot.statements[statement.id]


def drop_statement(change: Change, statement: Statement, slots: Slots, action: str) -> None:
    discard_statement(change, statement, slots, action)
    change.void_transcripts()


def discard_statement(change: Change, statement: Statement, slots: Slots, action: str) -> None:
    """For what is merely not worth keeping. Nobody asked for its words to go, so a live session stays whole."""
    _release(change, statement, statement.text, "", slots)
    change.remove(statement, action)


def evidence_in(statement: Statement, fact: Fact) -> list[Span]:
    return [(evidence.start, evidence.end) for evidence in fact.evidence if evidence.statement_id == statement.id]


def _forgettable(change: Change, caller: Caller, subject: Subject) -> list[Fact]:
    return [
        fact
        for fact in change.snapshot.view(Claims).about(subject.role)
        if fact.subject_id == subject.id and fact.source != "sync" and caller.sees(fact.domain)
    ]


def _gives_way(fact: Fact, statement: Statement) -> bool:
    """It is not settled, or it has been corrected and cites these words only for its history."""
    is_history = fact.earlier and fact.evidence[0].statement_id != statement.id
    return fact.status == "pending" or bool(is_history and not mentions(statement.text, fact.value))


def _forget_wordings(change: Change, caller: Caller, subject: Subject, values: set[str]) -> int:
    """What memories said before an edit is still in their history."""
    kept: list[Fact | Statement] = [*_forgettable(change, caller, subject), *change.snapshot.statements.values()]
    touched = 0
    for record in (record for record in kept if record.earlier and caller.sees(record.domain)):
        earlier = tuple(old for old in record.earlier if not any(mentions(old.text, value) for value in values))
        if earlier != record.earlier:
            change.update(record, "redacted", earlier=earlier)
            touched += 1
    return touched


def _release(change: Change, statement: Statement, old_text: str, text: str, slots: Slots) -> None:
    for dependent in change.snapshot.dependents(statement.id):
        if not isinstance(dependent, Fact):
            change.remove(dependent)
            continue
        moved = (_moved(e, old_text, text) if e.statement_id == statement.id else e for e in dependent.evidence)
        if evidence := tuple(e for e in moved if e is not None):
            fact = change.update(dependent, "redacted", evidence=evidence, previous=None)
            file_under(change, change.snapshot.statement_of(fact))
            sort_out(change, fact.cites(), slots)
        else:
            change.remove(dependent)


def _moved(evidence: Evidence, old_text: str, text: str) -> Evidence | None:
    start = text.find(old_text[evidence.start : evidence.end])
    return None if start < 0 or not text else replace(evidence, start=start, end=start + evidence.end - evidence.start)


def _mentions(statement: Statement, fact: Fact) -> list[Span]:
    values = (fact.value, *(wording.text for wording in fact.earlier))
    return [span for value in values for span in mentions(statement.text, value)]


def _in_named_slot(facts: list[Fact], value: str, slots: Slots) -> list[Fact]:
    """ "Forget my address". Only if the words name one slot alone: "number" may be any."""
    asked = set(terms(value))
    filled = {fact.slot for fact in facts} & slots.keys()
    named = [name for name in filled if asked and _is_named(asked, set(terms(" ".join([name, *slots[name].keys]))))]
    return [fact for fact in facts if [fact.slot] == named]


def _is_named(asked: set[str], keys: set[str]) -> bool:
    """Chinese goes by single characters, since a pair may straddle two keys (电话号码)."""
    return all(term in keys for term in asked if term.isascii() or len(term) == 1)


def overlapping(spans: Sequence[Span]) -> Callable[[Span], bool]:
    """A test of whether a span touches any of these. A long text has thousands of each, so it bisects."""
    ordered = sorted(spans)
    starts, reach = [start for start, _ in ordered], [0, *accumulate((end for _, end in ordered), max)]
    return lambda span: span[0] < reach[bisect_left(starts, span[1])]
