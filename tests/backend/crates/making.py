"""An experiment with something in every table, and ways to look at one and to change its crate."""

import hashlib
import io
import json
import zipfile

import numpy as np

from boardyard.traces.chunk import LARGE, Chunk, Grid, encode
from boardyard.wire.base import File, State
from boardyard.wire.reports import (
    REGION_BEGIN,
    Finished,
    Kept,
    Logged,
    Measured,
    Noted,
    Observed,
    Opened,
    Samples,
    Started,
    Stopped,
    TraceSpec,
)
from boardyard_server.builds.builder import build_waiting
from tests.backend.finishing import finish
from tests.labs import eventually

SECOND = 10**9
CHECKS = [
    {"name": "small", "metric": "size", "at_most": 10, "every_run": True},
    {"name": "no worse", "metric": "size", "baseline": "first", "at_most": 2},
]


def take_run(server, agent, kernel="6.1"):
    """The next run passes, and leaves some of everything."""
    order, noise = agent.accept(), np.random.default_rng(1).random(LARGE + 5, np.float32)
    noise[7] = np.nan
    with server.client(agent.token) as http:
        kept = File(path="out/é.txt", **http.post("/files", content=f"of {order.run}").json())
    events = encode(Chunk(np.array([1.5, 2.5]), np.array([10, 20])))
    agent.report(
        order.attempt,
        Started(clock=0),
        (Logged(offset=0), b"said \xff\x00\n"),
        Opened(trace=TraceSpec(name="power", unit="W", rate=1e5, dtype="float32", scope="supply")),
        (Samples(trace="power", sequence=0), encode(Chunk(noise[:LARGE], Grid(0, 1e4, 0)))),
        (Samples(trace="power", sequence=1), encode(Chunk(noise[LARGE:], Grid(0, 1e4, LARGE)))),
        Opened(trace=TraceSpec(name="empty")),
        Opened(trace=TraceSpec(name="with a hole")),
        (Samples(trace="with a hole", sequence=0), events),
        (Samples(trace="with a hole", sequence=2), encode(Chunk(np.array([4.0]), np.array([90])))),
        Opened(trace=TraceSpec(name="work", region=True)),
        (
            Samples(trace="work", region=True, sequence=0),
            encode(Chunk(np.array([REGION_BEGIN, 3]), np.array([0, SECOND]))),
        ),
        Measured(name="size", value=5, unit="B"),
        Measured(name="unknown", value=None),
        Observed(conditions={"kernel": kernel, "temperature.max": order.run.int % 1000 / 7, "throttled": False}),
        Noted(text='a "note"\non two lines'),
        Kept(file=kept),
        Stopped(clock=SECOND),
        Finished(state=State.PASSED),
    )
    server.settle()
    return order


def full_experiment(server, agent, folder):
    """It follows another, which is also its baseline; uses the built-in `demo`; and has a run that was tried twice."""
    params = {"level": [1, "1.10"]}
    server.submit(name="first", params=params)
    for _ in range(2):
        take_run(server, agent)
    (own := folder / "own.txt").write_text("my own")
    workload = {"use": "demo", "files": [str(own)]}
    experiment = server.submit(name="whole é", workload=workload, params=params, after="first", checks=CHECKS)
    eventually(experiment.builds)
    build_waiting(server.backend)
    finish(server, agent, State.BROKEN, lost="of the first try")
    return experiment, [take_run(server, agent) for _ in range(2)]


def everything(server, experiment_id):
    """All that a user can read of it."""

    def get(path, **params):
        return server.http.get(path, params=params).raise_for_status().content

    experiment = server.lab.experiment(experiment_id)
    seen = {path: get(f"/experiments/{experiment_id}{path}") for path in ("", "/definition", "/summary")}
    seen["builds"] = [
        (one.model_dump(exclude={"id"}), b"".join(experiment.build_log(one))) for one in experiment.builds()
    ]
    for run in map(server.lab.run, [one.id for one in experiment.runs()]):
        path, detail = f"/runs/{run.id}", run.detail()
        seen |= {path + part: get(path + part) for part in ("", "/log", "/regions")}
        seen |= {(path, one.id): get(f"{path}/log", attempt=str(one.id)) for one in detail.earlier_attempts}
        seen |= {(path, file.path): b"".join(run.artifact(file.path)) for file in detail.artifacts}
        for info in run.traces():
            seen[path, info.name] = info.model_dump(exclude={"sealed"})
            if not info.histogram:
                seen[path, info.name, "chunks"] = get(f"{path}/trace/chunks", name=info.name)
                seen[path, info.name, "integral"] = get(f"{path}/trace/integral", name=info.name)
                seen[path, info.name, "overview"] = get(f"{path}/trace/overview", name=info.name)
    return seen


def crate_of(experiment):
    with experiment.download(format="crate") as download:
        return b"".join(download.pieces)


def members_of(crate):
    with zipfile.ZipFile(io.BytesIO(crate)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members, *, checksums=True, method=zipfile.ZIP_DEFLATED):
    if checksums:
        listed = {name: content for name, content in members.items() if not name.startswith(("checksums", "ro-crate"))}
        lines = (f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in listed.items())
        members = members | {"checksums.sha256": "".join(lines).encode()}
    with zipfile.ZipFile(made := io.BytesIO(), "w", method, compresslevel=1) as opened:
        for name, content in members.items():
            opened.writestr(name, content)
    return made.getvalue()


def changed(members, table, **values):
    """The members, with these values in the last row of that table."""
    *before, last = members[name := f"records/{table}.jsonl"].splitlines(keepends=True)
    return members | {name: b"".join([*before, json.dumps(json.loads(last) | values).encode(), b"\n"])}
