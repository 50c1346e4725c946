"""Declares who is whose. A new person becomes the subject of a `name` fact, like one met in conversation."""

import secrets

from memory.access.caller import Caller
from memory.change import Change
from memory.engine import Engine
from memory.entities.kinship import USER, Graph, Kin, Node, joined
from memory.entities.people import as_person, as_relations, reached, role_named, steps_in
from memory.entities.records import StoredRelation
from memory.errors import ForbiddenError, InvalidError, NotFoundError
from memory.language import roles
from memory.language.values import words
from memory.policy.slots import Slots
from memory.privacy.masking import mask
from memory.records import new_id
from memory.writing.finishing import encode_reworded
from memory.writing.forms import put_form, read_form
from memory.writing.subjects import Subject
from mnemoray.wire.memories import NewMemory
from mnemoray.wire.people import AddRelations, NewRelation, People


def add_relations(engine: Engine, caller: Caller, request: AddRelations) -> People:
    caller.require("write")
    if not caller.sees("general"):
        raise ForbiddenError("This key is confined to other domains.")
    steps = [role_named(new.role, f"relations.{index}.role") for index, new in enumerate(request.relations)]
    user, slots = engine.users.ensure(caller, request.user_id), engine.policies.of(caller.tenant).slots
    with engine.users.change(user, caller.cause("relation")) as change:
        edges = [
            _add(change, caller, new, step, slots, f"relations.{index}.")
            for index, (new, step) in enumerate(zip(request.relations, steps, strict=True))
        ]
        graph, changed = Graph(change.snapshot, caller, change.now), change.changed()
        nodes = filter(None, map(graph.node, dict.fromkeys(edge.to for edge in edges)))
        added = People(people=[as_person(graph, node) for node in nodes], relations=as_relations(edges))
    encode_reworded(engine, user, changed)
    return added


def delete_relation(engine: Engine, caller: Caller, relation_id: str) -> None:
    """The people stay until their facts are deleted."""
    caller.require("write")
    with engine.users.change(engine.users.owning(caller, relation_id), caller.cause("delete")) as change:
        edge, graph = change.snapshot.of(StoredRelation).get(relation_id), Graph(change.snapshot, caller, change.now)
        if edge is None or not (caller.sees("general") and graph.node(edge.of) and graph.node(edge.to)):
            raise NotFoundError("No relation has this id.")
        change.remove(edge)


def _add(
    change: Change, caller: Caller, new: NewRelation, step: roles.Person, slots: Slots, field: str
) -> StoredRelation:
    graph = Graph(change.snapshot, caller, change.now)
    origins = _known(graph, new.of) or (reached(graph, new.of) if steps_in(new.of) else [])
    if len(origins) != 1:
        raise InvalidError(f"{field}of: fits {len(origins)} people. Send `user`, or an id from GET /v1/people.")
    origin, targets = origins[0], _known(graph, new.to)
    if len(targets) > 1:
        raise InvalidError(f"{field}to: fits {len(targets)} people. Send an id from GET /v1/people.")
    if origin in targets:
        raise InvalidError(f"{field}to: is the same person as `of`.")
    to = targets[0].id if targets else _introduce(change, graph, origin, step, new.to, slots, field)
    if known := change.snapshot.view(Kin).under(("between", frozenset((origin.id, to)), origin.id, step.role)):
        return known[0]
    return change.put(StoredRelation(id=new_id(), of=origin.id or USER, role=step.role, to=to or USER), "created")


def _known(graph: Graph, who: str) -> list[Node]:
    """By id, or by whole name."""
    if node := graph.node(who):
        return [node]
    return graph.named(words(mask(who).text))


def _introduce(
    change: Change, graph: Graph, origin: Node, step: roles.Person, name: str, slots: Slots, field: str
) -> str | None:
    """The one person of that role who has no name yet gets this one."""
    holder = graph.only(origin, step)
    if holder and holder.id != USER and not any(graph.facts(holder.id or "", "name")):
        person, role, which = holder.id, holder.role, holder.which or step.qualifier
    else:
        person, role, which = secrets.token_hex(6), joined(origin.role, step.role), step.qualifier
    form = NewMemory(slot="name", value=name, domain="general")
    subject = Subject(role, person, {"which": which} if which else {})
    put_form(change, form, read_form(form, slots, field), None, slots, subject)
    return person
