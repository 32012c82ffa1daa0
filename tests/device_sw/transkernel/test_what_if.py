import os
import subprocess

import pytest

from boardyard.architectures import of_this_host
from boardyard.building.build import build
from boardyard.building.manifest import workloads


@pytest.fixture(scope="module")
def what_if(tmp_path_factory):
    out = tmp_path_factory.mktemp("what-if") / "out"
    build(workloads()["transkernel"], of_this_host(), out, lambda data: print(data.decode(), end=""))

    def run(**parameters):
        environment = {"PATH": os.environ["PATH"], **{name: str(value) for name, value in parameters.items()}}
        return subprocess.run([out / "build/what-if"], env=environment, capture_output=True, text=True, check=False)

    return run


def figures(what_if, overhead, usage):
    lines = what_if(dbt_overhead=overhead, core_usage_percent=usage).stdout.splitlines()
    assert lines
    assert all(line.endswith("(modelled)") for line in lines)
    return {name.removesuffix(":"): float(value) for name, value, *_ in map(str.split, lines)}


@pytest.mark.parametrize(("overhead", "usage"), [(1, 20), (2.7, 41), (13.9, 100)])
def test_energy_is_that_of_the_papers_formula(what_if, overhead, usage):
    busy, idle = usage, 100 - usage
    native = busy * (630 + 8.65 + 5) + idle * (80 + 1.3 + 5)
    offloaded = busy * overhead * 6 * (17 + 8.65 + 5) + idle * (1 + 1.3 + 5)
    assert figures(what_if, overhead, usage)["relative_energy"] == pytest.approx(offloaded / native, rel=1e-3)


@pytest.mark.parametrize(("usage", "papers"), [(100, 3.5), (20, 5.2)])
def test_it_breaks_even_where_the_paper_does(what_if, usage, papers):
    overhead = figures(what_if, 1, usage)["break_even_overhead"]
    assert round(overhead, 1) == papers
    assert figures(what_if, overhead, usage)["relative_energy"] == pytest.approx(1, rel=1e-3)


@pytest.mark.parametrize("usage", ["0", "101", "20%", "nan", "", None])
def test_a_bad_parameter_is_named(what_if, usage):
    done = what_if(dbt_overhead=2, **({} if usage is None else {"core_usage_percent": usage}))
    assert (done.returncode, done.stdout) == (2, "")
    assert "core_usage_percent" in done.stderr
