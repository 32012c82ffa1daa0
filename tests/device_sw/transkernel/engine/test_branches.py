"""Jump tables, and the ways that a guest leaves translated code."""

import pytest

from transkernel.errors import TranskernelError
from transkernel.m3_translator import CACHE
from transkernel.machine import PC

PROVEN = ["table_of_addresses", "table_of_branches", "table_after_adr", "table_of_offsets", "table_with_lifted_base"]
LOOKALIKES = ["table_with_other_base", "table_entered_past_its_bound", "table_with_changed_index"]


@pytest.mark.parametrize("mode", ["baseline", "registers", "full"])
def test_jump_tables(pieces, mode):
    driver = pieces(mode)
    for function in PROVEN + LOOKALIKES:
        lookups = driver["services"][1]
        assert [driver.call(function, index) for index in (0, 1, 2, 3, 2**32 - 1)] == [10, 11, 12, 99, 99], function
        if mode == "full":  # Each call's return to `done` is one.
            assert (driver["services"][1] - lookups == 5) == (function in PROVEN), function


def test_an_index_that_the_embedder_changes_is_not_taken_for_bounded(pieces):
    driver = pieces()
    thread = driver.thread("table_entered_past_its_bound", 0)
    assert thread.finish() == 10
    thread = driver.thread("table_after_adr", 0)
    assert thread.run(fuel=1) == "fuel"
    thread.set_register(0, 3)  # The word after the table is an instruction.
    assert thread.run() in ("thumb", "outside")
    assert thread.registers[PC] == driver.m3.read_word(driver.symbols["table_after_adr"] + 28)


@pytest.mark.parametrize("mode", ["baseline", "registers", "full"])
@pytest.mark.parametrize("function", ["go_to", "return_to"])
def test_targets_that_have_no_translation(pieces, mode, function):
    driver = pieces(mode)
    code = driver.symbols["load"]
    for target, cause in ((code + 1, "thumb"), (code + 2, "thumb"), (code + 3, "thumb"), (0x3000_0000, "outside")):
        thread = driver.thread(function, target)
        assert (thread.run(), thread.registers[PC]) == (cause, target)


@pytest.mark.parametrize("way", ["after_a_guest_link", "by_a_veneer", "past_an_epilogue", "after_a_call"])
def test_a_function_that_reads_its_return_address_gets_the_guests(pieces, way):
    driver, caller = pieces(), f"asks_{way}"
    assert [driver.call(caller, argument) for argument in (0, 1)] == [driver.symbols[f"{caller}_returns"]] * 2


def test_far_paths_that_come_back_do_not_have_the_function_translated_anew(pieces):
    driver = pieces(cache=1 << 20)
    assert driver.call("far_paths", 0, 0) == 400
    assert driver["guest_bytes"] < 5 * 400 * 20


def test_a_bad_access_is_reported_and_the_translator_goes_on(pieces):
    driver = pieces()
    thread = driver.thread("load", 0x3000_0000)
    assert (thread.run(), thread.registers[PC]) == ("fault", driver.symbols["load"])
    assert driver.call("table_after_adr", 1) == 11


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"memory_size": 4096}, "memory_size must be"),
        ({"memory_size": 2 << 20}, "memory_size must be"),
        ({"longest_stretch": 65}, "at most 64"),
        ({"text": []}, "no text range"),
        ({"text": [(8, 4, True)]}, "ends before it starts"),
        ({"text": [(CACHE, CACHE + 16, True)]}, "overlaps memory"),
    ],
)
def test_a_bad_configuration_is_refused(pieces, settings, message):
    with pytest.raises(TranskernelError, match=message):
        pieces().m3.start("full", **{"text": [(0x2100_0000, 0x2100_1000, True)]} | settings)
