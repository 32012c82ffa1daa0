import asyncio
import gzip
import hashlib
import json
import multiprocessing
import os
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from boardyard import conda
from boardyard.architectures import Architecture, of_this_host
from boardyard.building.build import BuildError, build
from boardyard.building.python import python
from tests.sandboxes import eventually, sleepers


def wait_for_the_end(seconds):
    """A process that has its signal still needs its turn to die."""
    asyncio.run(eventually(lambda: not sleepers(seconds)))


class Workload:
    def __init__(self, folder):
        self.folder, self.out, self.log = folder / "my workload", folder / "out", b""
        self.folder.mkdir()

    def build(self, script, architecture=None, log=None, **keys):
        keys = {"targets": [of_this_host()], "build": script, "outputs": ["made"]} | keys
        (self.folder / "workload.yaml").write_text(json.dumps(keys))
        build(self.folder, architecture or of_this_host(), self.out, log or self._hear)
        return {str(path.relative_to(self.out)): path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

    def _hear(self, data):
        self.log += data


@pytest.fixture
def workload(tmp_path):
    return Workload(tmp_path)


@pytest.fixture
def server():
    """Serves one archive under a label that would have a browser unpack it. `asked` has each request's path."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200 if self.path == "/data.gz" else 404)
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(server.content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.content = [], gzip.compress(os.urandom(100))
        server.sha256 = hashlib.sha256(server.content).hexdigest()
        server.download = {
            "url": f"http://127.0.0.1:{server.server_port}/data.gz",
            "sha256": server.sha256,
            "to": "a/b",
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
    for path in conda.cache().glob(f"download-{server.sha256}*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def test_it_works_on_a_copy_and_gives_only_the_outputs(workload, monkeypatch):
    monkeypatch.setenv("BOARDYARD_SECRET", "of the lab")
    (workload.folder / "source").write_text("as it was")
    script = """
        mkdir -p made/deep; echo "$ARCHITECTURE ${BOARDYARD_SECRET-unset}" > made/deep/text; echo said >&2
        test -f "$PROBE_DIR/include/probe.h"; mv source tool; chmod +x tool; touch litter
    """
    made = workload.build(script, outputs=["made", "tool"])
    assert made == {"made/deep/text": f"{of_this_host()} unset\n".encode(), "tool": b"as it was"}
    assert os.access(workload.out / "tool", os.X_OK)
    assert workload.log.endswith(b"\nsaid\n")
    assert sorted(path.name for path in workload.folder.iterdir()) == ["source", "workload.yaml"]


@pytest.mark.parametrize(
    ("script", "keys", "message"),
    [
        ("touch made; false; true", {}, "exited with status 1"),
        ("touch one; mkdir made", {"outputs": ["one", "made"]}, "made no 'made'"),
        ("true", {"architecture": Architecture.CORTEX_M}, "does not build for cortex-m, only for"),
        ("true", {"needs": []}, 'workload.yaml:1: .*remove "needs"'),
        ("sleep 7303 & sleep 7303", {"timeout": "200ms"}, r"passed its timeout of 0\.2 s"),
    ],
)
def test_a_failure_says_why_and_leaves_nothing(workload, script, keys, message):
    with pytest.raises(BuildError, match=message):
        workload.build(script, **keys)
    assert not workload.out.exists()
    wait_for_the_end("7303")


def test_no_process_outlives_a_build(workload):
    assert workload.build("sleep 7304 & touch made") == {"made": b""}

    def give_up(data):
        if b"begun" in data:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        workload.build("sleep 7304 & echo begun; wait", log=give_up)
    wait_for_the_end("7304")


def test_a_build_ends_with_the_process_that_asked_for_it(workload):
    worker = multiprocessing.get_context("fork").Process(target=workload.build, args=["sleep 7305 & wait"])
    worker.start()
    asyncio.run(eventually(lambda: sleepers("7305")))
    worker.kill()
    worker.join()
    wait_for_the_end("7305")


def test_a_download_is_fetched_once_and_no_build_can_change_it(workload, server):
    for _ in range(2):
        assert workload.build("cp a/b made; echo >> a/b", downloads=[server.download]) == {"made": server.content}
    assert server.asked == ["/data.gz"]


def test_a_download_with_another_hash_is_never_used(workload, server):
    right, server.content = server.content, b"something else"
    with pytest.raises(BuildError, match=f"the manifest expects {server.sha256}"):
        workload.build("cp a/b made", downloads=[server.download])
    with pytest.raises(BuildError, match=r"cannot download .*: 404"):
        workload.build("cp a/b made", downloads=[server.download | {"url": server.download["url"] + "x"}])
    server.content = right
    assert workload.build("cp a/b made", downloads=[server.download]) == {"made": right}


def test_python_has_the_locked_packages_alone_and_installs_them_once(workload, tmp_path):
    wheel, lock = tmp_path / "answer-1-py3-none-any.whl", workload.folder / "packages.lock"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("answer.py", "VALUE = 42")
        archive.writestr("answer-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: answer\nVersion: 1\n")
        archive.writestr("answer-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("answer-1.dist-info/RECORD", "")
    script = "python3 -c 'import answer; print(answer.VALUE)' > made; ! python3 -c 'import pytest'"
    keys = {"toolchains": ["python"], "requirements": lock.name}

    with pytest.raises(BuildError, match="names as requirements"):
        workload.build(script, **keys)
    lock.write_text(f"answer @ {wheel.as_uri()} --hash=sha256:{'0' * 64}")
    with pytest.raises(BuildError, match=r"(?is)cannot install the packages.*hash"):
        workload.build(script, **keys)
    lock.write_text(f"answer @ {wheel.as_uri()} --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}")
    assert workload.build(script, **keys) == {"made": b"42\n"}
    wheel.unlink()
    assert workload.build(script, **keys) == {"made": b"42\n"}
    shutil.rmtree(python(lock).parent)
