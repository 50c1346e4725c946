"""Which domain a text is filed under. In doubt it is the more sensitive one."""

from collections.abc import Mapping

SENSITIVE = ("health", "finance")
PROBABLE = 0.25
"""From this probability a sensitive domain wins, though another be likelier."""
POSSIBLE = 0.1
"""From this probability of the two together, the likelier of them wins."""
_SHORT_ANSWER_CHARS = 80


def file_by(chances: Mapping[str, float], *, is_placed: bool = False) -> str:
    """A faint suspicion does not move a text that something else places, as its slot does "I'm David"."""
    if probable := [domain for domain in SENSITIVE if chances[domain] >= PROBABLE]:
        return probable[0]
    is_possible = not is_placed and sum(chances[domain] for domain in SENSITIVE) >= POSSIBLE
    return max(SENSITIVE if is_possible else chances, key=chances.__getitem__)


def is_sensitive_answer(text: str, question: str, domain: str) -> bool:
    """A short answer ("twice last year") is as sensitive as its question, which is filed under `domain`."""
    return domain in SENSITIVE and len(text) <= _SHORT_ANSWER_CHARS and question.endswith(("?", "？"))
