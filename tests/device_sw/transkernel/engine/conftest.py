import functools
from pathlib import Path

import pytest

from transkernel.building import compile_guest
from transkernel.guest import load_guest

from .driver import Driver


@pytest.fixture(scope="session")
def guests(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guests")

    @functools.cache
    def compiled(name: str):
        assert compile_guest([str(Path(__file__).parent / "guests" / name), "-o", str(folder / f"{name}.elf")]) == 0
        return load_guest(folder / f"{name}.elf")

    return compiled


@pytest.fixture
def pieces(guests):
    return functools.partial(Driver, guests("pieces.S"))
