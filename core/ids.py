"""Make public ids of a prefix, the time and randomness, which sort by age and cannot be guessed."""

import secrets
import time
from dataclasses import dataclass

from django.utils.deconstruct import deconstructible

_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_RANDOM_BITS = 65
_LENGTH = 24


@deconstructible
@dataclass(unsafe_hash=True)
class NewId:
    prefix: str

    def __call__(self) -> str:
        number = time.time_ns() // 1000 << _RANDOM_BITS | secrets.randbits(_RANDOM_BITS)
        digits = (_DIGITS[number >> 5 * place & 31] for place in reversed(range(_LENGTH)))
        return f"{self.prefix}_{''.join(digits)}"


def new_token() -> str:
    """Make the secret part of a private link."""
    return secrets.token_hex(20)
