# What keeps a rule's match from being the speaker's own statement or wish.
# Earlier in the clause:
negations: [not, never, no longer, no need, no way, "no one", nobody, dont, don't, didnt, didn't, doesnt, doesn't, won't, wont, wouldn't, shouldn't, mustn't, can't, cant, cannot, couldn't, haven't, hasn't, isn't, wasn't, aren't, without, instead of, rather than, avoid, refuse, unable, failed to, under no circumstances, hold off, stop, quit, regret, hate, by mistake, accidentally,
  不, 别, 没, 勿, 甭, 未, 无需, 无法, 禁止, 拒绝, 暂缓, 后悔]
# These negate across a pause: "Don't, under any circumstances, cancel it".
lasting_negations: [don't, dont, do not, never]
# A negation does not reach past one of these.
turns: [but, so please, so just, after all so, 而是]
# These only look like the words in the other lists.
harmless: [if possible, if you can, if you could, if you would, if you don't mind, if you do not mind, if that's ok, if that's okay, if it's possible, if it is possible, if it's not too late, if so, when you can, when you get a chance, when possible, not only, never mind, don't forget to, do not forget to, why not, can't wait, no problem, hi there, as soon as,
  不好意思, 对不起, 不错, 不过, 不如, 要不, 不得不, 不管, 别忘了, 别忘记, 特别, 别的, 分别, 级别, 性别, 识别, 没问题, 没关系, 没事, 没错, 未来, 如果可以的话, 如果方便的话, 如果可以, 如果方便, 可以的话, 方便的话, 不用了, 不要了, 不退了, 不想退了]
# Earlier in the sentence:
suppositions: [if, suppose, supposing, imagine, in case, unless, whether, assuming, hypothetically, what about, 如果, 假如, 要是, 假设, 万一, 若, 倘若, 一旦]
# Earlier in the clause: doubt, a question without its mark, or someone else's words.
doubts: [might, maybe, perhaps, may want, may need, thinking about, thinking of, considering, wondering, tempted, almost, nearly, was going to, tried to, before, after, once, when, how, why, what, who, where, should i, do i, did i, did you, have you, will you be, am i, told me, asked me, says, said, wants to, translate,
  可能, 也许, 或许, 考虑, 犹豫, 差点, 本来, 怎么, 怎样, 如何, 为什么, 为啥, 为何, 凭什么, 谁, 哪, 是否, 是不是, 要不要, 该不该, 会不会, 有没有, 什么时候, 多久, 几天能, 擅自, 让我, 叫我, 他说, 她说, 客服说, 翻译]
# Later in the clause:
later_doubts: [by mistake, by accident, or not, 的话, 会怎, 怎么, 会不会, 需要什么, 需要多, 要多久, 多久, 有什么, 有啥, 的流程, 的条件, 的方法, 的按钮, 的入口, 之后, 以后, 后还, 后会, 后能, 失败, 不了, 没有, 了没, 了吗, 是什么, 还是不, 干嘛]
# At the end of the clause:
question_marks: ["?", 吗, 么, 呢]
# A question that holds one of these is a request.
requests: [could you, can you, would you, will you, could u, can u, please, pls, plz, kindly, i'd like, i would like, i want, i need, can we, could we, let's, mind,
  请帮, 请你, 请您, 请取消, 请把, 麻烦, 帮我, 帮忙, 给我, 替我, 好吗, 好么, 行吗, 好不好, 我想, 我要]
# After a request these ask for an explanation, not for the deed.
enquiries: [tell me, explain, let me know, to know, check, 告诉, 问一下, 问问, 想问, 知道, 了解, 查, 咨询]
# These ask, and are not the negations that they hold.
either_or: [能不能, 可不可以, 可以不可以, 能否, 可否, 行不行]
