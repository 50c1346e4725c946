from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.language.dates import find_period, refers_back

NOW = datetime(2024, 5, 16, 12, tzinfo=UTC)  # a Thursday
LONDON = ZoneInfo("Europe/London")
PERIODS = {
    "2024-05-15 2024-05-16": [
        "I moved yesterday.",
        "last Wednesday",
        "on Wed",
        "last night",
        "昨天搬的",
        "这周三",
        "周三去的",
    ],
    "2024-05-14 2024-05-15": ["the day before yesterday", "two days ago", "2 days back", "我前天搬到了厦门", "兩天前"],
    "2024-05-17 2024-05-18": ["next Friday", "tmrw", "I will fly on Friday", "明天", "this Friday"],
    "2024-05-19 2024-05-20": ["I'll be there in 3 days", "三天后", "大後天"],
    "2024-05-08 2024-05-09": [
        "上周三",
        "上個禮拜三",
        "Wednesday last week",
        "last week on Wednesday",
        "May 8th",
        "5月8号",
    ],
    "2024-05-09 2024-05-10": ["last Thursday"],
    "2024-05-24 2024-05-25": ["下周五", "Friday next week"],
    "2024-05-06 2024-05-13": ["last week", "a week ago", "上周", "上星期一直在加班", "一个星期之前"],
    "2024-05-11 2024-05-13": ["last weekend", "上周末", "over the weekend"],
    "2024-05-09 2024-05-17": ["in the past 7 days", "over the last week", "最近一周"],
    "2024-04-01 2024-05-01": [
        "last month",
        "in April",
        "2024年4月",
        "上个月",
        "四月份",
        "２０２４年４月",
        "April this year",
    ],
    "2024-04-03 2024-04-04": ["上个月3号", "the 3rd of last month", "二〇二四年四月三日"],
    "2024-03-01 2024-04-01": ["in March", "last March", "since early March", "a couple of months ago", "今年三月"],
    "2024-02-01 2024-03-01": ["三个月前", "three months ago"],
    "2023-11-01 2023-12-01": ["半年前", "half a year ago", "去年11月", "in Nov"],
    "2022-11-01 2022-12-01": ["一年半前", "a year and a half ago"],
    "2023-05-01 2023-06-01": ["May 2023", "in May, 2023", "last May", "May of last year", "23年5月"],
    "2023-05-08 2023-05-09": [
        "8 May 2023",
        "on May 8, 2023",
        "the 8th of May, 2023",
        "2023-05-08",
        "2023/5/8",
        "8/5/2023",
        "8-May-2023",
        "on Monday, 8 May 2023",
        "2023年5月8日",
        "2023-05-08T10:00",
    ],
    "2023-01-01 2024-01-01": ["last year", "in 2023", "去年", "2023年", "a year ago"],
    "2021-01-01 2022-01-01": ["3 years ago", "三年前", "since 2021", "three yrs ago"],
    "1999-01-01 2000-01-01": ["twenty-five years ago", "二十五年前"],
    "2023-03-01 2023-06-01": ["last spring", "spring 2023", "去年春天"],
    "2023-12-01 2024-03-01": ["last winter", "去年冬天"],
    "2024-02-29 2024-03-01": ["Feb 29"],
}
NO_DATES = [
    "I may go", "This may help", "we march on", "these 2 may break", "a gift from April", "in May's house",
    "order 2023-05-08-1234", "order #2023", "ZX-2023", "version 1.2.2023", "I paid in 2000 dollars", "30 February 2023",
    "I have lived here for 3 years", "every Wednesday", "on Wednesdays", "I sat on sun loungers", "my last day at work",
    "I ran it in 3 days", "I fall asleep", "之前天天加班", "以后天气好了再说", "目前年薪三十万", "每周三", "一周三次",
    "我住了3个月", "每年5月", "地铁2号线", "五月天演唱会", "订单号202405081234", "",
]  # fmt: skip


def local_days(text, zone=LONDON, now=NOW):
    period = find_period(text, now, zone)
    return period and " ".join(str(moment.astimezone(zone).date()) for moment in period)


@pytest.mark.parametrize(("text", "expected"), [(text, days) for days, texts in PERIODS.items() for text in texts])
def test_a_date_is_read_at_its_own_grain(text, expected):
    assert local_days(text) == expected


@pytest.mark.parametrize("text", NO_DATES)
def test_lookalikes_are_not_dates(text):
    assert local_days(text) is None


def test_the_first_date_wins():
    assert local_days("In 2021 I left, and came back yesterday") == "2021-01-01 2022-01-01"


def test_a_day_is_the_speakers_own():
    late = datetime(2024, 3, 10, 20, tzinfo=UTC)
    expected = datetime(2024, 3, 9, 16, tzinfo=UTC), datetime(2024, 3, 10, 16, tzinfo=UTC)
    assert find_period("昨天", late, ZoneInfo("Asia/Shanghai")) == expected


def test_a_day_on_which_clocks_change_is_short():
    start, end = find_period("31 March 2024", NOW, LONDON)
    assert (end - start).total_seconds() == 23 * 3600


def test_the_place_decides_seasons_and_the_order_of_day_and_month():
    assert local_days("last summer", ZoneInfo("Australia/Sydney")) == "2023-12-01 2024-03-01"
    assert local_days("8/5/2023", ZoneInfo("America/Chicago")).startswith("2023-08-05")
    assert local_days("8/5/2023", ZoneInfo("UTC")) is None


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from([*(text for texts in PERIODS.values() for text in texts), *"0139 月年号半个"]), max_size=4
    ),
    st.dates(date(1, 1, 2), date(9999, 12, 30)),
)
def test_any_text_on_any_day_gives_a_forward_range_or_none(pieces, today):
    period = find_period("".join(pieces), datetime(today.year, today.month, today.day, tzinfo=UTC), LONDON)
    assert period is None or period[0] < period[1]


def test_a_reference_to_an_earlier_day_is_noticed():
    assert all(map(refers_back, ["What else did I do that day?", "the same day", "那天下雨", "當天就到了"]))
    assert not any(map(refers_back, ["that daycare", "today", "那天气怎么样"]))
