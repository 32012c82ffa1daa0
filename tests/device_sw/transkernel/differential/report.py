"""A mismatch for a person to read."""

from collections.abc import Iterator

import capstone

from transkernel.m3 import CrashError
from transkernel.machine import REGISTER_NAMES

from .cases import TEXT, Case
from .rig import Mismatch, Rig, Setup

_GUEST = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM)
_HOST = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
_HOST.skipdata = True


def describe(rig: Rig, mismatch: Mismatch) -> str:
    case, setup = mismatch.case, mismatch.setup
    state = zip((*REGISTER_NAMES, "apsr"), case.states[mismatch.set or 0], strict=True)
    lines = [*mismatch.differences, "from " + " ".join(f"{name}={value:08x}" for name, value in state), str(setup)]
    if len(case.states) > 1:
        lines.append(f"It needs more than one of the {len(case.states)} sets.")
    try:
        for line in listing(rig, case, setup):
            lines.append(line)
    except CrashError as error:
        lines += [f"tk_list crashed: {error}", *(_guest(case, case.start + 4 * n) for n in range(case.length))]
    return "\n  ".join(["", *lines])[1:]


def listing(rig: Rig, case: Case, setup: Setup) -> Iterator[str]:
    """Guest and host code, translated anew and so not yet chained, without the nops that shrinking has left."""
    rig.start(case, setup)
    address, end = case.start, case.start + 4 * case.length
    while address < end:
        lines = [] if (address - TEXT) // 4 in case.data else rig.translator.listing(address, end)
        if not lines:
            yield _guest(case, address)
        host = {}  # All at once, since an IT block may span lines.
        for line in lines:
            host[line.host] = line.code + b"\0\xbf" * (len(line.data) // 2)
        decoded = list(_HOST.disasm_lite(b"".join(host.values()), lines[0].host)) if lines else []
        for line in lines:
            guest = _guest(case, line.guest) if line.guest_bytes else ""
            own = [each for each in decoded if line.host <= each[0] < line.host + len(line.code)]
            texts = [f"{at:08x} {mnemonic} {operands}" for at, _, mnemonic, operands in own]
            texts += [f"         .data {line.data.hex(' ', -2)}"] * bool(line.data)
            if texts or not guest.endswith("nop "):
                for text in texts or [""]:
                    yield f"{guest:<56} {text}"
                    guest = ""
        address = max([address + 4, *(line.guest + line.guest_bytes for line in lines if line.guest_bytes)])


def _guest(case: Case, address: int) -> str:
    index = (address - TEXT) // 4
    word = int(case.text[index])
    found = [] if index in case.data else list(_GUEST.disasm_lite(word.to_bytes(4, "little"), address))
    return f"{address:08x} {word:08x} " + (f"{found[0][2]} {found[0][3]}" if found else ".word")
