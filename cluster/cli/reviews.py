"""mnemoray reviews."""

from itertools import islice
from typing import Annotated

import typer

from cluster.cli.options import DataDir, Json, Url, connect
from cluster.cli.output import describe, memory_table, show, table

app = typer.Typer(help="Decide on the facts that wait for a reviewer.", no_args_is_help=True)

ReviewId = Annotated[str, typer.Argument(help="The id that `reviews list` shows.")]


@app.command("list")
def list_reviews(
    user: Annotated[str | None, typer.Option("--user", "-u", help="Only this user's.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 50,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """List the facts that wait."""
    reviews = list(islice(connect(url, data_dir).reviews(user), limit))
    rows = ((review.id, review.user_id, review.reason, describe(review.memory)) for review in reviews)
    show({"reviews": reviews}, as_json, table(rows, "Nothing waits for review."))


@app.command()
def approve(id: ReviewId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Accept a fact as it is."""
    result = connect(url, data_dir).decide(id, "approve")
    show(result, as_json, memory_table(result.memories))


@app.command()
def correct(
    id: ReviewId,
    slot: Annotated[str | None, typer.Option(help="The right slot.")] = None,
    value: Annotated[str | None, typer.Option(help="The right value, in the statement's own words.")] = None,
    subject: Annotated[str | None, typer.Option(help="Whom it is really about.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Accept a fact with a change."""
    result = connect(url, data_dir).decide(id, "correct", slot=slot, value=value, subject=subject)
    show(result, as_json, memory_table(result.memories))


@app.command()
def reject(id: ReviewId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Turn a fact down."""
    show(connect(url, data_dir).decide(id, "reject"), as_json, [f"Rejected {id}."])
