# A statement's score is the sum of its signals, each times its weight. A weight is a sum over traits of the search:
#   always     1
#   many       near 0 with a handful of memories and near 1 with hundreds, so that priors never outvote a match among few
#   unmatched  the share of the query that not even the best keyword match holds
#   flow       how far this user's neighbouring turns are alike in their nearness to the query
#   advice     the query asks for advice or help (times `many`)
#   when       the query asks for a time

# Chosen by `python -m benchmarks.recall_weights` on every other user of LoCoMo, MemDaily and PrefEval.
fitted:
  keywords: {always: 3.7}                # the query's terms, the rarer the better
  vector: {always: 0.2, unmatched: 1.2}  # nearness in meaning
  nearby_keywords: {always: 1.8}         # terms that it lacks, within two turns of it
  answer_keywords: {always: 2.1}         # terms that it lacks, in the question that it answers
  nearby_vector: {flow: 0.8}             # the nearness of the two turns before it
  session: {flow: 5.0}                   # the query's terms anywhere in its session
  speaker: {always: 1.1}                 # said by someone whom the query names
  period: {always: 4.5}                  # said in or about the time that the query names
  length: {many: 0.6}                    # it has more to say than most
  asks: {many: -0.8}                     # it holds a question
  personal: {many: 1.0}                  # it is in the first person
  stance: {advice: 2.4}                  # it voices a taste or a limit
  dated: {when: 2.0}                     # it holds a word of time
  hop: {always: 1.4}                     # it shares a name or rare term with the best matches

# Set by judgement: those sets do not test them.
fixed:
  code: {always: 4}          # it holds a code or number that the query gives
  slot: {always: 3}          # the query's words are keys of its fact's slot
  subject: {always: 1}       # its fact is about the other person asked after
  related_slot: {always: 3}  # an allergy for a question about food; see cues.yaml
  domain: {always: 0.5}      # the chance that the query is of its domain
  decay: {always: -1.5}      # unused for more than six months
ended: -0.5  # a fact that is no longer true; what replaced it is lifted this far above it

# Each chosen from a few values, on the same sets.
aside: 0.3  # a term that only leads up to the question, against 1 for the question's own
rarity_power: 0.5  # under 1, matching more terms counts for more than matching rarer ones
centring: 1.2  # how much of the user's mean vector is taken from the query's
rerank: 0.2  # for each unit of the cross-encoder's logit
