"""A run's traces as tables, as an HdrHistogram log and for Perfetto, each read back by another library."""

import io

import numpy as np
import polars as pl
import pytest
from hdrh.histogram import HdrHistogram
from hdrh.log import HistogramLogReader
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TrackEvent

from boardyard.errors import InputError
from boardyard.readers import formats
from boardyard.traces.chunk import CLIPPED, Grid
from boardyard.traces.histogram import histogram_chunks
from boardyard.wire.agent import Assign
from boardyard.wire.base import State
from boardyard.wire.reports import REGION_BEGIN, Accepted, Finished, Started, Stopped
from tests.backend.exports.scripts import SECOND, events, exported, play, regular, trace
from tests.backend.runs.test_crews import next_of

NAN = float("nan")
pytestmark = pytest.mark.filterwarnings("ignore:Due to ._pack_.")


def run_with(server, *reports):
    agent = server.agent()
    server.submit()
    return server.lab.run(play(server, agent, lambda _: [Started(clock=10 * SECOND), *reports]).run)


def gappy_power():
    """From half a second before the start, with a missing sample, a clipped one, and a hole from 0.5 s to 1 s."""
    first = regular(np.float32([0.1, -2, NAN, 4]), 9.5, 4, np.uint8([0, 0, 0, CLIPPED]))
    return trace("power", first, regular(np.float32([5, 6]), 11, 4), unit="W", rate=4, source="modelled")


@pytest.mark.parametrize(("format", "read"), [("csv", pl.read_csv), ("parquet", pl.read_parquet)])
def test_samples_keep_their_values_gaps_and_source(server, format, read):
    run = run_with(server, *gappy_power(), *trace("count", regular(np.int16([3]), 10, 1), rate=1, scale=0.5))

    table = read(io.BytesIO(exported(run, format)))
    assert table.to_dict(as_series=False) == {
        "time (s)": [-0.5, -0.25, 0, 0.25, 0.5, 1, 1.25],
        "power (W)": [float(np.float32(0.1)), -2, None, 4, None, 5, 6],
        "source": ["modelled"] * 7,
        "clipped": [0, 0, 0, 1, 0, 0, 0],
        "rate (Hz)": [4, *[None] * 6],
    }
    assert read(io.BytesIO(exported(run, format, start=0.7, stop=1.25)))["power (W)"].to_list() == [None, 5]
    assert read(io.BytesIO(exported(run, format, start=60))).columns[:2] == ["time (s)", "power (W)"]
    assert read(io.BytesIO(exported(run, format, trace="count"))).row(0) == (0, 1.5, "measured", 1)


@pytest.mark.parametrize("suffix", [".csv", ".parquet"])
@pytest.mark.parametrize(("name", "unit", "rate"), [("power", "W", 30_000), ("latency", "s", None)])
def test_import_reads_samples_back(server, tmp_path, suffix, name, unit, rate):
    random = np.random.default_rng(1)
    values = random.lognormal(-3, 1, 300_000).astype(np.float32 if rate else np.float64)
    values[1000:1010] = NAN
    whole = (
        regular(values, 9, rate) if rate else events(values, np.cumsum(random.integers(1, 10**5, len(values))) / 1e9)
    )
    run = run_with(server, *trace(name, whole[:200_000], whole[200_000:], unit=unit, rate=rate, source="modelled"))

    found = formats.read(run.export(tmp_path / f"samples{suffix}"))

    chunks = [chunk for _, chunk in found.chunks]
    spec = next(one for one in found.traces if one.name == name)
    assert (spec.unit, spec.source) == (unit, "modelled")
    assert spec.rate == pytest.approx(rate)
    np.testing.assert_array_equal(np.concatenate([chunk.floats() for chunk in chunks]) * spec.scale, values)
    times = np.concatenate([chunk.times() for chunk in chunks])
    assert np.abs(times + whole.times()[0] - whole.times()).max() <= 2


