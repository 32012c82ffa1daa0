from collections import Counter

import pytest

from boardyard.errors import InputError, NotFoundError
from boardyard_server.builds.service import collect_builds
from boardyard_server.reruns.comparing import Conditions, compare
from tests.backend.builds.compiler import stand_in_compiler
from tests.backend.crates.making import full_experiment, take_run
from tests.backend.experiments.test_submitting import collect
from tests.backend.server import spec


@pytest.mark.settings(retries=1)
def test_it_has_the_very_bytes_after_the_sources_changed_and_all_others_were_deleted(server, tmp_path, monkeypatch):
    compiler, agent = stand_in_compiler(tmp_path, monkeypatch), server.agent()
    original, orders = full_experiment(server, agent, tmp_path)
    (compiler.folder / "new.c").write_text("changed")
    server.agent("arm", [spec("pi", architecture="aarch64")])
    member = server.user()
    again = member.lab.experiment(original.id).rerun(key="once")
    assert member.lab.experiment(original.id).rerun(key="once").id == again.id
    assert (again.progress().owner, again.builds()) == (member.name, original.builds())
    assert again.differences().compared == 0
    first = take_run(server, agent)
    assert (again.differences().compared, again.differences().differences) == (1, [])

    for one in server.lab.experiments()[1:]:
        server.lab.experiment(one.id).delete()
    server.sql("UPDATE builds SET wanted_at = '2000-01-01'")
    collect_builds(server.backend)
    collect(server)
    with server.client(agent.token) as http:
        assert all(
            len(http.get(f"/files/{file.sha256}").raise_for_status().content) == file.size for file in first.files
        )
    assert [first.files, take_run(server, agent).files] == [order.files for order in orders]
    assert compiler.calls == ["x86-64"]
    with pytest.raises(NotFoundError, match="to compare it against"):
        again.differences()


def test_it_has_the_seed_that_the_lab_drew_and_so_the_order(server):
    original = server.submit(params={"n": list(range(20))}, repeat=2, warmup=1)
    orders = [[(run.params, run.position) for run in one.runs()] for one in (original, original.rerun().rerun())]
    assert orders[0] == orders[1]
    with pytest.raises(InputError, match="is not a rerun"):
        original.differences()


def test_what_cannot_be_run_with_the_same_bytes_is_refused(server, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no workload to run"):
        server.lab.experiment(server.recording().experiment).rerun()
    compiler = stand_in_compiler(tmp_path, monkeypatch)
    unbuilt = server.submit(workload={"use": "demo"})
    assert unbuilt.rerun().progress().use == "demo"
    (compiler.folder / "new.c").write_text("changed")
    with pytest.raises(InputError, match='no build of "demo"'):
        unbuilt.rerun()


def lanes(**by_label):
    found = {(label, ""): Conditions(runs=4) for label in by_label}
    for label, values in by_label.items():
        found[label, ""].values.update({name: Counter(counts) for name, counts in values.items()})
    return found


def test_lanes_that_changed_alike_are_one_line_and_only_a_large_step_in_temperature_counts():
    old = {"kernel": {'"6"': 4}, "temperature.start": {"40.5": 2, "41": 2}, "board": {'"a"': 3, '"b"': 1}}
    new = {"kernel": {'"7"': 4}, "temperature.start": {"44": 4}, "board": {'"a"': 1, '"b"': 3}}
    hot = old | {"temperature.start": {"70": 4}, "throttled": {"true": 1}}
    found = compare(lanes(pi=old, pc=old, jetson=old), lanes(pi=new, pc=new, jetson=hot, added=new))
    assert [
        (one.condition, one.lanes, *([(seen.value, seen.runs) for seen in side] for side in (one.before, one.after)))
        for one in found
    ] == [
        ("kernel", ["pc", "pi"], [("6", 8)], [("7", 8)]),
        ("temperature.start", ["jetson"], [(41, 4)], [(70, 4)]),
        ("throttled", ["jetson"], [(None, 4)], [(None, 3), (True, 1)]),
    ]
