"""Read the records that providers send, and write times as they take them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, TypeVar

from pydantic import BaseModel, model_validator

from connectors.connector import Unsupported

R = TypeVar("R")
T = TypeVar("T")


class NullsLeftOut(BaseModel):
    """Reads a record from an API to which a null and a missing field are the same."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


def convert_supported(convert: Callable[[R], T | None], records: Iterable[R]) -> tuple[T, ...]:
    """Convert each record, and leave out those that give None or raise `Unsupported`."""
    items = []
    for record in records:
        with suppress(Unsupported):  # one such record must not stop the sync
            items.append(convert(record))
    return tuple(item for item in items if item is not None)


def utc_text(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
