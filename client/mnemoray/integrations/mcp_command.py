"""`mnemoray-mcp`, which serves the MCP tools over stdio. It is installed with or without the extra that it needs."""

import argparse
import os
import sys
from importlib.util import find_spec

from mnemoray import Mnemoray, MnemorayError


def main() -> None:
    parser = argparse.ArgumentParser("mnemoray-mcp", description="MCP over stdio. The key is MNEMORAY_API_KEY.")
    parser.add_argument("--url", help="The server. Default: MNEMORAY_URL.")
    parser.add_argument(
        "--user", default=os.environ.get("MNEMORAY_USER_ID"), help="Default: MNEMORAY_USER_ID, else the key's own user."
    )
    options = parser.parse_args()
    if not find_spec("mcp"):
        sys.exit("Error: The MCP library is missing. Install the client with its extra: pip install './client[mcp]'")
    from mnemoray.integrations.mcp import serve_stdio

    try:
        serve_stdio(Mnemoray(options.url), options.user)
    except MnemorayError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
