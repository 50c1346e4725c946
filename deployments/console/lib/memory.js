// How a memory reads, wherever it is shown.
import { session } from "./api.js";
import { h } from "./dom.js";
import { t, term } from "./words.js";

/** The span counts code points, as the server does, and not UTF-16 units. */
export function highlighted(text, span) {
  if (!span || span[0] >= span[1]) return [text];
  const points = Array.from(text);
  const cut = (start, end) => points.slice(start, end).join("");
  return [cut(0, span[0]), h("mark", cut(...span)), cut(span[1])];
}

export const statement = (memory) => h("blockquote", { dir: "auto" }, highlighted(memory.text, memory.evidence));

export const slotShape = (slot) => (Object.hasOwn(session.me.slots, slot) ? session.me.slots[slot] : { choices: [] });

/** Only a closed set's values are translated. Any other value is the person's own words. */
export const valueOf = ({ slot, value }) => (slotShape(slot).choices.length ? term("choice", value) : value);

/** "Daughter · School", or the kind of a memory that fills no slot. */
export function heading({ kind, slot, subject }) {
  const what = slot ? term("slot", slot) : term("kind", kind);
  return subject === "user" ? what : `${term("role", subject)} · ${what}`;
}

/** With `before`, the fact that it replaced. */
export function claim(memory, before) {
  const was = before && [h("del", h("bdi", valueOf(before))), h("span.muted", "→")];
  const denial = memory.details.proposes === "end" && h("span.badge.bad", t("memory.denied"));
  return h("p.claim", h("span.label", heading(memory)), was, denial, memory.value && h("bdi.value", valueOf(memory)));
}
