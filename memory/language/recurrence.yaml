# Words that make what follows recur.
every: [every, each]
frequencies:
  DAILY: [every day, everyday, each day, daily, nightly, every single day, every morning, each morning, every afternoon, every evening, each evening, every night, each night, mornings, afternoons, evenings, 每天, 每日, 天天, 每晚, 每早]
  WEEKLY: [every week, each week, weekly, once a week, every other week, every two weeks, every 2 weeks, fortnightly, biweekly, 每周, 每星期, 每个星期, 每礼拜, 每个礼拜, 每两周, 隔周]
  MONTHLY: [every month, each month, monthly, once a month, every other month, 每月, 每个月]
  YEARLY: [every year, each year, yearly, annually, once a year, 每年]
# Every second week or month.
alternate: [every other, every second, every two weeks, every 2 weeks, fortnightly, biweekly, 每两周, 隔周]
day_sets:
  MO,TU,WE,TH,FR: [weekdays, every weekday, each weekday, workdays, every workday, working days, every working day, weeknights, weekday mornings, weekday afternoons, weekday evenings, weekday nights, 工作日]
  SA,SU: [weekends, every weekend, each weekend, weekend mornings, weekend afternoons, weekend evenings, 每周末, 每个周末, 每逢周末, 周末都, 周末一般, 周末通常, 周末经常, 双休日]
# With one of these, a weekday alone recurs: "I usually swim on Friday".
habits: [usually, always, normally, typically, 一般, 通常, 经常, 总是, 固定, 都]
# The hour that stands for a part of the day when none is given.
parts:
  9: [morning, mornings, 早上, 上午, 早晨, 清晨, 每早, 一早]
  12: [noon, midday, lunchtime, lunchtimes, 中午]
  15: [afternoon, afternoons, 下午]
  19: [evening, evenings, 傍晚, 晚上, 每晚]
  21: [night, nights, nightly, weeknights, 夜里, 夜间, 睡前]
  0: [midnight, 凌晨, 半夜, 午夜]
