// One job: its progress, curve, figures and log.
import { send } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { badge, button, card, table } from "../../lib/parts.js";
import { moment, number, t } from "../../lib/words.js";
import { curve } from "./curve.js";

export const isOpen = (job) => ["queued", "running"].includes(job.status);

export function jobCard(job, refresh) {
  const cancel = () => send("POST", `/v1/training/jobs/${job.id}/cancel`).finally(refresh);
  const figure = (value) => (value === undefined ? "–" : number(value));
  const rows = Object.entries(job.metrics).map(([name, value]) => [
    name,
    h("b", figure(value)),
    figure(job.baseline[name]),
  ]);
  const outcome = job.status === "succeeded" && t(job.promoted ? "train.promoted" : "train.notPromoted");
  return card(
    t("train.job", { time: moment(job.created_at) }),
    h(
      "div.row",
      badge("job", job.status),
      outcome && h("b", outcome),
      isOpen(job) && button(t("train.cancel"), cancel),
    ),
    job.reason && h("p.muted", { lang: "en" }, job.reason),
    isOpen(job) && h("progress", { value: job.progress, "aria-label": t("train.progress") }),
    job.losses.length > 1 && h("figure", h("figcaption.label", t("train.loss")), curve(job.losses)),
    rows.length > 0 && table([t("train.metric"), t("train.candidate"), t("train.baseline")], rows),
    job.log.length > 0 &&
      h("details", { open: isOpen(job) }, h("summary", t("train.log")), h("pre", job.log.join("\n"))),
  );
}
