from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    pieces: Iterable[bytes]
