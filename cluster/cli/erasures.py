"""mnemoray erase, and mnemoray erasures."""

import time
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from cluster.cli.files import write_new
from cluster.cli.options import DataDir, Json, Url, User, connect
from cluster.cli.output import printable, say, show, table
from mnemoray.wire.erasures import Erasure

top = typer.Typer()
app = typer.Typer(help="Follow erasures, sign them off and get their receipts.", no_args_is_help=True)

ErasureId = Annotated[str, typer.Argument(help="The id that `erase` or `erasures list` shows.")]


@top.command()
def erase(
    user: User,
    reference: Annotated[str | None, typer.Option(help="Your case number. It is kept, so name nobody in it.")] = None,
    shared_items: Annotated[
        bool, typer.Option("--shared-items", help="Also delete shared items with the id in their namespace.")
    ] = False,
    wait: Annotated[bool, typer.Option("--wait", help="Return only once the rows have gone too.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Erase a person for good."""
    client = connect(url, data_dir)
    if not yes:
        typer.confirm(printable(f"Erase {user}? It cannot be undone."), abort=True, err=True)
    erasure = client.erase(user, reference=reference, shared_items=shared_items)
    while wait and erasure.phase != "completed":
        time.sleep(0.5)
        reason, erasure = erasure.waiting_for, client.get_erasure(erasure.id)
        if erasure.waiting_for not in (None, reason):
            say(printable(f"Waiting: {erasure.waiting_for}"))
    if erasure.shared_items_left:
        say(f"Shared items left with this id in their namespace: {erasure.shared_items_left}. See --shared-items.")
    show(erasure, as_json, _lines([erasure]))


@app.command("list")
def list_erasures(
    user: Annotated[str | None, typer.Option("--user", "-u", help="Only those of this id.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 50,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """List erasures, newest first."""
    erasures = list(islice(connect(url, data_dir).erasures(user), limit))
    show({"erasures": erasures}, as_json, _lines(erasures))


@app.command()
def get(id: ErasureId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show how far an erasure is."""
    erasure = connect(url, data_dir).get_erasure(id)
    show(erasure, as_json, _lines([erasure]))


@app.command()
def sign_off(
    id: ErasureId,
    reviewer: Annotated[str, typer.Option(help="Who signs.")],
    note: Annotated[str | None, typer.Option(help="Printed on the receipt.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Sign off a completed erasure."""
    erasure = connect(url, data_dir).sign_off_erasure(id, reviewer, note=note)
    show(erasure, as_json, _lines([erasure]))


@app.command()
def receipt(
    id: ErasureId,
    pdf: Annotated[Path | None, typer.Option(help="Also write it to this new file, as a PDF.")] = None,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Print the signed receipt."""
    client = connect(url, data_dir)
    if pdf:
        write_new(pdf, client.erasure_receipt_pdf(id))
    show(client.erasure_receipt(id), True, ())


def _lines(erasures: list[Erasure]) -> list[str]:
    rows = (
        (e.id, "signed off" if e.signed_off else e.phase, f"{e.requested_at:%F %T}", e.waiting_for or e.reference)
        for e in erasures
    )
    return table(rows, "No erasures.")
