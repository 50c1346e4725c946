"""The Mnemoray client: long-term memory for AI agents."""

from mnemoray.client import AsyncMnemoray, Mnemoray
from mnemoray.errors import MnemorayError

__all__ = ["AsyncMnemoray", "Mnemoray", "MnemorayError"]
