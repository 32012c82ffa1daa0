from types import SimpleNamespace

import pytest

from tests.backend.builds.compiler import stand_in_compiler
from tests.backend.crates.making import crate_of, everything, full_experiment
from tests.backend.server import Server


@pytest.fixture(scope="package")
def origin(new_database, tmp_path_factory):
    """Another lab, with an experiment and its crate. The lab of `server` does not have its built-in workload."""
    folder = tmp_path_factory.mktemp("origin")
    with Server(new_database(), folder, retries=1) as other:
        with pytest.MonkeyPatch.context() as monkeypatch:
            stand_in_compiler(folder, monkeypatch)
            experiment, orders = full_experiment(other, agent := other.agent(), folder)
        agent.close()
        crate, seen = crate_of(experiment), everything(other, experiment.id)
        yield SimpleNamespace(server=other, experiment=experiment, orders=orders, crate=crate, seen=seen)
