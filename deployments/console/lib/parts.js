// The small pieces that pages are made of.
import { fill, h } from "./dom.js";
import { explain } from "./notices.js";
import { chooseLanguage, language, t, term } from "./words.js";

const TONES = {
  good: ["active", "stored", "succeeded", "completed", "serving"],
  warn: ["pending", "queued", "running", "in_progress", "low_confidence", "clash"],
  bad: ["failed"],
};

export function badge(group, name) {
  const tone = Object.keys(TONES).find((tone) => TONES[tone].includes(name)) ?? "";
  return h(`span.badge.${tone}`, term(group, name));
}

export const brand = () => h("p.brand", h("img", { src: "/console/logo.svg", alt: "" }), "Mnemoray");
export const card = (title, ...content) => h("section.card", { "aria-label": title }, h("h2", title), content);
export const empty = (text) => h("p.empty", text);
export const field = (label, control) => h("label.field", h("span", label), control);
export const input = (attributes) => h("input", { autocomplete: "off", spellcheck: "false", ...attributes });
export const pairs = (rows) =>
  h(
    "dl.pairs",
    rows.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );

export function table(headings, rows) {
  const head = h(
    "thead",
    h(
      "tr",
      headings.map((heading) => h("th", heading)),
    ),
  );
  const body = h(
    "tbody",
    rows.map((cells) =>
      h(
        "tr",
        cells.map((cell) => h("td", cell)),
      ),
    ),
  );
  return h("div.scroll", h("table", head, body));
}

/** Ignores what comes while the last call is still at work, so that a double click acts once. */
export function oneAtATime(action) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    try {
      await action(...values);
    } finally {
      busy = false;
    }
  };
}

export const button = (label, action, style = "") =>
  h(`button.${style}`, { type: "button", onclick: oneAtATime(action) }, label);

/** `submit` gets the fields by name. A refusal is shown in the form, which keeps what was typed. */
export function form(style, submit, ...content) {
  const problem = h("p.problem", { role: "alert" });
  const run = oneAtATime(async () => {
    fill(problem);
    try {
      await submit(Object.fromEntries(new FormData(element)));
    } catch (error) {
      fill(problem, explain(error));
    }
  });
  const element = h(`form.${style}`, content, problem);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  return element;
}

/** Buttons of which one is pressed. */
export function tabs(group, names, current, choose) {
  const press = (name) => {
    buttons.forEach((tab, place) => tab.setAttribute("aria-pressed", names[place] === name));
  };
  const buttons = names.map((name) =>
    button(term(group, name), () => {
      press(name);
      choose(name);
    }),
  );
  press(current);
  return h("div.tabs", buttons);
}

export function languageButton(redraw) {
  const change = () => chooseLanguage(language() === "en" ? "zh" : "en").then(redraw);
  return button(t("otherLanguage"), change, "quiet");
}
