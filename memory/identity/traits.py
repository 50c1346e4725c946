"""Reduces a fingerprint to traits that are coarse enough for many people to share."""

import re

from memory.language.lexicon import word_lists
from mnemoray.wire.identity import Fingerprint

_SCREEN_STEP = 200


def cohorts_of(fingerprint: Fingerprint) -> tuple[str, ...]:
    """From narrow to wide. An empty fingerprint has none."""
    if fingerprint == Fingerprint():
        return ()
    hints = (f"{name}={value}" for name, value in fingerprint.client_hints.items())
    said = " ".join([fingerprint.user_agent, *hints]).lower()
    system, browser, form = (_first(said, name) for name in ("systems", "browsers", "forms"))
    language = "".join(re.findall(r"^[a-z]{2,3}\b", fingerprint.language.strip().lower()))
    screen = min(map(int, fingerprint.screen.split("x"))) // _SCREEN_STEP if fingerprint.screen else ""
    return f"{language}/{system}/{form}/{browser}/{screen}", f"{language}/{system}/{form}", language


def _first(said: str, name: str) -> str:
    return next((trait for trait, signs in word_lists(__file__)[name].items() if any(s in said for s in signs)), "")
