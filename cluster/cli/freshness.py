"""mnemoray freshness and mnemoray trials."""

import sys
from typing import Annotated

import typer

from cluster.cli.memories import MemoryId, Value
from cluster.cli.options import DataDir, Json, Timezone, Url, User, connect
from cluster.cli.output import describe, memory_table, printable, show, table
from mnemoray.wire.freshness import TrialResult

app = typer.Typer(help="Confirm, restore and check on a user's memories.", no_args_is_help=True)
trials = typer.Typer(help="Find out whether a slot earns its place.", no_args_is_help=True)

SlotName = Annotated[str, typer.Argument(help="The slot's name.")]


@app.command()
def health(user: User, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Count the active, stale, unconfirmed and archived memories."""
    result = connect(url, data_dir).memory_health(user)
    show(result, as_json, table(result.model_dump(exclude={"memories"}).items(), ""))


@app.command()
def digest(user: User, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """List what is worth putting to the person."""
    result = connect(url, data_dir).digest(user)
    rows = ((item.memory.id, item.reason, describe(item.memory)) for item in result.items)
    show(result, as_json, table(rows, "Nothing to confirm."))


@app.command()
def confirm(
    id: MemoryId, value: Value = None, as_json: Json = False, url: Url = None, data_dir: DataDir = None
) -> None:
    """Renew a memory, or correct and renew it."""
    memory = connect(url, data_dir).confirm_memory(id, value=value)
    show(memory, as_json, memory_table([memory]))


@app.command()
def restore(id: MemoryId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Bring a memory back from the cold tier."""
    memory = connect(url, data_dir).restore_memory(id)
    show(memory, as_json, memory_table([memory]))


@app.command()
def export(user: User, url: Url = None, data_dir: DataDir = None) -> None:
    """Print the cold tier as JSON Lines."""
    lines = connect(url, data_dir).export_archive(user).splitlines()
    sys.stdout.writelines(f"{printable(line.decode())}\n" for line in lines)


@app.command()
def habits(user: User, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Infer the person's habits now."""
    result = connect(url, data_dir).infer_habits(user)
    show(result, as_json, memory_table(result.memories))


@app.command()
def settings(
    user: User,
    inference: Annotated[bool | None, typer.Option(help="Switching it off deletes what was inferred.")] = None,
    training: Annotated[bool | None, typer.Option(help="Whether models may learn from the person's data.")] = None,
    timezone: Timezone = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Show or change the person's switches."""
    client = connect(url, data_dir)
    if (inference, training, timezone) == (None, None, None):
        result = client.user_settings(user)
    else:
        result = client.edit_user_settings(user, inference=inference, training=training, timezone=timezone)
    show(result, as_json, table(result, ""))


@trials.command()
def start(slot: SlotName, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Withhold a slot from a stable half of the users."""
    show(connect(url, data_dir).start_trial(slot), as_json, [f"{slot} is served to half of the users."])


@trials.command()
def end(slot: SlotName, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Serve a slot to everyone again."""
    show(connect(url, data_dir).end_trial(slot), as_json, [f"{slot} is served to everyone."])


@trials.command()
def report(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show each slot's recalls in 30 days, and its trial's lift."""
    result = connect(url, data_dir).slot_report()
    rows = ((use.slot, use.recalls, use.trial and _lift(use.trial)) for use in result.slots)
    show(result, as_json, table(rows, ""))


def _lift(trial: TrialResult) -> str:
    if trial.interval is None:
        return "too few outcomes"
    return f"{trial.lift:+.1%} ({trial.interval[0]:+.1%} to {trial.interval[1]:+.1%}): {trial.verdict}"
