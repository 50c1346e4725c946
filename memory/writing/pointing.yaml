# Words that point back at something said before. Patterns are matched on the folded text. Model-written.
# These may open a message, and name nothing.
openers: [actually, update, sorry, oops, oh, wait, well, fyi, btw, correction, nope, please, sadly, unfortunately, anyway, hmm, way,
  其实, 对了, 抱歉, 不好意思, 哦, 等等, 算了, 更正, 麻烦, 请]
# A reply of only these and the speaker's own words brings in nothing else that "it" could mean.
acknowledgements: [noted, got, see, understood, understand, thanks, thank, nice, great, good, lovely, cool, sure, right, alright, remember, know, hear, sounds, keep, mind, like, going,
  好的, 好, 收到, 明白, 知道, 了解, 记住, 记下, 谢谢, 不错]
# A whole message that takes back the speaker's last one. "Delete that" could mean anything, and "forget it" is a shrug.
retractions:
  - "(?:(?:can|could|would) you )?(?:just )?forget (?:that|this|(?:that|what) i (?:just )?(?:said|told you|mentioned)(?: that| just now)?|i (?:ever )?(?:said|told you|mentioned) (?:that|this|it)|(?:my|that|the) last (?:message|one|bit|part))"
  - "(?:don'?t|do not) (?:remember|memori[sz]e|store|record|keep a record of) (?:that|this|it|what i (?:just )?(?:said|told you))"
  - "(?:delete|erase|remove|wipe) (?:(?:that|this|it) from (?:your )?memory|what i just (?:said|told you))"
  - "(?:that's|that is|that was|keep that) off the record"
  - "把?(?:我?刚才?刚?(?:说的|那句|那条|的)话?|上一[句条]|[这那][句条个]话?)你?就?(?:(?:别|不要|不用)记(?:住|录|下来)?了?|忘[了掉记]|当我?没说过?)吧?"
  - "(?:忘[了掉记]|(?:别|不要)记(?:住|录)?)(?:我?刚才?刚?(?:说的|那句|那条|的)话?|上一[句条]|[这那][句条]话?)吧?"
  - "就?当我(?:刚才)?没说过?吧?"
# A retraction with one of these is about the speaker's own words, whatever was said in between.
# "Don't remember what I said" is not: it may lack only its "I".
own_words: '(?:forget|delete|erase|remove|wipe|store|record|memori[sz]e) .*\b(?:i|my)\b|please don.* i |off the record|我|刚|上一'
# A whole message that corrects a value of the speaker's last one.
corrections:
  - "(?:no )?i meant (?!(?:what|to|that|it|no|well)\\b)(?P<new>[a-z][\\w'-]*(?: [\\w'-]+){0,2}?)(?:,? not (?P<old>[\\w' -]{1,40}))?"
  - "(?:我?说错了[, ]*)?(?:我是说|我说的是|应该是|是)(?P<new>[^\\s,.!。]{1,12}?)(?:,? ?不是(?P<old>[^\\s,.!。]{1,12}))"
  - "(?:我?说错了[, ]*)?不是(?P<old>[^\\s,.!。]{1,12}?),? ?而?是(?P<new>[^\\s,.!。]{1,12})"
# Each pronoun, with the roles that it cannot stand for.
pronouns:
  he: &female [mother, daughter, sister, grandmother, granddaughter, aunt, niece, mother_in_law, sister_in_law, daughter_in_law, stepmother, stepdaughter]
  his: *female
  他: *female
  she: &male [father, son, brother, grandfather, grandson, uncle, nephew, father_in_law, brother_in_law, son_in_law, stepfather, stepson]
  her: *male
  她: *male
