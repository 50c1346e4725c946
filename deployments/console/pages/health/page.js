// Health at a glance.
import { can, send, session } from "../../lib/api.js";
import { fill, h } from "../../lib/dom.js";
import { button, card, pairs, table } from "../../lib/parts.js";
import { region } from "../../lib/region.js";
import { duration, number, t, term } from "../../lib/words.js";
import { readMetrics, total } from "./metrics.js";
import { installationTiles, readiness, tenantTiles } from "./tiles.js";

const ROUTES_SHOWN = 7;

export const allowed = () => true;

export function view(signal) {
  const { element } = region({ load, draw, signal, polls: () => true, everyMs: 10_000 });
  return [element, h("div.columns", keyCard(), can("admin") && auditCard())];
}

async function load() {
  const service = await readiness();
  if (service.tone === "bad") return { tiles: [service] };
  const [tiles, metrics] = await Promise.all([tenantTiles(), session.me.operator && readMetrics()]);
  return { tiles: [service, ...tiles, ...(metrics ? installationTiles(metrics) : [])], metrics };
}

function draw({ tiles, metrics }) {
  const tile = ({ name, value, tone }) => h(`li.card.tile.${tone}`, h("span.label", t(`tile.${name}`)), h("b", value));
  return [h("ul.tiles", tiles.map(tile)), metrics && h("div.columns", routesCard(metrics), queuesCard(metrics))];
}

function routesCard({ request_seconds_count: counts = [], request_seconds_sum: sums }) {
  const busiest = counts.filter(({ route }) => route.includes("/v1/")).sort((a, b) => b.value - a.value);
  const row = ({ route, value }) => {
    const meanMs = (1000 * total(sums.filter((sum) => sum.route === route))) / value;
    return [h("code", route.replace(":", " ")), number(value), number(meanMs, 1)];
  };
  const headings = [t("health.route"), t("health.calls"), t("health.meanMs")];
  return card(t("health.routes"), table(headings, busiest.slice(0, ROUTES_SHOWN).map(row)));
}

function queuesCard({ queue_lag_seconds: lags }) {
  const rows = lags.map(({ queue, value }) => [term("queue", queue), value ? duration(value) : "–"]);
  return card(t("health.queues"), table([t("health.queue"), t("health.lag")], rows));
}

function keyCard() {
  const { tenant, scopes, domains, one_user: oneUser } = session.me;
  const rows = [
    [t("key.tenant"), tenant],
    [t("key.scopes"), scopes.map((scope) => h("code.badge", scope))],
    [t("key.domains"), domains?.join(", ") ?? t("key.all")],
    [t("key.users"), t(oneUser ? "key.one" : "key.all")],
  ];
  return card(t("key.title"), pairs(rows));
}

function auditCard() {
  const result = h("div", { "aria-live": "polite" });
  async function verify() {
    const { intact, entries, faults } = await send("POST", "/v1/audit/verify", {});
    const broken = h(
      "p.problem",
      t("audit.broken"),
      faults.map((fault) => h("small", fault.detail)),
    );
    fill(result, intact ? h("span.badge.good", t("audit.intact", { entries: number(entries) })) : broken);
  }
  return card(t("audit.title"), h("p.muted", t("audit.help")), h("div.row", button(t("audit.verify"), verify), result));
}
