aside: 0.3
rarity_power: 0.5
centring: 1.2
ended: -0.5
rerank: 0.3
fitted:
  keywords: {always: 3}
  vector: {always: 0.5, unmatched: 0.8}
  nearby_keywords: {always: 1}
  answer_keywords: {always: 1}
  nearby_vector: {flow: 0.5}
  session: {flow: 3}
  speaker: {always: 1.5}
  period: {always: 3}
  length: {many: 0.3}
  asks: {many: -0.7}
  personal: {many: 0.5}
  stance: {advice: 1.5}
  dated: {when: 1}
  hop: {always: 2}
fixed:
  code: {always: 4}
  slot: {always: 3}
  subject: {always: 1}
  related_slot: {always: 3}
  domain: {always: 0.5}
  decay: {always: -1.5}
