"""`make bench NAME=tail`: how often intervals cover the truth, and speed beside pyextremes and on a long trace."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from pyextremes import EVA

from bench.report import Report
from bench.signals import Signal
from bench.stores.lab import LabStore
from bench.timing import peak_memory, timed
from tests.backend.analysis.tails import CASES, ask, pareto

PEER = "pyextremes"
_SECOND = pd.Timedelta("1s")


def coverage(report: Report, trials: int) -> None:
    for name, case in CASES.items():
        report.add(f"Simulated coverage, %: {name}", 100 * case.coverage(trials), at_least=93.0, at_most=97.0)


def beside_peer(report: Report) -> None:
    """Both fit simulated samples that are in memory, and give a level with its interval."""
    law = pareto(0.1)
    ask(law.rvs(1000, random_state=0), 1e4)  # so that imports are not timed
    for count, share in ((1264, 0.033), (1_000_000, 0.01)):
        values, threshold, period = law.rvs(count, random_state=1), float(law.isf(share)), 10 * count
        series = pd.Series(values, pd.date_range("2020-01-01", periods=count, freq=_SECOND))

        def theirs(series: pd.Series = series, threshold: float = threshold, period: int = period) -> float:
            model = EVA(series)
            model.get_extremes("POT", threshold=threshold, r="1ms")
            model.fit_model(distribution="genpareto")
            return float(model.get_return_value(period, return_period_size=_SECOND, alpha=0.95)[0])

        def ours(values: object = values, threshold: float = threshold, period: int = period) -> float:
            return float(ask(values, period, threshold=threshold).level)

        (seconds, level), (peer_seconds, peer_level) = timed(ours), timed(theirs)
        name = f"{count:,} samples"
        report.add(
            f"{name}: level and interval, ms",
            1e3 * seconds,
            at_most=1e3 * peer_seconds,
            peers={PEER: 1e3 * peer_seconds},
        )
        report.add(f"{name}: level's distance from the peer's, %", 100 * abs(level / peer_level - 1), at_most=0.1)


def large(report: Report) -> None:
    random = np.random.default_rng(2)
    blocks = (Signal(random.standard_exponential(1_000_000, np.float32), None) for _ in range(100))
    with tempfile.TemporaryDirectory() as folder, LabStore(Path(folder)) as store:
        store.write_blocks(blocks)
        with peak_memory({"api": store.running.pid("api")}) as peaks:
            for name, call in {
                "automatic threshold": lambda: store.trace.tail(1e9),
                "a million exceedances": lambda: store.trace.tail(1e9, threshold=4.6),
                "blocks": lambda: store.trace.tail(1e9, method="blocks"),
            }.items():
                report.add(f"100 million simulated samples, {name}, s", timed(call)[0], at_most=10)
        report.add("100 million simulated samples: peak memory of api, MB", peaks["api"], at_most=500)


def main() -> None:
    parts = {"coverage": lambda report: coverage(report, options.trials), "peer": beside_peer, "large": large}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--trials", type=int, default=1000, help="for each simulation")
    options = parser.parse_args()
    report = Report((PEER,))
    for part in options.only or parts:
        parts[part](report)
    report.finish()


if __name__ == "__main__":
    main()
