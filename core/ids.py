"""Public ids: a prefix, the time, then randomness. They sort by age and cannot be guessed."""

import secrets
import time

from django.utils.deconstruct import deconstructible

_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_RANDOM_BITS = 65
_LENGTH = 24


@deconstructible
class NewId:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix

    def __call__(self) -> str:
        number = time.time_ns() // 1000 << _RANDOM_BITS | secrets.randbits(_RANDOM_BITS)
        digits = (_DIGITS[number >> 5 * place & 31] for place in reversed(range(_LENGTH)))
        return f"{self.prefix}_{''.join(digits)}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NewId) and other.prefix == self.prefix

    def __hash__(self) -> int:
        return hash(self.prefix)
