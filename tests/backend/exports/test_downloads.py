"""What all exports share: choosing one, refusing, and readers that are slow or cut off."""

import json
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from boardyard.errors import InputError, NotFoundError, UnreachableError
from boardyard.wire.exports import ExportOptions
from boardyard_server.exports import samples, service
from boardyard_server.exports.formats import FORMATS
from tests.backend.exports.scripts import exported, metric, play, regular, trace


def test_every_writer_exists_and_takes_only_known_options():
    for writer in (one for format in FORMATS for one in (format.experiment, format.run) if one):
        assert callable(writer.load())
        assert set(writer.options) <= ExportOptions.model_fields.keys()


def test_refusals_say_what_to_do_and_leave_no_file(server, tmp_path):
    experiment, folder = server.submit(repeat=2), tmp_path / "out"
    run = server.lab.run(experiment.runs()[0].id)
    for subject, name, options, words in [
        (experiment, "a", {"format": "parket"}, 'did you mean "parquet"'),
        (experiment, "a.xlsx", {}, "names no format"),
        (experiment, "a.pftrace", {}, "is of one run"),
        (experiment, "a.xml", {"warmup": True}, 'has no option "warmup"'),
        (experiment, "a.csv", {"trcae": "power"}, 'did you mean "trace"'),
        (run, "a.xml", {}, experiment.id),
        (run, "a.csv", {}, "has no traces"),
        (run, "a.csv", {"start": 2, "stop": 1}, "after its stop"),
    ]:
        with pytest.raises(InputError, match=words):
            subject.export(folder / name, **options)
    assert not folder.exists()
    assert exported(run, "perfetto")


def test_no_connection_is_held_between_pieces(server):
    agent, experiment = server.agent(), server.submit()
    power = trace("power", *(regular(np.arange(200_000.0), at, 200_000) for at in range(2)), unit="W", rate=200_000)
    order = agent.accept()
    agent.report(order.attempt, *power)
    asked = [(service.of_run, order.run, name) for name in ("csv", "parquet", "hdr", "perfetto")]
    asked += [(service.of_experiment, experiment.id, name) for name in ("csv", "parquet", "junit")]
    for of, id, name in asked:
        held = [
            server.backend.engine.pool.checkedout() for _ in of(server.backend, id, ExportOptions(format=name)).pieces
        ]
        assert set(held) == {0}, name


def test_a_download_that_breaks_keeps_the_file_that_was_there(server, tmp_path, monkeypatch):
    def breaking(*_):
        yield b"time (s)\n"
        raise NotFoundError("the blob is gone")

    monkeypatch.setattr(samples, "csv", breaking)
    run = server.lab.run(server.recording().run)
    (folder := tmp_path / "out").mkdir()
    (folder / "old.csv").write_text("old")
    for name in ("old.csv", "new.csv"):
        with pytest.raises(UnreachableError):
            run.export(folder / name)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"old.csv": "old"}


def test_the_command_prints_csv_or_writes_a_file(server, tmp_path):
    agent, experiment = server.agent(), server.submit()
    play(server, agent, lambda _: [metric("cost", -1.5, "J")])
    env = os.environ | {"BOARDYARD_URL": server.url, "BOARDYARD_TOKEN": server.token}

    def export(*arguments):
        command = [sys.executable, "-m", "boardyard", "export", experiment.id, *arguments]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, check=True).stdout

    assert pl.read_csv(export())["cost"].to_list() == [-1.5]
    said = json.loads(export("-o", "deep/runs.PARQUET", "--json"))
    assert (said["path"], said["format"]) == ("deep/runs.PARQUET", "parquet")
    assert pl.read_parquet(tmp_path / said["path"])["cost"].to_list() == [-1.5]
