"""Python for a build: the lab's own interpreter, with the packages of a hash-locked requirements file."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from boardyard import conda
from boardyard.building.once import digest, made_once
from boardyard.building.sources import sha256


def python(requirements: Path | None) -> Path:
    """The folder of programs of a virtual environment. The first call for each file blocks, and needs PyPI."""
    interpreter = Path(sys.executable).resolve()
    name = f"python-{digest(str(interpreter), sys.version, requirements and sha256(requirements))}"
    return made_once(name, partial(_install, interpreter, requirements)) / "bin"


def uv(*arguments: str | Path, stdin: str = "") -> str | None:
    """What it said, if it failed."""
    beside = shutil.which("uv", path=Path(sys.executable).parent)
    ended = subprocess.run(
        [shutil.which("uv") or beside or conda.programs("uv", ["uv"]) / "uv", "--quiet", "--no-cache", *arguments],
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        env={"UV_SYSTEM_CERTS": "true", **os.environ},
    )
    return (ended.stderr.strip() or f"uv ended with status {ended.returncode}") if ended.returncode else None


def _install(interpreter: Path, requirements: Path | None, folder: Path) -> None:
    if failure := uv("venv", "--no-project", "--python", interpreter, folder):
        raise conda.InstallError(f"cannot make an environment of {interpreter}: {failure}")
    options = ["--require-hashes", "--only-binary=:all:", "--compile-bytecode", f"--python={folder}/bin/python"]
    if requirements and (failure := uv("pip", "install", *options, "--requirements", requirements)):
        raise conda.InstallError(f"cannot install the packages of {requirements}: {failure}")
