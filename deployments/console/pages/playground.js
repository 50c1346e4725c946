// Type as the user; see what was kept and why, and the context that an agent would get.
import { can, send, session } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { claim, highlighted } from "../lib/memory.js";
import { badge, button, card, empty, field, form, input } from "../lib/parts.js";
import { region } from "../lib/region.js";
import { number, t, term } from "../lib/words.js";

const EXAMPLES = [1, 2, 3, 4];
const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

// The conversation outlasts a visit to another page, but not an erasure.
const newChat = (userId = "playground") => ({ userId, sessionId: null, turns: [] });
let chat = newChat();
addEventListener("erased", () => (chat = newChat()));

export const allowed = () => can("read") || can("write");

export function view() {
  const log = h("div.chat", { role: "log" });
  const label = t("play.message");
  const text = input({ name: "content", required: true, "aria-label": label, placeholder: label });
  const dry = input({ name: "dry", type: "checkbox", checked: !can("write"), disabled: !can("write") });
  const user = input({ value: chat.userId, onchange: restart });
  const context = can("read") && region({ load: loadContext, draw: drawContext });

  function drawLog() {
    const example = (n) => button(t(`play.example${n}`), () => say(t(`play.example${n}`)), "chip");
    const start = h("div.examples", h("p.muted", t("play.try")), EXAMPLES.map(example));
    fill(log, chat.turns.length ? chat.turns.map(turn) : start);
    log.scrollTop = log.scrollHeight;
  }

  async function redraw() {
    drawLog();
    if (context) await context.refresh();
  }

  function restart() {
    chat = newChat(user.value || undefined);
    user.value = chat.userId;
    return redraw();
  }

  async function say(content) {
    const into = chat;
    into.turns.push({ content, ...(await (dry.checked ? extract(content) : remember(into, content))) });
    if (text.value === content) text.value = "";
    redraw();
  }

  function openPerson() {
    session.userId = chat.userId;
    location.hash = "person";
  }

  drawLog();
  const controls = [button(t("play.restart"), restart), can("read") && button(t("play.person"), openPerson)];
  const composer = form(
    "composer",
    ({ content }) => say(content),
    text,
    h("button.primary", t("play.send")),
    h("label.check", dry, t("play.dry")),
  );
  return [
    h("div.row.bottom", field(t("userId"), user), controls),
    h("div.columns", card(t("play.conversation"), log, composer), context && card(t("play.context"), context.element)),
  ];
}

async function remember(into, content) {
  // With an id, words that are typed twice count as said twice, and not as a retry.
  const messages = [{ role: "user", content, id: crypto.getRandomValues(new Uint32Array(2)).join("-") }];
  const answer = await send("POST", "/v1/remember", {
    user_id: into.userId,
    session_id: into.sessionId,
    timezone,
    messages,
  });
  into.sessionId = answer.session_id;
  return { ...answer.messages[0], memories: answer.memories, degraded: answer.degraded };
}

async function extract(content) {
  const { results } = await send("POST", "/v1/extract", { texts: [content] });
  return { ...results[0], outcome: "dry", degraded: [] };
}

function turn({ content, outcome, reason, memories, degraded }) {
  const kept = (memory) =>
    h(
      "li",
      h("div.row.apart", claim(memory), memory.status !== "active" && badge("status", memory.status)),
      h("small.muted", { dir: "auto" }, highlighted(memory.text, memory.evidence)),
    );
  return h(
    "article.turn",
    h("p.bubble", { dir: "auto" }, content),
    h("p.verdict", badge("outcome", outcome), term("reason", reason)),
    memories.length > 0 && h("ul.kept", memories.map(kept)),
    warning(degraded),
  );
}

const warning = (degraded) => degraded.length > 0 && h("p.problem", t("play.degraded", { parts: degraded.join(", ") }));

function loadContext() {
  return send("POST", "/v1/context", { user_id: chat.userId, query: chat.turns.at(-1)?.content, timezone });
}

function drawContext({ prompt, tokens, memories, degraded }) {
  const size = t("play.size", { memories: number(memories.length), tokens: number(tokens) });
  const body = prompt ? [h("pre.prompt", prompt), h("small.muted", size)] : empty(t("play.noContext"));
  return [h("p.muted", t("play.contextHelp")), body, warning(degraded)];
}
