from tempfile import TemporaryFile
from typing import IO

from boardyard_server.backend import Backend


def scratch_file(backend: Backend) -> IO[bytes]:
    """It has no name, so nothing is left of it after a crash. It is beside local blobs, as /tmp may be memory."""
    return TemporaryFile(dir=backend.blobs.folder)
