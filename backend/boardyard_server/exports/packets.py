"""Perfetto's packets for one track, made many at a time.

Protocol buffers merge what is concatenated and allow padded integers, so a packet is its timestamp before a fixed rest.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TracePacket, TrackEvent

from boardyard.traces.chunk import Array, Times

type Rows = NDArray[np.uint8]

_SEQUENCE = 1
_PACKET_TAG, _TIMESTAMP_TAG = Trace.PACKET_FIELD_NUMBER << 3 | 2, TracePacket.TIMESTAMP_FIELD_NUMBER << 3
_MARKS_IN_A_PIECE = 1 << 13


def single(**fields: Any) -> bytes:
    return bytes(Trace(packet=[TracePacket(trusted_packet_sequence_id=_SEQUENCE, **fields)]).SerializeToString())


def counters(track: int, times: Times, values: Array) -> bytes:
    # The value has the highest field number, so its eight bytes come last.
    rows = _rows(times, TrackEvent(type=TrackEvent.TYPE_COUNTER, track_uuid=track, double_counter_value=0))
    rows[:, -8:] = np.ascontiguousarray(values, "<f8").view(np.uint8).reshape(-1, 8)
    return rows.tobytes()


def slices(track: int, name: str, times: Times, begins: NDArray[np.bool_]) -> Iterator[bytes]:
    """At each time a slice begins, or the innermost ends."""
    for at in range(0, len(times), _MARKS_IN_A_PIECE):
        when, ends = times[at : at + _MARKS_IN_A_PIECE], ~begins[at : at + _MARKS_IN_A_PIECE]
        rows = _rows(when, TrackEvent(type=TrackEvent.TYPE_SLICE_BEGIN, track_uuid=track, name=name))
        short = _rows(when[ends], TrackEvent(type=TrackEvent.TYPE_SLICE_END, track_uuid=track))
        rows[ends, : short.shape[1]] = short
        used = np.ones(rows.shape, bool)
        used[ends, short.shape[1] :] = False
        yield rows[used].tobytes()


def _rows(times: Times, event: TrackEvent) -> Rows:
    rest = TracePacket(trusted_packet_sequence_id=_SEQUENCE, track_event=event).SerializeToString()
    stamps = _varints(times)
    head = bytes((_PACKET_TAG, *_varints(np.array([1 + stamps.shape[1] + len(rest)]))[0], _TIMESTAMP_TAG))
    template = np.frombuffer(head + bytes(stamps.shape[1]) + rest, np.uint8)
    rows = np.tile(template, (len(times), 1))
    rows[:, len(head) : len(head) + stamps.shape[1]] = stamps
    return rows


def _varints(numbers: Times) -> Rows:
    """All as wide as the largest."""
    septets = np.empty((len(numbers), max(-(-int(numbers.max(initial=0)).bit_length() // 7), 1)), np.uint8)
    for place in range(septets.shape[1]):
        septets[:, place] = (numbers >> 7 * place).astype(np.uint8) | 0x80
    septets[:, -1] &= 0x7F
    return septets
