"""The command line: its arguments, and its exit statuses."""

import argparse
import math
import signal
import sys
from pathlib import Path

from transkernel import subcommands
from transkernel.building import compile_guest
from transkernel.errors import TranskernelError
from transkernel.machine import MODES
from transkernel.process import GuestError

_BAD_INPUT = 2
_SMALLEST_CACHE, _LARGEST_CACHE = 8, 1024  # KiB, as in transkernel.h


def main() -> None:
    for number in (signal.SIGINT, signal.SIGPIPE):  # Python's handlers would wait for Unicorn, or print a traceback.
        signal.signal(number, signal.SIG_DFL)
    sys.exit(run(sys.argv[1:]))


def run(words: list[str]) -> int:
    try:
        if words[:1] == ["cc"] and words[1:] not in ([], ["-h"], ["--help"]):
            return compile_guest(words[1:])
        options = vars(_parser().parse_args(words))
        return int(options.pop("command")(**options))
    except TranskernelError as error:
        print(f"transkernel: {error}", file=sys.stderr)
        return subcommands.NOT_FINISHED if isinstance(error, GuestError) else _BAD_INPUT
    except OSError as error:
        print(f"transkernel: {error.filename or 'cannot go on'}: {error.strerror}", file=sys.stderr)
        return _BAD_INPUT


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("transkernel", description="Run A32 programs on an emulated Cortex-M3.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, all_modes: bool = False) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=getattr(subcommands, name))
        added.add_argument("elf", type=Path, metavar="ELF", help="a static A32 program")
        if all_modes:
            added.add_argument("--mode", choices=MODES, help="default: each if FILE has {mode}, and else full")
        else:
            added.add_argument("--mode", choices=MODES, default="full", help="default: full")
        return added

    cc = commands.add_parser(
        "cc", help="compile C to a guest", description="Clang, with the guests' flags and library."
    )
    cc.add_argument("arguments", nargs="+", metavar="ARGUMENT", help="as in: hello.c -o hello.elf")

    show = command("show", "list guest and host code side by side")
    show.add_argument("function", nargs="?", metavar="FUNCTION", help="a name or an address; default: all")

    running = command("run", "run a guest under the translator, and compare it with a native run")
    running.add_argument("--cold", action="append", default=[], metavar="FUNCTION", help="fall back on reaching it")
    running.add_argument("--fast", action="store_true", help="do not count host instructions, which is slow")
    running.add_argument("--json", action="store_true", dest="as_json", help="print one JSON document, with the output")

    pack = command("pack", "make firmware for a lab's Cortex-M3", all_modes=True)
    pack.add_argument("-o", "--output", metavar="FILE", help="default: NAME-{mode}.elf, in the current folder")
    pack.add_argument(
        "--runner", type=Path, metavar="FILE", help="runner.elf from the Makefile, in place of the tool's"
    )

    summary = "put the text of an ARMv7 Linux kernel through the translator, and count what it refuses"
    census = commands.add_parser("census", help=summary, description=summary)
    census.set_defaults(command=subcommands.census)
    census.add_argument("zimage", nargs="?", type=Path, metavar="ZIMAGE", help="default: Debian's armhf kernel")
    census.add_argument("--mode", choices=MODES, default="full", help="default: full")
    census.add_argument("--every", type=_step, default=1, metavar="N", help="take about one function in N; default: 1")

    pack.add_argument("--soak", type=_seconds, default=0, metavar="SECONDS", help="repeat warm passes for so long")

    for each in (running, pack):
        each.add_argument("--cache", type=_cache, default="256", metavar="KIB", help="the code cache; default: 256")
        each.add_argument("--timeout", type=_seconds, default=120, metavar="SECONDS", help="for each run; default: 120")
    return parser


def _cache(text: str) -> int:
    if not text.isdecimal() or not _SMALLEST_CACHE <= int(text) <= _LARGEST_CACHE:
        raise argparse.ArgumentTypeError(f"give a whole number of KiB from {_SMALLEST_CACHE} to {_LARGEST_CACHE}")
    return int(text) << 10


def _step(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 10_000:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 10000")
    return int(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 1e6:
        raise argparse.ArgumentTypeError("give a number of seconds above 0, and at most 1000000")
    return seconds
