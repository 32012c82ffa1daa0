import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from boardyard.errors import InputError
from boardyard.readers.formats import read
from boardyard.readers.options import Options
from boardyard.readers.pins import MOST_PULSES
from boardyard.traces.chunk import MAX_SAMPLES, Grid, join
from tests.ppk2_files import write_ppk2

MEASUREMENTS = Path(__file__).parents[3].parent / "shared/data/measurements"


def test_samples_come_bit_for_bit_on_one_grid(tmp_path):
    written = np.random.default_rng(1).normal(size=MAX_SAMPLES + 5).astype(np.float32)
    written[7] = np.nan
    measurement = read(write_ppk2(tmp_path / "any name", written))
    first, second = (chunk for _, chunk in measurement.chunks)
    (spec,) = measurement.traces
    assert (spec.name, spec.unit, spec.rate, spec.dtype, spec.scale) == ("current", "A", 1e5, "float32", 1e-6)
    assert first.when == Grid(0, 10_000.0)
    assert second.continues(first)
    assert join([first, second]).codes.tobytes() == written.tobytes()


def test_a_cut_off_frame_is_left_out_and_said(tmp_path):
    measurement = read(write_ppk2(tmp_path / "a.ppk2", [1, 2], extra=b"\1\2"))
    assert [chunk.codes.tolist() for _, chunk in measurement.chunks] == [[1, 2]]
    assert "cut off" in measurement.notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"version": 3}, "format 3"), ({"rate": 0}, "samplesPerSecond"), ({"microamperes": []}, "no samples")],
)
def test_unusable_metadata_is_refused(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        read(write_ppk2(tmp_path / "a.ppk2", **{"microamperes": [1], **arguments}))


@pytest.mark.parametrize("damage", [lambda data: data[:3000], lambda data: data[:3000] + b"x" + data[3001:]])
def test_a_damaged_archive_is_refused(tmp_path, damage):
    path = write_ppk2(tmp_path / "a.ppk2", np.ones(1000))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="damaged or cut off"):
        list(read(path).chunks)


def test_another_zip_archive_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match="save a spreadsheet as CSV"):
        read(tmp_path / "a.xlsx")


@pytest.mark.skipif(not MEASUREMENTS.exists(), reason="../shared/data is absent")
def test_a_real_file_gives_its_known_figures():
    expected = json.loads((MEASUREMENTS / "expected.json").read_text())["ppk2_ble_tag.ppk2"]["expect"]
    measurement = read(MEASUREMENTS / "ppk2_ble_tag.ppk2")
    whole = join([chunk for _, chunk in measurement.chunks])
    amperes = whole.codes.astype(float) * measurement.traces[0].scale
    assert len(whole) == expected["count"]
    assert whole.times()[-1] / 1e9 == pytest.approx(expected["duration"])
    assert amperes.mean() == pytest.approx(expected["mean_current"], rel=1e-5)
    assert amperes.max() == pytest.approx(expected["max_current"], rel=1e-5)


def test_a_voltage_gives_power_and_without_one_the_option_is_named(tmp_path):
    path = write_ppk2(tmp_path / "a.ppk2", [1000, 3000])
    assert "--voltage" in read(path).notes[0]
    measurement = read(path, Options(voltage="3300mV"))
    watts = dict(measurement.chunks)["power"].codes * measurement.traces[0].scale
    assert (measurement.traces[0].unit, watts.tolist()) == ("W", pytest.approx([0.0033, 0.0099]))


def test_a_pin_that_changes_is_a_region_also_across_chunks_and_lost_samples(tmp_path):
    low, d0_high, d7_high, d0_both = 0x5555, 0x5556, 0x9555, 0x5557
    inputs = np.full(MAX_SAMPLES + 10, low)
    inputs[2:5], inputs[7], inputs[MAX_SAMPLES - 1 : MAX_SAMPLES + 3] = d0_high, d0_both, d7_high
    inputs[3] = inputs[MAX_SAMPLES] = 0
    measurement = read(write_ppk2(tmp_path / "a.ppk2", np.ones(len(inputs)), inputs=inputs))
    chunks = dict(measurement.chunks)
    assert [spec.name for spec in measurement.traces if spec.region] == ["D0", "D7"]
    assert (chunks["D0"].codes.tolist(), (chunks["D0"].when / 10_000).tolist()) == ([-1, 0, -1, 0], [2, 5, 7, 8])
    assert (chunks["D7"].when / 10_000).tolist() == [MAX_SAMPLES - 1, MAX_SAMPLES + 3]
    assert "both high and low" in measurement.assumed[0]


def test_pins_that_stay_high_or_carry_a_clock_are_left_out(tmp_path):
    inputs = np.tile([0xAAAA, 0xAAA9], MOST_PULSES + 1)
    measurement = read(write_ppk2(tmp_path / "a.ppk2", np.ones(len(inputs)), inputs=inputs))
    assert {name for name, _ in measurement.chunks} == {"current"}
    assert "D0 is left out" in measurement.notes[-1]
