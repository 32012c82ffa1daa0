"""An experiment goes from one lab to another."""

import json
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from rocrate.rocrate import ROCrate

from boardyard.errors import InputError
from boardyard.traces.chunk import Chunk, encode
from boardyard.traces.histogram import histogram_chunks, histogram_spec
from boardyard.wire.base import State
from boardyard.wire.reports import Finished, Logged, Opened, Samples, Started, Timed, TraceSpec
from boardyard_server.analysis.checks.service import conclude_due
from boardyard_server.builds.builder import build_waiting
from boardyard_server.builds.service import collect_builds
from boardyard_server.crates import records
from boardyard_server.experiments.service import delete_expired
from tests.backend.builds.compiler import stand_in_compiler
from tests.backend.crates.making import SECOND, changed, crate_of, everything, members_of, take_run, zipped
from tests.backend.experiments.test_submitting import collect
from tests.backend.runs.test_crews import on_two_agents
from tests.backend.server import Server
from tests.labs import eventually


def bring(http, crate):
    answer = http.post("/crates", content=crate)
    assert answer.is_success, answer.text
    return answer


def test_all_arrives_unchanged_nothing_starts_and_a_rerun_gets_the_same_bytes(server, origin):
    agent, member = server.agent(boards=["other"]), server.user()
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(bring, [member] * 2, [origin.crate] * 2))
    assert sorted((one.status_code, one.json()["created"]) for one in answers) == [(200, False), (201, True)]
    here = server.lab.experiment(origin.experiment.id)
    assert (here.progress().owner, answers[0].json()["author"]) == (member.name, origin.experiment.progress().owner)
    assert everything(server, here.id) == origin.seen
    assert [len(server.lab.run(run.id).detail().earlier_attempts) for run in here.runs()].count(1) == 1
    conclude_due(server.backend)
    assert server.sql("SELECT kind FROM events WHERE kind ~ '^(run|experiment)'") == ["experiment.submitted"]
    assert (server.lab.queue(), [one["name"] for one in server.http.get("/agents").json()]) == ([], ["bench"])
    assert members_of(crate_of(here))["traces.bin"] == members_of(origin.crate)["traces.bin"]

    again = here.rerun()
    orders = [take_run(server, agent, kernel="7.0") for _ in origin.orders]
    assert [one.files for one in orders] == [one.files for one in origin.orders]
    assert {file.path for file in orders[0].files} >= {"own.txt", "program", "inputs/runs.json"}
    assert [(one.condition, one.after[0].value) for one in again.differences().differences] == [
        ("board", "other"),
        ("kernel", "7.0"),
    ]
    assert [one.value for one in again.results().checks] == [one.value for one in here.results().checks]

    for experiment in (here, again):
        experiment.delete()
    collect_builds(server.backend)
    assert collect(server) == []


def test_the_lab_that_made_a_crate_has_it_already_and_makes_the_same_again(origin):
    assert bring(origin.server.http, origin.crate).status_code == 200
    assert crate_of(origin.experiment) == origin.crate


def test_it_is_an_ro_crate_whose_checksums_hold_and_that_has_no_secret(origin, server, tmp_path):
    path = origin.experiment.export(tmp_path / "whole.zip")
    zipfile.ZipFile(path).extractall(folder := tmp_path / "unpacked")
    crate = ROCrate(folder)
    assert (crate.name, crate.root_dataset["identifier"], crate.version) == ("whole é", origin.experiment.id, "1.3")
    assert {"results.json", "experiment.json", "files/", "logs/"} < {one.id for one in crate.data_entities}
    assert all((folder / one.id).exists() for one in crate.data_entities)
    assert (folder / "results.json").read_bytes() == origin.experiment.document()
    subprocess.run(["sha256sum", "--check", "--quiet", "checksums.sha256"], cwd=folder, check=True)
    ours = "SELECT id::text FROM users UNION SELECT id::text FROM agents UNION SELECT blob FROM files"
    content = b"".join(members_of(origin.crate).values())
    assert not [one for one in (origin.server.token, *origin.server.sql(ours)) if one.encode() in content]
    assert server.lab.import_crate(crate.write_zip(tmp_path / "rewritten.zip")).created


