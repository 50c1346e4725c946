"""The graph of a user's people. Its nodes are the subjects of facts; its edges, their roles and declared relations."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from memory.access.caller import Caller
from memory.entities.records import StoredRelation
from memory.entities.views import Postings
from memory.language import roles
from memory.language.lexicon import meanings, word_lists
from memory.language.values import Words, words
from memory.listing import shown
from memory.records import Fact, Record
from memory.snapshot import Snapshot

USER = "user"
_LISTS = word_lists(__file__)
_INVERSE = meanings(_LISTS["inverse"])
_JOINED = word_lists(roles.__file__)["joined"]
_PARTED = {joined: chain.split(".") for chain, joined in _JOINED.items()}


class Kin(Postings):
    def keys(self, record: Record) -> Iterator[Hashable]:
        if isinstance(record, StoredRelation):
            yield from (("edge", record.of, record.role), ("declared", record.to, record.role))
            inverse, pair = _INVERSE.get(record.role), frozenset((record.of, record.to))
            yield ("edge", record.to, inverse)
            yield from (("between", pair, record.of, record.role), ("between", pair, record.to, inverse))
        elif isinstance(record, Fact) and record.status == "active" and (person := person_of(record)):
            yield from (("facts", person), ("facts", person, record.slot))
            if person != USER:
                yield from ("people", ("role", record.subject))
                if record.slot == "name":
                    yield from (("called", words(record.value)[:1]), ("named", words(record.value)))


def person_of(fact: Fact) -> str | None:
    """None for a group's other speakers and their people, and for an order that an operation is about."""
    if fact.subject == USER:
        return None if fact.subject_id else USER
    return None if "of" in fact.details else fact.subject_id


def joined(path: str, role: str) -> str:
    """The subject under which facts about the `role` of somebody at `path` are filed."""
    return role if path == USER else _JOINED.get(f"{path}.{role}", f"{path}.{role}")


@dataclass(frozen=True)
class Node:
    id: str | None
    """None for somebody on the way of whom nothing is known."""
    role: str
    which: str | None = None


class Graph:
    """As one caller may see it."""

    def __init__(self, snapshot: Snapshot, caller: Caller, now: datetime) -> None:
        self._filed: dict[str, list[Node]] = {}
        self._known: dict[str, Node | None] = {USER: Node(USER, USER)}
        self.snapshot, self._caller, self._now, self._kin = snapshot, caller, now, snapshot.view(Kin)

    def facts(self, person: str, slot: str | None = None) -> Iterator[Fact]:
        return self._shown(("facts", person, slot) if slot else ("facts", person))

    def node(self, person: str) -> Node | None:
        if person not in self._known:
            facts = self._kin.posting(("facts", person)).values()
            which = next((fact.details["which"] for fact in facts if "which" in fact.details), None)
            self._known[person] = next((Node(person, fact.subject, which) for fact in self.facts(person)), None)
        return self._known[person]

    def everyone(self) -> list[Node]:
        return self._nodes(fact.subject_id for fact in self._shown("people"))

    def called(self, word: str) -> Iterator[Fact]:
        """The names that begin with this word."""
        return self._shown(("called", (word,)))

    def named(self, name: Words) -> list[Node]:
        return self._nodes(fact.subject_id for fact in self._shown(("named", name))) if name else []

    def walk(self, start: Sequence[Node], steps: Sequence[roles.Person]) -> list[Node]:
        """Each step keeps a set of people, not of paths, so a cycle costs nothing."""
        here = list(start)
        for step in steps:
            found = [node for origin in here for node in self.step(origin, step)]
            if not found and step.role in _PARTED:
                found = self.walk(here, [roles.Person(role) for role in _PARTED[step.role]])
            here = list(dict.fromkeys(found or (Node(None, joined(n.role, step.role), step.qualifier) for n in here)))
        return [node for node in here if node.id]

    def step(self, origin: Node, step: roles.Person) -> list[Node]:
        wanted, found = (step.role, *_LISTS["covers"].get(step.role, ())), list[str | None]()
        for role in wanted:
            for edge in self._kin.under(("edge", origin.id, role)):
                found.append(edge.to if edge.of == origin.id else edge.of)
            for node in self._filed_as(joined(origin.role, role)):
                if origin.role == USER or self._belongs(node, role, origin):
                    found.append(node.id)
        nodes = self._nodes(found)
        if step.qualifier:
            exact = [node for node in nodes if step.qualifier == (node.which or "").split(".")[-1]]
            return exact or (nodes if len(nodes) == 1 and not nodes[0].which else [])
        return nodes

    def only(self, origin: Node, step: roles.Person) -> Node | None:
        """Whoever alone is a step away. Two declared holders settle it, without a look at a thousand more."""
        edges = self._kin.posting(("edge", origin.id, step.role)).values()
        first = self._nodes(edge.to if edge.of == origin.id else edge.of for edge in islice(edges, 2))
        holders = first if len(first) == 2 and not step.qualifier else self.step(origin, step)
        return holders[0] if len(holders) == 1 else None

    def _belongs(self, node: Node, role: str, origin: Node) -> bool:
        """Whether this daughter's teacher, known by role alone, is not known to be another daughter's."""
        if self._kin.posting(("declared", node.id, role)):
            return False
        return not (origin.which and node.which) or node.which.startswith(origin.which)

    def _filed_as(self, subject: str) -> list[Node]:
        if subject not in self._filed:
            self._filed[subject] = self._nodes(fact.subject_id for fact in self._kin.under(("role", subject)))
        return self._filed[subject]

    def _nodes(self, people: Iterable[str | None]) -> list[Node]:
        return list(filter(None, map(self.node, filter(None, dict.fromkeys(people)))))

    def _shown(self, key: Hashable) -> Iterator[Fact]:
        return (fact for fact in self._kin.posting(key).values() if shown(fact, self._caller, self._now))
