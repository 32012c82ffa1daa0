"""Numbers with SI prefixes, as a person reads them."""

_PREFIXES = {-12: "p", -9: "n", -6: "µ", -3: "m", 0: "", 3: "k", 6: "M", 9: "G", 12: "T"}
# The powers of ten that a unit's prefix may stand for. Other units take no prefix.
_RANGES = {
    "s": (-12, 0),
    "B": (0, 12),
    "bit": (0, 12),
    **dict.fromkeys(("J", "W", "A", "V", "C", "Hz", "Ω"), (-12, 12)),
}


def _range(unit: str) -> tuple[int, int]:
    return _RANGES.get(unit.partition("/")[0], (0, 0))


def _exponent(value: float) -> int:
    return int(f"{value:.3e}".partition("e")[2])  # after rounding, so that 999.96 mW is 1.000 W


def _power(value: float, unit: str) -> int:
    lowest, highest = _range(unit)
    return min(max(_exponent(value) // 3 * 3, lowest), highest)


def prefix_for(value: float, unit: str) -> tuple[float, str]:
    """What to divide by, and the prefix that stands for it."""
    power = _power(value, unit)
    return 10.0**power, _PREFIXES[power]


def with_prefix(value: float | None, unit: str) -> str:
    """Four digits, such as `1.932 mJ`. A count keeps all of its digits."""
    if value is None:
        return "–"
    power = _power(value, unit)
    scaled, digits = value / 10.0**power, _exponent(value) - power
    if not -5 < digits < 15:
        number = f"{scaled:.3e}"
    elif scaled == 0 or (scaled.is_integer() and _range(unit)[0] == power == 0):
        number = f"{scaled:,.0f}"
    else:
        number = f"{scaled:,.{max(3 - digits, 0)}f}"
    return f"{number} {_PREFIXES[power]}{unit}".rstrip()
