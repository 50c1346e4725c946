"""The entry point. It imports only the command that is run, since loading them all takes longer than most calls."""

import gc
import io
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

COMMANDS = {
    "server.app": ("up", "node", "reindex"),
    "demo.app": ("demo",),
    "doctor.app": ("doctor",),
    "conversation.app": ("remember", "extract", "recall", "context"),
    "prediction.app": ("predict", "suggestions"),
    "importing.app": ("import",),
    "backups.app": ("export", "backup", "restore"),
    "erasures.top": ("erase",),
    "training.top": ("train",),
    "operations.app": ("inspect", "metrics", "feedback"),
    "mcp.app": ("mcp",),
}
GROUPS = {
    "memories": "memories.app",
    "reviews": "reviews.app",
    "rules": "policy.rules",
    "slots": "policy.slots",
    "entities": "entities.app",
    "cdc": "entities.cdc",
    "freshness": "freshness.app",
    "trials": "freshness.trials",
    "training": "training.app",
    "models": "server.models",
    "erasures": "erasures.app",
    "sinks": "evidence.sinks",
    "audit": "evidence.audit",
    "keys": "keys.app",
    "tenants": "keys.tenants",
    "limits": "operations.limits",
    "master-key": "master_key.app",
    "vault": "vault.app",
    "grants": "grants.app",
    "signers": "grants.signers",
    "vectors": "vectors.app",
}
_PLACES = {name: place for place, names in COMMANDS.items() for name in names} | GROUPS


class _OnDemand(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_PLACES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # An unknown name loads them all, so that Typer can suggest the nearest.
        for name in [cmd_name] if cmd_name in _PLACES else _PLACES:
            if name not in self.commands:
                module, attribute = _PLACES[name].split(".")
                parent = typer.Typer(rich_markup_mode=None)
                commands = getattr(import_module(f"cluster.cli.{module}"), attribute)
                parent.add_typer(commands, name=name if name in GROUPS else None)
                self.commands.update(typer.main.get_group(parent).commands)
        return self.commands.get(cmd_name)


app = typer.Typer(
    cls=_OnDemand,
    help="Long-term memory for AI agents. Start with `mnemoray demo`, then `mnemoray up`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(import_module("importlib.metadata").version("mnemoray-server"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(100_000)  # Imports make many objects and next to no garbage.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]  # httpx's own command, which loads rich and pygments.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Memories hold what a narrower locale could not print.
    from cluster.cli.output import printable
    from memory import errors
    from mnemoray import MnemorayError

    try:
        app()
    except (errors.MnemorayError, MnemorayError) as error:
        sys.exit(f"Error: {printable(str(error))}")
    finally:
        gc.freeze()  # Spares the collection at exit.
