# Words that show what sort of text this is, whatever its subject. Model-written. English ones match whole words.
statement:
  personal: [i, my, mine, myself, me, we, our, 我, 咱, 俺]
  asks: ["?"]
  stance: [prefer, prefers, preferred, preference, i like, likes, dislike, dislikes, love, loves, hate, hates, enjoy,
    enjoys, avoid, avoids, favorite, favourite, fan, interested, aversion, refuse, never, only, always, cannot, can't,
    don't, won't, do not, will not, must, need, allergic, allergy, intolerant, afraid, scared, fear, budget,
    喜欢, 讨厌, 偏好, 爱, 不吃, 不喝, 不能, 不想, 不要, 从不, 只, 必须, 过敏, 怕, 受不了, 忌, 兴趣, 预算]
  dated: [yesterday, today, tonight, tomorrow, ago, last, next, recently, since, weekend, week, weeks, month, months,
    year, years, monday, tuesday, wednesday, thursday, friday, saturday, sunday, 昨, 前天, 今天, 明天, 后天, 周, 星期, 月, 年, 最近]
query:
  advice: [recommend, recommendation, recommendations, suggest, suggestion, suggestions, advice, advise, tips, ideas,
    should i, can i, could i, help me, for me, what are some, book me, find me, plan my,
    推荐, 建议, 帮我, 给我, 我该, 我应该, 什么好, 适合我]
  when: [when did, when was, when were, when is, when are, when do, when does, when will, how long, what date, what day,
    what time, which year, which month, what year, what month, 什么时候, 何时, 哪天, 哪年, 几月, 多久]
  food: [food, foods, eat, eating, meal, meals, dinner, supper, lunch, breakfast, brunch, snack, snacks, dessert, desserts,
    restaurant, restaurants, recipe, recipes, cook, cooking, bake, baking, dish, dishes, menu, cuisine, takeaway, takeout,
    groceries, hungry, drink, drinks, cake, sauce, soup, salad, 吃, 喝, 餐, 饭, 菜, 食, 外卖, 甜品, 甜点, 蛋糕, 饿]
  medicine: [medicine, medicines, medication, medications, drug, drugs, pill, pills, painkiller, painkillers, antibiotic,
    antibiotics, prescription, prescribe, vaccine, 药, 疫苗, 抗生素]
# The slots whose facts bear on a query with this cue, although they may share no word with it.
slots:
  food: [allergy, diet]
  medicine: [allergy, medication, condition]
