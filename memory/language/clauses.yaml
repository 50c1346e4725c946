# A full stop after one of these does not end a sentence.
abbreviations: [dr, mr, mrs, ms, mx, prof, st, mt, sr, jr, rev, capt, sgt, lt, vs, e.g, i.e, approx, dept, ave, rd, apt, fig]
# Nor after one of these, unless a capital letter follows.
weak_abbreviations: ["no", etc, inc, ltd, co, corp, a.m, p.m, u.s, u.k, ph.d, jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec, tel, ext, ref]
# A clause starts at one of these when a subject follows.
joiners: [and, but, so, because, although, though, whereas, while, yet, plus, then, however]
subjects: [i, im, ive, we, he, she, they, you, it, there, please, now, could you, can you, don't, do not]
# These open a subject only if a verb comes within three words: "and my son is", not "my wife and my son".
possessives: [my, our, his, her, their]
verbs: [is, are, was, were, has, have, had, does, did, will, can, can't, doesn't, isn't, lives, works, likes, loves, hates, goes, takes, studies, moved, got, owns, drives, needs, wants, prefers, speaks, just]
# A Chinese clause starts at one of these even without a comma.
chinese_joiners: [但是, 可是, 不过我, 而且, 但我, 但他, 但她, 然后我, 所以, 另外我, 还有我]
