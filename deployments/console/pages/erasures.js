// Erasures, with their phases, receipts and sign-off.
import { can, list, request, send } from "../lib/api.js";
import { ask } from "../lib/dialog.js";
import { download, h } from "../lib/dom.js";
import { badge, button, empty, field, form, input } from "../lib/parts.js";
import { region } from "../lib/region.js";
import { moment, number, t } from "../lib/words.js";

const PHASES = ["pending", "in_progress", "completed"];
const PAGE = 50;

export const allowed = () => ["read", "write", "review"].some(can);

export function view(signal) {
  let [userId, wanted] = ["", PAGE];
  const { element, refresh } = region({
    load: () => list("/v1/erasures", "erasures", { user_id: userId, limit: PAGE }, wanted),
    draw: ({ items, more }) => [
      items.length ? items.map((erasure) => erasureCard(erasure, refresh)) : empty(t("erasure.none")),
      more && button(t("more"), () => show(userId, wanted + PAGE)),
    ],
    polls: ({ items }) => items.some((erasure) => erasure.phase !== "completed"),
    signal,
  });

  function show(user, count) {
    [userId, wanted] = [user, count];
    return refresh();
  }

  const id = input({ name: "user", "aria-label": t("userId"), placeholder: t("userId") });
  return [form("search", ({ user }) => show(user, PAGE), id, h("button", t("erasure.find"))), element];
}

function erasureCard(erasure, refresh) {
  const { id, phase, reference, waiting_for: waitingFor, signed_off: signedOff } = erasure;
  const receipt = (path, extension) => async () =>
    download(await (await request("GET", `/v1/erasures/${id}/${path}`)).blob(), `erasure-${id}.${extension}`);
  const signature = signedOff
    ? h("p.muted", t("erasure.signed", { reviewer: signedOff.reviewer, time: moment(signedOff.at) }))
    : can("review") && button(t("erasure.signOff"), () => signOff(id, refresh), "primary");
  const receipts = [
    button(t("erasure.pdf"), receipt("receipt.pdf", "pdf")),
    button(t("erasure.json"), receipt("receipt", "json")),
  ];
  return h(
    "article.card",
    h(
      "div.row.apart",
      h("div", h("h2", reference ?? t("erasure.untitled")), h("code.muted", id)),
      badge("phase", phase),
    ),
    steps(erasure),
    waitingFor && h("p.caution", t("erasure.waiting", { cause: waitingFor })),
    phase === "completed" && h("div.row.apart", h("div.row", receipts), signature),
  );
}

function steps({ phase, deleted, checked, requested_at: requestedAt, completed_at: completedAt }) {
  const rows = Object.values(deleted).reduce((sum, count) => sum + count, 0);
  const notes = [
    moment(requestedAt),
    phase !== "pending" && t("erasure.rows", { count: number(rows) }),
    completedAt && `${moment(completedAt)} · ${t("erasure.checked", { count: checked.length })}`,
  ];
  const step = (name, place) =>
    h(
      `li.${name}.${place <= PHASES.indexOf(phase) ? "reached" : ""}`,
      { "aria-current": name === phase && "step" },
      h("b", t(`erasure.step.${name}`)),
      h("small.muted", notes[place]),
    );
  return h("ol.steps", PHASES.map(step));
}

function signOff(id, refresh) {
  ask({
    title: t("erasure.signOff"),
    content: [
      h("p.muted", t("erasure.signOffHelp")),
      field(t("erasure.reviewer"), input({ name: "reviewer", required: true, maxlength: 200 })),
      field(t("erasure.note"), input({ name: "note" })),
    ],
    confirm: t("erasure.signOff"),
    act: ({ reviewer, note }) =>
      send("POST", `/v1/erasures/${id}/sign-off`, { reviewer, note: note.trim() || null }).then(refresh),
  });
}
