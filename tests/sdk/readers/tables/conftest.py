import pytest

from boardyard.readers.tables import blocks
from tests.sdk.readers.tables.reading import read_whole


@pytest.fixture
def load(tmp_path):
    def load(content, name="power.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_whole(path, **options)

    return load


@pytest.fixture(params=[None, 40], ids=["one block", "many blocks"])
def any_blocks(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(blocks, "BLOCK_BYTES", request.param)
