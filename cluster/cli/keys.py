"""mnemoray keys, and mnemoray tenants."""

from typing import Annotated, cast

import typer

from cluster.cli.options import DataDir, Json, Url, connect
from cluster.cli.output import say, show, table
from mnemoray.wire.keys import NewKey, Scope

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)
tenants = typer.Typer(help="Create and list tenants.", no_args_is_help=True)


def show_secret(key: NewKey, as_json: bool) -> None:
    if not as_json:
        say(f"Key {key.id} of tenant {key.tenant} may {', '.join(key.scopes)}. Its secret is shown this once:")
    show(key, as_json, [key.key])


@app.command()
def create(
    name: Annotated[str | None, typer.Argument(help="What the key is for.")] = None,
    scopes: Annotated[
        list[str] | None,
        typer.Option("--scope", help="read, write, reveal, review, train or admin; repeat it. Default: read, write."),
    ] = None,
    domains: Annotated[list[str] | None, typer.Option("--domain", help="Confine it to a domain; repeat it.")] = None,
    user: Annotated[str | None, typer.Option("--user", "-u", help="Confine it to one user.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Make a key, and print its secret."""
    asked = cast(list[Scope] | None, scopes)  # the server checks them
    show_secret(connect(url, data_dir).create_key(name, scopes=asked, domains=domains, user_id=user), as_json)


@app.command("list")
def list_keys(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """List this tenant's keys, without their secrets."""
    result = connect(url, data_dir).keys()
    rows = ((key.id, "revoked" if key.revoked_at else "active", ",".join(key.scopes), key.name) for key in result.keys)
    show(result, as_json, table(rows, "No keys."))


@app.command()
def revoke(
    id: Annotated[str, typer.Argument(help="The key's id.")],
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Make a key stop working."""
    connect(url, data_dir).revoke_key(id)
    show({"revoked": id}, as_json, [f"Revoked {id}."])


@tenants.command("create")
def create_tenant(
    name: Annotated[str, typer.Argument(help="Lower-case letters, digits, - and _.")],
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Make a tenant, and print the secret of its first admin key."""
    show_secret(connect(url, data_dir).create_tenant(name), as_json)


@tenants.command("list")
def list_tenants(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """List the tenants."""
    result = connect(url, data_dir).tenants()
    show(result, as_json, result.tenants)
