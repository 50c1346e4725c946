"""mnemoray entities, mnemoray people, and mnemoray cdc."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer

from cluster.cli.options import DataDir, Json, Url, User, connect
from cluster.cli.output import show, table
from cluster.cli.policy import commands
from memory.batches import batched
from memory.errors import InvalidError
from mnemoray.wire.entities import Entity
from mnemoray.wire.fields import MAX_ITEMS

app = typer.Typer(help="Store, list and resolve orders, devices and the like.", no_args_is_help=True)
app.add_typer(commands("entity-types", "Read or replace the tenant's entity types."), name="types")
cdc = typer.Typer(help="Follow the business system.", no_args_is_help=True)
cdc.add_typer(commands("cdc-mapping", "Read or replace what each table feeds."), name="mapping")

Type = Annotated[str, typer.Argument(help="Such as order or device.")]
EntityId = Annotated[str, typer.Argument(help="Its id in the business system.")]


@app.command("list")
def list_entities(
    user: User,
    type: Annotated[str | None, typer.Option(help="Only this type.")] = None,
    status: Annotated[str | None, typer.Option(help="Only this status.")] = None,
    updated_since: Annotated[str | None, typer.Option(help="An ISO 8601 time.")] = None,
    updated_before: Annotated[str | None, typer.Option(help="An ISO 8601 time.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """List a user's entities, last updated first."""
    filters = {"type": type, "status": status, "updated_since": updated_since, "updated_before": updated_before}
    entities = list(connect(url, data_dir).entities(user, **filters))  # type: ignore[arg-type]
    show({"entities": entities}, as_json, _entity_table(entities, "No entities."))


@app.command()
def put(
    user: User,
    type: Type,
    id: EntityId,
    state: Annotated[str, typer.Argument(help="A JSON object.")],
    aliases: Annotated[list[str] | None, typer.Option("--alias", help="A name for it; repeat it for more.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Add or replace an entity."""
    entity = {"type": type, "id": id, "state": _parsed(state, "The state"), "aliases": aliases or None}
    result = connect(url, data_dir).put_entities(user, [entity])
    show(result, as_json, ["Changed." if result.entities[0].changed else "The state is unchanged."])


@app.command()
def delete(
    user: User, type: Type, id: EntityId, as_json: Json = False, url: Url = None, data_dir: DataDir = None
) -> None:
    """Delete an entity and its anchors."""
    connect(url, data_dir).delete_entity(user, type, id)
    show({"deleted": id}, as_json, [f"Deleted {id}."])


@app.command()
def resolve(
    user: User,
    text: Annotated[str, typer.Argument(help='Such as "my iPhone 14".')],
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Show what a phrase refers to."""
    result = connect(url, data_dir).resolve(user, text)
    if result.entity or result.anchor:
        lines = [f'"{result.anchor.text}"'] if result.anchor else []
        lines += _entity_table([result.entity], "") if result.entity else []
    else:
        anchors = [f'"{anchor.text}"' for anchor in result.anchors]
        lines = ["No answer. Candidates:", *anchors, *_entity_table(result.candidates, "" if anchors else "None.")]
    show(result, as_json, lines)


@app.command()
def people(
    user: User,
    text: Annotated[str | None, typer.Argument(help='Such as "my daughter\'s school".')] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """List a user's people, or answer a question about one."""
    client = connect(url, data_dir)
    result = client.find_people(user, text) if text else client.people(user)
    rows = ((p.id, p.role, p.name, "; ".join(f"{f.slot} = {f.value}" for f in p.facts)) for p in result.people)
    show(result, as_json, table(rows, "Nobody."))


@cdc.command()
def send(
    file: Annotated[typer.FileBinaryRead, typer.Argument(help="One Debezium event a line, or -.")],
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Apply change events. Sending them again is harmless."""
    client, counts = connect(url, data_dir), dict[str, int]()
    for events in batched(_events(file), MAX_ITEMS // 5):
        for event in client.capture(events).events:
            counts[event.outcome] = counts.get(event.outcome, 0) + 1
    show(counts, as_json, table(counts.items(), "No events."))


@cdc.command()
def reconcile(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Queue a comparison with the business system."""
    result = connect(url, data_dir).reconcile()
    show(result, as_json, [f"Queued {result.id}. See `mnemoray cdc reports`."])


@cdc.command()
def reports(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show the latest comparisons."""
    result = connect(url, data_dir).reconciliations()
    rows = (
        (
            f"{r.created_at:%Y-%m-%d %H:%M}",
            r.status,
            f"{r.mismatch_rate:.4%} of {r.checked}",
            r.error or f"{r.repaired} repaired",
        )
        for r in result.reconciliations
    )
    show(result, as_json, table(rows, "No reports."))


def _events(lines: Iterable[bytes]) -> Iterator[Any]:
    return (_parsed(line, f"Line {number}") for number, line in enumerate(lines, 1) if line.strip())


def _parsed(text: str | bytes, what: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InvalidError(f"{what} is not valid JSON.") from None


def _entity_table(entities: Iterable[Entity], empty: str) -> list[str]:
    return table(((e.type, e.id, e.status, f"{e.updated_at:%Y-%m-%d}", ", ".join(e.aliases)) for e in entities), empty)
