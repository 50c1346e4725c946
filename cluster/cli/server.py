"""Commands that run the service, or work on its files."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cluster.cli.options import DataDir
from cluster.cli.output import say

app = typer.Typer()
models = typer.Typer(help="Manage the models.", no_args_is_help=True)


@app.command()
def up(
    data_dir: DataDir = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on. Default: 8420.")] = None,
    host: Annotated[str | None, typer.Option(help="127.0.0.1 (the default), or 0.0.0.0 for every interface.")] = None,
    config: Annotated[Path | None, typer.Option(help="A Serve config, in place of ray_config.yaml.")] = None,
) -> None:
    """Serve in the foreground, until Ctrl-C.

    MNEMORAY_* variables set the stores and the models; docs/configuration.md lists them.
    """
    from cluster.serve_config import BUNDLED
    from cluster.settings import load_settings
    from cluster.supervisor import serving

    settings = load_settings(data_dir=data_dir, port=port, host=host)
    with suppress(KeyboardInterrupt), serving(settings, config or BUNDLED, say) as server:
        url = server.instance.tls_url or server.instance.url
        say(f"Mnemoray is ready at {url} (API docs at /docs; data in {settings.data_dir})")
        server.wait()
    say("Stopped.")


@app.command()
def node(
    address: Annotated[str, typer.Option(help="This machine's IP address, as the other nodes reach it.")],
    head: Annotated[bool, typer.Option("--head", help="Start a new cluster.")] = False,
    join: Annotated[
        str | None, typer.Option(metavar="IP", help="Join the cluster of the head at this address.")
    ] = None,
    gpus: Annotated[int | None, typer.Option(min=0, help="How many GPUs to offer. Default: all.")] = None,
    ray_port: Annotated[int, typer.Option(min=1, max=65535, help="The head's port for the other nodes.")] = 8421,
    dashboard_port: Annotated[int, typer.Option(min=1, max=65535, help="The head's port for `serve deploy`.")] = 8265,
    data_dir: DataDir = None,
) -> None:
    """Run one node of a Ray cluster in the foreground, until Ctrl-C.

    Start the head, join the others, and then run `serve deploy ray_config.yaml` on the head. See docs/operations.md.
    """
    from cluster.membership import Membership
    from cluster.settings import load_settings
    from cluster.supervisor import joining

    if head == bool(join):
        raise typer.BadParameter("Give either --head or --join.")
    membership = Membership(address, join, ray_port, dashboard_port, gpus)
    with suppress(KeyboardInterrupt), joining(load_settings(data_dir=data_dir), membership, say) as server:
        say(f"The node is ready, in the cluster at {membership.ray_address}")
        server.wait()
    say("Stopped.")


@app.command()
def reindex(data_dir: DataDir = None) -> None:
    """Embed every memory again, after a change of encoder.

    Stop the service first. If it is interrupted, run it again.
    """
    from tqdm import tqdm

    from cluster.data_folder import own
    from cluster.preparation import prepare_models
    from cluster.settings import load_settings
    from memory import opening
    from models.encoder import Encoder

    settings, total = load_settings(data_dir=data_dir), 0
    with own(settings.data_dir):
        prepare_models(settings, say)
        with tqdm(unit=" memories", disable=None) as progress:
            for done in opening.reindex(settings, Encoder(settings), settings.encoder_model):
                progress.update(done)
                total += done
    print(f"Reindexed {total} memories with {settings.encoder_model}.")


@models.command()
def pull() -> None:
    """Download and prepare the models, so that `up` works offline."""
    from cluster.preparation import prepare_models
    from cluster.settings import load_settings

    prepare_models(load_settings(), say)
    print("The models are ready.")
