"""The entry point."""

import sys

import typer

from cluster.cli import (
    backups,
    conversation,
    demo,
    doctor,
    entities,
    erasures,
    evidence,
    freshness,
    grants,
    importing,
    keys,
    master_key,
    mcp,
    memories,
    operations,
    policy,
    prediction,
    reviews,
    server,
    training,
    vault,
    vectors,
)
from cluster.cli.output import printable
from memory import errors
from mnemoray import MnemorayError

app = typer.Typer(
    help="Long-term memory for AI agents. Start with `mnemoray demo`, then `mnemoray up`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (server.app, demo.app, conversation.app, erasures.top, backups.app, importing.app, mcp.app):
    app.add_typer(commands)
app.add_typer(memories.app, name="memories")
app.add_typer(entities.app, name="entities")
app.add_typer(entities.cdc, name="cdc")
app.add_typer(freshness.app, name="freshness")
app.add_typer(freshness.trials, name="trials")
app.add_typer(reviews.app, name="reviews")
app.add_typer(policy.rules, name="rules")
app.add_typer(policy.slots, name="slots")
app.add_typer(erasures.app, name="erasures")
app.add_typer(evidence.sinks, name="sinks")
app.add_typer(evidence.audit, name="audit")
app.add_typer(keys.app, name="keys")
app.add_typer(keys.tenants, name="tenants")
app.add_typer(vectors.app, name="vectors")
app.add_typer(master_key.app, name="master-key")
app.add_typer(vault.app, name="vault")
app.add_typer(grants.app, name="grants")
app.add_typer(grants.signers, name="signers")
app.add_typer(prediction.app)
app.add_typer(doctor.app)
app.add_typer(operations.app)
app.add_typer(operations.limits, name="limits")
app.add_typer(training.top)
app.add_typer(training.app, name="training")
app.add_typer(server.models, name="models")


def main() -> None:
    try:
        app()
    except (errors.MnemorayError, MnemorayError) as error:
        sys.exit(f"Error: {printable(str(error))}")