def test_a_crates_build_is_not_given_to_other_experiments(server, origin, tmp_path, monkeypatch):
    compiler = stand_in_compiler(tmp_path, monkeypatch)
    server.agent()
    bring(server.http, origin.crate)
    own = server.submit(workload={"use": "demo"})
    (build,), (brought,) = eventually(own.builds), server.lab.experiment(origin.experiment.id).builds()
    assert (build.content_hash, build.state) == (brought.content_hash, "queued")
    build_waiting(server.backend)
    assert (compiler.calls, own.builds()[0].state) == (["x86-64"], "passed")


def test_roles_keep_their_clocks_and_recordings_and_unstarted_runs_travel_too(server, new_database, tmp_path):
    run, *roles = on_two_agents(server)
    for (agent, attempt), offset, start in zip(roles, (-7000 * SECOND, 90 * SECOND), (101, 100), strict=True):
        tick = (Samples(trace="tick", sequence=0), encode(Chunk(np.array([1.0]), np.array([102 * SECOND - offset]))))
        began = Timed(offset=offset, error=1), Started(clock=start * SECOND - offset)
        agent.report(attempt, *began, Opened(trace=TraceSpec(name="tick")), tick, Finished(state=State.PASSED))
        agent.close()
    recording, ((_, bins),) = server.recording(), histogram_chunks("latency", [1, 2], [10**12, 3])
    with pytest.raises(InputError, match="wait for its end"):
        crate_of(server.lab.experiment(recording.experiment))
    histogram = Opened(trace=histogram_spec("latency")), (Samples(trace="latency", sequence=0), encode(bins))
    recording.send(*histogram, (Logged(offset=0), bytes(range(256)) * 5000), Finished(state=State.PASSED))
    server.settle()
    eventually(lambda: {board.state for board in server.lab.boards()} == {"offline"})
    server.submit(repeat={"until": "2%", "max": 9}, board=[{"tags": ["tag-w"]}, {"tags": ["tag-e"]}]).cancel()
    (folder := tmp_path / "other").mkdir()
    with Server(new_database(), folder) as other:
        for one in finished(server):
            bring(other.http, crate_of(server.lab.experiment(one.id)))
            assert everything(other, one.id) == everything(server, one.id)
        assert len(finished(other)) == 3
        assert other.lab.run(recording.run).trace("latency").bins()[1].tolist() == [10**12, 3]
        assert b"".join(other.lab.run(recording.run).log()) == bytes(range(256)) * 5000
        assert other.lab.run(run.id).trace("a/tick").read().times.tolist() == [2]


def finished(server):
    return [one for one in server.lab.experiments() if one.state.final]


@pytest.mark.settings(retention_days=1)
def test_retention_counts_from_the_arrival(server, origin):
    old = dict.fromkeys(("submitted_at", "finished_at"), "2020-01-01T00:00:00+00:00")
    bring(server.http, zipped(changed(members_of(origin.crate), "experiments", **old)))
    delete_expired(server.backend)
    assert len(server.lab.experiments()) == 1
    server.sql("UPDATE crates SET imported_at = now() - interval '2 days'")
    delete_expired(server.backend)
    assert server.lab.experiments() == []


def test_every_table_that_hangs_off_an_experiment_is_carried_or_listed_as_left_out(origin):
    hanging = origin.server.sql("""
        WITH RECURSIVE hanging (name) AS (
            SELECT unnest(ARRAY['experiments', 'builds']::regclass[])
            UNION SELECT conrelid::regclass FROM pg_constraint JOIN hanging ON confrelid = name
        ) SELECT name::text FROM hanging""")
    carried = [table.name for table in records.CARRIED]
    assert sorted(hanging) == sorted([*carried, *records.CARRIED_OTHERWISE, *records.LEFT_OUT])
    for table in records.CARRIED:
        for line in members_of(origin.crate)[f"records/{table.name}.jsonl"].splitlines():
            assert json.loads(line).keys() == table.shape.model_fields.keys()
    traces = origin.server.sql("SELECT column_name FROM information_schema.columns WHERE table_name = 'traces'")
    from_the_chunks = {"id", "blob", "blob_bytes", "sealed_count", "sealed_start", "sealed_stop"}
    assert set(traces) - from_the_chunks == {"attempt_id", "name", "region", "spec", "folded"}
