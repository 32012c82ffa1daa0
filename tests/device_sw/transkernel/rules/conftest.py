import shutil

import pytest

from .host import Rules


@pytest.fixture(scope="session")
def rules(tmp_path_factory: pytest.TempPathFactory) -> Rules:
    if not shutil.which("cc"):
        pytest.skip("this host has no C compiler")
    return Rules.build(tmp_path_factory.mktemp("rules"))
