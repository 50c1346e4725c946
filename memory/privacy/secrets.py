"""Finds passwords, codes and keys: by their form, or by the words around them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from memory.language.lexicon import HAN, any_of, fold, meanings, word_lists

SECRET = "‹secret›"
# How far from its cue a secret may start.
REACH = 100
MAX_TOKENS = 16
# A longer token is judged by its first characters, and then hidden whole.
MAX_TOKEN_LENGTH = 200
MAX_PHRASE_WORDS = 24

Span = tuple[int, int]

_WORDS = word_lists(__file__)
_KINDS = meanings(_WORDS["cues"])
_FUNCTION_WORDS = frozenset(_WORDS["function_words"])
_DESCRIPTIONS = frozenset(_WORDS["descriptions"])
_LINK, _FILLER = any_of(_WORDS["links"]), any_of(_WORDS["fillers"])
_CHARACTER = rf"[^\s{HAN}，。；、！？：（）【】“”「」]"

_SHAPES = re.compile(
    rf"(?<![\w-])(?:{'|'.join(_WORDS['shapes'])})"
    r"|-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?s:.*?)(?:-----END [A-Z ]{1,50}-----|\Z)",
    re.ASCII,
)
_SURROUNDED = [re.compile(pattern, re.ASCII) for pattern in _WORDS["surrounded"]]
_SIGNING_IN = re.compile(any_of([*_WORDS["signing_in"], *_WORDS["cues"]["password"]]))
_STRONG = re.compile(
    r"(?<![!-~])(?=[!-~]*?[a-z])(?=[!-~]*?[A-Z])(?=[!-~]*?\d)(?=[!-~]*?[!@#$%^&*])[\w!@#$%^&*]{7,40}(?=[.,]?(?![!-~]))",
    re.ASCII,
)
_WORD_BEFORE_CUE = re.compile(r"(?:^|[.!?] )([a-z]{4,30}) is my $")
_CUE = re.compile(any_of(_KINDS))
_TOKEN = re.compile(rf"""[^\s{HAN}，。；、！？：（）【】“”「」:=＝,(>"'`]{_CHARACTER}{{0,{MAX_TOKEN_LENGTH}}}""")
_REST_OF_TOKEN = re.compile(f"{_CHARACTER}*")
_REST_OF_WORD = re.compile("[!-~]{0,50}")
_REST_OF_NAME = re.compile("(?:_[a-z]{1,20}){0,4}")
_ENDS_HERE = re.compile(rf"[ \r]{{0,9}}(?:$|[\n,.;!。{HAN}]|and )")
_CHINESE_LINK = re.compile(rf"[是为][{HAN}]{{1,6}} ?$")
_OWNER = rf"(?P<owner> {any_of(_WORDS['owners'])}(?: [\w'@.*-]{{1,30}}){{0,6}}?)"
_DIRECT = re.compile(
    rf"""["'*]{{0,2}}(?:[{HAN}]{{0,4}}?|(?: has been| is| was| got)? (?:\w+ed|set|reset)|{_OWNER})"""
    rf"(?:\s{{0,9}}(?:{_FILLER} ?)?(?P<link>{_LINK})){{1,2}}(?:[\s,]{{0,9}}{_FILLER})?[\s,]{{0,9}}"
)
_LINKED = re.compile(rf"""(?:{_LINK}|{any_of(_WORDS["weak_links"])}|,)[\s"'`(]{{0,4}}(?:{_FILLER} ?)?$""")
_OPENING = re.compile(rf"(?:[\s,.!]{{0,3}}(?:{_FILLER}|{_LINK})){{0,4}}[\s,.!]{{0,3}}")
_OTHER_THING = re.compile(rf"{any_of(_WORDS['other_things'])}(?: number| id|号码?)?[ #]?(?:is|was|[:=是为])?[ #]?$")
_UNIT = re.compile(rf"[ -]?{any_of(_WORDS['units'])}")
_QUOTED = re.compile(r""""([^"\n]{1,200})"|'([^'\n]{1,200})'(?![a-z])|`([^`\n]{1,200})`""")
_DIGIT_GROUPS = re.compile(r"\d{1,4}(?:[ -]\d{1,4}){1,7}(?![a-z0-9/]|[.:]\d)")
_NOT_SECRET = re.compile(
    r"[\w.+-]+@[\w-]+\.[a-z.]{2,}|(?:https?:|www\.|//).*"  # an address
    r"|\d{4}[/-]\d\d?[/-]\d\d?|\d\d?[/:]\d\d?(?:[/:]\d+)?|\d+(?:st|nd|rd|th|[ap]m|-[a-z]+)"  # a date, time or count
    r"|\*+\w{0,4}"  # masked already
)
_WORD = re.compile(rf"(?:, ?| )?([^\W\d{HAN}](?:[^\W{HAN}]|['-])*)")
_CHANGES = re.compile(any_of(_WORDS["changes"]))
_NEXT_FIELD = re.compile(r"[&;][a-z_]{2,30}=", re.IGNORECASE)
_CHINESE = re.compile(rf"[{HAN}][{HAN}a-z0-9]{{1,30}}")
_SPELT_DIGIT = any_of(_WORDS["digits"])
_SPELT_DIGITS = re.compile(rf"{_SPELT_DIGIT}(?:[ ,-]{{0,2}}{_SPELT_DIGIT}){{2,20}}")
_CHINESE_TALK = re.compile(any_of(_WORDS["chinese_talk"]))
_BEFORE_CUE = re.compile(
    r"""(?:"(?P<quoted>[^"\n]{3,64})"|(?<![!-~])(?P<token>[!-~]{3,64}?))"""
    rf",? ?{any_of(_WORDS['back_links'])} ?"
    rf"(?:{any_of(_WORDS['determiners'])} ?)?(?:[a-z]{{1,12}} ){{0,2}}[{HAN}]{{0,5}}$"
)
_SENTENCE_END = re.compile(r"[.?!。]")
_ASKS = re.compile(any_of(_WORDS["asks"]))
_ASKS_AFTER = re.compile(rf"[ ,]{{0,2}}{any_of(_WORDS['asks_after'])}")


def find_secrets(text: str, folded: str, previous: str) -> Iterator[Span]:
    """Spans may overlap."""
    yield from (found.span() for found in _SHAPES.finditer(text))
    yield from (found.span(1) for pattern in _SURROUNDED for found in pattern.finditer(text) if found[1] != SECRET)
    for cue in _SIGNING_IN.finditer(folded):
        yield from (
            found.span() for found in _STRONG.finditer(text, cue.end(), _end(_REST_OF_WORD, text, cue.end() + REACH))
        )
    reading = _Reading(text, folded)
    last = (0, 0)
    for cue in _CUE.finditer(folded):
        if not last[0] <= cue.start() < last[1] and folded[cue.start() - 1 : cue.start()] != SECRET[0]:
            end = _end(_REST_OF_NAME, folded, cue.end())
            for span in reading.around_cue(_KINDS[cue[0]], cue.start(), end):
                last = max(last, _whole(text, span), key=lambda span: span[1])
                yield _whole(text, span)
    question = fold(previous[-3 * REACH :])
    for cue in list(_CUE.finditer(question))[-3:]:
        outright = _asks_outright(cue)
        if outright or not _SENTENCE_END.search(question.rstrip(" .?!。\n"), cue.end()):
            yield from (_whole(text, span) for span in reading.in_reply(_KINDS[cue[0]], outright))


def names_a_secret(name: str) -> bool:
    """Whether a field of this name, such as "db password", holds one whatever it looks like."""
    return any(cue.end() == len(name) and _KINDS[cue[0]] != "long_key" for cue in _CUE.finditer(fold(name)))


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def _whole(text: str, span: Span) -> Span:
    start, end = span
    return (start, _end(_REST_OF_TOKEN, text, end)) if end - start > MAX_TOKEN_LENGTH // 2 else span


def _asks_outright(cue: re.Match[str]) -> bool:
    question = cue.string
    before = _SENTENCE_END.split(question[: cue.start()])[-1][-40:]
    is_alone = len(question) - len(cue[0]) < 12
    return bool(is_alone or _ASKS.search(before) or _ASKS_AFTER.match(question, cue.end()))


class _Reading:
    def __init__(self, text: str, folded: str) -> None:
        self._text = text
        self._folded = folded

    def around_cue(self, kind: str, start: int, end: int) -> Iterator[Span]:
        before = _BEFORE_CUE.search(self._folded, max(0, start - REACH), start)
        if before and self._is_plausible(kind, before.span(before.lastgroup or 0), is_quoted=bool(before["quoted"])):
            yield before.span(before.lastgroup or 0)
        word = _WORD_BEFORE_CUE.search(self._folded, max(0, start - REACH), start) if kind == "password" else None
        if word and word[1] not in _FUNCTION_WORDS and not self._folded[end : end + 2].strip(" .!,"):
            yield word.span(1)
        link = _DIRECT.match(self._folded, end)
        # "I changed my password to ...", but not "I need my password to ...".
        if link and (link["link"] not in ("to", "as") or _CHANGES.search(self._folded, max(0, start - 40), link.end())):
            yield from self._stated(kind, link.end(), link[0])
            if link["owner"]:
                yield from self._tokens(kind, link.end(), anywhere=False)
        yield from self._tokens(kind, end, anywhere=False)

    def in_reply(self, kind: str, outright: bool) -> Iterator[Span]:
        start = _end(_OPENING, self._folded, 0)
        if outright:
            stated = self._stated(kind, start, link="")
            yield from (span for span in stated if _ENDS_HERE.match(self._folded, span[1]))
        if outright or len(self._text) - start < 24:
            yield from self._tokens(kind, 0, anywhere=outright)

    def _stated(self, kind: str, start: int, link: str) -> Iterator[Span]:
        """What directly follows "my password is": here even plain words are the secret."""
        folded = self._folded
        if folded.startswith(SECRET, start):
            return
        if quoted := _QUOTED.match(folded, start):
            span = quoted.span(quoted.lastindex or 0)
            if self._is_plausible(kind, span, is_quoted=True):
                yield span
        elif digits := _SPELT_DIGITS.match(folded, start):
            yield digits.span()
        elif link.endswith("=") and kind != "long_key" and (token := _TOKEN.match(self._text, start)):
            yield self._trimmed(token)
        elif kind == "key" and link.strip() == ":":
            yield from (span for span in self._plain_words(kind, start) if " " not in folded[slice(*span)])
        elif kind not in ("password", "phrase"):
            return
        elif chinese := _CHINESE.match(folded, start):
            if not _CHINESE_TALK.search(chinese[0]) and not folded.startswith((SECRET, "*"), chinese.end()):
                yield chinese.span()
        else:
            yield from self._plain_words(kind, start)

    def _plain_words(self, kind: str, start: int) -> Iterator[Span]:
        words: list[re.Match[str]] = []
        while len(words) < MAX_PHRASE_WORDS and (
            word := _WORD.match(self._folded, words[-1].end() if words else start)
        ):
            if word[0].startswith(",") and (kind == "password" or not words or " " in words[-1][0][:1]):
                break
            words.append(word)
        run = list(takewhile(lambda word: word[1] not in _FUNCTION_WORDS, words))
        if kind == "phrase" and len(words) >= 4 and words[0][1] not in _WORDS["not_a_phrase"]:
            yield start, (run if len(run) >= 4 else words)[-1].end()
        elif run and (len(run) >= 3 or not _describes(run[0][1], len(words) > 1)):
            token = _TOKEN.match(self._text, run[-1].start(1))
            span = (start, self._trimmed(token)[1] if token else run[-1].end())
            if not _NOT_SECRET.fullmatch(self._folded, *span):
                yield span

    def _tokens(self, kind: str, start: int, anywhere: bool) -> Iterator[Span]:
        """Tokens that look like this kind of secret, and follow the cue or a linking word."""
        position = start
        for _ in range(MAX_TOKENS):
            token = _TOKEN.search(self._text, position, start + REACH)
            if not token:
                return
            first, last = self._trimmed(_TOKEN.match(self._text, token.start()) or token)
            position = max(last, token.end())
            gap = self._folded[max(start, first - 24) : first]
            is_linked = anywhere or not gap.strip(" \n\"'`(#*") or _LINKED.search(gap) or _CHINESE_LINK.search(gap)
            if not is_linked or _OTHER_THING.search(gap):
                continue
            if kind in ("code", "six_digits", "password") and (groups := _DIGIT_GROUPS.match(self._folded, first)):
                last = position = max(last, groups.end())
            if self._looks_secret(kind, first, last):
                yield first, last

    def _trimmed(self, token: re.Match[str]) -> Span:
        value = _NEXT_FIELD.split(token[0], 1)[0]
        return token.start(), token.start() + len(value.rstrip(".,;:?)}\"'`"))

    def _is_plausible(self, kind: str, span: Span, is_quoted: bool) -> bool:
        if is_quoted and kind in ("password", "phrase"):
            return SECRET not in self._folded[slice(*span)]
        return self._looks_secret(kind, *span)

    def _looks_secret(self, kind: str, start: int, end: int) -> bool:
        token = self._folded[start:end].rstrip("!")
        if len(token) < 3 or SECRET in token or _UNIT.match(self._folded, end):
            return False
        if _NOT_SECRET.fullmatch(token):
            return False
        digits = sum(map(str.isdigit, token))
        if kind == "six_digits":
            return bool(re.fullmatch(r"\d{3}[ -]?\d{3}", token))
        if kind == "code":
            # Ten digits or more is a phone number.
            return 2 <= digits < 10 and len(token) <= 20 and not re.search(r"[^a-z0-9 #*-]", token)
        typed = self._text[start:end]
        is_mixed = sum(map(str.isupper, typed[1:])) >= 2 and not typed.isupper()
        if kind == "long_key":
            return len(token) >= 16 and (digits >= 2 or is_mixed)
        if kind == "key":
            return len(token) >= (6 if digits or is_mixed else 20)
        return len(token) >= 4 and (digits > 0 or is_mixed or bool(re.search(r"[@#$%^&*+_~]|!.", token)))


def _describes(word: str, has_more: bool) -> bool:
    return word in _DESCRIPTIONS or (len(word) > 5 and word.endswith(("ed", "ly", "ing") if has_more else "ed"))
