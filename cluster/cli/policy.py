"""mnemoray rules, and mnemoray slots."""

from pathlib import Path
from typing import Annotated

import typer

from cluster.cli.files import read_document
from cluster.cli.options import DataDir, Json, Url, connect
from cluster.cli.output import show
from mnemoray.calls.policy import PolicyName


def commands(name: PolicyName, help: str) -> typer.Typer:
    app = typer.Typer(help=help, no_args_is_help=True)

    @app.command(help=f"Print the tenant's {name} as YAML.")
    def get(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
        policy = connect(url, data_dir).get_policy(name)
        show(policy, as_json, policy.document.splitlines())

    @app.command(help=f"Replace the tenant's {name}. A faulty file changes nothing.")
    def put(
        file: Annotated[Path, typer.Argument(help="YAML, or -.")],
        as_json: Json = False,
        url: Url = None,
        data_dir: DataDir = None,
    ) -> None:
        policy = connect(url, data_dir).put_policy(name, read_document(file))
        show(policy, as_json, [f"The {name} are now at version {policy.version}."])

    return app


rules = commands("rules", "Read or replace the rules that run before the tagger.")
slots = commands("slots", "Read or replace the slots that facts fill.")
