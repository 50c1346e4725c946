"""mnemoray inspect, metrics, feedback and limits."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated

import typer

from cluster.cli.options import DataDir, Json, Session, Url, connect
from cluster.cli.output import memory_table, show, table, warn_if_degraded
from mnemoray.wire.operations import Inspection, RateLimits

app = typer.Typer()
limits = typer.Typer(help="Show or set tenants' rate limits.", no_args_is_help=True)


@app.command()
def inspect(
    user: Annotated[str, typer.Argument(help="The user's id.")],
    session: Session = None,
    limit: Annotated[int, typer.Option(help="How many of the newest to show in each layer.")] = 50,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Print every layer of one person, and the time of each step of loading it."""
    found = connect(url, data_dir).inspect(user_id=user, session_id=session, limit=limit)
    show(found, as_json, described(found))
    warn_if_degraded(found.degraded)


@app.command()
def metrics(url: Url = None, data_dir: DataDir = None) -> None:
    """Print what Prometheus would scrape."""
    print(connect(url, data_dir).metrics(), end="")


@app.command()
def feedback(days: int = 7, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Say how relevant the tenant's users found first replies."""
    summary = connect(url, data_dir).feedback_summary(days)
    mean = f"{summary.relevance:.2f} of 5, from {summary.ratings} ratings" if summary.relevance else "No ratings"
    show(summary, as_json, [f"{mean} in {days} days."])


@limits.command("list")
def list_limits(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show the default limit, and each tenant that has another."""
    _show_limits(connect(url, data_dir).rate_limits(), as_json)


@limits.command("set")
def set_limit(
    tenant: str, requests_per_s: int, as_json: Json = False, url: Url = None, data_dir: DataDir = None
) -> None:
    """Set a tenant's requests a second, over all replicas."""
    _show_limits(connect(url, data_dir).set_rate_limit(tenant, requests_per_s), as_json)


@limits.command()
def reset(tenant: str, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Put a tenant back on the default limit."""
    _show_limits(connect(url, data_dir).reset_rate_limit(tenant), as_json)


def described(found: Inspection) -> Iterator[str]:
    if found.revision is not None:
        yield f"{found.user_id}: revision {found.revision}, {found.sealed_bytes:,} sealed bytes"
        yield from _layers(found)
    elif "revision check" not in found.degraded:
        yield f"{found.user_id}: not known to this key's tenant. Ids are case-sensitive."
    if found.erasures:
        erasures = ((one.id, f"{one.requested_at:%F %T}", one.phase) for one in found.erasures)
        yield from _section("Erasures", table(erasures, ""))
    yield from _section("Steps", table(((step.name, f"{step.ms:8.2f} ms") for step in found.steps), ""))


def _layers(found: Inspection) -> Iterator[str]:
    turns = ((one.session_id, turn.unit, turn.role, turn.text) for one in found.sessions for turn in one.turns)
    yield from _section("Session layer", table(turns, "No live session."))
    yield from _section(f"User layer ({_counts(found.memory_counts)})", memory_table(found.memories))
    entities = ((one.type, one.id, one.status, f"{one.updated_at:%F %T}", one.state) for one in found.entities)
    yield from _section(f"Entity layer ({found.entity_count})", table(entities, "No entities."))
    entries = ((one.revision, f"{one.at:%F %T}", one.record_id, one.action) for one in found.audit)
    yield from _section(f"Meta layer (due in queues: {_counts(found.waiting)})", table(entries, "No recent entries."))
    withheld = f" (withheld by trials: {', '.join(found.withheld)})" if found.withheld else ""
    yield from _section(f"Context{withheld}", found.prompt.split("\n") if found.prompt else ["Empty."])


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return ["", title, *(f"  {line}" for line in lines)]


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "none"


def _show_limits(found: RateLimits, as_json: bool) -> None:
    rows = [("(default)", found.default), *sorted(found.tenants.items())]
    show(found, as_json, table(((name, f"{limit} a second") for name, limit in rows), ""))
