"""The host tool as its user meets it, and the firmware that it packs."""

import dataclasses
import json
import re
import struct
import subprocess

import pytest

from tests.system_packages import require
from transkernel.building import built, sources
from transkernel.command import run
from transkernel.guest import load_guest
from transkernel.package import image
from transkernel.process import differences, run_native

OUTPUT = "2262 primes below 20000; the last is 19997\n"


@pytest.fixture(scope="module")
def primes(tmp_path_factory):
    elf = tmp_path_factory.mktemp("guest") / "primes.elf"
    assert run(["cc", str(sources() / "transkernel/example/primes.c"), "-o", str(elf)]) == 0
    return elf


def compiled(folder, body):
    (folder / "a.c").write_text(f"#include <guest.h>\nint main(void) {{ {body} }}\n")
    assert run(["cc", str(folder / "a.c"), "-o", str(folder / "a.elf")]) == 0
    return str(folder / "a.elf")


def on_the_board(firmware, shift=7):
    """Its console, up to its exit."""
    command = [require("qemu"), "-M", "mps2-an385", "-nographic", "-icount", f"shift={shift},sleep=off"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "-device", f"loader,file={firmware}"], **pipes) as qemu:
        try:
            said = ""
            for line in qemu.stdout:
                said += line
                if re.search(r"@probe1:\w+ exit ", line):
                    break
            return said
        finally:
            qemu.kill()


def test_show_lists_both_sides(primes, capsys):
    assert run(["show", str(primes), "strike_out"]) == 0
    assert re.search(r"2100\w{4}  strb .*\| \w{8}  strb", capsys.readouterr().out)
    assert run(["show", str(primes), "strike"]) == 2
    assert 'did you mean "strike_out"' in capsys.readouterr().err


@pytest.mark.parametrize("mode", ["baseline", "registers", "full"])
def test_the_a32_processor_finishes_after_a_cold_function(primes, capsys, mode):
    assert run(["run", str(primes), "--mode", mode, "--cold", "report", "--fast", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["output"], report["mismatches"]) == (OUTPUT, [])
    assert "report+0x0" in report["fallback"]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("volatile double x = 1.5; return (int)(x * 4);", 6, "the same registers"),
        ("for (;;) {}", 124, "--timeout"),
        ("return *(volatile int *)0x30000000;", 124, "crashed"),
    ],
)
def test_the_exit_status(tmp_path, capsys, body, status, words):
    seconds = "0.5" if words == "--timeout" else "60"
    assert run(["run", compiled(tmp_path, body), "--fast", "--timeout", seconds]) == status
    assert words in capsys.readouterr().err


def patched(offset, word):
    return lambda elf: elf[:offset] + struct.pack("<I", word) + elf[offset + 4 :]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda elf: b"int main;", "not an ELF file"),
        (lambda elf: elf[:40], "cut short"),
        (lambda elf: elf[: len(elf) // 2], "cut short"),
        (patched(16, 0x28_0003), "dynamically linked"),
        (patched(16, 0x3E_0002), "not for 32-bit Arm"),
        (patched(24, 0x2100_0001), "Thumb"),
        (patched(36, 0x500_0400), "hard-float"),
        (patched(60, 0x1_0000), "must lie within"),
    ],
)
def test_a_file_that_cannot_run_is_refused(primes, tmp_path, capsys, change, words):
    (tmp_path / "a.elf").write_bytes(change(primes.read_bytes()))
    assert run(["run", str(tmp_path / "a.elf")]) == 2
    assert words in capsys.readouterr().err


def test_packed_firmware_counts_exactly_or_refuses(primes, tmp_path, capsys):
    assert run(["pack", str(primes), "-o", str(tmp_path / "a.elf")]) == 0
    native = int(re.search(r"([\d,]+) instructions", capsys.readouterr().out)[1].replace(",", ""))
    said, slower = on_the_board(tmp_path / "a.elf"), on_the_board(tmp_path / "a.elf", shift=9)
    assert all(part in said for part in (OUTPUT, f"metric guest_instructions {native} ", "mismatches 0 ", "exit 0 "))
    assert re.search(r"metric host_instructions \d+ ", said)[0] in slower
    assert "cannot be counted exactly" in on_the_board(tmp_path / "a.elf", shift=6)


def test_each_kind_of_difference_from_native_is_a_mismatch(primes, tmp_path):
    guest = load_guest(primes)
    true = run_native(guest, 60, counting=True)
    registers = [true.state.registers[0] ^ 256, *true.state.registers[1:]]
    state = dataclasses.replace(true.state, registers=registers, apsr=true.state.apsr ^ 1 << 31)
    memory = [*true.memory[:-1], b"\x07" + true.memory[-1][1:]]
    changes = {"output": b"x" + true.output[1:], "instructions": true.instructions + 1}
    false = dataclasses.replace(true, state=state, memory=memory, **changes)
    assert len(differences(guest, true, false)) == 5

    (tmp_path / "a.elf").write_bytes(image(built("runner.elf").read_bytes(), guest, false, "full", 1 << 16, 0))
    said = on_the_board(tmp_path / "a.elf")
    assert "metric mismatches 10 " in said  # five in each pass
    assert "exit 1 " in said
