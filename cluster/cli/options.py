"""The options that commands share, and the client that they lead to."""

import os
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path

from cluster.instance import Instance
from memory.errors import SetupError
from mnemoray import Mnemoray

DataDir = Annotated[
    Path | None,
    typer.Option(envvar="MNEMORAY_DATA_DIR", help="The data folder. Default: `mnemoray` in the user's data folder."),
]
Url = Annotated[
    str | None, typer.Option(envvar="MNEMORAY_URL", help="The server. Default: the one running on the data folder.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
User = Annotated[str, typer.Option("--user", "--user-id", "-u", help="Whose memory.")]
Session = Annotated[str | None, typer.Option("--session", "--session-id", help="The conversation's id.")]
Timezone = Annotated[str | None, typer.Option(help="The user's time zone, such as Europe/Lisbon.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", help="A tag; repeat it for more.")]
Reveal = Annotated[bool, typer.Option("--reveal", help="Show masked numbers whole. Needs the `reveal` scope.")]


def connect(url: str | None, data_dir: Path | None) -> Mnemoray:
    """The key is MNEMORAY_API_KEY, else the one in the data folder, which is sent only to that folder's server."""
    data_dir = (data_dir or user_data_path("mnemoray")).expanduser()
    local = Instance.read(data_dir)
    url = url or (local.url if local else None)
    key, key_file = os.environ.get("MNEMORAY_API_KEY"), data_dir / "api_key"
    if not url and not key:
        raise SetupError(f"No server is running on {data_dir}; start one with `mnemoray up`, or give --url.")
    if not key and local and url and url.rstrip("/").replace("//localhost:", "//127.0.0.1:") == local.url:
        key = key_file.read_text() if os.access(key_file, os.R_OK) else None
    if not key:
        raise SetupError("No API key for that server; set MNEMORAY_API_KEY.")
    return Mnemoray(url, key, retries=2)
