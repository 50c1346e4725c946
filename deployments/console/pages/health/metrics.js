// Reads /metrics, which is in Prometheus's text format.
import { request } from "../../lib/api.js";

/** For each metric, its samples: the labels, and `value`. */
export async function readMetrics() {
  const text = await (await request("GET", "/metrics")).text();
  const metrics = {};
  for (const [, name, labels = "", value] of text.matchAll(/^mnemoray_(\w+)(\{.*\})? (\S+)$/gm)) {
    const named = Array.from(labels.matchAll(/(\w+)="([^"]*)"/g), (match) => match.slice(1));
    (metrics[name] ??= []).push({ ...Object.fromEntries(named), value: Number(value) });
  }
  return metrics;
}

export const total = (samples = []) => samples.reduce((sum, sample) => sum + sample.value, 0);
