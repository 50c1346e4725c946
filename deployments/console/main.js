// Starts the console, and shows the page that the address names.
import { ApiError, resume, session } from "./lib/api.js";
import { fill } from "./lib/dom.js";
import { explain, toast } from "./lib/notices.js";
import { chooseLanguage, language, t } from "./lib/words.js";
import * as erasures from "./pages/erasures.js";
import * as health from "./pages/health/page.js";
import * as person from "./pages/person/page.js";
import * as playground from "./pages/playground.js";
import * as review from "./pages/review/page.js";
import { signInPage } from "./pages/sign-in.js";
import * as training from "./pages/training/page.js";
import { shell } from "./shell.js";

// Each has `allowed()`, and `view(signal)`, whose signal aborts when the page is left.
const PAGES = new Map(Object.entries({ person, playground, review, training, erasures, health }));
let visit = new AbortController();

function show() {
  visit.abort();
  visit = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const app = document.getElementById("app");
  if (!session.me) return fill(app, signInPage(show));
  const names = [...PAGES.keys()].filter((name) => PAGES.get(name).allowed());
  const name = names.find((name) => location.hash === `#${name}`) ?? names[0];
  document.title = `${t(`page.${name}`)} · Mnemoray`;
  fill(app, shell(names, name, PAGES.get(name).view(visit.signal), show));
}

// Handlers let a refused call escape, and it is reported here.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof ApiError)) return;
  event.preventDefault();
  toast(explain(event.reason), "bad");
});
addEventListener("hashchange", () => {
  show();
  scrollTo(0, 0);
});

await chooseLanguage(language());
resume().finally(show);
