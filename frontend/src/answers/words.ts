import type { Check } from "../api/types";
import { formatQuantity, MISSING } from "../figures/format";

const DIGITS = 4;

export const formatFigure = (value: number | null | undefined, unit: string) =>
  formatQuantity(value, unit, DIGITS);

export function formatInterval(
  low: number | null | undefined,
  high: number | null | undefined,
  unit: string,
) {
  return low == null || high == null ? MISSING : `${formatFigure(low, unit)} to ${formatFigure(high, unit)}`;
}

export function formatBounds({ at_least, at_most, unit }: Check): string {
  const bounds = [
    at_least !== null && `≥ ${formatFigure(at_least, unit)}`,
    at_most !== null && `≤ ${formatFigure(at_most, unit)}`,
  ];
  return bounds.filter(Boolean).join(", ");
}
