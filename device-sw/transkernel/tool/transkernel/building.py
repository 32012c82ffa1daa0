"""Builds the translator and the guests' library from their sources, by the Makefile, into the user's cache."""

import fcntl
import hashlib
import importlib.metadata
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from transkernel.errors import TranskernelError

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parents[2]
SOURCES = (
    "probe/bare",
    "probe/include",
    "probe/library",
    "transkernel/Makefile",
    "transkernel/emulated",
    "transkernel/firmware",
    "transkernel/include",
    "transkernel/programs/runtime",
    "transkernel/translator",
)
"""Paths in device-sw/. A wheel has them under `_sources`."""
_M3 = ("cc", "-target", "thumb-freestanding-eabi", "-mcpu=cortex_m3", "-O2", "-fno-sanitize=undefined")


def sources() -> Path:
    return packaged if (packaged := _PACKAGE / "_sources").is_dir() else _CHECKOUT


def built(target: str) -> Path:
    """A file of the Makefile's `build/`. It is made once for each version of the sources."""
    root = sources()
    files = sorted(path for name in SOURCES for path in (root / name, *(root / name).rglob("*")) if path.is_file())
    contents = {path.relative_to(root).as_posix(): path.read_bytes() for path in files}
    version = hashlib.sha256(repr((contents, importlib.metadata.version("ziglang"))).encode()).hexdigest()[:12]
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "transkernel", version)
    result, mark = folder / "transkernel/build" / target, folder / f"{target}.done"
    if mark.exists():
        return result
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not mark.exists():
            for name, content in contents.items():
                if not (copy := folder / name).exists() or copy.read_bytes() != content:
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(content)
            _make(folder / "transkernel", target)
            mark.touch()
    return result


def compile_guest(arguments: list[str]) -> int:
    """Clang with the guests' flags and library. Zig adds the arithmetic that the library lacks."""
    runtime = sources() / "transkernel/programs/runtime"
    command = [_zig(), "cc", *(runtime / "flags").read_text().split(), "-std=c23", f"-I{runtime}", *arguments]
    if not {"-c", "-S", "-E"} & {*arguments}:
        # Zig strips a program that has no debugging information, and `show` wants the symbols.
        command += ["-g", "-T", str(runtime / "link.ld"), "-Wl,-u,_start", str(built("libguest.a"))]
    return subprocess.run(command).returncode


def _zig() -> str:
    return str(importlib.metadata.distribution("ziglang").locate_file("ziglang/zig"))


def _make(folder: Path, target: str) -> None:
    if not shutil.which("make"):
        raise TranskernelError(f"{target} is built by GNU make, which is not on PATH; install it")
    print(f"Building {target}, once. That can take a minute.", file=sys.stderr, flush=True)
    tools = {"ZIG": [_zig()], "M3_CC": [_zig(), *_M3]}
    settings = [f"{name}={shlex.join(command).replace('$', '$$')}" for name, command in tools.items()]
    making = subprocess.run(
        ["make", "--silent", f"--jobs={os.process_cpu_count()}", *settings, f"build/{target}"],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name in ("PATH", "HOME", "XDG_CACHE_HOME", "TMPDIR")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if making.returncode:
        raise TranskernelError(f"{target} does not build in {folder}:\n{making.stdout[-4000:]}")
