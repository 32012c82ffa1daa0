"""Random programs: instructions of every class, in branches, loops, calls and jump tables. Each ends, on any operands.

They keep the rules that compiled code keeps: nothing under SP is read, and a return address is only saved, restored or
returned to, but at the entry of a function.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

import numpy as np

from transkernel.machine import LR, PC, SP

from . import encodings
from .cases import CODE, NOP, PADS, TEXT, TEXT_SIZE, Case, branch, move_wide, operands, random_states
from .patterns import ALWAYS
from .straight import DATA_SIZE, MIDDLE, Straight

_WINDOW, _FUNCTIONS, _ARGUMENTS = 2048, 4, 64
_PUSH, _POP, _MOV, _BX = 0xE92D0000, 0xE8BD0000, 0xE1A00000, 0xE12FFF10


def draw(kind: str, chance: Random, sets: int) -> Case:
    """A `block` is straight-line code, and a `program` has control flow."""
    writer = _Writer(chance)
    if kind == "block":
        writer.instructions(chance.randint(2, 100))
    else:
        for _ in range(chance.randint(2, 6)):
            writer.statement()
    writer.refer(lambda: branch(writer.here, PADS))
    writer.functions()
    words = writer.resolved()
    text = operands(chance, TEXT_SIZE // 4)
    first = (writer.start - TEXT) // 4
    text[first : first + len(words)] = words
    memory, states = operands(chance, sets * _WINDOW // 4).view(np.uint8), random_states(chance, sets)
    case = Case(kind, text, writer.start, len(words), states, _WINDOW, memory, np.arange(sets), writer.subjects)
    case.stack_start, case.removable = DATA_SIZE, [first + index for index in writer.removable]
    case.data = {first + index for index in writer.data}
    states[:, writer.base] = case.window_starts + MIDDLE
    states[:, SP] = case.window_starts + _WINDOW - _ARGUMENTS - 4 * (np.arange(sets) % 2)
    states[:, PC] = writer.start
    return case


class _Label:
    address: int


def _when(condition: int, word: int) -> int:
    return condition << 28 | word & 0x0FFFFFFF


class _Writer(Straight):
    def __init__(self, chance: Random) -> None:
        super().__init__(chance, _ARGUMENTS)
        self.start = self.here = CODE + 4 * chance.randrange(256)
        self.data: set[int] = set()
        self._references: dict[int, Callable[[], int]] = {}
        self._entries = [_Label() for _ in range(_FUNCTIONS)]
        self._called: set[int] = set()
        self._first_callee, self._depth, self._counters = 0, 0, 0
        self._returns: list[int] = []

    def refer(self, word: Callable[[], int]) -> None:
        """A word that waits for labels. It may read `here`."""
        self._references[len(self.words)] = word
        self.emit(0)

    def resolved(self) -> list[int]:
        for index, word in self._references.items():
            self.here = self.start + 4 * index
            self.words[index] = word()
        return self.words

    def statement(self) -> None:
        self.instructions(self.chance.randint(0, 6))
        choices = [self._literal]
        if self._depth < 2 and len(self.words) < 600:
            choices += [self._if, self._if, self._loop, self._switch]
        if self._first_callee < _FUNCTIONS and self._counters.bit_count() < 1 + (self._first_callee == 0):
            choices += [self._call] * 3
        if self._returns:
            choices.append(self._early_return)
        self.chance.choice(choices)()

    def functions(self) -> None:
        """Each calls only later ones."""
        for number, entry in enumerate(self._entries):
            if number in self._called:
                self._place(entry)
                self._first_callee, self.lr_is_data = number + 1, False
                self._function(entry)

    def _function(self, entry: _Label) -> None:
        chance, kind = self.chance, self.chance.random()
        if chance.random() < 0.1:  # _RET_IP_
            self.emit(_MOV | self.register() << 12 | LR)
        saved = sum(1 << number for number in set(chance.choices(range(13), k=chance.randint(0, 8))) - {self.base})
        if kind < 0.25:  # a leaf
            self.frame, self.kept, self._first_callee = 0, self.kept | {LR}, _FUNCTIONS
            self._returns = [chance.choice((_BX | LR, _MOV | PC << 12 | LR))]
        elif kind < 0.35 and self.base < 11:  # a frame of the old APCS
            self.emit(_MOV | 12 << 12 | SP, _PUSH | 0xD800)
            self.frame, self._returns = 0, [0xE89DA800]
        else:
            local = 4 * chance.choice((0, 0, 1, 3))
            self.emit(_PUSH | saved | 1 << LR if saved else 0xE52DE004)
            self.emit(*[0xE52D0004 | self.register() << 12 for _ in range(local // 4)])
            self.frame = local + 4 * saved.bit_count()
            by_pc = [_POP | saved | 1 << PC if saved else 0xE49DF004]
            self._returns = [0xE28DD000 | local] * bool(local) + (
                by_pc if kind < 0.8 else [_POP | saved | 1 << LR, _BX | LR]
            )
        for _ in range(chance.randint(1, 2)):
            self.statement()
        self.instructions(chance.randint(0, 4))
        self.emit(*self._returns[:-1])
        if self._returns[-1] == _BX | LR and self._first_callee < _FUNCTIONS and chance.random() < 0.6:
            self._branch(self._callee())
        else:
            self.emit(self._returns[-1])
        self.kept -= {LR}

    def _early_return(self) -> None:
        condition = self._condition()
        self.emit(*[_when(condition, word) for word in self._returns])

    def _if(self) -> None:
        otherwise, end = _Label(), _Label()
        self._branch(otherwise, self._condition())
        self._body()
        if has_else := self.chance.random() < 0.4:
            self._branch(end)
        self._place(otherwise)
        if has_else:
            self._body()
        self._place(end)

    def _loop(self) -> None:
        counter, top = self.register(), _Label()
        self.emit(0xE2000003 | self.register() << 16 | counter << 12)  # and counter, any, #3
        self._place(top)
        with self._counting(counter):
            self._body()
        self.emit(0xE2500001 | counter << 16 | counter << 12)  # subs counter, #1
        self._branch(top, self.chance.choice((5, 10, 12)))

    def _call(self) -> None:
        chance, callee, back = self.chance, self._callee(), _Label()
        condition = self._condition() if chance.random() < 0.2 else ALWAYS
        self.emit(*[_PUSH | self._counters] * bool(self._counters))
        kind, target = chance.random(), self.register()
        if kind < 0.6:
            self._branch(callee, condition, link=True)
        elif kind < 0.97:
            self._address(target, callee, ALWAYS)
            for _ in range(chance.choice((0, 1, 2))):
                self._address(target, self._callee(), chance.randrange(14))
            if kind < 0.94:
                self.emit(_when(condition, 0xE12FFF30 | target))
            else:
                self.emit(_when(condition, _MOV | LR << 12 | PC), _when(condition, _BX | target))
        else:  # adr lr, with a gap
            self.emit(0xE28FE004)
            self._branch(callee)
            self._word(lambda: 0xE7F000F0)
        self._place(back)
        self.emit(*[_POP | self._counters] * bool(self._counters))
        self.lr_is_data = False

    def _switch(self) -> None:
        chance, index = self.chance, self.register()
        kind, count = chance.randrange(5), chance.randint(2, 5)
        bodies, table, end = [_Label() for _ in range(chance.randint(2, 3))], _Label(), _Label()
        self.emit(0xE2000000 | self.register() << 16 | index << 12 | (3 if kind == 4 else 7))
        targets = chance.choices([*bodies, end], k=4 if kind == 4 else count)
        base, entry = chance.sample([number for number in self.free() if number != index], 2)
        if kind == 4:  # assembly, with no bound that a translator could see
            self.emit(0xE08FF100 | index, NOP)  # add pc, pc, index, lsl #2
        else:
            self.emit(0xE3500000 | index << 16 | count - 1)
        if kind < 2:  # GCC: ldrls pc, [pc, index, lsl #2], or addls pc, pc, index, lsl #2
            self.emit((0x979FF100, 0x908FF100)[kind] | index)
            self._branch(bodies[0])
        elif kind < 4:  # Clang: bhi, adr, and then ldr pc; or ldr and add pc
            self._branch(bodies[0], 8)
            self.emit(0xE28F0000 | base << 12 | 4 * (kind - 2))
            self.emit(0xE7900100 | base << 16 | (PC if kind == 2 else entry) << 12 | index)
            self.emit(*[0xE080F000 | base << 16 | entry] * (kind == 3))
        self._place(table)
        for target in targets:
            if kind in (1, 4):
                self._branch(target)
            else:
                self._word(lambda target=target: target.address - table.address * (kind == 3) & 0xFFFFFFFF)
        for body in bodies:
            self._place(body)
            self._body()
            if chance.random() < 0.7:
                self._branch(end)
        self._place(end)

    def _literal(self) -> None:
        value, end = int(operands(self.chance, 1)[0]), _Label()
        self.emit(_when(self.chance.choice((ALWAYS, self.chance.randrange(14))), 0xE59F0000 | self.register() << 12))
        self._branch(end)
        self._word(lambda: value)
        self._place(end)

    def _body(self) -> None:
        """It leaves LR as usable as it found it, so that paths can join."""
        lr_was_data = self.lr_is_data
        self._depth += 1
        if self.chance.random() < 0.5:
            self.statement()
        self.instructions(self.chance.randint(1, 5))
        self._depth -= 1
        if lr_was_data and not self.lr_is_data:
            self.emit(_MOV | LR << 12 | self.register())
        self.lr_is_data = lr_was_data

    @contextmanager
    def _counting(self, counter: int) -> Iterator[None]:
        self.kept, self._counters = self.kept | {counter}, self._counters | 1 << counter
        yield
        self.kept, self._counters = self.kept - {counter}, self._counters & ~(1 << counter)

    def _condition(self) -> int:
        if self.chance.random() < 0.6:
            name = self.chance.choice(("compare-immediate", "compare-plain"))
            self.instruction(encodings.ENCODINGS[name], ALWAYS)
        return self.chance.randrange(14)

    def _callee(self) -> _Label:
        number = self.chance.randrange(self._first_callee, _FUNCTIONS)
        self._called.add(number)
        return self._entries[number]

    def _address(self, register: int, label: _Label, condition: int) -> None:
        self.refer(lambda: move_wide(register, label.address, condition)[0])
        self.refer(lambda: move_wide(register, label.address, condition)[1])

    def _branch(self, label: _Label, condition: int = ALWAYS, *, link: bool = False) -> None:
        self.refer(lambda: branch(self.here, label.address, condition, link=link))

    def _word(self, value: Callable[[], int]) -> None:
        self.data.add(len(self.words))
        self.refer(value)

    def _place(self, label: _Label) -> None:
        label.address = self.start + 4 * len(self.words)
