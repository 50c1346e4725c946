// One fact that waits, and the reviewer's corrections to it.
import { session } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { highlighted, slotShape } from "../../lib/memory.js";
import { badge, button, field, input } from "../../lib/parts.js";
import { moment, percent, t, term } from "../../lib/words.js";
import { nudged, selectedIn, spanOf, wordsIn } from "./span.js";

/** `decide` gets the body of the decision. `keys` maps a key's name to what it does here. */
export function editor({ memory, user_id: userId, reason, previous }, decide) {
  // A rule's evidence is its whole match, which may be wider than the value.
  const proposed = spanOf(memory.text, memory.value, memory.evidence) ?? memory.evidence;
  let span;
  const quote = h("blockquote.large", { dir: "auto", onpointerup: takeSelection });
  const choices = h("datalist", { id: "choices" });
  const slots = [...new Set([...Object.keys(session.me.slots), memory.slot])];
  const controls = {
    slot: h(
      "select",
      { oninput: draw },
      slots.map((value) => h("option", { value }, term("slot", value))),
    ),
    value: input({ list: "choices", oninput: () => take(controls.value.value) }),
    subject: input({ oninput: draw }),
  };
  const accept = button("", () => decide({ decision: corrected() ? "correct" : "approve", ...changes() }), "primary");
  const reject = () => decide({ decision: "reject" });

  function changes() {
    const now = Object.entries(controls).map(([name, control]) => [name, control.value]);
    return Object.fromEntries(now.filter(([name, value]) => value !== memory[name]));
  }

  const corrected = () => Object.keys(changes()).length > 0;

  function draw() {
    fill(quote, highlighted(memory.text, span));
    fill(
      choices,
      slotShape(controls.slot.value).choices.map((value) => h("option", { value })),
    );
    fill(accept, corrected() ? [t("review.correct"), h("kbd", "↵")] : [t("review.approve"), h("kbd", "A")]);
  }

  function reset() {
    for (const [name, control] of Object.entries(controls)) control.value = memory[name];
    span = proposed;
    draw();
  }

  function take(words) {
    span = spanOf(memory.text, words);
    draw();
  }

  function takeSelection() {
    const words = selectedIn(quote);
    if (words) take((controls.value.value = words));
  }

  const nudge = (edge, forwards) => () => {
    span = nudged(memory.text, span ?? proposed, edge, forwards);
    controls.value.value = wordsIn(memory.text, span);
    draw();
  };

  reset();
  const about = [moment(memory.said_at), t("confidence", { percent: percent(memory.confidence) })].join(" · ");
  const element = h(
    "section.card.editor",
    h("div.row.apart", h("p", h("b", h("bdi", userId)), h("small.muted", about)), badge("doubt", reason)),
    previous && h("p.muted", t("review.previous"), h("q", previous)),
    quote,
    memory.details.proposes === "end" && h("p.caution", t("review.ends")),
    h(
      "div.fields",
      Object.entries(controls).map(([name, control]) => field(t(`review.${name}`), control)),
      choices,
    ),
    h("div.row", accept, button([t("review.reject"), h("kbd", "R")], reject, "danger")),
  );
  const keys = {
    a: () => corrected() || accept.click(),
    enter: () => corrected() && accept.click(),
    r: reject,
    s: () => controls.slot.focus(),
    v: () => controls.value.select(),
    escape: reset,
    arrowleft: nudge(0, false),
    arrowright: nudge(0, true),
    "shift+arrowleft": nudge(1, false),
    "shift+arrowright": nudge(1, true),
  };
  return { element, keys };
}
