import json
from pathlib import Path

import numpy as np
import pytest

from boardyard.errors import InputError
from tests.sdk.readers.tables.reading import read_whole

MEASUREMENTS = Path(__file__).parents[4].parent / "shared/data/measurements"
GADGET = """\
"System Time","RDTSC","Elapsed Time (sec)","Processor Power_0(Watt)","Cumulative Processor Energy_0(Joules)",\
"Cumulative Processor Energy_0(mWh)","IA Power_0(Watt)","Processor Power_1(Watt)","Package Power Limit_0(Watt)"
"23:59:59:500","1000","   1.000","   4.000","   4.000","   1.111","   1.000","   2.000","  45.000"
"00:00:00:500","2000","   2.000","   4.000","   8.000","   2.222","   1.000","   2.000","  45.000"

"Total Elapsed Time (sec) = 2.000000"
"Average Processor Power_0 (Watt) = 4.000000"
"""
START = 1721123585000


@pytest.mark.parametrize(
    ("name", "text", "joules", "scope"),
    [
        ("Monsoon PowerTool", "Time (s),Main Avg Power (W),Main Max Power (W)\n0,0,1,5,9,0\n2,0,1,5,9,0\n", 3, "main"),
        ("PyMonsoon", "Time(ms),Main(mA),USB(mA),Main Voltage(V),\n0.1,500,9,4,\n0.1002,500,9,4,\n", 4e-4, "main"),
        ("PyMonsoon", "Time(ms),Main(mA),Main Voltage(V),\n0,500,4,\n0.2,500,4,\n", 4e-4, "main"),
        ("Joulescope", "#time,current,voltage,power,charge,energy\n0,1,3,3,0,0\n0.5,1,3,3,0.5,1.5\n", 1.5, "power"),
        ("Joulescope", "# time,JS220-001234.i,JS220-001234.v\n0,1e-3,3\n2,1e-3,3\n", 0.006, "JS220"),
        (
            "Otii",
            "Timestamp (S),Arc Main Current (A),Arc Main Voltage (V),Arc UART (TXT)\n0,1,3,7\n1,1,3,\n",
            3,
            "main",
        ),
        (
            "EnergiBridge",
            f"Delta,Time,DRAM_ENERGY (J),PACKAGE_ENERGY (J)\n0,{START},1,5\n9,{START + 9},2,9\n",
            4,
            "pack",
        ),
        (
            "EnergiBridge",
            f"Delta,Time,CPU_POWER (Watts),GPU0_POWER (mWatts),SYSTEM_POWER (Watts)\n0,{START},1,9,5\n"
            f"200,{START + 200},1,9,5\nEnergy consumption in joules: 1 for 0.2 sec of execution.\n",
            1,
            "whole machine",
        ),
        ("Intel Power Gadget", GADGET, 6, "packages"),
        ("Intel Power Gadget", GADGET.replace('"', "").rstrip(), 6, "packages"),
        ("nvidia-smi", "timestamp, power.limit [W], power.draw [W]\n10:00:00, 300, 20\n10:00:01, 300, 20\n", 20, "GPU"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_tools_table_needs_no_options(load, name, text, joules, scope):
    table = load(text)
    assert table.measurement.format == f"{name} CSV"
    assert table.energy() == pytest.approx(joules)
    assert scope in table.measurement.scope
    assert "cut off" not in table.said


def test_ppk2_gives_current_and_asks_for_the_voltage(load):
    table = load("Timestamp(ms),Current(uA),D0-D7\n0,5.125,00000000\n0.01,6.000,10000000\n")
    assert (table.measurement.format, table.seconds("current")) == ("PPK2 CSV", [0, 1e-5])
    assert "--voltage" in table.said


def test_otii_3_names_its_channel_only_in_the_files_name(load):
    text = '"Timestamp","Value"\n0,0.002\n0.00025,0.003\n'
    assert load(text, name="Main current - Arc.csv").values["current"].tolist() == [0.002, 0.003]
    with pytest.raises(InputError, match="--unit"):
        load(text)
    assert load(text, unit="W", time_unit="s").values["power"].tolist() == [0.002, 0.003]


def gpus(*watts, indexed=True):
    rows = (
        f"2024/10/30 18:42:3{second}.00{gpu}, {f'{gpu}, ' * indexed}{cell}\n"
        for second in range(5)
        for gpu, cell in enumerate(watts)
    )
    return f"timestamp, {'index, ' * indexed}power.draw [W]\n" + "".join(rows)


@pytest.mark.usefixtures("any_blocks")
class TestSeveralGpus:
    def test_each_is_a_rail_and_the_whole_is_their_sum(self, load):
        table = load(gpus("10.00 W", "30.00 W", "[N/A]"))
        assert {name: table.energy(name) for name in table.times} == {"power": 160, "power.gpu0": 40, "power.gpu1": 120}
        assert "gpu2" in table.measurement.notes[0]

    def test_one_can_be_the_whole(self, load):
        assert load(gpus("10.00", "30.00"), column="gpu1").energy() == 120

    def test_a_reading_that_one_lacks_is_a_gap_in_the_sum(self, load):
        table = load(gpus("10.00 W", "30.00 W").replace("32.001, 1, 30.00 W", "32.001, 1, [N/A]"))
        np.testing.assert_array_equal(table.values["power"], [40, 40, np.nan, 40, 40])

    def test_without_an_index_their_number_must_be_given(self, load):
        text = gpus("10.00 W", "30.00 W", indexed=False)
        with pytest.raises(InputError, match="--devices"):
            load(text)
        assert load(text, devices=2).energy() == 160


@pytest.mark.skipif(not MEASUREMENTS.exists(), reason="../shared/data is absent")
@pytest.mark.parametrize("pattern", ["monsoon*", "pymonsoon*", "energibridge*", "nvidia*"])
def test_real_files_give_their_known_figures(pattern):
    (path,) = MEASUREMENTS.glob(pattern)
    expected = json.loads((MEASUREMENTS / "expected.json").read_text())[path.name]["expect"]
    table = read_whole(path)
    watts = table.values["power"]
    found = {"count": len(watts), "duration": table.seconds()[-1], "energy": table.energy(), "max_power": watts.max()}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-4)
