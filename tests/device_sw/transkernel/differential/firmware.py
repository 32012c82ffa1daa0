"""Builds the translator for Unicorn."""

import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).parents[4] / "device-sw/transkernel"


def build(folder: Path, sources: Path = SOURCES) -> Path:
    command = ["make", "--silent", "-j2", "-C", sources, f"BUILD={folder.absolute()}", f"PYTHON={sys.executable}"]
    subprocess.run([*command, "emulated"], check=True)
    return folder / "emulated.elf"
