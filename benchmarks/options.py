"""How a benchmark reaches a running service."""

from typing import Annotated

import httpx
import typer

Key = Annotated[str, typer.Option(envvar="MNEMORAY_API_KEY", help="A key that may read, write and erase.")]
Url = Annotated[str, typer.Option(envvar="MNEMORAY_URL")]


def connect(url: str, key: str) -> httpx.Client:
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=300)
