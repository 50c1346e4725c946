"""mnemoray mcp."""

from typing import Annotated

import typer

from cluster.cli.options import DataDir, Url, connect

app = typer.Typer()


@app.command()
def mcp(
    user: Annotated[
        str | None, typer.Option("--user", "-u", envvar="MNEMORAY_USER_ID", help="Default: the key's own user.")
    ] = None,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Serve one user's memory to an MCP host over stdio."""
    from mnemoray.integrations.mcp import serve_stdio

    serve_stdio(connect(url, data_dir), user)
