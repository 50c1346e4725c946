// The figures of the health page. Each is { name, value, tone }, and a key gets those that it may read.
import { can, get } from "../../lib/api.js";
import { duration, number, percent, t } from "../../lib/words.js";
import { isOpen } from "../training/job.js";
import { total } from "./metrics.js";

const COUNTED = 100;
const KEEPER_SILENT_S = 180;
const DISK_LOW = 0.1;

const counted = (items, more) => number(items.length) + (more ? "+" : "");

export function readiness() {
  const tile = (ready) => ({
    name: "service",
    value: t(ready ? "health.ready" : "health.down"),
    tone: ready ? "good" : "bad",
  });
  return get("/readyz").then(
    () => tile(true),
    () => tile(false),
  );
}

async function reviews() {
  const page = await get("/v1/reviews", { limit: COUNTED });
  return {
    name: "reviews",
    value: counted(page.reviews, page.next_cursor),
    tone: page.reviews.length ? "warn" : "good",
  };
}

async function erasures() {
  const pages = await Promise.all(
    ["pending", "in_progress"].map((phase) => get("/v1/erasures", { phase, limit: COUNTED })),
  );
  const open = pages.flatMap((page) => page.erasures);
  const value = counted(
    open,
    pages.some((page) => page.next_cursor),
  );
  return { name: "erasures", value, tone: open.some((erasure) => erasure.waiting_for) ? "bad" : "good" };
}

async function training() {
  const { jobs } = await get("/v1/training/jobs", { limit: COUNTED });
  return { name: "jobs", value: counted(jobs.filter(isOpen)), tone: jobs[0]?.status === "failed" ? "warn" : "good" };
}

export function tenantTiles() {
  const sources = [
    can("review") && reviews,
    ["read", "write", "review"].some(can) && erasures,
    can("train") && training,
  ];
  return Promise.all(sources.filter(Boolean).map((source) => source()));
}

export function installationTiles(metrics) {
  const [seen, disk, redis] = ["keeper_seen_timestamp_seconds", "disk_free_ratio", "redis_up"].map(
    (name) => metrics[name]?.[0],
  );
  const silentS = seen && Math.max(0, Date.now() / 1000 - seen.value);
  const failed = total(metrics.requests_total.filter(({ status }) => status >= 500));
  const refused = total(metrics.refusals_total);
  return [
    {
      name: "keeper",
      value: seen ? t("health.ago", { time: duration(silentS) }) : t("health.never"),
      tone: seen && silentS < KEEPER_SILENT_S ? "good" : "bad",
    },
    {
      name: "failed",
      value: `${number(failed)} / ${number(total(metrics.requests_total))}`,
      tone: failed ? "warn" : "good",
    },
    { name: "refused", value: number(refused), tone: refused ? "warn" : "good" },
    disk && { name: "disk", value: percent(disk.value), tone: disk.value < DISK_LOW ? "bad" : "good" },
    redis && {
      name: "redis",
      value: t(redis.value ? "health.ready" : "health.down"),
      tone: redis.value ? "good" : "bad",
    },
  ].filter(Boolean);
}
