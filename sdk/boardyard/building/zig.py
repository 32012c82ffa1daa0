"""Zig, which is Clang, LLD and musl for every target in one package, and the C libraries that it builds."""

import importlib.metadata
import os
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from boardyard import conda
from boardyard.architectures import Architecture
from boardyard.building.once import digest, made_once
from boardyard.building.python import uv
from boardyard.children import dying_with_us

VERSION = "0.17.1"
WHEEL_HASHES = (
    "ea6cc5d87b033cf0aedfbc8f9549a908cae6c50ac31f1698188fa48a74524b54",  # x86-64
    "b7c5f02fccd40f89b999ee16a1f5ddced56e6182370f8affe494bcf8a28cf07e",  # AArch64
    "7ec229ead4a08f3bc537ed33fa8c0f811739b81a0d05afbea89db30afb4df1cc",  # ARMv7
)
TARGETS = {
    Architecture.X86_64: ("-target", "x86_64-linux-musl"),
    Architecture.AARCH64: ("-target", "aarch64-linux-musl"),
    # Debian's armhf: NEON is for those who ask, since some ARMv7 processors lack it.
    Architecture.ARMV7: ("-target", "arm-linux-musleabihf", "-mcpu=generic+v7a+vfp3d16"),
    Architecture.CORTEX_M: ("-target", "thumb-freestanding-eabi", "-mcpu=cortex_m3"),
}


def installed() -> Path:
    """The folder of the program `zig`. It is in the cache, since a sandbox cannot reach into a private home."""
    with suppress(importlib.metadata.PackageNotFoundError):
        package = importlib.metadata.distribution("ziglang")
        if package.version.split(".")[:2] == VERSION.split(".")[:2]:
            return made_once(f"zig-{package.version}", partial(_adopt, Path(str(package.locate_file("ziglang")))))
    return made_once(f"zig-{VERSION}", _fetch)


def headers(architecture: Architecture) -> list[Path]:
    """Of musl and Linux, in the order of search."""
    if architecture is Architecture.CORTEX_M:
        return []
    processor = TARGETS[architecture][1].partition("-")[0]
    names = (f"{processor}-linux-musl", "generic-musl", f"{processor.removesuffix('_64')}-linux-any", "any-linux-any")
    return [installed() / "lib/libc/include" / name for name in names]


def runtime(architecture: Architecture) -> Path:
    """A folder with the start-up object and the archives that Zig links into a program for that target.

    Left to itself, Zig spends a minute on them for each cache and each mix of -g, -O and folder.
    """
    name = f"runtime-{architecture}-{digest(installed().name, TARGETS[architecture])}"
    return made_once(name, partial(_harvest, architecture))


def _adopt(package: Path, folder: Path) -> None:
    shutil.copytree(package, folder, copy_function=_link_or_copy, dirs_exist_ok=True)


def _link_or_copy(source: str, target: str) -> None:
    """Links save 400 MB. A private file is copied, because opening it to all would change the original too."""
    with suppress(OSError):
        if Path(source).stat().st_mode & stat.S_IROTH:
            return os.link(source, target)
    shutil.copy(source, target)
    return None


def _fetch(folder: Path) -> None:
    """Zig's makers publish it on PyPI; conda-forge's is some releases behind."""
    pinned = " ".join([f"ziglang=={VERSION}", *(f"--hash=sha256:{known}" for known in WHEEL_HASHES)])
    with tempfile.TemporaryDirectory(dir=folder) as stage:
        options = ["--require-hashes", "--python", sys.executable, "--target", stage]
        if failure := uv("pip", "install", *options, "--requirements", "-", stdin=pinned):
            raise conda.InstallError(
                f"cannot install Zig {VERSION} from PyPI: {failure}\n"
                f"The first use needs the network, or else `pip install ziglang=={VERSION}` beside Boardyard."
            )
        _adopt(Path(stage, "ziglang"), folder)


def _harvest(architecture: Architecture, folder: Path) -> None:
    entry = "_start" if architecture is Architecture.CORTEX_M else "main"
    with tempfile.TemporaryDirectory(dir=folder) as stage:
        Path(stage, "empty.c").write_text(f"int {entry}(void) {{ return 0; }}\n")
        said = _run(stage, "cc", *TARGETS[architecture], "-O2", "-g0", "-s", "-v", "empty.c", "-o", "empty")
        command = said.rpartition("ld.lld ")[2].split()
        inputs = [word for word in command if word.startswith("cache/") and not word.endswith("/empty.o")]
        if not inputs:
            raise conda.InstallError(f"Zig linked no library of its own for {architecture}: {said[-2000:]}")
        for path in inputs:
            shutil.copy(Path(stage, path), folder)


def _run(folder: str, *arguments: str) -> str:
    """What it said. Its cache is `cache/` in that folder."""
    zig = subprocess.run(
        [installed() / "zig", *arguments],
        cwd=folder,
        env={"ZIG_GLOBAL_CACHE_DIR": "cache", "ZIG_LOCAL_CACHE_DIR": "cache"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        preexec_fn=dying_with_us(),  # or it would write where the next process is starting afresh
    )
    if zig.returncode:
        raise conda.InstallError(
            f"`zig {' '.join(arguments)}` ended with status {zig.returncode}: {zig.stderr[-2000:]}"
        )
    return zig.stderr
