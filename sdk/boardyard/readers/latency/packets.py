"""Numbering ping's packets through a whole file, though its own numbers wrap at 65,536 and restart with each ping."""

import math
from array import array

_WRAP = 1 << 16
_LATEST = 4096
"""How many packets a reply may come after. A longer step back is a step forward, over an outage."""


class Packets:
    def __init__(self) -> None:
        self.numbers, self.latencies, self.stamps = array("q"), array("d"), array("d")
        """Of each packet that was answered, in the order of the replies. A stamp may be NaN."""
        self.sent = self.duplicates = self.late = 0
        self.begin(None)

    def begin(self, first: int | None) -> None:
        """Another ping starts, whose first sequence number is `first`, if that is known."""
        self._base = self.sent
        self._next = first
        """The sequence number of packet number `sent`."""
        self._answered: set[int] = set()

    def end(self, transmitted: int) -> None:
        self.sent = max(self.sent, self._base + transmitted)
        self.begin(None)

    def mention(self, sequence: int | None) -> int:
        """The packet's number. Without a sequence number it is the next."""
        if sequence is None and self._next is not None:
            return self.sent  # an error message among numbered packets, which has a line of its own
        if sequence is None or self._next is None:
            step = 0
        else:
            step = (sequence - self._next + _LATEST) % _WRAP - _LATEST
            step = max(step, self._base - self.sent) if self.sent > self._base else max(step, 0)
        number = self.sent + step
        if step >= 0:
            self.sent, self._next = number + 1, None if sequence is None else sequence + 1
        return number

    def reply(self, sequence: int | None, latency: float, stamp: float | None, *, duplicate: bool) -> None:
        if not duplicate and self._restarts(sequence):
            self.begin(None)
        number = self.mention(sequence)
        if duplicate or number in self._answered:
            self.duplicates += 1
            return
        self._answered.add(number)
        if len(self._answered) > 4 * _LATEST:
            self._answered = {one for one in self._answered if one >= self.sent - _LATEST}
        late = number < self.sent - 1
        self.late += late
        self.numbers.append(number)
        self.latencies.append(latency)
        self.stamps.append(math.nan if stamp is None or late else stamp)

    def _restarts(self, sequence: int | None) -> bool:
        """As in the replies of `ping -c 1` in a loop, without the lines around them."""
        if self._next is None or sequence is None or sequence > 1:
            return self._next is not None and sequence is None
        step = (sequence - self._next + _LATEST) % _WRAP - _LATEST
        return step > _LATEST or self.sent + step in self._answered