def test_import_restores_holes_clipping_drift_and_histograms(server, tmp_path):
    ((_, counted),) = histogram_chunks("latency", [2, 700], [10**12, 3])
    drifting = regular(np.ones(100), 10, 1000.1), regular(np.ones(70), 10 + 100 / 1000.1, 999.9)
    more = trace("latency", counted, unit="us", histogram=True) + trace(
        "current", *drifting, unit="mA", rate=1000, voltage=3.3
    )
    run = run_with(server, *gappy_power(), *more)

    def back(name):
        found = formats.read(run.export(tmp_path / "t.csv", trace=name))
        return found.traces[0], [chunk for _, chunk in found.chunks]

    spec, (first, second) = back("power")
    assert (spec.rate, first.flags.tolist(), second.when) == (4, [0, 0, 0, CLIPPED], Grid(1.5 * SECOND, SECOND / 4))
    spec, chunks = back("current")
    assert (spec.unit, spec.voltage) == ("mA", 3.3)
    times = [np.concatenate([one.times() for one in part]) for part in (chunks, drifting)]
    assert np.abs(times[0] + 10 * SECOND - times[1]).max() <= 2
    spec, (chunk,) = back("latency")
    assert (spec.histogram, chunk.codes.tolist()) == (True, counted.codes.tolist())


def histograms_in(path):
    reader = HistogramLogReader(str(path), HdrHistogram(1, 2**62, 3))
    return list(iter(reader.get_next_interval_histogram, None))


def test_hdr_has_an_interval_for_each_second_in_nanoseconds(server, tmp_path):
    micros = np.random.default_rng(2).lognormal(4, 1, 200_000)
    seconds = 10 + np.arange(len(micros)) / 80_000
    seconds[-1] = 10  # a step back
    run = run_with(server, *trace("latency", events(micros, seconds), unit="us", source="emulated"))

    path = run.export(tmp_path / "a.hlog")

    assert "latency, in ns, source emulated" in path.read_text()
    found = histograms_in(path)
    assert [one.get_total_count() for one in found] == [80_000, 80_000, 40_000]
    assert [one.get_start_time_stamp() - found[0].get_start_time_stamp() for one in found] == pytest.approx(
        [0, 1000, 2000]
    )
    for share in (50, 99, 100):
        true = np.percentile(micros[:80_000], share, method="inverted_cdf") * 1000
        assert found[0].get_value_at_percentile(share) == pytest.approx(true, rel=1e-3)


def test_a_histogram_goes_out_as_its_bins(server, tmp_path):
    ((_, chunk),) = histogram_chunks("latency", [2, 700], [10**12, 3])
    run = run_with(server, *trace("latency", chunk, unit="us", histogram=True), *gappy_power())

    (found,) = histograms_in(run.export(tmp_path / "a.hlog"))
    assert (found.get_count_at_value(2000), found.get_count_at_value(700_000)) == (10**12, 3)
    assert (
        exported(run, trace="latency") == b"latency (us),count,source\n2.0,1000000000000,measured\n700.0,3,measured\n"
    )
    with pytest.raises(InputError, match=r'"power" has 0\.1 W'):
        exported(run, "hdr", trace="power")
    with pytest.raises(InputError, match="has no times"):
        exported(run, trace="latency", start=1)


def tracks_of(data):
    """By `group/name`, in seconds from the run's start: a counter's samples, or the slices as Perfetto nests them."""
    names, found, stacks = {}, {}, {}
    packets = Trace.FromString(data).packet
    for one in (packet.track_descriptor for packet in packets if packet.HasField("track_descriptor")):
        names[one.uuid] = f"{names[one.parent_uuid]}/{one.name}" if one.parent_uuid else one.name
    timed = sorted((packet for packet in packets if packet.HasField("track_event")), key=lambda one: one.timestamp)
    (facts,) = (packet.track_event for packet in timed if packet.track_event.type == TrackEvent.TYPE_INSTANT)
    zero = int({one.name: one.string_value for one in facts.debug_annotations}["zero_ns"])
    for packet in timed:
        event, seconds = packet.track_event, (packet.timestamp - zero) / SECOND
        rows, stack = found.setdefault(names[event.track_uuid], []), stacks.setdefault(event.track_uuid, [])
        if event.type == TrackEvent.TYPE_COUNTER:
            rows.append((seconds, event.double_counter_value))
        elif event.type == TrackEvent.TYPE_SLICE_BEGIN:
            rows.append([event.name, seconds, None])
            stack.append(rows[-1])
        elif event.type == TrackEvent.TYPE_SLICE_END:
            stack.pop()[2] = seconds
    return found


