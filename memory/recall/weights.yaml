aside: 0.3
rarity_power: 0.5
centring: 1.2
ended: -0.5
rerank: 0.3
fitted:
  keywords: {always: 3.4}
  vector: {always: 0.3, unmatched: 1.1}
  nearby_keywords: {always: 1.7}
  answer_keywords: {always: 1.5}
  nearby_vector: {flow: 0.7}
  session: {flow: 5}
  speaker: {always: 1.2}
  period: {always: 4.5}
  length: {many: 0.4}
  asks: {many: -0.7}
  personal: {many: 0.8}
  stance: {advice: 2}
  dated: {when: 1.5}
  hop: {always: 1.4}
fixed:
  code: {always: 4}
  slot: {always: 3}
  subject: {always: 1}
  related_slot: {always: 3}
  domain: {always: 0.5}
  decay: {always: -1.5}
