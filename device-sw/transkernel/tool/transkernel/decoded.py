"""translator/decode.h as Python sees it. The layout is the same on a Cortex-M3 and on 64-bit hosts."""

import ctypes
from enum import IntEnum

NO_REGISTER = 16

_NUMBERS = (
    "flags_read flags_written operation group unsupported condition operand shift amount rd rd2 rn rm rs ra size width"
)
_TRUTHS = "sets_flags is_signed add before writeback unprivileged n_top m_top exchange round"


class Unsupported(IntEnum):
    NO = 0
    COPROCESSOR = 1
    SIMD = 2
    SYSTEM = 3
    THUMB = 4
    UNDEFINED = 5
    UNPREDICTABLE = 6


class Decoded(ctypes.Structure):
    """struct tk_instruction"""

    _fields_ = [
        *((name, ctypes.c_uint32) for name in ("word", "immediate")),
        *((name, ctypes.c_uint16) for name in ("list", "reads", "writes")),
        *((name, ctypes.c_uint8) for name in _NUMBERS.split()),
        *((name, ctypes.c_bool) for name in _TRUTHS.split()),
    ]
