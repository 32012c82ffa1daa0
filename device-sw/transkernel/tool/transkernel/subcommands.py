"""What `show`, `run`, `pack` and `census` do. Each returns its exit status."""

import difflib
import json
import sys
from pathlib import Path
from typing import Any

from transkernel.building import built
from transkernel.errors import TranskernelError
from transkernel.guest import Function, Guest, load_guest
from transkernel.machine import MODES
from transkernel.package import image
from transkernel.process import Process, differences, run_native

# A lab's build only packs, and has neither Capstone nor NumPy.
lazy from transkernel.census import census_lines, take_census
lazy from transkernel.kernel import debian_kernel, read_kernel
lazy from transkernel.listing import side_by_side
lazy from transkernel.m3_translator import Translator
lazy from transkernel.translated import run_translated, started

NOT_FINISHED, MISMATCH = 124, 125
_LISTING_CACHE = 1 << 20


def show(elf: Path, mode: str, function: str | None) -> int:
    guest = load_guest(elf)
    if function:
        functions = _functions(guest, function)
    elif guest.functions:
        functions = [*{each.address: each for each in guest.functions if each.size}.values()]
    else:
        functions = [_to_the_end(guest, segment.address) for segment in guest.segments if segment.executable]
    m3 = started(guest, mode, _LISTING_CACHE, fuel=False, clock=False)
    for each in functions:
        print(*side_by_side(guest, m3, each), "", sep="\n")
    return 0


def run(elf: Path, mode: str, cold: list[str], cache: int, timeout: float, *, fast: bool, as_json: bool) -> int:
    guest = load_guest(elf)
    addresses = [function.address for name in cold for function in _functions(guest, name)]
    m3 = started(guest, mode, cache, cold=addresses, fuel=True, clock=not fast)
    result = run_translated(Process(guest, timeout, None if as_json else _echo), m3)
    mismatches = differences(guest, result.outcome, run_native(guest, timeout, counting=not fast))

    figures = result.statistics
    if fast:
        figures |= {"host_instructions": None, "translation_instructions": None}
    counted = not fast and figures["guest_instructions"]
    figures["overhead"] = figures["host_instructions"] / figures["guest_instructions"] if counted else None
    report = {"mode": mode, "source": "emulated", "status": result.outcome.status, "fallback": result.fallback}
    report |= {"mismatches": mismatches, **figures}
    if as_json:
        print(json.dumps(report | {"output": result.outcome.output.decode(errors="replace")}, indent=2))
    else:
        print("", *_summary(report), sep="\n", file=sys.stderr)
    return MISMATCH if mismatches else result.outcome.status


def pack(
    elf: Path, mode: str | None, output: str | None, runner: Path | None, soak: float, cache: int, timeout: float
) -> int:
    guest = load_guest(elf)
    pattern = output or f"{elf.stem}-{{mode}}.elf"
    modes = [mode] if mode else MODES if "{mode}" in pattern else ["full"]
    paths = {each: Path(pattern.replace("{mode}", each)) for each in modes}
    if any(path.exists() and path.samefile(elf) for path in paths.values()):
        raise TranskernelError(f"the firmware would overwrite {elf}; give -o another name")
    firmware = (runner or built("runner.elf")).read_bytes()
    if not firmware.startswith(b"\x7fELF") or b"tk_guest_load" not in firmware:
        raise TranskernelError(f"{runner} is not the runner; `make runner` builds it")
    native = run_native(guest, timeout, counting=True)
    for each, path in paths.items():
        path.write_bytes(image(firmware, guest, native, each, cache, soak))
    names = ", ".join(path.name for path in paths.values())
    sys.stdout.write(f"{elf.name}: {native.instructions:,} instructions, packed into {names}\n")
    return 0


def census(zimage: Path | None, mode: str, every: int) -> int:
    kernel = read_kernel(zimage) if zimage else debian_kernel()
    print(*census_lines(take_census(kernel, Translator(built("emulated.elf")), mode, every), kernel), sep="\n")
    return 0


def _functions(guest: Guest, wanted: str) -> list[Function]:
    """Static functions may share a name."""
    if found := [function for function in guest.functions if function.name == wanted]:
        return found
    try:
        address = int(wanted, 16) if wanted.startswith("0x") else None
    except ValueError:
        address = None
    if address is not None:
        return [_to_the_end(guest, address)]
    close = difflib.get_close_matches(wanted, [function.name for function in guest.functions], 1)
    advice = f'did you mean "{close[0]}"?' if close else "the compiler may have inlined it. An address will do too"
    raise TranskernelError(f'there is no function "{wanted}"; {advice}')


def _to_the_end(guest: Guest, address: int) -> Function:
    """From an address to the end of its function, or else of its segment."""
    spans = [(function.address, function.address + function.size) for function in guest.functions]
    spans += [(segment.address, segment.end & ~3) for segment in guest.segments if segment.executable]
    for start, end in spans:
        if start <= address < end and address % 4 == 0:
            return Function(guest.place(address), address, end - address, thumb=False)
    raise TranskernelError(f"the guest has no instruction at {address:#x}")


def _echo(descriptor: int, content: bytes) -> None:
    stream = sys.stdout.buffer if descriptor == 1 else sys.stderr.buffer
    stream.write(content)
    stream.flush()


def _summary(report: dict[str, Any]) -> list[str]:
    def counts(name: str) -> str:
        return ", ".join(f"{kind.replace('_', ' ')} {count:,}" for kind, count in report[name].items() if count)

    rows = {"exit status": str(report["status"]), "guest instructions": f"{report['guest_instructions']:,}"}
    if report["overhead"] is not None:
        rows["host instructions"] = f"{report['host_instructions']:,}, or {report['overhead']:.3f} for each"
        rows["translation"] = f"{report['translation_instructions']:,} more"
    rows |= {
        "code": "{guest_bytes:,} bytes became {code_bytes:,}, in {blocks:,} blocks".format_map(report),
        "flushes": f"{report['flushes']:,}",
        "rules": counts("rules"),
        "exits": counts("exits"),
        "fallback": f"{report['fallback']}; the A32 processor did the rest" if report["fallback"] else "none",
        "against native": "; ".join(report["mismatches"]) or "the same registers, flags, memory and output",
    }
    return [
        f"On an emulated Cortex-M3, in {report['mode']} mode:",
        *(f"  {name:20}{text}" for name, text in rows.items()),
    ]
