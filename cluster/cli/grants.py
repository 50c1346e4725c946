"""mnemoray grants, and mnemoray signers."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import Field

from cluster.cli.files import read_model, write_new
from cluster.cli.options import DataDir, Json, Url, User, connect
from cluster.cli.output import memory_table, show, table, warn_if_degraded
from mnemoray.wire.grants import MAX_GRANT_DAYS, PublicKey

app = typer.Typer(help="Let one of a person's agents read another's domain.", no_args_is_help=True)
signers = typer.Typer(help="Manage the keys with which a person's devices sign grants.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(help="Its id, as `list` shows it.")]
KeyFile = Annotated[Path, typer.Option("--key", help="A private key's file, from `grants new-key`. It is never sent.")]


class PrivateKey(PublicKey):
    d: str = Field(repr=False)  # type: ignore[assignment]


def private_key(file: Path) -> dict[str, Any]:
    return read_model(file, PrivateKey, "a private key (JWK)").jwk()


@app.command()
def new_key(file: Annotated[Path, typer.Argument(help="A new file, for the private half.")]) -> None:
    """Make a key for a device or an agent, and print its public half."""
    from mnemoray import sharing

    key = sharing.new_key()
    write_new(file, json.dumps(key).encode())
    print(json.dumps(sharing.public_key(key).jwk()))


@app.command()
def add(
    user: User,
    key: KeyFile,
    agent: Annotated[str, typer.Option(help="The id of the agent's API key.")],
    agent_key: Annotated[Path, typer.Option(help="A file with the public half of the agent's key.")],
    domains: Annotated[list[str], typer.Option("--domain", help="A domain that it may read; repeat it.")],
    hours: Annotated[int, typer.Option(min=1, max=MAX_GRANT_DAYS * 24, help="How long the grant lasts.")] = 24,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Sign a grant with the device's key, lodge it, and print its id."""
    from mnemoray.sharing import sign_grant

    public, end = read_model(agent_key, PublicKey, "a public key (JWK)"), datetime.now(UTC) + timedelta(hours=hours)
    token = sign_grant(private_key(key), user, agent=agent, agent_key=public, domains=domains, expires_at=end)
    grant = connect(url, data_dir).add_grant(user, token)
    show(grant, as_json, [grant.id])


@app.command("list")
def list_grants(user: User, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """List a person's grants."""
    result = connect(url, data_dir).grants(user)
    rows = ((g.id, g.status, f"{g.expires_at:%Y-%m-%d %H:%M}", g.agent, ",".join(g.domains)) for g in result.grants)
    show(result, as_json, table(rows, "No grants."))


@app.command()
def revoke(id: Id, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """End a grant."""
    connect(url, data_dir).revoke_grant(id)
    show({"revoked": id}, as_json, [f"Revoked {id}."])


@app.command()
def uses(id: Id, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show when a grant was used or refused, and by which key."""
    result = connect(url, data_dir).grant_uses(id)
    show(result, as_json, table(((f"{u.at:%Y-%m-%d %H:%M:%S}", u.action, u.key_id) for u in result.uses), "No uses."))


@app.command()
def recall(id: Id, query: str, key: KeyFile, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Search under a grant, as its agent: with that agent's MNEMORAY_API_KEY and private key."""
    from mnemoray.sharing import open_answer

    result = open_answer(private_key(key), connect(url, data_dir).recall_under_grant(id, query))
    warn_if_degraded(result.degraded)
    show(result, as_json, memory_table(result.memories))


@signers.command("add")
def add_signer(
    public_key: Annotated[Path, typer.Argument(help="A file with the public half of the device's key.")],
    user: User,
    name: Annotated[str | None, typer.Option(help="Which device it is.")] = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Register a device's key, and print its id."""
    signer = connect(url, data_dir).add_signer(user, read_model(public_key, PublicKey, "a public key (JWK)"), name)
    show(signer, as_json, [signer.id])


@signers.command("list")
def list_signers(user: User, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """List a person's signers."""
    result = connect(url, data_dir).signers(user)
    rows = ((signer.id, "revoked" if signer.revoked_at else "active", signer.name) for signer in result.signers)
    show(result, as_json, table(rows, "No signers."))


@signers.command("revoke")
def revoke_signer(id: Id, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """End a signer, and every grant that it signed."""
    connect(url, data_dir).revoke_signer(id)
    show({"revoked": id}, as_json, [f"Revoked {id}."])
