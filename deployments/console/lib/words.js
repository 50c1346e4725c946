// The two languages. Their words are in words/*.json.
let words = new Map();

export const language = () => localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export async function chooseLanguage(code) {
  words = new Map(Object.entries(await (await fetch(`/console/words/${code}.json`)).json()));
  localStorage.setItem("language", code);
  document.documentElement.lang = code === "zh" ? "zh-Hans" : "en";
}

export const t = (key, values = {}) => words.get(key).replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** A name that the server gave. One that has no translation, such as a tenant's own slot, is shown as it is. */
export const term = (group, name) => words.get(`${group}.${name}`) ?? name;

const locale = () => (navigator.language.startsWith(language()) ? navigator.language : language());

export const day = (time) => new Date(time).toLocaleDateString(locale(), { dateStyle: "medium" });
export const moment = (time) => new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });
export const number = (value, digits = 3) => value.toLocaleString(locale(), { maximumFractionDigits: digits });
export const percent = (ratio) => ratio.toLocaleString(locale(), { style: "percent" });

export function duration(seconds) {
  const [unit, size] = seconds < 120 ? ["second", 1] : seconds < 7200 ? ["minute", 60] : ["hour", 3600];
  return Math.round(seconds / size).toLocaleString(locale(), { style: "unit", unit });
}
