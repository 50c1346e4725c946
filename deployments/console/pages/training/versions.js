// A model's versions: promote one, or roll back.
import { send } from "../../lib/api.js";
import { ask } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { badge, button, card } from "../../lib/parts.js";
import { moment, t } from "../../lib/words.js";

export function versionsCard(model, versions, refresh) {
  const tuned = versions.some((version) => version.serving);
  const bundled = { version: 0, name: t("train.bundled"), serving: !tuned, available: true };

  const change = (label, title, help, method, path, body) => {
    const act = () => send(method, `/v1/training/models/${model}/${path}`, body).then(refresh);
    return button(label, () => ask({ title, content: h("p.muted", help), confirm: label, act }));
  };

  function state({ version, name, serving, available }) {
    if (serving || !available) return badge("version", serving ? "serving" : "retired");
    const title = t("train.promoteTitle", { name });
    return change(t("train.promote"), title, t("train.promoteHelp"), "PUT", "serving", { version });
  }

  const entry = (version) =>
    h(
      "li.row.apart",
      h("div", h("h3", version.name), version.created_at && h("small.muted", moment(version.created_at))),
      state(version),
    );
  return card(
    t("train.versions"),
    h("ul.divided", [...versions, bundled].map(entry)),
    tuned && change(t("train.rollBack"), t("train.rollBackTitle"), t("train.rollBackHelp"), "POST", "rollback"),
  );
}
