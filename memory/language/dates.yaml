# Days from today.
days:
  -3: [大前天]
  -2: [the day before yesterday, day before yesterday, the night before last, 前天, 前晚]
  -1: [yesterday, last night, yday, yesterdays, 昨天, 昨日, 昨晚, 昨夜, 昨儿]
  0: [today, tonight, this morning, this afternoon, this evening, 今天, 今日, 今晚, 今早, 今儿]
  1: [tomorrow, tmrw, tmr, tomorow, tommorow, tommorrow, 明天, 明日, 明晚, 明早, 明儿]
  2: [the day after tomorrow, day after tomorrow, 后天]
  3: [大后天]
# Years from this one.
years:
  -3: [大前年]
  -2: [the year before last, 前年]
  -1: [last year, 去年]
  0: [this year, 今年]
  1: [next year, 明年]
  2: [the year after next, 后年]
shifts:
  -2: [上上]
  -1: [last, this past, 上]
  0: [this, 这, 本]
  1: [next, this coming, coming, 下]
  2: [下下]
units:
  day: [day, days, night, nights, 天, 日]
  week: [week, weeks, wk, wks, 周, 星期, 礼拜]
  weekend: [weekend, weekends]
  month: [month, months, 月]
  year: [year, years, yr, yrs, 年]
# The month in which each begins, north of the equator.
seasons:
  3: [spring, 春天, 春季, 春]
  6: [summer, 夏天, 夏季, 夏]
  9: [autumn, fall, 秋天, 秋季, 秋]
  12: [winter, 冬天, 冬季, 冬]
southern_zones: [Australia/, Antarctica/, Pacific/Auckland, Pacific/Fiji, America/Argentina/, America/Buenos_Aires, America/Santiago, America/Sao_Paulo, America/Montevideo, America/Asuncion, America/La_Paz, America/Lima, Africa/Johannesburg, Africa/Maputo, Africa/Harare, Africa/Windhoek]
# Where 5/8/2023 is in May. Elsewhere it is in August; under UTC, which says nothing of the place, it is not read.
month_first_zones: [US/, America/New_York, America/Chicago, America/Denver, America/Los_Angeles, America/Phoenix, America/Anchorage, America/Detroit, America/Boise, America/Indiana, America/Kentucky, Pacific/Honolulu, Asia/Manila]
# A month, weekday or year alone is a date only after one of these.
prepositions: [in, since, during, until, till, from, by, "on", before, after, around, early, late, mid, end of, start of, beginning of, middle of, back in, as of, summer of, class of]
# With one of these in the text, a date that lacks its year or week is the next such date, not the last.
future: [will, "'ll", going to, gonna, plan, plans, planning, upcoming, remind, 提醒, until, till, due, "'m moving", am moving, "'m starting", "'m flying", "'m leaving", "'re moving", 将, 要, 打算, 计划, 准备, 会在]
# A Chinese date word does not start at this character when one of these is before it: 之前天天, 说明天气, 看一下周三.
not_after:
  前: 之以目当提从先此眼空生婚
  后: 之以然最今往此随落先婚
  明: 说证声聪发表文透光
  去: 过失
  今: 如至当
  上: 晚早马加身线网路楼
  下: 一以线楼剩
  本: 日基成根原
# A number before one of these is not a year.
not_years: [dollars, euros, pounds, words, steps, people, miles, km, meters, metres, calories, units, items, points, hours, pieces]
# In "a room in May's house" or "a call from April" the word is a name, so these need `in`, `since` and the like.
names: [april, may, june, jan, august, march, mar]
name_prepositions: [from, by, "on", before, after, around, late]
back: [that day, the same day, that same day, that very day, that night, that evening, that morning, that afternoon, the same night, the same evening, the same morning, the same afternoon, that date, the same date, 那天, 当天, 那一天, 同一天, 当日, 那日, 当晚, 那晚, 同日]
# After "this May" or "8 May", any other word shows that `may` or `march` is a verb.
after_dates: [i, we, he, she, they, and, but, at, in, for, when, with, to, so, because, my, the, was, is, last, or]
# What follows one of these recurs, is a code, or is in the lunar calendar.
not_dates: [every, each, every other, version, build, order, invoice, ticket, ref, 每, 每个, 每逢, 每年, 每月, 每个月, 版本, 订单号, 单号, 农历, 阴历]
