# How a habit is written. The intent's own script chooses the language.
en:
  habit: "{intent} {times}, {zone}"
  time: "on {days} at {clock}"
  daily: "every day at {clock}"
  days: [Mondays, Tuesdays, Wednesdays, Thursdays, Fridays, Saturdays, Sundays]
  between_days: ", "
  between_times: " and "
zh:
  habit: "{times} {intent}（{zone}）"
  time: "每{days} {clock}"
  daily: "每天 {clock}"
  days: [周一, 周二, 周三, 周四, 周五, 周六, 周日]
  between_days: 、
  between_times: ，
