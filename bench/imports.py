"""Importing a large CSV file through `boardyard import`, beside what people would load it with otherwise.

The peers read the same file: ClickHouse (chdb) into a MergeTree table on disk, and pandas only into memory.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from bench.report import Report
from bench.timing import peak_memory, timed
from boardyard.readers.formats import read
from tests.labs import BOARDYARD, RunningLab

_RATE = 100_000
_BLOCK_ROWS = 1_000_000
_TO_COMMAS = bytes.maketrans(b",.", b";,")
_CLICKHOUSE = """
import sys
from chdb import session
with session.Session(sys.argv[2]) as db:
    db.query(f'''CREATE TABLE samples ENGINE = MergeTree ORDER BY tuple() AS SELECT *, i * v AS p
                 FROM file('{sys.argv[1]}', CSVWithNames, 't Float64, i Float64, v Float64')
                 SETTINGS input_format_with_names_use_header = 0''')
    assert int(str(db.query("SELECT count() FROM samples", "CSV"))) > 0
"""
_PANDAS = """
import sys, pandas
commas = sys.argv[2] == "comma"
assert len(pandas.read_csv(sys.argv[1], sep=";" if commas else ",", decimal="," if commas else "."))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    report = Report(() if arguments.no_peers else ("ClickHouse", "pandas"))
    with (
        tempfile.TemporaryDirectory(prefix="boardyard-bench-") as scratch,
        RunningLab(Path(scratch) / "lab", first_experiment=False) as lab,
    ):
        path = Path(scratch) / "power.csv"
        for mark in ("point", "comma"):
            joules = write(path, arguments.megabytes * 10**6, mark)
            size = path.stat().st_size / 1e6
            with peak_memory({service: lab.pid(service) for service in ("api", "worker")}) as peaks:
                seconds, memory, output = _run([*BOARDYARD, "import", str(path), "--json"], lab.env)
            (run,) = json.loads(output)["runs"]
            peers = {} if arguments.no_peers else _peers(path, mark)
            title = f"{size:,.0f} MB with a decimal {mark}"
            report.add(f"{title}: MB/s", size / seconds, at_least=100, peers={n: size / p[0] for n, p in peers.items()})
            report.add("  memory, MB", memory, at_most=1000, peers={name: peer[1] for name, peer in peers.items()})
            report.add("  memory of the API or a worker, MB", max(peaks.values()), at_most=1000)
            report.add(
                "  error of the energy, ppm", abs(run["metrics"]["energy"]["value"] / joules - 1) * 1e6, at_most=1
            )
            report.add("  the reader alone, MB/s", size / timed(lambda: sum(1 for _ in read(path).chunks))[0])
    report.finish()


def write(path: Path, size: int, mark: str) -> float:
    """A noisy load at 100 kHz. Returns its energy in joules."""
    random, first, total = np.random.default_rng(1), 0, 0.0
    with path.open("wb") as file:
        text = b"time (s),current (mA),voltage (V)\n"
        while file.tell() < size:
            rows = np.arange(first, first + _BLOCK_ROWS)
            current = (40 + 160 * (rows // 2500 % 4 == 0) + random.normal(0, 2, _BLOCK_ROWS)).round(3)
            voltage = (3.3 - current / 5000 + random.normal(0, 1e-3, _BLOCK_ROWS)).round(4)
            block = io.BytesIO()
            frame = pl.DataFrame({"t": rows / _RATE, "i": current, "v": voltage})
            frame.write_csv(block, include_header=False, float_precision=5)
            text += block.getvalue()
            file.write(text.translate(_TO_COMMAS) if mark == "comma" else text)
            milliwatts = current * voltage
            total += milliwatts.sum() - (milliwatts[0] / 2 if first == 0 else 0)
            text, first = b"", first + _BLOCK_ROWS
    return float(total - milliwatts[-1] / 2) / 1000 / _RATE


def _peers(path: Path, mark: str) -> dict[str, tuple[float, float, bytes]]:
    peers = {"pandas": _run([sys.executable, "-c", _PANDAS, str(path), mark])}
    if mark == "point":  # ClickHouse has no setting for a decimal comma
        peers["ClickHouse"] = _run([sys.executable, "-c", _CLICKHOUSE, str(path), str(path.parent / "clickhouse")])
    return peers


def _run(command: list[str], env: dict[str, str] | None = None) -> tuple[float, float, bytes]:
    """A whole process's seconds, its most megabytes resident, and its output."""

    def run() -> tuple[float, bytes]:
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{command[0]} failed")
        return usage.ru_maxrss * 1024 / 1e6, output

    seconds, (memory, output) = timed(run)
    return seconds, memory, output


if __name__ == "__main__":
    main()
