"""Count the reads made of a gateway that limits them by the month."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Meter:
    reads: int = 0


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def meter_reads() -> Iterator[Meter]:
    """Count the reads that this thread makes inside the block."""
    meter = Meter()
    token = _meter.set(meter)
    try:
        yield meter
    finally:
        _meter.reset(token)


def count_read() -> None:
    if meter := _meter.get():
        meter.reads += 1
