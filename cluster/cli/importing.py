"""mnemoray import."""

import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from cluster.cli.options import DataDir, Json, Timezone, Url, connect
from cluster.cli.output import printable, say, show
from memory.errors import InvalidError
from memory.importing.rows import LineError, read_text
from memory.validation import validated
from mnemoray.wire.backups import Export
from mnemoray.wire.recall import GetContext

app = typer.Typer()
_OUTCOMES = {"stored": "stored", "queued": "queued for a model", "duplicate": "already there", "skipped": "skipped"}


@app.command("import")
def import_file(
    file: Path,
    user: Annotated[
        str | None, typer.Option("--user", "-u", help="For rows that name nobody; or a new id for an export.")
    ] = None,
    timezone: Timezone = None,
    date_order: Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How to read 01/02/2026.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as gb18030 or cp1252. Default: Unicode.")] = None,
    mapped: Annotated[list[str] | None, typer.Option("--map", help="COLUMN=SLOT; repeat it for more.")] = None,
    ignored: Annotated[list[str] | None, typer.Option("--ignore", help="A column to leave out.")] = None,
    source: Annotated[
        Literal["form", "sync"] | None, typer.Option(help="`sync` if the business system owns these facts.")
    ] = None,
    include_erased: Annotated[
        bool, typer.Option("--include-erased", help="Also import rows from before a person's erasure.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what would be sent, and store nothing.")] = False,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Import mem0's JSON, chat logs in JSON Lines, profiles in CSV, or an export.

    Running it again doubles nothing. Each refused row is reported by its line, and the exit status is then 1.
    """
    from tqdm import tqdm

    from memory.importing.entries import Interpreter
    from memory.importing.erased import refuse_erased
    from memory.importing.reading import read_entries
    from memory.importing.sending import send

    text = read_text(file, encoding, "Give its --encoding, such as gb18030 or cp1252, or save it as UTF-8")
    memory = connect(url, data_dir)
    if export := _as_export(text):
        if dry_run:
            show(export.memories, as_json, [f"Would import {len(export.records)} records."])
            return
        result = memory.import_user(export, user)
        show(result, as_json, [f"Imported {result.records} records and {result.events} events."])
        return
    validated(GetContext, {"user_id": "anybody" if user is None else user, "timezone": timezone})
    if not all("=" in pair for pair in mapped or ()):
        raise InvalidError('--map: write it as "COLUMN=SLOT".')
    columns = dict(pair.rsplit("=", 1) for pair in mapped or ()) | dict.fromkeys(ignored or (), "")
    try:
        contents = read_entries(text, Interpreter(memory.import_slots().slots, user, source, date_order), columns)
    except LineError as error:
        raise InvalidError(f"{file}, {error}") from None
    if not include_erased:
        refuse_erased(memory, contents, timezone)
    if ignored := sorted(contents.ignored):
        say(printable(f'Warning: left out the columns {", ".join(ignored)}. To keep one, give --map "COLUMN=SLOT".'))
    if dry_run:
        rows = [{"user_id": e.user_id, **e.content.model_dump(exclude_defaults=True)} for e in contents.entries]
        show(rows, as_json, (json.dumps(row, ensure_ascii=False, default=str) for row in rows))
        refused = contents.refused
    else:
        with tqdm(total=len(contents.entries), desc="Importing", unit=" entries", mininterval=0.5) as progress:
            report = send(memory, contents, timezone, progress.update)
        counts, refused = {name: report.outcomes[name] for name in _OUTCOMES}, report.refused
        line = ", ".join(f"{count} {_OUTCOMES[name]}" for name, count in counts.items() if count or name == "stored")
        lines = [{"line": refusal.line, "reason": refusal.cause} for refusal in refused]
        show(counts | {"refused": lines, "ignored_columns": ignored}, as_json, [f"{line}, {len(refused)} refused."])
    for refusal in refused:
        say(printable(f"{file}, {refusal}"))
    if refused:
        sys.exit(1)


def _as_export(text: str) -> Export | None:
    with suppress(json.JSONDecodeError, RecursionError):
        if '"exported_at"' in text and isinstance(fields := json.loads(text), dict) and "revision" in fields:
            return validated(Export, fields)
    return None
