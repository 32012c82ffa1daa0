"""Crates that are damaged, or that were changed to reach past their own experiment."""

import json
import random
import zipfile

import pytest

from boardyard.errors import InputError
from boardyard.limits import Limits
from boardyard_server.crates import archive
from tests.backend.crates.making import changed, members_of, take_run, zipped


def holdings(server):
    tables = server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    busy = {"agents", "boards", "turns", "shares", "events", "event_counts"}
    rows = {name: server.sql(f"SELECT it::text FROM {name} AS it ORDER BY 1") for name in tables if name not in busy}
    return rows, sorted(path for path in server.blobs.rglob("*") if path.is_file())


def test_each_is_refused_with_its_cause_and_leaves_the_lab_as_it_was(server, origin, monkeypatch):
    theirs, agent = server.submit(), server.agent()
    order = take_run(server, agent)
    run, attempt, whole = str(order.run), str(order.attempt), members_of(origin.crate)
    content, log = (next(name for name in whole if name.startswith(folder)) for folder in ("files/", "logs/"))
    head, traces = json.loads(whole["boardyard.json"]), whole["traces.bin"]
    own_attempt = json.loads(traces.partition(b"\n")[0])["attempt_id"]

    def headed(**values):
        return whole | {"boardyard.json": json.dumps(head | values).encode()}

    cases = [
        ("not a whole zip", origin.crate[:-50]),
        ("not a whole zip", b""),
        ("no boardyard.json", zipped({"ro-crate-metadata.json": b"{}"})),
        ("upgrade the lab", headed(version=2)),
        ("upgrade the lab", changed(whole, "runs", later=1)),
        ("upgrade the lab", changed(whole, "builds", cached=True)),
        ("checksum of", zipped(whole | {log: whole[log][::-1]}, checksums=False)),
        ("other than deflate", zipped(whole, method=zipfile.ZIP_BZIP2)),
        ("it lacks", {name: data for name, data in whole.items() if name != content}),
        ("not the content", whole | {content: b"something else"}),
        ("not the content", changed(whole, "built_files", size=1)),
        ("not as long", whole | {log: b"short"}),
        ("delete that one first", headed(experiment_id=theirs.id)),
        ("not part of its experiment", changed(whole, "runs", experiment_id=theirs.id)),
        ("not part of its experiment", changed(whole, "attempts", run_id=run)),
        ("not part of its experiment", changed(whole, "artifacts", attempt_id=attempt)),
        ("not part of its experiment", changed(whole, "built_files", build_id=attempt)),
        ("in use in this lab", changed(whole, "runs", id=run)),
        ("not its own", changed(whole, "runs", attempt_id=attempt)),
        ("not its run's", changed(whole, "attempts", crew=attempt)),
        ("not of one of its attempts", whole | {"traces.bin": traces.replace(own_attempt.encode(), attempt.encode())}),
        ("in the trace", whole | {"traces.bin": traces[:-3]}),
        ("plain relative path", changed(whole, "artifacts", path="../up")),
        ("plain relative path", changed(whole, "built_files", path="/absolute")),
        ('"path"', changed(whole, "inputs", path="program")),
        ('"state"', changed(whole, "runs", state="queued")),
        ('"queued"', changed(whole, "experiments", queued=1)),
        ('"ended_at"', changed(whole, "attempts", ended_at=None)),
        ('"passed"', changed(whole, "judgements", passed=None)),
        ('"finished_at"', changed(whole, "experiments", finished_at="infinity")),
        ("yet to come", changed(whole, "experiments", submitted_at="3000-01-01T00:00:00+00:00")),
        ("that it counts", changed(whole, "experiments", passed=3)),
        ("limit of 100,000", changed(whole, "experiments", passed=10**6)),
        ("built-in workloads", changed(whole, "experiments", uses={})),
        ("metrics", changed(whole, "runs", metrics={"energy": {"value": "much"}})),
        ("cannot store", changed(whole, "runs", reason="\0")),
        ("1,000,000 values", whole | {"records/runs.jsonl": b"[" + b"{}," * 10**6}),
        ("experiment.json", whole | {"experiment.json": b"{}"}),
    ]
    member, before = server.user(), holdings(server)
    for cause, crate in cases:
        answer = member.post("/crates", content=crate if isinstance(crate, bytes) else zipped(crate))
        assert (answer.status_code, cause in answer.json()["message"]) == (422, True), (cause, answer.text)
    monkeypatch.setattr(archive, "MOST_DIRECTORY_BYTES", 1000)
    assert "list of files" in member.post("/crates", content=origin.crate).text
    assert holdings(server) == before


def test_damage_to_the_zip_is_a_refusal_or_does_no_harm(server, origin):
    crate, chance = origin.crate, random.Random(6)
    for _ in range(25):
        at = len(crate) - 1 - chance.randrange(2500)  # in the directory
        answer = server.http.post("/crates", content=crate[:at] + bytes([chance.randrange(256)]) + crate[at + 1 :])
        assert answer.status_code in (200, 201, 422), (at, answer.text)


@pytest.mark.settings(limits=Limits(crate_bytes=5_000_000))
def test_the_limit_holds_for_what_a_crate_unpacks_to(server, origin, tmp_path):
    (path := tmp_path / "small.zip").write_bytes(zipped(members_of(origin.crate) | {"zeros": bytes(5_000_000)}))
    with pytest.raises(InputError, match=r"small\.zip: the crate unpacks to .* limit of 5,000,000"):
        server.lab.import_crate(path)