def region(name, begins, ends):
    return trace(name, events([REGION_BEGIN] * len(begins) + [0] * len(ends), [*begins, *ends]), region=True)


def test_perfetto_has_counters_gaps_and_regions_that_overlap(server):
    name = "é" * 100
    regions = region("a", [10, 10.25, 11, 11, 11.5], [10.5, 11, 11, 11.25]) + region(name, [10.4], [10.75])
    run = run_with(server, *gappy_power(), *regions, Stopped(clock=12 * SECOND))

    power = "one/power (W, modelled)"
    assert tracks_of(exported(run, "perfetto")) == {
        "results": [],
        "one/run (measured)": [["run", 0, 2]],
        "one/a (measured)": [["a", 0, 1], ["a", 0.25, 0.5], ["a", 1, 1], ["a", 1, 1.25], ["a", 1.5, None]],
        f"one/{name} (measured)": [[name, 0.4, 0.75]],
        power: [(-0.5, np.float32(0.1)), (-0.25, -2), (0.25, 4), (1, 5), (1.25, 6)],
        f"{power}: no samples": [["no samples", 0, 0.25], ["no samples", 0.5, 1]],
        f"{power}: clipped": [["clipped", 0.25, 0.5]],
    }
    cut = tracks_of(exported(run, "perfetto", start=0.6, stop=1.1))
    assert cut["one/a (measured)"] == [["a", 0.6, 1], ["a", 1, 1], ["a", 1, 1.1]]
    assert (cut[power], cut[f"{power}: no samples"]) == ([(1, 5)], [["no samples", 0.6, 1]])


def test_perfetto_reduced_keeps_the_extremes(server):
    values = np.ones(100_000)
    values[[123, 60_000]] = 9, -9
    run = run_with(server, *trace("power", regular(values, 10, 1000), unit="W", rate=1000))
    found = {name.split(": ")[-1][:4]: rows for name, rows in tracks_of(exported(run, "perfetto", points=50)).items()}
    assert 20 <= len(found["mean"]) <= 50
    assert (max(value for _, value in found["max "]), min(value for _, value in found["min "])) == (9, -9)


def test_perfetto_puts_roles_on_one_time_axis(server):
    agent = server.agent(boards=["one", "two"])
    role = {"workload": {"run": "true"}}
    experiment = server.lab.submit({"name": "pair", "roles": {"client": role, "server": role}})
    orders = [next_of(agent, Assign) for _ in range(2)]
    for order in orders:
        late = order.crew.role == "client"
        power = trace("power", regular([1.0 + late], 11, 1), unit="W", rate=1)
        accepted = Accepted(clock=0, at=order.sent_at)
        agent.report(order.attempt, accepted, Started(clock=(10 + late) * SECOND), *power, Finished(state=State.PASSED))
    server.settle()

    found = {
        name.split()[0] + name.partition("/")[2]: rows
        for name, rows in tracks_of(exported(experiment, "perfetto")).items()
    }
    assert found["clientrun (measured)"] == [["run", 1, None]]
    assert found["serverrun (measured)"] == [["run", 0, None]]
    assert found["clientclient/power (W, measured)"] == [(1, 2)]
    assert found["serverserver/power (W, measured)"] == [(1, 1)]
    with pytest.raises(InputError, match=r"say which trace .* client/power"):
        exported(server.lab.run(orders[0].run))
