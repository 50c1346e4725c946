"""Finds card, identity and account numbers, and leaves order, tracking and phone numbers alone."""

import re
from collections.abc import Iterator
from importlib import import_module

from memory.language.lexicon import END, any_of, fold, meanings, word_lists

REACH = 60
MAX_GROUPS = 19

Span = tuple[int, int]

_WORDS = word_lists(__file__)
_KINDS = meanings(_WORDS["cues"] | _WORDS["schemes"])
_CUE = re.compile(any_of(_KINDS))
_GAP = re.compile(
    rf"(?: number (?:at|with|for|of|on)(?: [a-z'&]{{1,20}}){{1,3}}? is)?"
    rf"(?:{any_of(_WORDS['links'])}|[\s:#.,=*\"'(`-])*+"
)
_CUE_AFTER = re.compile(rf"[ ,]{{0,2}}(?:\(|{any_of(_WORDS['back_links'])}) ?({any_of(_KINDS)})")
# "The order I placed yesterday, number ...".
_NUMBERED = re.compile(r"(?:number|no\.|#|编号|号码)(?: is|[是为:])? ?$")
_UNIT = re.compile(rf" ?{any_of(_WORDS['units'])}")
_SEPARATOR = r"(?: ?[-.] ?|[ \n\u200b]{1,2}|(?<=\d{4})[/_,](?=\d{4}))"
_RUN = re.compile(
    rf"(?<![a-z0-9])(?:[a-z]{{2}}(?: \d\d){{3}} [a-d]{END}"  # a British National Insurance number
    rf"|[a-z]{{0,6}}+\d[a-z0-9]*+(?:{_SEPARATOR}\d[a-z0-9]*+)*+(?:\([0-9a]\)|[ -]x{END})?)"
)
_GROUP = re.compile(r"[a-z0-9]+\)?")
_IBAN = re.compile(r"(?<![a-z0-9])[a-z]{2}\d\d(?:[ -]?[a-z0-9]){11,30}")
_ISSUED = re.compile(_WORDS["issuers"])
_RESIDENT_ID = re.compile(r"[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}[\dX]")
_SSN = re.compile(r"\d{3}-\d\d-\d{4}")
_DATE_OR_AMOUNT = re.compile(r"(?:19|20)\d\d[-.]\d\d?[-.]\d\d?|\d\d?[-.]\d\d?[-.](?:19|20)\d\d|\d+\.\d\d?")
_MOBILE = re.compile(r"1[3-9]\d{9}")
_DIGIT = re.compile(r"\d")
_SPOKEN = re.compile("[零〇一幺二三四五六七八九]{4,}")
_AS_DIGITS = str.maketrans("零〇一幺二三四五六七八九", "001123456789")


def compact(number: str) -> str:
    """The spelling in which a number is kept and looked up."""
    return "".join(filter(str.isalnum, _in_digits(fold(number)))).upper()


def find_numbers(folded: str, previous: str) -> Iterator[Span]:
    """Spans may overlap."""
    if not _DIGIT.search(folded := _in_digits(folded)):
        return
    yield from _ibans(folded)
    asked = [_KINDS[cue] for cue in _CUE.findall(fold(previous[-3 * REACH :]))]
    for run in _RUN.finditer(folded):
        if len(run[0]) >= 6 and not _UNIT.match(folded, run.end()):
            yield from _in_run(run, asked[-1] if asked else None)


def _in_digits(text: str) -> str:
    """A number that was dictated in Chinese, character for character."""
    return _SPOKEN.sub(lambda found: found[0].translate(_AS_DIGITS), text)


def _ibans(folded: str) -> Iterator[Span]:
    position = 0
    while found := _IBAN.search(folded, position):
        position = found.start() + 4
        for group in reversed(list(_GROUP.finditer(folded, *found.span()))):
            number = compact(folded[found.start() : group.end()])
            if len(number) >= 15 and _passes("iban", number, check_country=False):
                yield found.start(), (position := group.end())
                break


def _in_run(run: re.Match[str], asked: str | None) -> Iterator[Span]:
    """A run of digit groups may be one number, or hold more: a card and its expiry date, or two cards."""
    folded, (start, end) = run.string, run.span()
    if glued := re.match(r"[a-z]+(?=\d{12})|(?:ssn|acct|card|id|no)(?=\d)", run[0]):
        start += glued.end() if glued[0] in _KINDS or glued[0] in _WORDS["links"] else 0
    kind, is_adjacent = _cue(folded, start, end, asked)
    if (kind == "other" and is_adjacent) or folded[start - 1 : start] in ("+", "$", "€", "£", "¥"):
        return
    groups = [group.span() for group in _GROUP.finditer(folded, start, end)]
    index, found = 0, False
    while index < len(groups):
        first = groups[index][0]
        ends = [last for _, last in groups[index : index + MAX_GROUPS] if 8 <= last - first <= 48]
        last = next((last for last in reversed(ends) if _is_checked(folded[first:last], kind)), None)
        if last:
            yield first, last
            found = True
            while index < len(groups) and groups[index][1] <= last:
                index += 1
        elif groups[index][1] - first == 4 or (index > 2 and not found):
            # Windows further into one long grouped number would pass a checksum by chance.
            break
        else:
            index += 1
    if not found and kind and _is_announced(folded[start:end], kind, is_adjacent):
        yield start, end


def _cue(folded: str, start: int, end: int, asked: str | None) -> tuple[str | None, bool]:
    """What the nearest cue says that the number is, and whether it stands right beside it."""
    cues = list(_CUE.finditer(folded, max(0, start - REACH), start))
    if cues and _GAP.fullmatch(folded, cues[-1].end(), start):
        return _KINDS[cues[-1][0]], True
    if after := _CUE_AFTER.match(folded, end):
        return _KINDS[after[1]], True
    if cues:
        kind = _KINDS[cues[-1][0]]
        return kind, kind == "other" and bool(_NUMBERED.search(folded, cues[-1].end(), start))
    return asked, bool(asked and start < REACH and _GAP.fullmatch(folded, 0, start))


def _is_checked(written: str, kind: str | None) -> bool:
    number = compact(written)
    if _RESIDENT_ID.fullmatch(number) and _passes("iso7064.mod_11_2", number):
        return True
    if _ISSUED.fullmatch(number) and written.count(".") != 1 and _passes("luhn", number):
        return True
    if _SSN.fullmatch(written):
        return _passes("us.ssn", number)
    return kind in _WORDS["schemes"] and _passes(str(kind), number)


def _is_announced(written: str, kind: str, is_adjacent: bool) -> bool:
    """A number that fails its checksum is masked on its cue alone: with one digit mistyped it still gives much away."""
    number = compact(written)
    digits = sum(map(str.isdigit, number))
    if kind == "other" or len(number) > 34 or _DATE_OR_AMOUNT.fullmatch(written):
        return False
    if not is_adjacent:
        return bool(_RESIDENT_ID.fullmatch(number) or (kind in ("card", "account") and _ISSUED.fullmatch(number)))
    if kind == "card":
        return digits >= 12
    # In China a mobile number is the usual name of an online account.
    return digits >= 6 and not (kind == "account" and _MOBILE.fullmatch(number))


def _passes(scheme: str, number: str, **options: bool) -> bool:
    return bool(import_module(f"stdnum.{scheme}").is_valid(number, **options))
