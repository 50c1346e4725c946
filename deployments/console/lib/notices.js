// Says that something was done, or why it was not.
import { ApiError } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./words.js";

const SHOWN_MS = { good: 3000, bad: 9000 };

export function toast(content, tone = "good") {
  const notice = h(`p.toast.${tone}`, content);
  fill(document.getElementById("toasts"), notice);
  setTimeout(() => notice.remove(), SHOWN_MS[tone]);
}

/** A line in the reader's language, then the server's own. Any other error is a bug, and is thrown on. */
export function explain(error) {
  if (!(error instanceof ApiError)) throw error;
  const kind = { 0: "unreachable", 401: "key", 403: "forbidden" }[error.status];
  const detail = error.status !== 401 && error.message && h("small", { lang: "en" }, error.message);
  return [t(`error.${kind ?? (error.status < 500 ? "refused" : "server")}`), detail];
}
