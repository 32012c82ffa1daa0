import gzip

import numpy as np
import pyjls
import pytest

from boardyard.errors import InputError
from boardyard.readers.formats import read
from boardyard.readers.options import Options
from boardyard.traces.chunk import MAX_SAMPLES, join

UNITS = {"current": "A", "voltage": "V", "power": "W", "gpi[0]": ""}


def write_jls(path, *devices, firsts=frozendict()):
    """Each device maps signals' names to samples at 1 kHz."""
    with pyjls.Writer(str(path)) as writer:
        number = 0
        for device, signals in enumerate(devices, 1):
            writer.source_def(device, name=f"JS220-{device}", vendor="v", model="m", version="1", serial_number="1")
            for name, samples in signals.items():
                number, bits = number + 1, not UNITS[name]
                kind = pyjls.DataType.U1 if bits else pyjls.DataType.F32
                writer.signal_def(number, device, data_type=kind, sample_rate=1000, name=name, units=UNITS[name])
                data = np.packbits(samples, bitorder="little") if bits else np.asarray(samples, np.float32)
                writer.fsr(number, firsts.get(name, 0), data)
    return path


def traces(measurement):
    chunks = list(measurement.chunks)
    return {spec.name: join([chunk for name, chunk in chunks if name == spec.name]) for spec in measurement.traces}


def test_power_is_the_product_of_the_same_instants_and_a_pin_is_a_region(tmp_path):
    current = np.arange(MAX_SAMPLES + 100, dtype=np.float32)
    current[50] = np.nan
    signals = {"current": current, "voltage": np.full(len(current), 2), "gpi[0]": [0, 0, 1, 1, 1, 0, 0, 0]}
    path = write_jls(tmp_path / "a.jls", signals, firsts={"voltage": 10})
    path.write_bytes(gzip.compress(path.read_bytes(), 1))
    found = traces(read(path))
    assert found["current"].codes.tobytes() == current.tobytes()
    np.testing.assert_array_equal(found["power"].codes, current[10:] * 2)
    assert found["power"].times()[0] == found["voltage"].times()[0] == 10**7
    assert found["gpi0"].when.tolist() == [2 * 10**6, 5 * 10**6]


def test_of_two_meters_the_user_names_the_whole_devices(tmp_path):
    path = write_jls(tmp_path / "a.jls", {"power": [1, 1]}, {"current": [5, 5]})
    with pytest.raises(InputError, match='"JS220-1", "JS220-2"; --column'):
        read(path)
    measurement = read(path, Options(column="js220-2", voltage=2))
    assert [(one.name, one.scale) for one in measurement.traces] == [("power", 2), ("power.JS220-1", 1), ("current", 1)]
    assert traces(measurement)["power"].codes.tolist() == [5, 5]


def test_a_cut_off_file_gives_what_is_whole_and_is_not_changed(tmp_path):
    path = write_jls(tmp_path / "a.jls", {"power": np.arange(500_000)})
    path.write_bytes(cut := path.read_bytes()[:1_500_000])
    measurement = read(path)
    codes = traces(measurement)["power"].codes
    assert 300_000 < len(codes) < 375_000
    assert (codes == np.arange(len(codes))).all()
    assert "cut off" in measurement.notes[0]
    assert path.read_bytes() == cut


@pytest.mark.parametrize("place", [20, 1_000_000])
def test_a_damaged_file_is_refused_and_not_changed(tmp_path, place):
    path = write_jls(tmp_path / "a.jls", {"power": np.arange(500_000)})
    data = path.read_bytes()
    path.write_bytes(damaged := data[:place] + b"\xa5" * 300 + data[place + 300 :])
    with pytest.raises(InputError, match=r"a\.jls: the \.jls file is damaged"):
        traces(read(path))
    assert path.read_bytes() == damaged
