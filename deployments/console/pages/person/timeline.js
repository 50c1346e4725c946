// A person's memories, newest first, each with its evidence and with what it replaced.
import { can, get } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { claim, heading, slotShape, statement } from "../../lib/memory.js";
import { badge, button, card, empty, input, tabs } from "../../lib/parts.js";
import { region } from "../../lib/region.js";
import { day, moment, percent, t, term } from "../../lib/words.js";
import { deleteMemory, editMemory } from "./changes.js";

const PAGE = 50;

const threadOf = (fact) => JSON.stringify([fact.subject, fact.subject_id, fact.slot]);

/** `filter` is changed in place, so that it outlasts a reload. `follow(fact)` narrows it to that fact's slot. */
export function timeline(memories, filter, refresh) {
  const newestFirst = memories.toReversed().sort((a, b) => Date.parse(b.valid_from) - Date.parse(a.valid_from));
  const ended = memories.filter((memory) => memory.status === "superseded" && !slotShape(memory.slot).several);
  const endedAt = new Map(ended.map((fact) => [threadOf(fact) + fact.valid_until, fact]));
  const body = h("div.stack");

  function replacedBy(memory) {
    const before = memory.slot && memory.status !== "pending" && endedAt.get(threadOf(memory) + memory.valid_from);
    return before !== memory && before;
  }

  function draw(count = PAGE) {
    const [text, thread] = [filter.text.toLowerCase(), filter.thread && threadOf(filter.thread)];
    const found = newestFirst
      .filter((memory) => (thread ? threadOf(memory) === thread : ["all", memory.kind].includes(filter.kind)))
      .filter((memory) => `${memory.text} ${memory.value ?? ""} ${heading(memory)}`.toLowerCase().includes(text));
    const entries = found.slice(0, count).map((memory) => entry(memory, replacedBy(memory), refresh));
    fill(
      body,
      thread &&
        h(
          "p",
          button(`${heading(filter.thread)} ✕`, () => narrow({ thread: null }), "chip.on"),
        ),
      found.length ? h("ol.timeline", entries) : empty(t("person.noMatch")),
      found.length > count && button(t("more"), () => draw(count + PAGE)),
    );
  }

  function narrow(change) {
    Object.assign(filter, change);
    draw();
  }

  const kinds = tabs("filter", ["all", "fact", "note"], filter.kind, (kind) => narrow({ kind, thread: null }));
  const label = t("person.filter");
  const oninput = (event) => narrow({ text: event.target.value });
  const search = input({ type: "search", value: filter.text, "aria-label": label, placeholder: label, oninput });
  const element = card(t("person.timeline"), h("div.filters", kinds, search), body);
  draw();

  function follow(fact) {
    search.value = "";
    narrow({ thread: fact, text: "" });
    element.scrollIntoView({ block: "nearest" });
  }

  return { element, follow };
}

function entry(memory, before, refresh) {
  const trail = h("div");
  const toggle = () => fill(trail, !trail.firstChild && history(memory));
  const span = [memory.valid_from, memory.valid_until].filter(Boolean).map(day).join(" – ");
  const sureness = memory.slot && t("confidence", { percent: percent(memory.confidence) });
  const about = [span, term("source", memory.source), sureness].filter(Boolean).join(" · ");
  return h(
    "li",
    { "data-status": memory.status, "data-kind": memory.kind },
    h("div.row.apart", claim(memory, before), memory.status !== "active" && badge("status", memory.status)),
    statement(memory),
    h(
      "div.row.apart",
      h("small.muted", about),
      h(
        "div.actions",
        button(t("memory.history"), toggle, "quiet"),
        can("write") &&
          memory.kind !== "anchor" &&
          button(t("memory.edit"), () => editMemory(memory, refresh), "quiet"),
        can("write") && button(t("memory.delete"), () => deleteMemory(memory, refresh), "quiet"),
      ),
    ),
    trail,
  );
}

function history(memory) {
  const line = ({ at, action, value, operator, model, evidence }) =>
    h(
      "li",
      h("p", h("b", term("action", action)), " ", h("bdi", value)),
      evidence !== memory.text && evidence && h("q", evidence),
      h("p.muted", [moment(at), term("operator", operator), model].filter(Boolean).join(" · ")),
    );
  const load = () => get(`/v1/memories/${encodeURIComponent(memory.id)}/history`);
  return region({ load, draw: (answer) => h("ol.history", answer.history.map(line)) }).element;
}
