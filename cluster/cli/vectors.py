"""mnemoray vectors."""

import typer

from cluster.cli.options import DataDir, Json, Url, connect
from cluster.cli.output import show

app = typer.Typer(help="Check or rebuild the index in Milvus.", no_args_is_help=True)


@app.command()
def status(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Say how many of the tenant's users are in Milvus, and how many it is behind on."""
    index = connect(url, data_dir).get_vector_index()
    line = f"Users in Milvus: {index.users}. Behind: {index.behind}." if index.enabled else "Milvus is not set."
    show(index, as_json, [line])


@app.command()
def rebuild(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Send the tenant's vectors from SQL to Milvus again, in the background."""
    index = connect(url, data_dir).rebuild_vector_index()
    show(index, as_json, [f"Users to rebuild: {index.users}. Follow it with `mnemoray vectors status`."])
