"""mnemoray predict and mnemoray suggestions."""

from typing import Annotated

import typer

from cluster.cli.options import DataDir, Json, Timezone, Url, User, connect
from cluster.cli.output import show, table, warn_if_degraded

app = typer.Typer()


@app.command()
def predict(
    user: User,
    at: Annotated[str | None, typer.Option(help="An ISO 8601 time. Default: now.")] = None,
    timezone: Timezone = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Show a person's three likeliest next intents."""
    prediction = connect(url, data_dir).predict(user, at=at, timezone=timezone)
    warn_if_degraded(prediction.degraded)
    rows = ((f"{one.confidence:.2f}", one.intent) for one in prediction.intents)
    show(prediction, as_json, table(rows, "No prediction: the person has no events, or switched inference off."))


@app.command()
def suggestions(user: User, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show what was suggested for a person in the last hours."""
    found = connect(url, data_dir).suggestions(user)
    rows = ((one.id, f"{one.expected_at:%Y-%m-%d %H:%M} UTC", one.intent) for one in found.suggestions)
    show(found, as_json, table(rows, "No suggestions."))
