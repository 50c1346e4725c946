"""mnemoray sinks, and mnemoray audit."""

import os
import secrets
from base64 import b64encode
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from cluster.cli.files import read_model
from cluster.cli.options import DataDir, Json, Url, connect
from cluster.cli.output import say, show, table
from memory.errors import InvalidError
from mnemoray.wire.evidence import Signed
from mnemoray.wire.sinks import PutSink, Sink

sinks = typer.Typer(help="Send events to webhooks, Redis Streams or Kafka.", no_args_is_help=True)
audit = typer.Typer(help="Check the audit log.", no_args_is_help=True)

SECRET = "MNEMORAY_SINK_SECRET"
Name = Annotated[str, typer.Argument(help="The sink's name. Setting it again changes it and keeps its queue.")]
Types = Annotated[list[str] | None, typer.Option("--type", help="Such as 'erasure.*'; repeat it. Default: all.")]


@sinks.command()
def webhook(name: Name, address: str, types: Types = None, url: Url = None, data_dir: DataDir = None) -> None:
    """Set a webhook. Its secret is MNEMORAY_SINK_SECRET, or a new one that is shown once."""
    secret = os.environ.get(SECRET) or "whsec_" + b64encode(secrets.token_bytes(24)).decode()
    _put(url, data_dir, name, types, {"kind": "webhook", "url": address, "secret": secret})
    if not os.environ.get(SECRET):
        say(f"Its secret is {secret}")


@sinks.command()
def redis(
    name: Name,
    address: str,
    stream: str = "mnemoray-events",
    types: Types = None,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Set a Redis stream, at a redis:// or rediss:// address."""
    _put(url, data_dir, name, types, {"kind": "redis", "url": address, "stream": stream})


@sinks.command()
def kafka(
    name: Name,
    servers: str,
    topic: str = "mnemoray-events",
    tls: bool = True,
    username: str | None = None,
    mechanism: str = "SCRAM-SHA-512",
    types: Types = None,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Set a Kafka topic. The password is MNEMORAY_SINK_SECRET."""
    login = {"username": username, "password": os.environ.get(SECRET), "mechanism": mechanism} if username else {}
    _put(url, data_dir, name, types, {"kind": "kafka", "servers": servers, "topic": topic, "tls": tls} | login)


@sinks.command("list")
def list_sinks(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """List the sinks, with what waits for each."""
    result = connect(url, data_dir).sinks()
    show(result, as_json, _lines(result.sinks))


@sinks.command()
def remove(name: str, url: Url = None, data_dir: DataDir = None) -> None:
    """Remove a sink, and drop what waits for it."""
    connect(url, data_dir).delete_sink(name)
    show(None, False, [f"Removed {name}."])


@audit.command()
def verify(
    checkpoint: Annotated[list[Path] | None, typer.Option(help="A checkpoint kept outside; repeat it.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Look for an altered, removed, inserted or missing entry. Exits with 1 if there is one."""
    outside = [read_model(path, Signed, "a signed checkpoint") for path in checkpoint or ()]
    result = connect(url, data_dir).verify_audit(outside)
    counts = f"{result.entries} entries in {result.links} links, and {result.erased_entries} that were erased"
    show(result, as_json, table(((f.kind, f.link, f.detail) for f in result.faults), f"Intact: {counts}."))
    raise typer.Exit(0 if result.intact else 1)


@audit.command("checkpoint")
def make_checkpoint(url: Url = None, data_dir: DataDir = None) -> None:
    """Sign the head of the chain now, and print it."""
    show(connect(url, data_dir).checkpoint_audit(), True, ())


@audit.command()
def public_key(url: Url = None, data_dir: DataDir = None) -> None:
    """Print the Ed25519 key that checks receipts and checkpoints."""
    print(connect(url, data_dir).signing_key().public_key)


def _put(url: str | None, data_dir: Path | None, name: str, types: list[str] | None, target: dict[str, Any]) -> None:
    try:
        checked = PutSink.model_validate({"target": target}).target
    except ValidationError as error:
        raise InvalidError("; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())) from None
    show(None, False, _lines([connect(url, data_dir).put_sink(name, checked, types=types or None)]))


def _lines(found: list[Sink]) -> list[str]:
    rows = ((s.name, s.destination, ",".join(s.types), f"{s.waiting} waiting", s.last_error) for s in found)
    return table(rows, "No sinks.")
