// A part of a page that shows what the server says.
import { fill, h } from "./dom.js";
import { explain } from "./notices.js";
import { button, empty } from "./parts.js";
import { t } from "./words.js";

const POLL_MS = 2000;

/**
 * Draws what `load` gives, and again on `refresh()`. It also reloads by itself while `polls(data)` holds, until
 * `signal` aborts. Only the latest answer is drawn, and only if it differs, so focus and scrolling are left alone.
 */
export function region({ load, draw, signal, polls = () => false, everyMs = POLL_MS }) {
  const element = h("div.stack", empty(t("loading")));
  let [latest, drawn, polling, timer] = [0, null, false, null];

  async function refresh() {
    const turn = ++latest;
    clearTimeout(timer);
    try {
      const data = await load();
      if (turn !== latest) return;
      const seen = JSON.stringify(data);
      if (seen !== drawn) fill(element, draw(data));
      [drawn, polling] = [seen, polls(data)];
    } catch (error) {
      if (turn !== latest) return;
      drawn = null;
      fill(element, h("p.problem", { role: "alert" }, explain(error)), h("p", button(t("retry"), refresh)));
    }
    if (polling) timer = setTimeout(() => signal.aborted || refresh(), everyMs);
  }

  refresh();
  return { element, refresh };
}
