import type { Trace } from "../api/types";

const FIRST = [/^power$/, /^current$/, /^power\./, /^current\./, /latency|overhead/, /^(?!board:)/];

/** The board's total rail, its other rails, latencies and overheads, the rest by name, then its conditions. */
export function inTrackOrder<T extends Pick<Trace, "name">>(traces: T[]): T[] {
  const rank = ({ name }: T) => [...FIRST, /(?:)/].findIndex((pattern) => pattern.test(name));
  return traces.toSorted(
    (a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, "en", { numeric: true }),
  );
}

/** Those that have a place on a time axis, which a histogram has not. */
export function tracksOf(traces: Trace[]): Trace[] {
  return inTrackOrder(traces.filter((trace) => !trace.histogram));
}

/** What a trace's integral over time is called, if it means anything. */
export function integralOf(unit: string): { name: string; unit: string } | undefined {
  if (unit === "W") return { name: "energy", unit: "J" };
  if (unit === "A") return { name: "charge", unit: "C" };
  return undefined;
}
