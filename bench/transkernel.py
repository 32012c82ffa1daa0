"""`make bench NAME=transkernel`: the long differential run, and what the kernel's own functions cost translated.

Both processors are emulated by Unicorn, and the costs are counts of instructions, not of cycles.
"""

import argparse
import functools
import os
import tempfile
import time
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from pathlib import Path

from bench.report import Report
from tests.device_sw.transkernel.differential.encodings import ENCODINGS
from tests.device_sw.transkernel.differential.firmware import build
from tests.device_sw.transkernel.differential.kernel_calls import Native, Translated
from tests.device_sw.transkernel.differential.kernel_jobs import JOBS, heap_after
from tests.device_sw.transkernel.differential.rig import Rig
from tests.device_sw.transkernel.differential.trials import MismatchError, Tally, trial
from transkernel.kernel import debian_kernel
from transkernel.machine import MODES

_ROUND = {"block": (24, 512), "program": (24, 512), "fallback": (8, 256), "flush": (3, 4)}  # cases, and sets of each
_SINGLE_SETS = 128
_KINDS = {
    "block": "straight-line blocks",
    "program": "programs with branches, loops, calls and jump tables",
    "fallback": "such programs up to a fallback at a random point",
    "flush": "such programs in the smallest cache, or flushed at random points",
}
_rig = functools.cache(Rig)


def _round(firmware: Path, number: int) -> tuple[Tally, list[str]]:
    """Each name, on seeds that no other round has, and that the tests do not use."""
    tally, mismatches = Tally(), []
    plan = {name: (3 * encoding.weight, _SINGLE_SETS) for name, encoding in ENCODINGS.items()} | _ROUND
    for name, (count, sets) in plan.items():
        for seed in range(1000 + number * count, 1000 + (number + 1) * count):
            try:
                trial(_rig(firmware), name, seed, sets, tally=tally)
            except MismatchError as error:
                mismatches.append(str(error))
    return tally, mismatches


def _compare(report: Report, firmware: Path, wanted: int) -> None:
    total, mismatches, started = Tally(), 0, time.monotonic()
    rounds = cores = len(os.sched_getaffinity(0))
    with ProcessPoolExecutor(cores) as pool:
        running = {pool.submit(_round, firmware, number) for number in range(rounds)}
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for tally, found in (each.result() for each in done):
                total.add(tally)
                mismatches += len(found)
                print(*found, sep="\n\n", end="\n\n" * bool(found), flush=True)
                if total.instructions.total() < wanted and not mismatches:
                    running.add(pool.submit(_round, firmware, rounds))
                    rounds += 1

    instructions = total.instructions.total()
    report.add(
        "Guest instructions that ran translated and were compared, a third in each mode", instructions, at_least=wanted
    )
    report.add("Mismatches", mismatches, at_most=0)
    report.add("Distinct instruction words under test", len(total.words))
    report.add(f"Cases of one instruction, of {len(ENCODINGS)} encodings", sum(total.cases[name] for name in ENCODINGS))
    report.add(
        "  their share of the instructions, %", 100 * sum(total.instructions[name] for name in ENCODINGS) / instructions
    )
    for name, kind in _KINDS.items():
        report.add(f"Cases of {kind}", total.cases[name])
        report.add("  their share of the instructions, %", 100 * total.instructions[name] / instructions)
    report.add("Runs that the A32 finished after a fallback", total.events["handed over"])
    report.add("Return addresses rewritten", total.events["rewritten"])
    report.add("Flushes", total.events["flushes"])
    report.add("Seconds", time.monotonic() - started)


def _kernel_costs(firmware: Path, mode: str) -> dict[str, tuple[int, int]]:
    """Host and guest instructions of each job's second run."""
    native, translated = Native(debian_kernel()), Translated(debian_kernel(), firmware, mode, counting=True)
    costs = {}
    for job in JOBS:
        heap_after(job, translated)
        before = translated.translator.statistics()
        if heap_after(job, translated) != heap_after(job, native):
            raise SystemExit(f"the kernel's {job} leaves other memory in {mode} mode")
        after = translated.translator.statistics()
        host, guest = (after[name] - before[name] for name in ("host_instructions", "guest_instructions"))
        costs[job] = host, guest
    return costs


def _kernel(report: Report, firmware: Path) -> None:
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        costs = dict(zip(MODES, pool.map(functools.partial(_kernel_costs, firmware), MODES), strict=True))
    name = f"Linux {debian_kernel().release}, warm: host instructions per guest instruction"
    for job, (host, guest) in costs["full"].items():
        report.add(f"{name}, {job.replace('_', ' ')}, full", host / guest)
    for mode, jobs in costs.items():
        hosts, guests = zip(*jobs.values(), strict=True)
        report.add(f"{name}, all of them, {mode}", sum(hosts) / sum(guests))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--millions", type=float, default=400, help="of guest instructions; 0 leaves that part out")
    wanted = int(parser.parse_args().millions * 1e6)
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        firmware = build(Path(folder))
        if wanted:
            _compare(report, firmware, wanted)
        _kernel(report, firmware)
    report.finish()


if __name__ == "__main__":
    main()
