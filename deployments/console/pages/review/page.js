// The review queue, worked from the keyboard.
import { can, get, send } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { claim } from "../../lib/memory.js";
import { toast } from "../../lib/notices.js";
import { card, empty, oneAtATime } from "../../lib/parts.js";
import { region } from "../../lib/region.js";
import { t } from "../../lib/words.js";
import { editor } from "./editor.js";

const LEGEND = { move: ["J", "K"], start: ["←", "→"], end: ["⇧ ←", "⇧ →"], slot: ["S"], value: ["V"], undo: ["Esc"] };
const DECIDING = ["a", "r", "enter"];

export const allowed = () => can("review");

export function view(signal) {
  let [place, keys] = [0, {}];
  const load = () => get("/v1/reviews", { limit: 100 });
  const { element, refresh } = region({ load, draw, signal, polls: ({ reviews }) => !reviews.length, everyMs: 5000 });

  const decide = oneAtATime(async (review, body) => {
    try {
      await send("POST", `/v1/reviews/${review.id}`, body);
      toast(t(`review.done.${body.decision}`));
    } finally {
      await refresh(); // After a refusal too: another reviewer may have been quicker.
    }
  });

  function draw({ reviews, next_cursor: more }) {
    keys = {};
    if (!reviews.length) return empty(t("review.none"));
    const current = h("div.stack");
    const rows = reviews.map(({ memory }, to) =>
      h("button.pick", { onclick: () => select(to) }, claim(memory), h("small.muted", { dir: "auto" }, memory.text)),
    );

    function select(to) {
      place = Math.max(0, Math.min(to, reviews.length - 1));
      const review = reviews[place];
      const open = editor(review, (body) => decide(review, body));
      keys = { ...open.keys, j: () => select(place + 1), k: () => select(place - 1) };
      rows.forEach((row, at) => row.setAttribute("aria-current", at === place));
      fill(current, open.element, legend());
      queue.scrollTop = rows[place].offsetTop - queue.clientHeight / 2;
      if (queue.contains(document.activeElement)) document.activeElement.blur(); // Enter now belongs to the editor.
    }

    const queue = h("div.picks", rows);
    select(place);
    return h(
      "div.columns.narrow-last",
      current,
      card(t("review.waiting", { count: rows.length + (more ? "+" : "") }), queue),
    );
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const name = (event.shiftKey ? "shift+" : "") + event.key.toLowerCase();
    const typing = event.target.matches("input, select");
    if (typing && name === "escape") return event.target.blur();
    if (name === "enter" ? event.target.matches("button, a") : typing) return;
    // A key that is held down must not decide facts that nobody has read.
    if (!Object.hasOwn(keys, name) || (event.repeat && DECIDING.includes(name))) return;
    event.preventDefault();
    keys[name]();
  }

  addEventListener("keydown", onKey, { signal });
  return element;
}

function legend() {
  const entry = ([name, keys]) =>
    h(
      "li",
      keys.map((key) => h("kbd", key)),
      t(`keys.${name}`),
    );
  return h("ul.legend", Object.entries(LEGEND).map(entry));
}
