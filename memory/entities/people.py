"""Answers "my daughter's school", and lists a user's people."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import islice

from memory.access.caller import Caller
from memory.engine import Engine
from memory.entities.kinship import USER, Graph, Node
from memory.entities.records import StoredRelation
from memory.entities.words import Vocabulary, tokens
from memory.errors import InvalidError
from memory.language import roles
from memory.language.lexicon import any_of, fold, word_lists
from memory.language.values import contains, words
from memory.listing import present
from memory.policy.slots import Slots
from memory.records import Fact
from memory.snapshot import Snapshot
from mnemoray.wire.people import MAX_STEPS, FindPeople, People, Person, Relation

MAX_PEOPLE, MAX_FACTS = 100, 50
"""In one answer to a question."""
_ROLE_WORDS = [word for role in word_lists(roles.__file__)["roles"] for word in roles.role_words(role)]
_ONE_ROLE = any_of([*_ROLE_WORDS, *(f"{word}s" for word in _ROLE_WORDS if word.isascii())])
_ROLE = re.compile(f"{_ONE_ROLE}(?: {_ONE_ROLE})?")
_LAST_WORD = re.compile(r"(?:[a-z]+ |\S)$")
_OF = re.compile(r" of (?:\w+ ){0,2}")


def list_people(engine: Engine, caller: Caller, user_id: str) -> People:
    caller.require("read")
    with engine.users.read(engine.users.find(caller, user_id)) as snapshot:
        graph = Graph(snapshot, caller, engine.clock())
        edges = [edge for edge in snapshot.of(StoredRelation).values() if graph.node(edge.of) and graph.node(edge.to)]
        return People(people=[as_person(graph, node) for node in graph.everyone()], relations=as_relations(edges))


def find_people(engine: Engine, caller: Caller, request: FindPeople) -> People:
    caller.require("read")
    steps = [role_named(role, f"path.{index}") for index, role in enumerate(request.path or ())]
    if len(steps_in(request.text or "")) > MAX_STEPS:
        raise InvalidError(f"text: has more than {MAX_STEPS} steps. Start from somebody's name.")
    slots, now = engine.policies.of(caller.tenant).slots, engine.clock()
    with engine.users.read(engine.users.find(caller, request.user_id)) as snapshot:
        graph = Graph(snapshot, caller, now)
        nodes = reached(graph, request.text) if request.text else graph.walk([Node(USER, USER)], steps)
        return People(people=_with_facts(graph, nodes, [request.slot] if request.slot else _asked(request.text, slots)))


def answer(snapshot: Snapshot, caller: Caller, text: str, slots: Slots, now: datetime) -> list[Person]:
    graph = Graph(snapshot, caller, now)
    nodes = reached(graph, text)
    return _with_facts(graph, nodes, _asked(text, slots)) if nodes else []


def facts_asked_for(snapshot: Snapshot, caller: Caller, text: str, slots: Slots, now: datetime) -> list[Fact]:
    """Only when the text names both a person and a slot."""
    graph = Graph(snapshot, caller, now)
    nodes = reached(graph, text)[:MAX_PEOPLE]
    asked = _asked(text, slots) if nodes else []
    return [fact for node in nodes for fact in _facts(graph, node, asked)] if asked else []


def reached(graph: Graph, text: str) -> list[Node]:
    """A name before the roles is where the path starts; one after them picks among those reached."""
    steps, folded = steps_in(text), _folded(text)
    if len(steps) > MAX_STEPS:
        return []
    first = _ROLE.search(folded)
    head, tail = (folded[: first.start()], folded[first.end() :]) if first else (folded, "")
    before, after = named_in(graph, head), named_in(graph, tail)
    if not steps:
        return before
    if after and _OF.match(tail):
        return graph.walk(after, steps)
    found = graph.walk(before or [Node(USER, USER)], steps)
    if (
        after
        and (rest := steps[1:])
        and (chosen := [n for n in graph.walk([Node(USER, USER)], steps[:1]) if n in after])
    ):
        return graph.walk(chosen, rest)
    return [node for node in found if node in after] or found


def steps_in(text: str) -> list[roles.Person]:
    folded, groups, end = _folded(text), [list[roles.Person]()], 0
    for found in islice(_ROLE.finditer(folded), MAX_STEPS + 1):
        between, end = folded[end : found.start()], found.end()
        lead = _LAST_WORD.search(between[-20:])
        if step := roles.person((lead[0] if lead else "") + found[0]) or roles.person(found[0]):
            groups += [[]] if _OF.match(between) else []
            groups[-1].append(step)
    return [step for group in reversed(groups) for step in group]


def named_in(graph: Graph, text: str) -> list[Node]:
    """By a whole name, or else a first name."""
    said = words(text)
    names = [fact for word in dict.fromkeys(said) for fact in graph.called(word)]
    found = [fact for fact in names if contains(said, words(fact.value))] or [f for f in names if f.value.isascii()]
    return list(filter(None, (graph.node(person or "") for person in dict.fromkeys(f.subject_id for f in found))))


def role_named(role: str, field: str) -> roles.Person:
    meant = roles.person(role)
    if meant is None or "." in meant.role:
        raise InvalidError(f"{field}: must be one role, such as father, friend or 女儿.")
    return meant


def as_person(graph: Graph, node: Node, facts: Sequence[Fact] = ()) -> Person:
    name = next((fact.value for fact in graph.facts(node.id or "", "name")), None)
    return Person(id=node.id or "", role=node.role, name=name, facts=[present(graph.snapshot, f) for f in facts])


def as_relations(edges: Sequence[StoredRelation]) -> list[Relation]:
    return [Relation(id=edge.id, of=edge.of, role=edge.role, to=edge.to) for edge in edges]


def _with_facts(graph: Graph, nodes: Sequence[Node], slots: Sequence[str]) -> list[Person]:
    return [as_person(graph, node, list(_facts(graph, node, slots))) for node in nodes[:MAX_PEOPLE]]


def _facts(graph: Graph, node: Node, slots: Sequence[str]) -> Iterator[Fact]:
    return islice((fact for slot in slots or [""] for fact in graph.facts(node.id or "", slot)), MAX_FACTS)


def _asked(text: str | None, slots: Slots) -> list[str]:
    """The slots that the text names."""
    keys = _slot_words(tuple((name, (name, *slot.keys)) for name, slot in slots.items()))
    return sorted(keys.concepts(tokens(_ROLE.sub(" ", _folded(text or "")))))


def _folded(text: str) -> str:
    return fold(text).replace("-", " ")


_slot_words = lru_cache(1024)(Vocabulary)
