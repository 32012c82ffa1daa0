import type { Run } from "../api/types";

/** What the lab works out for the run command and for each region, in the order in which it is read. */
const DERIVED = ["duration", "energy", "power", "current", "peak_current", "charge"];
const WITHIN_GROUP = [...DERIVED, "count", "energy_per_call", "energy_per_item", "p50", "p95", "p99", "max"];

/** `compress.energy` and `client/energy` are the figure `energy` of a group. The run's own has no name. */
export function partsOf(name: string): { group: string; figure: string } {
  const dot = Math.max(name.lastIndexOf("."), name.indexOf("/"));
  return dot > 0 ? { group: name.slice(0, dot), figure: name.slice(dot + 1) } : { group: "", figure: name };
}

function sortKey(name: string): [group: string, place: number] {
  const { group, figure } = partsOf(name);
  const place = WITHIN_GROUP.indexOf(figure);
  return [group, place < 0 ? WITHIN_GROUP.length : place];
}

/** The run's own figures first, then those of each region or trace together. */
export function inReadingOrder(names: Iterable<string>): string[] {
  return [...names].sort((a, b) => {
    const [[groupA, placeA], [groupB, placeB]] = [sortKey(a), sortKey(b)];
    return groupA.localeCompare(groupB) || placeA - placeB || a.localeCompare(b);
  });
}

/** The few metrics by which runs are most likely to be compared. */
export function mainMetrics(runs: Pick<Run, "metrics">[], most: number): string[] {
  const names = inReadingOrder(new Set(runs.flatMap((run) => Object.keys(run.metrics))));
  const wishes = [
    (name: string) => ["duration", "energy", "overhead"].includes(name),
    (name: string) => !name.includes(".") && !DERIVED.includes(name),
    (name: string) => /\.p(50|99)$/.test(name) && !/^(power|current|voltage)\./.test(name),
    (name: string) => name === "power" || name === "idle.power",
    (name: string) => name.endsWith(".energy") && name !== "idle.energy",
  ];
  return inReadingOrder([...new Set(wishes.flatMap((wish) => names.filter(wish)))].slice(0, most));
}
