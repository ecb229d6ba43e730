"""Read when a file was created. A copy or a restore changes this; `chown` and `mv` do not."""

import ctypes
import os
import struct
import sys

_AT_EMPTY_PATH, _STATX_BTIME = 0x1000, 0x800
_STATX_BYTES, _BTIME_OFFSET = 256, 80

_statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None


def birth_time(descriptor: int) -> str:
    """Return an open file's birth time as text, or "" where its file system keeps none."""
    if _statx is None:
        return str(getattr(os.fstat(descriptor), "st_birthtime", ""))
    reply = ctypes.create_string_buffer(_STATX_BYTES)
    failed = _statx(descriptor, b"", _AT_EMPTY_PATH, _STATX_BTIME, reply)
    if failed or not struct.unpack_from("I", reply)[0] & _STATX_BTIME:
        return ""
    seconds, nanoseconds = struct.unpack_from("qI", reply, _BTIME_OFFSET)
    return f"{seconds}.{nanoseconds:09}"
