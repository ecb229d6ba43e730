"""Define the types for reading replies, in which nearly anything may be null."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field

from connectors.http import NullsLeftOut

TICKET_ID = r"[0-9]{1,20}"

Id = Annotated[str, Field(pattern=r"^[\w-]+$", max_length=64)]  # {1,64} compiles to megabytes
Moment = Annotated[datetime, AfterValidator(lambda at: at if at.tzinfo else at.replace(tzinfo=UTC))]


class Object(NullsLeftOut):
    """Reads a help desk's record, whose ids may be numbers or text."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


def as_text(fields: Mapping[str, Any]) -> dict[str, str]:
    """Return the filled-in custom fields as text. Several choices become a list with commas."""
    return {
        name: ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in fields.items()
        if value not in (None, "", [])
    }
