"""mnemoray memories."""

from typing import Annotated, Literal

import typer

from cluster.cli.options import DataDir, Json, Reveal, Tags, Url, User, connect
from cluster.cli.output import memory_table, show, table

app = typer.Typer(help="List, add, edit and delete memories.", no_args_is_help=True)

MemoryId = Annotated[str, typer.Argument(help="The memory's id.")]
Value = Annotated[str | None, typer.Option(help="A fact's value.")]


@app.command("list")
def list_memories(
    user: User,
    status: Annotated[
        Literal["active", "pending", "superseded", "archived", "all"], typer.Option(help="Which memories.")
    ] = "active",
    reveal: Reveal = False,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """List a user's memories."""
    memories = list(connect(url, data_dir).memories(user, status=status, reveal=reveal))
    show({"memories": memories}, as_json, memory_table(memories))


@app.command()
def add(
    user: User,
    text: Annotated[str | None, typer.Argument(help="A note.")] = None,
    slot: Annotated[str | None, typer.Option(help="A fact's slot.")] = None,
    value: Value = None,
    tags: Tags = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Store a note, or a fact, as it is given."""
    memory = {"text": text, "slot": slot, "value": value, "tags": tags or []}
    result = connect(url, data_dir).add_memories(user, [memory])
    show(result, as_json, memory_table(result.memories))


@app.command()
def get(id: MemoryId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show every field of a memory."""
    memory = connect(url, data_dir).get_memory(id)
    show(memory, as_json, table(memory.model_dump(mode="json").items(), ""))


@app.command()
def edit(
    id: MemoryId,
    text: Annotated[str | None, typer.Option(help="New words.")] = None,
    value: Value = None,
    tags: Tags = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Change a memory's text, value or tags."""
    memory = connect(url, data_dir).edit_memory(id, text=text, value=value, tags=tags)
    show(memory, as_json, memory_table([memory]))


@app.command()
def delete(id: MemoryId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Delete a memory for good."""
    connect(url, data_dir).delete_memory(id)
    show({"deleted": id}, as_json, [f"Deleted {id}."])


@app.command()
def history(id: MemoryId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show who changed a memory, when and why."""
    result = connect(url, data_dir).history(id)
    rows = ((f"{e.at:%Y-%m-%d %H:%M:%S}", e.action, e.operator, e.trigger, e.value) for e in result.history)
    show(result, as_json, table(rows, "No history."))
