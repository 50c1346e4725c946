"""Months, weekdays and small numbers as they are written in English and Chinese."""

from memory.language.lexicon import any_of, meanings, word_lists

_WORDS = word_lists(__file__)
_NUMBERS = {word: int(number) for word, number in meanings(_WORDS["numbers"]).items()}
_CHINESE_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_ONES = any_of(word for word, value in _NUMBERS.items() if value < 10 and word.isascii() and len(word) > 2)

MONTHS = {word: int(number) for word, number in meanings(_WORDS["months"]).items()}
WEEKDAYS = {word: int(number) for word, number in meanings(_WORDS["weekdays"]).items()}

WEEKDAY = any_of(word for word in WEEKDAYS if word.isascii() and word.isalpha())
NUMBER = rf"(?:\d{{1,3}}|{any_of(filter(str.isascii, _NUMBERS))}(?:(?<=ty)[ -]{_ONES})?)"
CHINESE_WEEK = "(?:周|星期|礼拜)"
CHINESE_NUMBER = r"(?:\d{1,3}|[二三四五六七八九]?十[一二三四五六七八九]?|[一二两俩三四五六七八九几])"


def number(written: str) -> int:
    """Reads what NUMBER or CHINESE_NUMBER matched, or a year in Chinese digits."""
    if written in _NUMBERS:
        return _NUMBERS[written]
    if written[0].isascii() and written[0].isalpha():
        tens, _, ones = written.replace("-", " ").partition(" ")
        return _NUMBERS[tens] + _NUMBERS[ones]
    tens, ten, ones = written.translate(_CHINESE_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if ten else int(tens)
