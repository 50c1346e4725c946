import { signIn } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { brand, field, form, input, languageButton } from "../lib/parts.js";
import { t } from "../lib/words.js";

export function signInPage(redraw) {
  const key = input({ name: "key", type: "password", required: true, autofocus: true });
  return h(
    "main.sign-in",
    form(
      "card.stack",
      (fields) => signIn(fields.key.trim()).then(redraw),
      h("div.row.apart", brand(), languageButton(redraw)),
      h("h1", t("signIn.title")),
      field(t("signIn.key"), key),
      h("button.primary", t("signIn")),
      h("small.muted", t("signIn.help")),
    ),
  );
}
