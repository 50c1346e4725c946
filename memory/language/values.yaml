articles: [a, an, the]
# At the start of a value they add nothing: to like drinking tea is to like tea.
consuming: [eating, drinking, 吃, 喝]
# Words of a declared preference that do not say what it is about.
filler: ["no", not, never, dont, don, t, do, please, avoid, without, any, anything, too, very, me, my, i, for, to, of, with,
  food, dish, meal, stuff, thing, product, eat, eating, drink, drinking, order, recommend, suggest, give, serve,
  不, 别, 要, 请, 给, 我, 吃, 喝, 点, 的, 太, 东西, 食物, 菜, 推荐, 任何, 能, 再, 产品]
