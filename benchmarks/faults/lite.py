"""Milvus Lite as a server of its own, on a socket in the working folder, so that it can be killed alone."""

import signal
from pathlib import Path

from pydantic import SecretStr

from memory.settings import MemorySettings
from memory.vectors.lite import sharing_lite

if __name__ == "__main__":
    with sharing_lite(MemorySettings(milvus_uri=SecretStr(str(Path.cwd() / "milvus.db"))), Path.cwd()):
        print("serving", flush=True)
        signal.pause()
