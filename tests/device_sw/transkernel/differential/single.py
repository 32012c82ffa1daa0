"""Cases of one instruction, with operands steered so that its addresses, SP and the PC stay where memory is."""

import functools
from random import Random

import numpy as np

from transkernel.machine import PC, SP

from . import encodings
from .cases import (
    APSR,
    CODE,
    PAD_COUNT,
    PAD_SIZE,
    PADS,
    SPARE_STACK,
    TEXT,
    TEXT_SIZE,
    THUMB_PAD,
    WINDOWS,
    Case,
    Words,
    branch,
    generator,
    operands,
    random_states,
)
from .patterns import READ, WRITTEN, Access, Encoding
from .reference import Reference

_FLAG_KILLERS = ([], [], [0xE328F000], [0xE35D0000], [0xE31D0001], [0xE31D0102])  # msr, cmp, and tst without and with C


class Singles:
    def __init__(self, reference: Reference, below_stack: int) -> None:
        self._reference, self._below = reference, below_stack

    def draw(self, encoding: Encoding, chance: Random, sets: int) -> Case:
        """Mostly a word that some set executes. Some words, like `clz sp, r0`, can never leave a usable state."""
        while True:
            fixed = {"i": chance.randrange(-1500, 1500) & 0xFFFFFF} if encoding is encodings.BRANCH else {}
            if encoding.name.startswith("jump-"):
                fixed = {"d": PC, "S": 0}
                if "k" in encoding.places and chance.random() < 0.2:
                    fixed |= {"k": 4, "i": TEXT >> 24}
            word = encoding.draw(chance, fixed=fixed)
            case = None if word is None else self.of(encoding, word, chance, sets)
            if case and (_passes(case.subjects[0] >> 28, case.states[:, APSR]).any() or chance.random() < 0.3):
                return case

    def of(self, encoding: Encoding, word: int, chance: Random, sets: int) -> Case | None:
        """None if no operands were found. Where only those that fail the condition were, they are used."""
        fields = vars(encoding.fields(word))
        access = encoding.access(encoding.fields(word)) if encoding.access else None
        written = set(access.loads) if access else {fields[letter] for letter in WRITTEN if letter in fields}
        jumps = PC in written or encoding in (encodings.BRANCH, encodings.EXCHANGE)
        far_stack = access.base == SP and access.constant > 64 if access else SP in written and chance.random() < 0.3
        window = 0x4000 if far_stack else 0x400
        sets = min(sets, 32) if far_stack else sets

        before, after = _surroundings(encoding, word, written, chance)
        start = CODE + 4 * chance.randrange(256)
        body = [*before, word, *after]
        body.append(branch(start + 4 * len(body), PADS))
        text = _landings().copy() if jumps else operands(chance, TEXT_SIZE // 4)
        text[(start - TEXT) // 4 :][: len(body)] = body
        memory = operands(chance, sets * window // 4).view(np.uint8)
        states = random_states(chance, sets)
        case = Case(encoding.name, text, start, len(body), states, window, memory, np.arange(sets), [word])
        states[:, PC] = start
        states[:, SP] = self._stacks(case, chance)

        address = start + 4 * len(before)
        if access:
            valid = self._aim(case, access, address, chance)
            case.writes_text = access.base == PC and not access.loads
        elif encoding is encodings.BRANCH:
            target = address + 8 + ((fields["i"] ^ 0x800000) - 0x800000) * 4
            valid = _lands(case, np.full(sets, target & 0xFFFFFFFF))
        elif encoding is encodings.EXCHANGE:
            if fields["m"] < PC and fields["m"] != SP:
                states[:, fields["m"]] = _targets(case, chance)
            valid = np.full(sets, True) if fields["m"] == PC else _lands(case, states[:, fields["m"]])
        elif written & {SP, PC}:
            _steer(case, fields, address, _targets(case, chance) if jumps else self._stacks(case, chance), chance)
            valid = _lands(case, self._destinations(case, encoding, address)) if jumps else np.full(sets, True)
        else:
            return case
        case.keep(valid | ~_passes(word >> 28, states[:, APSR]))
        if len(case.states) and (SP in written or (access and SP in (access.base, fields.get("d")))):
            case.keep(self._holds_stack(case, self._reference.run(case).states[:, SP]))
        return case if len(case.states) else None

    def _stacks(self, case: Case, chance: Random) -> Words:
        steps = generator(chance).integers(0, 64, len(case.states))
        return (case.window_starts + case.window // 2 + 4 * steps).astype(np.uint32)

    def _holds_stack(self, case: Case, stacks: Words) -> np.ndarray:
        offsets = stacks - case.window_starts
        spare = (stacks > WINDOWS - SPARE_STACK // 2) & (stacks <= WINDOWS)
        return (stacks % 4 == 0) & (spare | (offsets >= self._below) & (offsets <= case.window))

    def _aim(self, case: Case, access: Access, address: int, chance: Random) -> np.ndarray:
        """Solves for the base or the index, plants what SP and the PC will load, and says which sets are valid."""
        states, random = case.states, generator(chance)
        count = len(states)
        wanted = (case.window_starts + random.integers(0, case.window - 64, count) & -access.alignment).astype("u4")
        sign = np.uint32(1 if access.add else 0xFFFFFFFF) * np.uint32(access.before)

        def reached() -> Words:
            base = np.full(count, address + 8, np.uint32) if access.base == PC else states[:, access.base]
            if access.index is None:
                return base + sign * np.full(count, access.constant, np.uint32)
            return base + sign * _shift(states[:, access.index], *access.shift, states[:, APSR] >> 29 & 1)

        if access.base not in (SP, PC):
            for _ in range(33 if access.index == access.base else 1):  # Each round gets at least a bit more right.
                states[:, access.base] += wanted - reached()
            if access.index == access.base and access.shift == (0, 0) and sign == 1:
                states[:, access.base] = wanted // 2 | random.integers(0, 2, count, np.uint32) << 31
        elif access.index not in (None, SP):
            base = np.uint32(address + 8) if access.base == PC else states[:, SP]
            distance = (wanted - base) * np.uint32(1 if access.add else 0xFFFFFFFF)
            states[:, access.index] = _unshift(distance if access.before else distance & ~np.uint32(3), *access.shift)

        at = reached().astype(np.int64)
        offsets, stacks = at - case.window_starts, states[:, SP].astype(np.int64)
        valid = (offsets >= 0) & (offsets + access.size <= case.window)
        if access.loads or access.base != SP:  # Under SP, only a store that the translator can see coming is safe.
            valid &= (at >= stacks) | (at + access.size <= stacks - self._below)
        literal = access.base == PC and access.index is None
        if literal:
            in_code = case.start - access.size < at[0] < case.start + 4 * case.length
            valid[:] = not in_code or (bool(access.loads) and not {SP, PC} & set(access.loads))
        valid &= at % access.alignment == 0
        for position, register in enumerate(access.loads):
            if register in (SP, PC) and access.size >= 4 and valid.any():
                values = _targets(case, chance) if register == PC else self._stacks(case, chance)
                if literal:
                    value = values[:1] if register == PC else np.array([WINDOWS - 64], np.uint32)
                    case.text.view(np.uint8)[at[0] - TEXT + 4 * position :][:4] = value.view(np.uint8)
                    valid &= value[0] != at[0]
                else:
                    places = at[valid, None] - WINDOWS + 4 * position + np.arange(4)
                    case.memory[places] = values[valid].view(np.uint8).reshape(-1, 4)
        return valid

    def _destinations(self, case: Case, encoding: Encoding, address: int) -> Words:
        """Where each set would jump: the reference runs the instruction with r0 for the PC."""
        index = (address - TEXT) // 4
        kept = case.text[index : index + 2].copy()
        case.text[index : index + 2] = encoding.replace(int(kept[0]), "d", 0), branch(address + 4, PADS)
        found = self._reference.run(case).states[:, 0]
        case.text[index : index + 2] = kept
        return found


def _surroundings(encoding: Encoding, word: int, written: set[int], chance: Random) -> tuple[list[int], list[int]]:
    """What an instruction needs around it, and what makes flags and other registers dead after it."""
    before, after, fields = [], [], encoding.fields(word)
    if encoding is encodings.STREX and chance.random() < 0.8 and fields.n != SP:
        loaded = chance.choice([number for number in range(0, 12, 2) if fields.n not in (number, number + 1)])
        before = [word & 0xF0000000 | 0x01900F9F | fields.o << 21 | fields.n << 16 | loaded << 12]
        before += [0xF57FF01F] * (chance.random() < 0.2)
    if encoding is encodings.MRS:  # An application's other bits are UNKNOWN: bfc them.
        after = [word & 0xF000F000 | clearing for clearing in (0x07CF001F, 0x07DA0A1F)]
    if chance.random() < 0.6:
        spare = [number for number in (*range(13), 14) if number not in written]
        killed = chance.sample(spare, min(len(spare), chance.choice((0, 1, 2, 5))))
        after += [0xE3A00000 | number << 12 | number for number in killed] + chance.choice(_FLAG_KILLERS)
    return before, after


@functools.cache
def _landings() -> Words:
    """Text in which each word branches to another pad than its neighbours."""
    addresses = range(TEXT, TEXT + TEXT_SIZE, 4)
    return np.array([branch(at, PADS + at // 4 % (PAD_COUNT - 1) * PAD_SIZE) for at in addresses], np.uint32)


def _targets(case: Case, chance: Random) -> Words:
    """A few, as each costs a translation: pads, one of them Thumb, and words of the text."""
    near = [case.start + 4 * (case.length + chance.randrange(16)), TEXT + 4 * chance.randrange(64)]
    places = [*near, PADS + PAD_SIZE, PADS + PAD_SIZE * chance.randrange(PAD_COUNT - 1), THUMB_PAD]
    return generator(chance).choice(np.array(places, np.uint32), len(case.states))


def _lands(case: Case, targets: np.ndarray) -> np.ndarray:
    in_text = (targets >= TEXT) & (targets < TEXT + TEXT_SIZE) & (targets % 4 == 0)
    at_start = targets == case.start
    at_pad = (targets >= PADS) & (targets < THUMB_PAD - 1) & (targets % PAD_SIZE == 0)
    return in_text & ~at_start | at_pad | (targets == THUMB_PAD)


def _steer(case: Case, fields: dict[str, int], address: int, wanted: Words, chance: Random) -> None:
    """Gives one source a value that may lead to the wanted result, and the others values that change little."""
    states, random = case.states, generator(chance)
    sources = sorted({fields[letter] for letter in READ + "dh" if letter in fields} - {SP, PC})
    if not sources:
        return
    count = len(states)
    constant = _shift(np.full(count, fields.get("i", 0), np.uint32), 3, 2 * fields.get("k", 0) % 32 or 32, 0)
    special = [states[:, SP] if number == SP else np.full(count, address + 8, np.uint32) for number in (SP, PC)]
    others = [each for number, each in zip((SP, PC), special, strict=True) if number in fields.values()]
    values = [wanted, wanted, ~wanted, wanted >> 1]
    for other in [*others, constant]:
        values += [wanted - other, other - wanted, wanted + other, wanted ^ other]
    if "y" in fields and "i" in fields:
        values += [_unshift(value, fields["y"], fields["i"]) for value in values]
    states[:, sources] = random.choice(np.array([0, 0, 0, 1, 4, 0xFFFFFFFF], np.uint32), (count, len(sources)))
    rows = np.arange(count)
    states[rows, random.choice(sources, count)] = np.array(values)[random.integers(0, len(values), count), rows]


def _shift(values: Words, kind: int, amount: int, carry: Words | int) -> Words:
    """As A32 encodes it: lsl, lsr, asr and ror, where 0 may stand for 32 or for rrx."""
    if kind == 0:
        return values << amount
    if kind == 3:
        return values >> amount | values << 32 - amount if amount else values >> 1 | carry << 31
    return values >> (amount or 32) if kind == 1 else (values.view(np.int32) >> (amount or 31)).view(np.uint32)


def _unshift(values: Words, kind: int, amount: int) -> Words:
    """What that shift would turn into `values`, if it can."""
    if kind == 0:
        return (values.view(np.int32) >> amount).view(np.uint32)
    return _shift(values, 3, 32 - (amount or 1), 0) if kind == 3 else values << amount


def _passes(condition: int, status: Words) -> np.ndarray:
    n, z, c, v = (status >> bit & 1 == 1 for bit in (31, 30, 29, 28))
    if condition >= 14:
        return np.full(len(status), True)
    return (z, c, n, v, c & ~z, n == v, ~z & (n == v))[condition >> 1] ^ bool(condition & 1)
