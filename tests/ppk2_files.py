"""Writing small `.ppk2` files."""

import json
import zipfile

import numpy as np


def write_ppk2(path, microamperes, rate=100_000, *, version=2, extra=b"", inputs=0x5555):
    frames = np.zeros(len(microamperes), [("current", "<f4"), ("inputs", ">u2")])
    frames["current"], frames["inputs"] = microamperes, inputs
    with zipfile.ZipFile(path, "w") as archive:
        metadata = {"metadata": {"samplesPerSecond": rate}, "formatVersion": version}
        archive.writestr("metadata.json", json.dumps(metadata))
        archive.writestr("session.raw", frames.tobytes() + extra)
    return path
