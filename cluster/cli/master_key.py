"""mnemoray master-key."""

import os
from contextlib import closing

import typer

from cluster.cli.options import DataDir, Json, Url, connect
from cluster.cli.output import say, show
from mnemoray.wire.master_key import MasterKey

app = typer.Typer(help="Show and rotate the master key, while the service runs.", no_args_is_help=True)


def show_state(state: MasterKey, as_json: bool) -> None:
    lines = [f"Source: {state.source}", f"Cipher: {state.cipher}", f"Rotated: {state.rotated_at:%Y-%m-%d %H:%M} UTC"]
    show(state, as_json, [*lines, f"Older keys that still open the store: {state.older_keys}"])


@app.command()
def status(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show where the key is, and how old."""
    show_state(connect(url, data_dir).master_key(), as_json)


@app.command()
def rotate(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Replace a key that is in the data folder or a PKCS#11 token."""
    show_state(connect(url, data_dir).rotate_master_key(), as_json)
    say("Back up the new key. Older backups still need the old one, which is kept beside it.")


@app.command()
def add(as_json: Json = False, data_dir: DataDir = None) -> None:
    """Begin to replace a key that you set yourself. The new one is MNEMORAY_NEW_MASTER_KEY, or is asked for.

    It opens the key store itself, so give it the service's MNEMORAY_* settings. Both keys work until `retire`.
    """
    from cluster.settings import load_settings
    from memory.clock import utc_now
    from memory.keys import rotation
    from memory.stores.opening import open_keyring

    keyring = open_keyring(load_settings(data_dir=data_dir))
    with closing(keyring.database):
        key = os.environ.get("MNEMORAY_NEW_MASTER_KEY") or typer.prompt(
            "New master key", hide_input=True, confirmation_prompt=True, err=True
        )
        show_state(rotation.add(keyring, key, utc_now()), as_json)
    say("Give every node the new key, then run `mnemoray master-key retire`.")


@app.command()
def retire(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Make the keys from before `add` stop working."""
    show_state(connect(url, data_dir).retire_master_keys(), as_json)
