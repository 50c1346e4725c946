"""Calendar arithmetic on half-open ranges of days."""

from collections.abc import Callable
from datetime import date, timedelta

Period = tuple[date, date]


def days(first: date, count: int = 1) -> Period:
    return first, first + timedelta(count)


def months(year: int, month: int, count: int = 1) -> Period:
    """`month` may lie outside 1 to 12, and then runs into another year."""
    first, last = divmod(year * 12 + month - 1, 12), divmod(year * 12 + month - 1 + count, 12)
    return date(first[0], first[1] + 1, 1), date(last[0], last[1] + 1, 1)


def shifted(today: date, unit: str, shift: int) -> Period:
    """The day, week (from Monday), weekend, month or year that is `shift` of them from today's."""
    if unit == "day":
        return days(today + timedelta(shift))
    if unit == "month":
        return months(today.year, today.month + shift)
    if unit == "year":
        return months(today.year + shift, 1, 12)
    monday = today + timedelta(7 * shift - today.weekday())
    return days(monday, 7) if unit == "week" else days(monday + timedelta(5), 2)


def occurrence(nth: Callable[[int], Period], today: date, shift: int | None, ahead: bool) -> Period:
    """Picks from a series, in which `nth(0)` is this year's or week's.

    "Last" is the latest that is over and "next" the first that has not begun. With no shift, one that holds today
    is taken, and otherwise the last, or the next if the speaker looks `ahead`.
    """
    series = []
    for index in range(-4, 5):
        try:
            series.append(nth(index))
        except ValueError:  # 29 February, or the 31st of a short month
            continue
    over = [period for period in series if period[1] <= today]
    coming = [period for period in series if period[0] > today]
    current = [period for period in series if period[0] <= today < period[1]]
    if not series:
        raise ValueError("no such date")
    if shift:
        return over[-1] if shift < 0 else coming[0]
    if current:
        return current[0]
    if shift == 0:
        return nth(0)
    return coming[0] if ahead else over[-1]
