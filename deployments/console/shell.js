// What surrounds every page: the navigation, the language and the key.
import { session, signOut } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { icon } from "./lib/icons.js";
import { brand, button, languageButton } from "./lib/parts.js";
import { t } from "./lib/words.js";

export function shell(names, current, content, redraw) {
  const link = (name) =>
    h("a", { href: `#${name}`, "aria-current": name === current && "page" }, icon(name), t(`page.${name}`));
  const tenant = h("p.tenant", h("small", t("key.tenant")), session.me.tenant);
  return h(
    "div.shell",
    h(
      "header.side",
      brand(),
      h("nav", names.map(link)),
      h("div.account", tenant, languageButton(redraw), button(t("signOut"), signOut, "quiet")),
    ),
    h("main", h("header.title", h("h1", t(`page.${current}`)), h("p.muted", t(`about.${current}`))), content),
  );
}
