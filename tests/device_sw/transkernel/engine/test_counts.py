"""Counts are exact, and counting does not change them."""

import pytest

from transkernel.process import Process, differences, run_native
from transkernel.translated import run_translated, started

MODES = ["baseline", "registers", "full"]


def warm_cost(driver, turns: int, fuel: int = 2**31 - 1) -> tuple[int, int, int]:
    """Guest instructions, host instructions, and all that Unicorn executed."""
    thread = driver.thread("mixture", turns)
    before, start = driver.m3.statistics(), driver.m3.instructions
    thread.finish(fuel)
    executed, after = driver.m3.instructions - start, driver.m3.statistics()
    assert after["translation_instructions"] == before["translation_instructions"] > 0
    return *(after[name] - before[name] for name in ("guest_instructions", "host_instructions")), executed


@pytest.mark.parametrize("mode", MODES)
def test_host_instructions_are_those_of_a_run_without_counters(pieces, mode):
    plain, counted = pieces(mode, fuel=False, clock=True), pieces(mode, clock=True)
    for driver in (plain, counted):
        driver.call("mixture", 3)
    _, host, executed = warm_cost(plain, 10)
    for fuel in (2**31 - 1, 17, 1):
        assert warm_cost(counted, 10, fuel)[:2] == (3 + 15 * 10, host)
    assert (counted["code_bytes"], counted["guest_bytes"]) == (plain["code_bytes"], plain["guest_bytes"])

    # What else Unicorn sees is tk_run's own start and end, and the readings of the clock.
    _, more_host, more_executed = warm_cost(plain, 30)
    assert more_host > 2 * host
    assert executed > host
    if mode != "baseline":  # There, each svc whose condition fails takes the engine, and so two readings.
        assert executed - host < 400
        assert more_executed - executed == more_host - host


@pytest.mark.parametrize("name", ["threaded.c", "callbacks.c", "exceptions.c"])
def test_indirect_branches_cost_under_two_and_all_modes_agree(guests, name):
    guest = guests(name)
    native = run_native(guest, 60, counting=True)
    for mode in MODES:
        m3 = started(guest, mode, 64 << 10, fuel=True, clock=mode == "full")
        assert differences(guest, run_translated(Process(guest, 60), m3).outcome, native) == []
    cold = m3.statistics()
    run_translated(Process(guest, 60), m3)
    guest_count, host_count = (m3.statistics()[key] - cold[key] for key in ("guest_instructions", "host_instructions"))
    print(name, host_count / guest_count)
    assert 1 < host_count / guest_count < 2
    assert cold["code_bytes"] < 1.5 * cold["guest_bytes"]


def test_fuel_stops_the_guest_within_a_stretch_of_its_end(pieces):
    driver = pieces()
    thread = driver.thread("mixture", 50)
    assert thread.run(fuel=0) == "fuel"
    assert driver["guest_instructions"] == 0
    assert thread.run(fuel=100) == "fuel"
    assert 100 <= driver["guest_instructions"] < 103
