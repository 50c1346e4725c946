# Words that say nothing of a text's subject, and forms that a stemmer cannot join. Model-written.
english_stop: >-
  a about above after again all also although am an and another any anyone anything are aren't as at be because been
  before being below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't done
  down during each either else even ever few for from further get gets getting got gotten had hadn't has hasn't have
  haven't having he her here hers herself hey hi him himself his how however i if in into is isn't it its itself just
  kind kinds let lot lots many me might more most much must my myself no nor not now of off oh ok okay on once only onto
  or other our ours ourselves out over please quite rather really same shall she should shouldn't so some someone
  something sort such than that the their theirs them themselves then there these they thing things this those though
  through to too type types under until up upon us very was wasn't we were weren't what whatever when where whether
  which while who whom whose why will with within without won't would wouldn't wow yeah yes yet you your yours yourself
# Taken out before a run of characters is cut up.
chinese_stop_words: >-
  为什么 是不是 有没有 怎么样 什么 怎么 怎样 如何 哪里 哪儿 哪个 哪些 多少 几个 这个 那个 这些 那些 这里 那里 这样 那样 这么 那么
  我们 你们 他们 她们 它们 咱们 自己 一个 一些 一下 因为 所以 但是 不过 而且 然后 如果 虽然 或者 还是 就是 可以 已经 其实 请问
# No term alone; a pair is dropped only if both of its characters are here, since many also form words (目的, 了解).
chinese_stop_characters: 的了着过吗呢吧啊呀哦嘛啦哈嗯哎我你您他她它是在有和与及或也都就还又很挺这那哪谁啥个些把被给对从向于之其而并得么不没要会能
irregular:
  become: became
  begin: began begun
  break: broke broken
  bring: brought
  build: built
  buy: bought
  catch: caught
  child: children
  choose: chose chosen
  come: came
  draw: drew drawn
  drink: drank drunk
  drive: drove driven
  eat: ate eaten
  fall: fell fallen
  father: dad daddy
  favorite: favourite favourites fav fave
  feed: fed
  feel: felt
  fight: fought
  find: found
  fly: flew flown
  foot: feet
  forget: forgot forgotten
  give: gave given
  go: goes went gone
  grandfather: grandpa granddad
  grandmother: grandma granny
  grow: grew grown
  hear: heard
  hold: held
  keep: kept
  know: knew known
  lead: led
  learn: learnt
  lend: lent
  lose: lost
  make: made
  man: men
  mean: meant
  meet: met
  mother: mom mum mommy mummy
  pay: paid
  ride: rode ridden
  run: ran
  say: said
  see: saw seen
  sell: sold
  send: sent
  sing: sang sung
  sit: sat
  sleep: slept
  speak: spoke spoken
  spend: spent
  steal: stole stolen
  swim: swam swum
  take: took taken
  teach: taught
  tell: told
  think: thought
  throw: threw thrown
  tooth: teeth
  wake: woke woken
  wear: wore worn
  win: won
  woman: women
  write: wrote written
