# Words that show what sort of text this is, whatever its subject. Model-written.
# English entries match whole words; a * stands for any ending.
statement:
  personal: [i, my, mine, myself, me, we, our, 我, 咱, 俺]
  addressing: [you, your, yours, 你, 您]
  stance: [prefer*, like, dislike*, love, hate*, enjoy*, avoid*, favorite, favourite, fan, interested, averse, aversion,
    refuse*, never, only, always, cannot, "can't", "don't", "won't", do not, will not, allerg*, intoleran*, afraid, fear*,
    vegan, vegetarian, 喜欢, 喜歡, 讨厌, 討厭, 偏好, 爱, 愛, 不吃, 不喝, 不能, 不想, 不要, 从不, 從不, 只, 过敏, 過敏, 怕, 受不了, 忌, 素食]
  dated: [yesterday, today, tonight, tomorrow, ago, last, next, recently, since, weekend, week, weeks, month, months, year,
    years, monday, tuesday, wednesday, thursday, friday, saturday, sunday, 昨, 前天, 今天, 明天, 后天, 周, 週, 星期, 月, 年, 最近]
query:
  advice: [recommend*, suggest*, advice, advise, tips, ideas, should i, can i, could i, do i need, help me, for me, best,
    what are some, book me, find me, 推荐, 推薦, 建议, 建議, 帮我, 幫我, 给我, 給我, 我该, 我該, 我应该, 我應該, 有什么好, 什么好, 适合, 適合]
  when: [when, how long, what date, what day, what time, which year, which month, what year, what month,
    什么时候, 什麼時候, 何时, 何時, 哪天, 哪年, 几月, 幾月, 多久]
  food: [food*, eat*, meal*, dinner*, lunch*, breakfast*, brunch*, snack*, dessert*, restaurant*, recipe*, cook*, bake,
    baking, dish, dishes, menu*, cuisine*, takeaway*, takeout, grocer*, hungry, drink*, cake*,
    吃, 喝, 餐, 饭, 飯, 菜, 食, 外卖, 外賣, 甜品, 蛋糕, 饿, 餓]
# The slots whose facts bear on a query with this cue, although they may share no word with it.
slots:
  food: [allergy, diet]
