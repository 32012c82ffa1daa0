"""A full cache, and the return addresses that outlive it."""

import pytest

from transkernel.m3_translator import CACHE
from transkernel.machine import PC
from transkernel.process import Process, differences, run_native
from transkernel.translated import run_translated, started

from .driver import SMALLEST


@pytest.mark.parametrize("mode", ["baseline", "registers", "full"])
@pytest.mark.parametrize("fuel", [False, True])
def test_recursion_and_long_jumps_outlast_flushes(guests, mode, fuel):
    guest = guests("deep.c")
    result = run_translated(Process(guest, 60), started(guest, mode, SMALLEST, fuel=fuel, clock=False))
    assert result.fallback is None
    assert differences(guest, result.outcome, run_native(guest, 60, counting=True)) == []
    assert result.statistics["flushes"] >= 2
    assert result.statistics["cache_bytes"] <= SMALLEST
    assert (result.statistics["pins"] > 0) == (mode == "full")


def test_a_flush_changes_no_data_that_looks_like_a_return_address(pieces):
    driver = pieces()
    scout = driver.thread("nest", 2, 0)
    assert scout.run() == "unsupported"
    return_address = scout.stack[1]
    assert driver.m3.call("tk_guest_address", return_address) == driver.symbols["nest_goes_on"] != return_address

    thread = driver.thread("nest", 1000, return_address)
    assert thread.run() == "unsupported"
    before = thread.registers, thread.stack
    driver.m3.flush()
    assert (thread.registers, thread.stack) == before
    assert driver["pins"] == 1
    thread.skip()
    assert thread.finish() == 1000 * return_address % 2**32


def test_a_sleeping_context_outlasts_the_flushes_of_another(pieces):
    driver = pieces(cache=SMALLEST)
    sleeper = driver.thread("nest", 5, 7, number=1)
    assert sleeper.run() == "unsupported"
    paused = driver.thread("mixture", 20, 1, number=2)
    assert paused.run(fuel=100) == "fuel"
    for _ in range(3):
        driver.m3.flush()
        assert driver.call("table_of_offsets", 1) == 11
        driver.call("mixture", 20, 1)
    expected = driver.thread("mixture", 20, 1)
    expected.finish()
    sleeper.skip()
    assert sleeper.finish() == 35
    paused.finish()
    assert paused.registers[1] == expected.registers[1]


def test_pins_go_when_nothing_holds_them(pieces):
    driver = pieces()
    empty = driver["cache_bytes"]
    thread = driver.thread("nest", 3, 0)
    thread.run()
    driver.m3.flush()
    assert driver["cache_bytes"] > empty
    driver.m3.fall_back()
    driver.m3.flush()
    assert driver["cache_bytes"] == empty


@pytest.mark.parametrize("flush", [False, True])
def test_a_fallback_rewrites_the_stacks_of_all_contexts(pieces, flush):
    driver = pieces()
    threads = [driver.thread("nest", 3, CACHE + 1 + 2 * number, number=number) for number in range(2)]
    assert [thread.run() for thread in threads] == ["unsupported"] * 2
    if flush:
        driver.m3.flush()
    driver.m3.fall_back()
    inner, outer = driver.symbols["nest_goes_on"], driver.symbols["done"]
    for number, thread in enumerate(threads):
        word = CACHE + 1 + 2 * number  # In the cache, and odd, but no return address.
        assert thread.stack == [word, inner, word, inner, word, outer]
        thread.skip()
        assert thread.finish() == 3 * word % 2**32


def test_too_many_return_addresses_stop_the_guest_with_its_state_exact(pieces):
    driver = pieces(cache=SMALLEST, fuel=False)
    thread = driver.thread("chain")
    assert thread.run() == "no_room"
    driver.m3.fall_back()
    start = driver.symbols["chain"]
    returns = thread.stack[1::2][::-1]
    assert len(returns) > 50
    assert returns == [driver.symbols["done"], *(start + 12 * level + 8 for level in range(len(returns) - 1))]
    assert (thread.registers[PC] - start) // 12 in (len(returns) - 1, len(returns))


@pytest.mark.parametrize("name", ["coroutine.c", "millions.c"])
def test_a_fallback_rewrites_a_coroutines_stacks_and_no_ordinary_numbers(guests, name):
    guest = guests(name)
    cold = [function.address for function in guest.functions if function.name == "cold"]
    result = run_translated(Process(guest, 60), started(guest, "full", SMALLEST, cold=cold, fuel=True, clock=False))
    assert "cold" in result.fallback
    assert differences(guest, result.outcome, run_native(guest, 60, counting=False)) == []
