"""The text form of an HdrHistogram, as one field of a line in its logs: base 64 of

    cookie:i32 length:i32 zlib(cookie:i32 header counts)          (big-endian)

Version 2 has its counts as ZigZag varints, where -n stands for n empty bins. Versions 0 and 1 have plain integers.
"""

import base64
import binascii
import math
import struct
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardyard.errors import InputError

type Integers = NDArray[np.int64]

LOG_VERSION = "#[Histogram log format version 1.3]"
LEGEND = '"StartTimestamp","Interval_Length","Interval_Max","Interval_Compressed_Histogram"'
LARGEST = 2**62 - 1

_OUTER = struct.Struct(">ii")
_HEADER = struct.Struct(">iiiiqqd")  # cookie, bytes of counts, index offset, digits, lowest, highest, ratio
_HEADER_0 = struct.Struct(">iiqqq")  # cookie, digits, lowest, highest, total
_WORD_BITS = 0xF0  # of a cookie; they hold the size of a count
_VERSIONS = {0x1C849309: 0, 0x1C849302: 1, 0x1C849304: 2}  # by the outer cookie. The inner one is 1 less.
_COOKIE_2 = 0x1C849314
_DOUBLES_COOKIE, _DOUBLES_PREFIX = 0x0C72124F, 16
_MOST_BYTES = 64 << 20  # The widest histogram has 6.2 million bins.


@dataclass(frozen=True)
class Histogram:
    """The bins that are not empty, in order."""

    lowest: Integers
    highest: Integers
    """A bin holds the whole numbers from `lowest` to this. HdrHistogram reports this one as a percentile."""
    counts: Integers
    ratio: float = 1.0
    """What a whole number is worth, in a `DoubleHistogram`."""


def encode(values: ArrayLike, counts: ArrayLike | None = None, digits: int = 3) -> str:
    """Whole numbers from 0 to `LARGEST`, in any order, each `counts` times or once, in version 2."""
    numbers = np.asarray(values, np.int64)
    if not 0 <= digits <= 5 or (len(numbers) and not 0 <= numbers.min() <= numbers.max() <= LARGEST):
        raise InputError(f"an HdrHistogram has 0 to 5 significant digits, and holds values from 0 to {LARGEST}")
    half = _half_bits(digits)
    shifts = np.searchsorted(1 << np.arange(half + 1, 63), numbers, "right")
    places, which = np.unique((shifts << half) + (numbers >> shifts), return_inverse=True)
    totals = np.zeros(len(places), np.int64)
    np.add.at(totals, which, 1 if counts is None else np.asarray(counts, np.int64))
    words = np.column_stack((1 - np.diff(places, prepend=-1), totals)).ravel()
    wanted = np.column_stack((words[::2] < 0, np.ones(len(places), bool))).ravel()
    payload = _varints(words[wanted] if len(places) else np.zeros(1, np.int64))
    header = _HEADER.pack(_COOKIE_2 - 1, len(payload), 0, digits, 1, max(int(numbers.max(initial=0)), 2), 1.0)
    packed = zlib.compress(header + payload)
    return base64.b64encode(_OUTER.pack(_COOKIE_2, len(packed)) + packed).decode()


def decode(text: str) -> Histogram:
    """Any version. Memory is bounded, whatever the text claims."""
    try:
        return _decode(base64.b64decode(text, validate=True))
    except InputError:
        raise
    except (binascii.Error, struct.error, zlib.error, ValueError) as error:
        raise InputError("the histogram is damaged or cut short") from error


def _decode(data: bytes) -> Histogram:
    if _OUTER.unpack_from(data)[0] == _DOUBLES_COOKIE:
        data = data[_DOUBLES_PREFIX:]
    cookie, _ = _OUTER.unpack_from(data)
    if (version := _VERSIONS.get(cookie & ~_WORD_BITS)) is None:
        raise InputError(f"the histogram starts with {cookie & 0xFFFFFFFF:#010x}, which is no known encoding")
    stream = zlib.decompressobj()
    plain = stream.decompress(data[_OUTER.size :], _MOST_BYTES)
    if not stream.eof:
        raise ValueError("the stream does not end")
    if version == 0:
        (inner, digits, lowest, _, _), ratio = _HEADER_0.unpack_from(plain), 1.0
        payload = plain[_HEADER_0.size :]
    else:
        inner, length, _, digits, lowest, _, ratio = _HEADER.unpack_from(plain)
        payload = plain[_HEADER.size : _HEADER.size + length]
    word = (inner & 0xE0) >> 4
    if not (0 <= digits <= 5 and lowest >= 1 and 0 < ratio < math.inf and (version == 2 or word in (2, 4, 8))):
        raise ValueError("the header is out of range")
    words = _from_varints(payload) if version == 2 else np.frombuffer(payload, f">i{word}").astype(np.int64)
    half, unit = _half_bits(digits), lowest.bit_length() - 1
    room, steps = (64 - half - unit) << half, np.maximum(-words, 1)
    filled = np.flatnonzero(words > 0)
    if len(filled) and steps[: filled[-1] + 1].sum(dtype=np.float64) > room:
        raise ValueError("a bin is out of range")
    places = np.cumsum(steps)[filled] - 1
    shifts = np.maximum((places >> half) - 1, 0)
    first = (places - (shifts << half)) << (shifts + unit)
    return Histogram(first, first + ((1 << (shifts + unit)) - 1), words[filled], ratio)


def _half_bits(digits: int) -> int:
    """Each doubling of the value takes 2 to this power of bins, after the first, which takes twice as many."""
    return int(2 * 10**digits - 1).bit_length() - 1


def _varints(words: Integers) -> bytes:
    zigzag = ((words << 1) ^ (words >> 63)).view(np.uint64)
    rests = zigzag[:, None] >> np.arange(0, 63, 7, dtype=np.uint64)
    used = rests > 0
    used[:, 0] = True
    septets = rests.astype(np.uint8)
    septets[:, :8] = septets[:, :8] & 0x7F | used[:, 1:] * np.uint8(0x80)
    return septets[used].tobytes()


def _from_varints(payload: bytes) -> Integers:
    data = np.frombuffer(payload, np.uint8)
    ends = np.flatnonzero(data < 0x80)
    lengths = np.diff(ends, prepend=-1)
    if lengths.sum() != len(data) or lengths.max(initial=0) > 8:
        raise ValueError("a count is cut short, or is 2**55 or more")
    zigzag = np.zeros(len(ends), np.int64)
    for back in range(lengths.max(initial=0)):
        longer = lengths > back
        zigzag[longer] = zigzag[longer] << 7 | data[ends[longer] - back] & 0x7F
    return (zigzag >> 1) ^ -(zigzag & 1)
