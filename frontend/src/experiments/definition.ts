import type { Definition } from "../api/types";
import { formatCount, formatQuantity } from "../figures/format";

export type Role = Definition["roles"][string];
export type Workload = Role["workload"];

const MOST_LISTED = 30;

export const seconds = (value: unknown) => (value == null ? null : formatQuantity(Number(value), "s"));

export function listed(items: unknown[], separator = ", "): string {
  const rest = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(separator) + (rest > 0 ? ` and ${formatCount(rest)} more` : "");
}

/** Empty for one that asks for nothing. */
export function describeBoard({ tags, snapshot, save_snapshot }: Role["board"]): string {
  const parts = [
    tags.length > 0 && `tagged ${listed(tags)}`,
    snapshot != null && `from snapshot ${snapshot}`,
    save_snapshot != null && `saved as snapshot ${save_snapshot}`,
  ];
  return parts.filter(Boolean).join("; ");
}

export function describeRule(rule: Definition["exclude"][number], separator: string): string {
  return Object.entries(rule)
    .map(([name, values]) => `${name} = ${listed([values].flat(), separator)}`)
    .join(", ");
}

export function describeRepeat(repeat: Definition["repeat"]): string {
  if (typeof repeat !== "object") return formatCount(Number(repeat));
  const within = `${Number((100 * Number(repeat.until)).toPrecision(6))}%`;
  return `${repeat.min} to ${formatCount(repeat.max)} times, until the interval of ${repeat.metric ?? "the median"} is within ${within}`;
}

export function describeCooldown(cooldown: Definition["cooldown"]): string | null {
  if (cooldown == null || typeof cooldown !== "object") return seconds(cooldown);
  return `to ${cooldown.below} °C, for at most ${seconds(cooldown.timeout)}`;
}

export function describeRegion({ from, to, pin, active }: Definition["regions"][string]): string {
  if (pin != null) return `while ${pin} is ${active ?? "high"}`;
  return `from ${seconds(from) ?? "the start"} to ${seconds(to) ?? "the end"}`;
}

/** A lab holds only files that were sent, so the other kinds of entry do not come from it. */
export function describeFile(file: Workload["files"][number]): string {
  if (typeof file !== "object" || !("path" in file)) return JSON.stringify(file);
  return `${file.path} (${formatQuantity(file.size, "B")}${"architecture" in file ? `, for ${file.architecture}` : ""})`;
}

export function describeMeter(power: Definition["power"]): string {
  if (power === false) return "off";
  const rate = typeof power === "object" ? power.rate : undefined;
  return rate ? `on, at ${formatQuantity(Number(rate), "Hz")}` : "on, at its own rate";
}
