"""Compares translated with native execution, and prints each mismatch with its guest and host code."""

import argparse
import fnmatch
import tempfile
import time
from pathlib import Path

from transkernel.machine import MODES

from .encodings import ENCODINGS
from .firmware import build
from .rig import Rig
from .trials import COMPOUND, MismatchError, trial


def main() -> int:
    names = [*ENCODINGS, *COMPOUND]
    parser = argparse.ArgumentParser(f"python -m {__package__}", description=__doc__, epilog=" ".join(names))
    parser.add_argument("what", nargs="*", default=["*"], help="names or patterns of the names below, or words in hex")
    parser.add_argument("--mode", choices=MODES, action="append", help="all three by default")
    parser.add_argument("--seed", type=int, help="run this seed alone")
    parser.add_argument("--first", type=int, default=0, help="the first of the seeds")
    parser.add_argument("--count", type=int, default=10, help="seeds for each name, times an encoding's weight")
    parser.add_argument("--sets", type=int, default=32, help="sets of operands for each seed, up to 512")
    parser.add_argument("--most", type=int, default=3, help="stop after this many mismatches; a name has one at most")
    parser.add_argument("--step", action="store_true", help="check alignment at each host instruction")
    parser.add_argument("--build", type=Path, help="a folder to build in, which saves time when it is used again")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(build(arguments.build or Path(folder)), stepping=arguments.step)
    started, cases, failed = time.monotonic(), 0, 0
    for name in (name for pattern in arguments.what for name in fnmatch.filter(names, pattern) or [pattern]):
        count = arguments.count * (ENCODINGS[name].weight if name in ENCODINGS else 1)
        try:
            for seed in range(arguments.first, arguments.first + count) if arguments.seed is None else [arguments.seed]:
                cases += 1
                trial(rig, name, seed, arguments.sets, arguments.mode or MODES)
        except MismatchError as error:
            print(error, end="\n\n", flush=True)
            if (failed := failed + 1) >= arguments.most:
                break
        except ValueError as error:
            parser.error(str(error))
    print(f"{cases} cases in {time.monotonic() - started:.1f} s: {failed} mismatched")
    return bool(failed)


raise SystemExit(main())
