import { expect, test } from "vitest";
import { mainMetrics } from "./metrics";

test("a meter's percentiles do not crowd out latency", () => {
  const metric = { value: 1, unit: "", source: "replayed" } as const;
  const metrics = { duration: metric, "current.p50": metric, "current.p99": metric, "latency.p99": metric };
  expect(mainMetrics([{ metrics }], 2)).toEqual(["duration", "latency.p99"]);
});

test("a baseline shows by its power", () => {
  const metric = { value: 1, unit: "", source: "measured" } as const;
  expect(mainMetrics([{ metrics: { "idle.energy": metric, "idle.power": metric } }], 6)).toEqual([
    "idle.power",
  ]);
});

test("a translator's counts do not crowd out its overhead", () => {
  const metric = { value: 1, unit: "", source: "emulated" } as const;
  const runs = [{ metrics: { blocks: metric, code_bytes: metric, duration: metric, overhead: metric } }];
  expect(mainMetrics(runs, 2)).toEqual(["duration", "overhead"]);
  expect(mainMetrics(runs, 6)).toEqual(["duration", "blocks", "code_bytes", "overhead"]);
});
