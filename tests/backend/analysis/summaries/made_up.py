"""Experiments whose runs get made-up results straight in the database, and the command line against them."""

import json
import sys
from uuid import uuid4

import pytest
from sqlalchemy import text

from boardyard.cli.app import main

_BOARD = """INSERT INTO boards (name, agent_id, kind, tags, architecture, on_request, excludes, snapshots)
    VALUES (:name, :agent, 'ssh', :tags, 'aarch64', false, '{}', false)"""
_RUNS = "SELECT id, params, repeat, lane, warmup FROM runs WHERE experiment_id = :id ORDER BY number"
_END = """UPDATE runs SET state = :state, reason = :reason, metrics = CAST(:metrics AS json), attempt_id = id
    WHERE id = :id"""
_ATTEMPT = """INSERT INTO attempts
        (id, run_id, crew, agent_id, board, conditions, lease_until, ended_at, outcome, notes, log_bytes, revision)
    VALUES (:id, :id, :id, :agent, :board, CAST(:conditions AS json), now(), now(), :state, '{}', 0, 0)"""


def metric(value, unit="J", source="measured", **more):
    metered = {"coverage": 1, "clipped": False, "unresolved": False} if more else {}
    return {"value": value, "unit": unit, "source": source, **metered, **more}


class Farm:
    """Its boards, `pi` and `jetson`, are offline, so nothing takes the runs but `finish`."""

    def __init__(self, server):
        self.server, self._agent = server, uuid4()
        server.sql("INSERT INTO agents (id, name) VALUES (:id, 'made up')", id=self._agent)
        for name in ("pi", "jetson"):
            server.sql(_BOARD, name=name, agent=self._agent, tags=[name, "arm"])

    def finish(self, outcome, **keys):
        """`outcome(params, repeat)` gives a run's metrics, and maybe its `state`, `reason`, `board` or `conditions`.

        A warm-up's repeat is None. A number stands for so many measured joules.
        """
        submission, rows = self.server.submit(**keys), []
        with self.server.backend.transaction() as db:
            for run in db.execute(text(_RUNS), {"id": submission.id}):
                board = ("pi", "jetson")[run.lane]
                given = outcome(run.params | {"board": board}, None if run.warmup else run.repeat)
                row = {"state": "passed", "reason": None, "board": board, "conditions": {}}
                row |= {key: given.pop(key) for key in row.keys() & given.keys()}
                metrics = {name: one if isinstance(one, dict) else metric(one) for name, one in given.items()}
                texts = {"metrics": json.dumps(metrics), "conditions": json.dumps(row["conditions"])}
                rows.append(row | texts | {"id": run.id, "agent": self._agent})
            db.execute(text(_END), rows)
            db.execute(text(_ATTEMPT), rows)
        return submission


@pytest.fixture
def farm(server):
    return Farm(server)


@pytest.fixture
def command(server, capsys, monkeypatch):
    """Runs `boardyard` on a screen of 80 columns. Its lines come with single spaces."""
    for name, value in {"BOARDYARD_URL": server.url, "BOARDYARD_TOKEN": server.token, "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setitem(sys.modules, "httpx._main", sys.modules.get("httpx._main"))

    def run(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["boardyard", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert (ending.value.code or 0) == status, err
        run.text = out + err
        return json.loads(out) if "--json" in words else [" ".join(line.split()) for line in run.text.splitlines()]

    return run
