import pytest

from .firmware import build
from .rig import Rig


@pytest.fixture(scope="session")
def firmware(tmp_path_factory):
    return build(tmp_path_factory.mktemp("emulated"))


@pytest.fixture(scope="session")
def rig(firmware):
    return Rig(firmware)
