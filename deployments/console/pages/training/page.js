// Each model's jobs and versions.
import { can, get, send } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { badge, button, card, empty, tabs } from "../../lib/parts.js";
import { region } from "../../lib/region.js";
import { moment, t } from "../../lib/words.js";
import { isOpen, jobCard } from "./job.js";
import { versionsCard } from "./versions.js";

const MODELS = ["tagger", "predictor", "segmenter"];

export const allowed = () => can("train");

export function view(signal) {
  let chosen = { model: MODELS[0], jobId: null };
  const { element, refresh } = region({ load, draw, signal, polls: ({ jobs }) => jobs.some(isOpen) });

  function choose(model, jobId = null) {
    chosen = { model, jobId };
    return refresh();
  }

  async function load() {
    const { model, jobId } = chosen;
    const [all, samples] = await Promise.all([get("/v1/training/jobs", { limit: 200 }), get("/v1/training/samples")]);
    const jobs = all.jobs.filter((job) => job.model === model);
    const id = jobId ?? jobs[0]?.id;
    // After the jobs, so that the version of one that has just ended is there.
    const [job, { versions }] = await Promise.all([
      id && get(`/v1/training/jobs/${id}`),
      get(`/v1/training/models/${model}`),
    ]);
    return { model, jobs, job, versions, samples };
  }

  function draw({ model, jobs, job, versions, samples }) {
    const pick = ({ id, created_at: createdAt, status, version }) =>
      h(
        "button.pick.row.apart",
        { "aria-current": String(id === job.id), onclick: () => choose(model, id) },
        h("span", moment(createdAt), version && h("span.muted", ` · v${version}`)),
        badge("job", status),
      );
    const history = job && card(t("train.jobs"), h("div.picks", jobs.map(pick)));
    const side = h("div.stack", versionsCard(model, versions, refresh), history);
    return [
      h("p.muted", t(`train.data.${model}`, samples)),
      h("div.columns.narrow-last", job ? jobCard(job, refresh) : empty(t("train.none")), side),
    ];
  }

  async function start() {
    const job = await send("POST", "/v1/training/jobs", { model: chosen.model });
    await choose(job.model, job.id);
  }

  const models = tabs("model", MODELS, chosen.model, choose);
  return [h("div.row.apart", models, button(t("train.start"), start, "primary")), element];
}
