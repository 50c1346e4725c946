"""mnemoray vault. No secret is an argument, where other users of the machine could read it."""

import os
import secrets
from pathlib import Path
from typing import Annotated

import typer
from pydantic import BaseModel

from cluster.cli.files import read_model, write_new
from cluster.cli.options import DataDir, Json, Url, User, connect
from cluster.cli.output import show, table
from mnemoray.wire.vault import VaultNames

app = typer.Typer(
    help="Keep a person's most sensitive values. The passphrase is MNEMORAY_PASSPHRASE, or is asked for.",
    no_args_is_help=True,
)

DeviceFile = Annotated[Path, typer.Option("--device", help="The file that holds this device's secret.")]
Name = Annotated[str, typer.Argument(help="The value's name.")]


class Device(BaseModel):
    device_secret: str


def ask(what: str, variable: str = "", *, twice: bool = False) -> str:
    return os.environ.get(variable) or typer.prompt(what, hide_input=True, confirmation_prompt=twice, err=True)


def secret_in(file: Path, *, make: bool = False) -> str:
    """A new secret is on the disk before the server hears of it, so a failure never locks the person out."""
    if make and not file.exists():
        write_new(file, Device(device_secret=secrets.token_urlsafe(32)).model_dump_json().encode())
    return read_model(file, Device, "a device's secret").device_secret


def parts(device: Path) -> tuple[str, str]:
    secret = secret_in(device)
    return ask("Passphrase", "MNEMORAY_PASSPHRASE"), secret


def show_names(result: VaultNames, as_json: bool) -> None:
    show(result, as_json, [f"The vault holds {len(result.names)} values."])


@app.command()
def create(user: User, device: DeviceFile, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Make a vault, and the device's file if it is new. Without both parts, nobody can open it."""
    client, passphrase = connect(url, data_dir), ask("Passphrase", "MNEMORAY_PASSPHRASE", twice=True)
    show_names(client.create_vault(user, passphrase, secret_in(device, make=True)), as_json)


@app.command()
def put(
    name: Name, user: User, device: DeviceFile, as_json: Json = False, url: Url = None, data_dir: DataDir = None
) -> None:
    """Store a value, which is asked for."""
    show_names(connect(url, data_dir).put_vault_values(user, *parts(device), {name: ask("Value")}), as_json)


@app.command()
def remove(
    name: Name, user: User, device: DeviceFile, as_json: Json = False, url: Url = None, data_dir: DataDir = None
) -> None:
    """Delete one value."""
    show_names(connect(url, data_dir).put_vault_values(user, *parts(device), {name: None}), as_json)


@app.command("open")
def open_vault(
    user: User,
    device: DeviceFile,
    names: Annotated[list[str] | None, typer.Argument(help="Default: every value.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Print values."""
    result = connect(url, data_dir).open_vault(user, *parts(device), names or None)
    show(result, as_json, table(result.values.items(), "No values."))


@app.command()
def rekey(
    user: User,
    device: DeviceFile,
    new_device: Annotated[Path | None, typer.Option(help="Move to the device of this file, made if new.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Change the device, or else the passphrase: to MNEMORAY_NEW_PASSPHRASE, or one that is asked for."""
    client, old = connect(url, data_dir), parts(device)
    if new_device:
        result = client.rekey_vault(user, *old, new_device_secret=secret_in(new_device, make=True))
    else:
        passphrase = ask("New passphrase", "MNEMORAY_NEW_PASSPHRASE", twice=True)
        result = client.rekey_vault(user, *old, new_passphrase=passphrase)
    show_names(result, as_json)


@app.command()
def delete(
    user: User,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Delete a vault and all its values, as when a part is lost. Needs the `admin` scope."""
    if not yes:
        typer.confirm("Delete every value in this vault?", abort=True, err=True)
    connect(url, data_dir).delete_vault(user)
    print("Deleted.")
