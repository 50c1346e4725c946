"""mnemoray export, backup and restore."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from cluster.cli.files import write_new
from cluster.cli.options import DataDir, Json, Reveal, Url, User, connect
from cluster.cli.output import show
from memory.errors import SetupError

if TYPE_CHECKING:
    from memory.engine import Engine
    from memory.settings import MemorySettings

app = typer.Typer()

Folder = Annotated[Path, typer.Argument(help="The backup's folder.")]
KeysFile = Annotated[Path | None, typer.Option("--keys", help="The file of the keys. Default: keys.backup in FOLDER.")]


@app.command()
def export(
    user: User,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A new file. Default: print it.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="The memories alone. Implied by a .csv file.")] = False,
    reveal: Reveal = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Export everything about one person, as JSON; or their memories, as CSV that is safe in a spreadsheet."""
    if as_csv or (output and output.suffix.lower() == ".csv"):
        content = connect(url, data_dir).export_csv(user, reveal=reveal)
        if output:
            write_new(output, content)
        show(None, False, [f"Wrote {output}."] if output else content.decode().split("\r\n")[:-1])
        return
    result = connect(url, data_dir).export_user(user, reveal=reveal)
    if output:
        write_new(output, result.model_dump_json(indent=2).encode())
    show(result, not output, [f"Wrote {len(result.memories)} memories and {len(result.events)} events to {output}."])


@app.command()
def backup(folder: Folder, keys: KeysFile = None, data_dir: DataDir = None) -> None:
    """Back up the data and the keys, as two files, whether or not the service runs.

    It opens the stores itself, so give it the service's MNEMORAY_* settings. The master key is in neither file.
    """
    from cluster.settings import load_settings
    from memory.backup.files import DATA_FILE, KEYS_FILE, write_backup
    from memory.errors import UnavailableError
    from memory.stores.opening import installed

    data_file, keys_file = folder / DATA_FILE, keys or folder / KEYS_FILE
    try:
        with closing(_engine(load_settings(data_dir=data_dir))) as engine:
            installed(engine.database, "key store")
            write_backup(engine, data_file, keys_file)
    except UnavailableError:
        raise SetupError("The stores cannot be read, or are not set up. Use the service's own settings.") from None
    show(None, False, [f"Wrote {data_file} and {keys_file}.", "Keep the master key too, somewhere else."])


@app.command()
def restore(
    folder: Folder,
    keys: KeysFile = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    as_json: Json = False,
    data_dir: DataDir = None,
) -> None:
    """Put every user back as a backup has them, on a running service or into empty stores.

    Those erased since stay erased. For empty stores, give the newest keys, which know of the latest erasures.
    """
    from cluster.settings import load_settings
    from memory.backup.files import DATA_FILE, KEYS_FILE, open_backup
    from memory.backup.restoring import restore_backup
    from memory.stores.opening import prepare_stores

    settings = load_settings(data_dir=data_dir)
    with open_backup(folder / DATA_FILE, keys or folder / KEYS_FILE) as saved:
        if not yes:
            typer.confirm("Undo every change to memories since this backup?", abort=True, err=True)
        database, keyring = prepare_stores(settings, root_from=saved.keys)
        with closing(database), closing(keyring.database), closing(_engine(settings)) as engine:
            result = restore_backup(engine, saved)
    line = f"Restored {result.users} users and emptied {result.emptied} newer ones; {result.erased} stay erased."
    show(result, as_json, [line])


def _engine(settings: "MemorySettings") -> "Engine":
    """Without models, which neither command needs."""
    from memory.engine import Engine

    return Engine(settings, cast(Any, None), cast(Any, None))
