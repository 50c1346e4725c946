from zoneinfo import ZoneInfo

import pytest

from memory.language.recurrence import find_recurrence

ZONE = ZoneInfo("Asia/Shanghai")
RULES = {
    "WEEKLY;BYDAY=WE;BYHOUR=20;BYMINUTE=0": [
        "every Wednesday at 8pm",
        "Call me at 8 p.m. on Wednesdays",
        "Wednesday evenings at eight",
        "every wed 20:00",
        "每周三晚上八点",
        "每個禮拜三晚上８點",
        "我一般周三晚上8点有空",
        "每周三20:00",
    ],
    "WEEKLY;BYDAY=MO,TU,WE,TH,FR;BYHOUR=9": [
        "weekday mornings",
        "工作日上午",
        "每周一到周五早上",
        "Monday to Friday mornings",
    ],
    "WEEKLY;BYDAY=MO,WE,FR;BYHOUR=7;BYMINUTE=30": ["every Mon, Wed and Fri at 7:30am", "每周一三五早上七点半"],
    "WEEKLY;BYDAY=SA,SU": ["on weekends", "每个周末"],
    "WEEKLY;BYDAY=SA": ["每个周六我都陪外婆去钓鱼", "I usually swim on Saturday"],
    "WEEKLY;INTERVAL=2;BYDAY=TU": ["every other Tuesday"],
    "WEEKLY": ["每周三次", "every week I sat in the sun"],
    "DAILY;BYHOUR=9": ["I take metformin every morning.", "每天早上"],
    "DAILY;BYHOUR=0;BYMINUTE=0": ["daily at 12am", "每天晚上十二点"],
    "DAILY;BYHOUR=22;BYMINUTE=15": ["每晚十点一刻", "every night at 10:15"],
    "DAILY": ["I eat at a cafe every day", "每天吃一点水果"],
    "YEARLY;BYMONTH=5;BYMONTHDAY=4": ["every year on May 4th", "每年五月四号"],
    "MONTHLY;BYMONTHDAY=15": ["on the 15th of every month", "每月十五号"],
}


@pytest.mark.parametrize(("text", "rule"), [(text, rule) for rule, texts in RULES.items() for text in texts])
def test_a_recurring_time_keeps_weekday_hour_and_zone(text, rule):
    assert find_recurrence(text, ZONE) == f"FREQ={rule};TZID=Asia/Shanghai"


@pytest.mark.parametrize(
    "text",
    [
        "next Wednesday at 8pm",
        "上周三我们都去了",
        "今天天气不错",
        "三个工作日内到账",
        "within 5 working days",
        "every one",
        "",
    ],
)
def test_a_single_time_does_not_recur(text):
    assert find_recurrence(text, ZONE) is None
