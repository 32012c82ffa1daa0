import gzip
import hashlib
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit
from uuid import UUID, uuid4

import numpy as np
import pytest

from boardyard.errors import InputError
from boardyard.traces.chunk import MAX_SAMPLES, Chunk, encode
from boardyard.traces.histogram import histogram_chunks, histogram_spec
from boardyard.wire.base import State
from boardyard.wire.reports import Finished, Opened, Samples
from boardyard_server.blobs.garbage import collect_blobs
from boardyard_server.imports import uploads
from boardyard_server.imports.staging import collect_imports
from tests.backend.server import batch
from tests.labs import eventually
from tests.ppk2_files import write_ppk2

TABLES = ("experiments", "runs", "attempts", "traces", "chunks", "imports", "events", "garbage")


def assert_nothing_is_left(server):
    collect_blobs(server.backend)
    assert {table: server.sql(f"SELECT count(*) FROM {table}")[0] for table in TABLES} == dict.fromkeys(TABLES, 0)
    assert not [path for path in server.blobs.rglob("*") if path.is_file()]
    assert not server.sql("SELECT action FROM audit WHERE action LIKE 'experiment.%'")


def stage(http, files=1):
    import_id = str(uuid4())
    answer = http.post("/imports/staged", json={"id": import_id, "files": files}).raise_for_status()
    return f"/imports/{import_id}", [UUID(one) for one in answer.json()["attempts"]]


def upload(server, content, **params):
    """The test is the worker."""
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(server.http.post, "/imports", content=content, params=params)
        eventually(lambda: answer.done() or uploads.any_unread(server.backend))
        uploads.read_uploads(server.backend)
        return answer.result()


def test_files_are_runs_of_one_experiment_and_the_lab_reads_an_upload_alike(server, tmp_path):
    pulse = [0x5555, 0x5556, 0x5556, 0x5555]
    paths = [write_ppk2(tmp_path / f"{amps}.ppk2", [amps * 1e6] * 4, 2, inputs=pulse) for amps in (1, 5)]
    seen = []
    experiment = server.lab.import_files(*paths, voltage="3V", wait=False, progress=lambda *both: seen.append(both))
    repeated = server.lab.import_files(*paths, name="twice", repeats=True, wait=False)
    server.settle()
    results = experiment.results()
    assert (results.name, results.state) == ("1.ppk2 and 1 more", State.PASSED)
    figures = [(run.params, run.metrics["energy"].value, run.metrics["D0.energy"].value) for run in results.runs]
    assert figures == [({"file": f"{n}.ppk2"}, pytest.approx(6 * n), pytest.approx(3 * n)) for n in (1, 5)]
    assert [(run.params, run.repeat) for run in repeated.results().runs] == [({}, 0), ({}, 1)]
    assert seen == sorted(seen)
    assert seen[-1] == (sum(path.stat().st_size for path in paths),) * 2
    first = results.runs[0].model_dump(mode="json")
    assert first["conditions"]["file.sha256"] == hashlib.sha256(paths[0].read_bytes()).hexdigest()
    assert f"The energy is that of {first['conditions']['energy.scope']}." in first["notes"]

    answer = upload(server, paths[0].read_bytes(), file="1.ppk2", voltage="3V")
    assert (answer.status_code, answer.json()["name"], answer.json()["state"]) == (201, "1.ppk2", "passed")
    for key in ("metrics", "traces", "notes", "conditions"):
        assert answer.json()["runs"][0][key] == first[key]
    assert not list(server.blobs.glob("imports/*"))
    assert len(server.sql("SELECT id FROM audit WHERE action = 'experiment.import'")) == 3


def test_a_refused_or_interrupted_import_leaves_nothing(server, tmp_path):
    good = write_ppk2(tmp_path / "good.ppk2", np.ones(2 * MAX_SAMPLES))
    data = good.read_bytes()
    (bad := tmp_path / "bad.ppk2").write_bytes(data[:-1000] + b"x" + data[-999:])
    with pytest.raises(InputError, match=r"bad\.ppk2: the archive is damaged"):
        server.lab.import_files(good, bad)
    assert_nothing_is_left(server)

    def interrupt(read, total):
        if read == total:
            assert server.sql("SELECT count(*) FROM traces") == [1]
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        server.lab.import_files(good, progress=interrupt)
    assert_nothing_is_left(server)

    answer = upload(server, gzip.compress(bad.read_bytes()), file="bad.gz")
    assert (answer.status_code, answer.json()["problems"][0]["file"]) == (422, "bad.gz")
    assert_nothing_is_left(server)


def test_what_a_killed_client_staged_shows_nowhere_and_is_dropped(server):
    path, (attempt,) = stage(server.http)
    ((_, chunk),) = histogram_chunks("latency", [1], [1])
    reports = batch(
        attempt, Opened(trace=histogram_spec("latency")), (Samples(trace="latency", sequence=0), encode(chunk))
    )
    server.http.post(f"{path}/reports", content=reports).raise_for_status()
    collect_imports(server.backend)
    server.settle()
    assert (server.lab.experiments(), server.sql("SELECT count(*) FROM chunks")) == ([], [1])
    assert server.http.post(f"/recordings/{attempt}/finish").status_code == 404
    server.sql("UPDATE imports SET expires_at = now()")
    collect_imports(server.backend)
    assert_nothing_is_left(server)
    assert server.http.post(f"{path}/commit", json={"name": "late", "files": [{"name": "a"}]}).status_code == 404


