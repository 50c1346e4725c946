# Words that change what the tagger's operations count for. Model-written.
# A value that closely follows one of these is supposed, wished, guessed or somebody else's belief.
unreal: [if i, if we, if my, suppose i, suppose we, imagine i, imagine we, let's say i, pretend i, pretend we,
  thinks i, thinks we, thought i, they think i, people think i, you think i, everyone thinks i, believes i, assumes i, assumed i, assume i,
  i might, we might, i may, we may, maybe i, maybe we, perhaps i,
  要是我, 如果我, 假如我, 假设我, 假設我, 万一我, 假装我, 希望我, 以为我, 我可能, 我也许, 我或许]
# These put all the rest of their clause in doubt.
unreal_clause: [i dreamt, i dreamed, in my dream, had a dream, 梦见, 梦到, i wish i, i wish we, i wish my, if only, not true that i'm not, not true that i am not, not true that i don't, 真希望, 不是不, 并非不]
# An ending that closely follows one of these has not happened. That holds for health and one-value slots, not for a goal.
not_yet: [almost, nearly, want to, wanted to, plan to, planning to, going to, about to, thinking of, thinking about, tempted to, hope to, 差点, 想, 打算, 准备, 考虑]
# An ending right after one of these may tell only of a visit.
visits: [was in, were in, was at, were at, been in, been to, went to, visited, 去了, 去过]
# A value beside one of these is added to another, and does not replace it.
also_before: [also, 也, 还会]
also_after: [too, as well]
# A short message with one of these is not meant.
jokes: [just kidding, jk, only joking, just joking, 开玩笑的, 开个玩笑, 逗你的, 骗你的]
# A role after one of these is somebody new, who cannot be told from the first.
another: [another, my other, a different, 另一个, 另一位, 另外一个]
# A sentence with one of these speaks of forgetting, and does not ask for it.
not_a_request: [did you, have you, had you, why do you, why would you, why have you, do you ever, do you always, you forgot, you've forgotten, you have forgotten,
  you keep forgetting, you always forget, how could you, how do i, how can i, how would i, how to, what happens, what would happen, what if,
  i forget, i forgot, i always forget, i often forget, i sometimes forget, i keep forgetting,
  don't forget, dont forget, do not forget, never forget, not to forget, don't ever forget, don't delete, do not delete, never delete, don't erase, do not erase,
  别忘, 不要忘, 不能忘, 不许忘, 是不是忘, 是不是把, 是不是删, 怎么忘, 怎么又, 怎么把, 为什么忘, 为什么把, 又忘, 老是忘, 总是忘, 总忘, 经常忘, 差点忘, 你忘了吗, 怎么删, 如何删, 会不会忘, 别删, 不要删]
# But a later clause with one of these may ask for it after all.
forgetting: [forget, delete, erase, remove, wipe, 忘掉, 忘记, 删]
# An ending needs one of these to be sure, if it comes after one of those or ends an allergy.
endings: [not, "no", never, don't, doesn't, didn't, isn't, aren't, wasn't, haven't, dont, isnt, stopped, quit, off, used to, left, sold, was, were, had, once,
  outgrew, outgrown, out of, ruled out, gone, away, cleared, cured, resolved, negative, fine, can, safe, tolerate, mistake, mistaken, wrong, misdiagnosed, false, instead, remove, scratch, over,
  不, 没, 无, 未, 停, 戒, 以前, 曾经, 原来, 过去, 好了, 排除, 阴性, 错, 误, 脱敏, 消失, 能吃, 能喝, 可以]
# What is said of another person beside one of these is denied of the speaker.
not_the_speaker: [not me, not mine, not myself, 不是我自己, 不是我本人]
# Two values of a one-value slot with only this between them are one value: "English and German".
joiners: [and, "&", "/", 和, 跟, 与, 兼, 、, 还有]
# A request to forget is sweeping if it names one of these, and besides that only `scope` words.
breadth: [everything, all, anything, data, information, info, details, records, memory, memories, history, profile, 所有, 全部, 一切, 信息, 资料, 数据, 记录, 记忆]
scope: [personal, private, entire, whole, stored, saved, know, told, said, ever, health, medical, financial, finance, money, work, study,
  个人, 隐私, 关于, 有关, 健康, 医疗, 财务, 金融, 工作, 学习]
# These only look like the words in the other lists.
harmless: [主要是, 只要是, 重要是, 能不能, 要不要, 可不可以]
