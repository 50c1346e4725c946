"""Behaviour clusters: the people on one kind of device who mostly come for the same thing."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

import msgspec
from sqlalchemy import Connection, exists, func, select

from memory.access.caller import Caller
from memory.behaviour.bulk import each_user, locked
from memory.behaviour.events import read_events
from memory.behaviour.switches import switches
from memory.engine import Engine
from memory.errors import TooLargeError
from memory.identity.common import Preferences, Profile, in_common, shareable
from memory.identity.records import Traits
from memory.identity.schema import cluster_members, clusters
from memory.snapshot import Snapshot
from memory.stores.rows import User
from memory.stores.schema import tenants, users
from mnemoray.wire.identity import ClustersBuilt, CommonPreference

FEWEST_PEOPLE = 20
SAMPLE = 2000
"""A larger cluster is judged by this many of its people, and a larger tenant is left to the Keeper."""
_BEHAVIOUR_OF_LAST = timedelta(days=30)
_SETTLED_AFTER = _BEHAVIOUR_OF_LAST + timedelta(days=7)
"""Somebody who has been away this long has no usual intent left to lose."""


def cohorts_in(snapshot: Snapshot) -> tuple[str, ...]:
    return next((traits.cohorts for traits in snapshot.of(Traits).values()), ())


def usual_intent(engine: Engine, user: User) -> str | None:
    done = Counter(event.intent for event in read_events(engine, user, engine.clock() - _BEHAVIOUR_OF_LAST))
    return max(sorted(done), key=done.__getitem__, default=None)


def enrol(engine: Engine, connection: Connection, user: User, cohorts: tuple[str, ...], intent: str | None) -> None:
    """In each cohort, a person belongs to the cluster of their usual intent, and to that of everyone."""
    wanted = {
        _id(engine, user, cohort, i): _id(engine, user, cohort, None) for cohort in cohorts for i in (intent, None)
    }
    if wanted.keys() != set(connection.scalars(select(cluster_members.c.cluster).filter_by(owner=user.epoch))):
        connection.execute(cluster_members.delete().filter_by(owner=user.epoch))
        for cluster, cohort in wanted.items():
            row = {"owner": user.epoch, "tenant": user.tenant, "cluster": cluster, "cohort": cohort}
            connection.execute(cluster_members.insert(), row)


def starting_profile(
    engine: Engine, user: User, cohorts: tuple[str, ...], intent: str | None
) -> list[CommonPreference]:
    """From the narrowest cohort that has a cluster: that of the visitor's own intent, or at first the largest."""
    for cohort in cohorts:
        everyone = _id(engine, user, cohort, None)
        query = select(clusters).filter_by(cohort=everyone)
        if intent:
            query = query.where(clusters.c.cluster.in_([everyone, _id(engine, user, cohort, intent)]))
        order = clusters.c.cluster == everyone, clusters.c.people.desc(), clusters.c.cluster
        for row in engine.database.rows(query.order_by(*order)):
            # Counted anew, because people may have been erased since the cluster was built.
            others = select(cluster_members.c.owner).filter_by(cluster=row.cluster)
            if engine.database.row(
                others.where(cluster_members.c.owner != user.epoch).offset(FEWEST_PEOPLE - 1).limit(1)
            ):
                profile = msgspec.msgpack.decode(engine.keyring.root.open(row.sealed, row.cluster), type=Profile)
                return [CommonPreference(slot=slot, value=value, share=share) for slot, value, share in profile]
    return []


def build_all_clusters(engine: Engine) -> None:
    for row in engine.database.paged(select(tenants.c.name), tenants.c.name):
        _build(engine, row.name)


def build_clusters_now(engine: Engine, caller: Caller) -> ClustersBuilt:
    caller.require("admin")
    people = select(cluster_members.c.owner).distinct().filter_by(tenant=caller.tenant)
    if engine.database.row(people.offset(SAMPLE).limit(1)):
        raise TooLargeError(f"Past {SAMPLE:,} people, only the Keeper builds the clusters. It does so each night.")
    return ClustersBuilt(clusters=_build(engine, caller.tenant))


def _build(engine: Engine, tenant: str) -> int:
    members = cluster_members.c
    lately = exists().where(users.c.epoch == members.owner, users.c.active_at > engine.clock() - _SETTLED_AFTER)
    each_user(engine, select(members.owner).distinct().filter_by(tenant=tenant).where(lately), _enrol_again)
    large = select(members.cluster, members.cohort, func.count().label("people")).filter_by(tenant=tenant)
    large = large.group_by(members.cluster, members.cohort).having(func.count() >= FEWEST_PEOPLE)
    built = []
    for row in engine.database.paged(large, members.cluster):
        people = list(islice(_willing(engine, row.cluster), SAMPLE))
        if len(people) >= FEWEST_PEOPLE and (profile := in_common(people)):
            sealed = engine.keyring.root.seal(msgspec.msgpack.encode(profile), row.cluster)
            built.append({**row._mapping, "tenant": tenant, "sealed": sealed})
    with engine.database.transaction() as connection:
        connection.execute(select(tenants).filter_by(name=tenant).with_for_update())  # Two builds take turns.
        connection.execute(clusters.delete().filter_by(tenant=tenant))
        if built:
            connection.execute(clusters.insert(), built)
    return len(built)


def _enrol_again(engine: Engine, user: User) -> None:
    with engine.users.read(user) as snapshot:
        cohorts, may_infer = cohorts_in(snapshot), switches(snapshot).inference
    intent = usual_intent(engine, user) if may_infer else None
    with locked(engine, user) as connection:
        enrol(engine, connection, user, cohorts, intent)


def _willing(engine: Engine, cluster: str) -> Iterator[Preferences]:
    """Epochs are random, so the first few are a fair sample."""
    query = select(cluster_members.c.owner).filter_by(cluster=cluster)
    for row in engine.database.paged(query, cluster_members.c.owner):
        if user := engine.users.at_epoch(row.owner):
            with engine.users.read(user) as snapshot:
                allowed, preferences = switches(snapshot), shareable(snapshot)
            if allowed.inference and allowed.training:
                yield preferences


def _id(engine: Engine, user: User, cohort: str, intent: str | None) -> str:
    return engine.keyring.root.digest("cluster", user.tenant, cohort, intent)