def test_hanging_up_drops_an_upload(server):
    address = urlsplit(server.url)
    with socket.create_connection((address.hostname, address.port)) as connection:
        head = f"POST /api/v1/imports HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {server.token}"
        connection.sendall(f"{head}\r\nContent-Length: 4\r\n\r\ntext".encode())
        eventually(lambda: uploads.any_unread(server.backend))
    eventually(lambda: not uploads.any_unread(server.backend))
    assert_nothing_is_left(server)


def test_an_upload_is_read_again_after_its_worker_died_but_not_for_ever(server, tmp_path, monkeypatch):
    content = write_ppk2(tmp_path / "a.ppk2", [1, 2, 3]).read_bytes()

    def die(*_):
        raise SystemExit

    for deaths, status in ((1, 200), (2, 422)):
        pending = server.http.post("/imports?wait=0", content=content)
        path = f"/imports/{pending.json()['id']}"
        with monkeypatch.context() as patch:
            patch.setattr(uploads.staging, "commit", die)
            for _ in range(deaths):
                with pytest.raises(SystemExit):
                    uploads.read_uploads(server.backend)
        assert pending.status_code == server.http.get(path).status_code == 202
        uploads.read_uploads(server.backend)
        assert server.http.get(path).status_code == status
    assert server.sql("SELECT sealed_count FROM traces") == [3]


@pytest.mark.settings(limits={"import_bytes": 100})
def test_wrong_calls_are_refused(server, tmp_path):
    with pytest.raises(InputError, match="limit of 100 bytes"):
        server.lab.import_files(write_ppk2(tmp_path / "a.ppk2", [1]))
    assert server.http.post("/imports", content=bytes(101)).status_code == 413
    assert "--data-binary" in server.http.post("/imports", headers={"Content-Type": "multipart/form-data"}).text
    assert "voltage" in server.http.post("/imports?votlage=3", content=b"1").json()["message"]
    owner, other = server.user(), server.user()
    path, (attempt,) = stage(owner)
    about = {"name": "mine", "files": [{"name": "a"}]}
    theirs = other.post(f"{path}/reports", content=batch(attempt)), other.post(f"{path}/commit", json=about)
    assert [answer.status_code for answer in (*theirs, other.delete(path))] == [403] * 3
    for reports in (batch(attempt, Finished(state=State.PASSED)), batch(uuid4(), Opened(trace=histogram_spec("a")))):
        assert owner.post(f"{path}/reports", content=reports).status_code == 422
    assert owner.post(f"{path}/commit", json=about | {"files": []}).status_code == 422
    assert [owner.post(f"{path}/commit", json=about).status_code for _ in range(2)] == [200, 200]
    assert len(server.lab.experiments()) == 1


def test_a_histogram_is_never_expanded_and_has_no_times(server):
    path, (attempt,) = stage(server.http)
    parts = [
        chunk
        for bins in (([9, 1, 4], [1, 10**12, 0]), ([2, 1], [10**11, 5]))
        for _, chunk in histogram_chunks("", *bins)
    ]
    samples = [(Samples(trace="latency", sequence=number), encode(chunk)) for number, chunk in enumerate(parts)]
    reports = batch(attempt, Opened(trace=histogram_spec("latency", scale=1e-6)), *samples)
    server.http.post(f"{path}/reports", content=reports).raise_for_status()
    odd = (Samples(trace="latency", sequence=2), encode(Chunk(np.ones(3), np.zeros(3, np.int64))))
    assert server.http.post(f"{path}/reports", content=batch(attempt, odd)).status_code == 422
    made = server.http.post(f"{path}/commit", json={"name": "bins", "files": [{"name": "a"}]}).json()
    server.settle()

    (run,) = server.lab.experiment(made["id"]).results().runs
    (summary,) = run.traces
    assert (summary.count, summary.histogram, summary.integral) == (11 * 10**11 + 6, True, None)
    figures = (summary.min, summary.mean, summary.p50, summary.p99, summary.max, run.metrics["latency.p95"].value)
    assert figures == pytest.approx((1e-6, 12e-6 / 11, 1e-6, 2e-6, 9e-6, 2e-6))
    assert "duration" not in run.metrics
    trace = server.lab.run(run.id).trace("latency")
    values, counts = trace.bins()
    assert (values.tolist(), counts.tolist()) == (pytest.approx([1e-6, 2e-6, 9e-6]), [10**12 + 5, 10**11, 1])
    assert trace.quantiles([0.5, 1]) == pytest.approx([1e-6, 9e-6])
    for question in ("overview", "integral", "samples", "chunks"):
        answer = server.http.get(f"/runs/{run.id}/trace/{question}?name=latency")
        assert (answer.status_code, "ask for its bins" in answer.text) == (422, True)
    assert server.sql("SELECT count(*) FROM trace_cells") == [0]


def test_labels_place_imports_in_a_history(server, tmp_path):
    path = write_ppk2(tmp_path / "tag.ppk2", [1e6] * 4, 2)
    server.lab.import_files(path, name="tag", labels={"build": 7}, wait=False)
    server.settle()
    upload(server, path.read_bytes(), name="tag", label=["build=a=b"]).raise_for_status()
    assert [one.labels for one in server.lab.history("tag", "charge").experiments] == [{"build": "7"}, {"build": "a=b"}]
    assert len(server.lab.history("tag", "charge", labels={"build": "7"}).experiments) == 1
    assert server.http.post("/imports", content=b"x", params={"label": "build"}).status_code == 422
