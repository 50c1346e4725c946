"""Finds the order or refund number that a business operation is about."""

import re

from memory.language.lexicon import any_of, fold, word_lists

REACH = 200

_WORDS = word_lists(__file__)
_CODE = re.compile(r"(?<![a-z0-9*$€£¥@._/-])[a-z0-9]+(?:[-_][a-z0-9]+)*+(?![@%]|[.,:/]\d)")
_GAP = r"(?:[ :#.是为]|is\b){0,6}$"
_CUED = re.compile(rf"(?:{any_of(_WORDS['reference_cues'])}|#){_GAP}")
_PHONE = re.compile(rf"{any_of(_WORDS['phone_cues'])}(?: number)?{_GAP}")
_UNIT = re.compile(rf" ?{any_of(_WORDS['units'])}")
_DATE_OR_AMOUNT = re.compile(r"\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4}|\d+-?[a-z]{2,6}")


def nearest_reference(text: str, start: int, end: int, clause: tuple[int, int]) -> str | None:
    """One in the operation's own clause if there is any, else the closest; one that follows counts as closer."""
    offset = max(0, start - REACH)
    window = fold(text[offset : end + REACH])
    spans = [(offset + code.start(), offset + code.end()) for code in _CODE.finditer(window) if _is_reference(code)]
    if not spans:
        return None
    first, last = min(spans, key=lambda s: (not clause[0] <= s[0] < clause[1], max(start - s[1] + 20, s[0] - end)))
    return text[first:last]


def _is_reference(code: re.Match[str]) -> bool:
    digits = sum(map(str.isdigit, code[0]))
    if digits < 2 or _DATE_OR_AMOUNT.fullmatch(code[0]) or _UNIT.match(code.string, code.end()):
        return False
    before = code.string[max(0, code.start() - 30) : code.start()]
    if _PHONE.search(before):
        return False
    return bool(_CUED.search(before)) or digits >= (5 if code[0].isdigit() else 3)


def cued_reference(text: str) -> str | None:
    """The last number in the text that is called an order's, a refund's or the like."""
    codes = [code for code in _CODE.finditer(fold(text)) if _is_reference(code)]
    cued = [code for code in codes if _CUED.search(code.string[max(0, code.start() - 30) : code.start()])]
    return text[slice(*cued[-1].span())] if cued else None
