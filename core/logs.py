"""Format log lines as JSON, naming cases and jobs by id and quoting nothing that a person sent."""

import json
import logging
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from types import MappingProxyType

_about: ContextVar[Mapping[str, object]] = ContextVar("about", default=MappingProxyType({}))


@contextmanager
def about(**facts: object) -> Iterator[None]:
    """Add these facts to every line that is logged inside the block."""
    token = _about.set({**_about.get(), **facts})
    try:
        yield
    finally:
        _about.reset(token)


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_about.get(),
            **getattr(record, "facts", {}),
        }
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            line["message"] = f"/{match.route} failed."  # a path can hold a link's secret
            if str(match.kwargs.get("id")).startswith("rf_"):
                line["case"] = match.kwargs["id"]
        elif record.name == "django.request":
            line["message"] = "A request failed before it had a route."
        if record.exc_info and (error := record.exc_info[1]):
            line["error"] = _describe(error)
        return json.dumps(line, default=str)


def _describe(error: BaseException) -> str:
    """Format a traceback with the message's first line only, since the rest can quote values."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    first = str(error).partition("\n")[0][:300]
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}: {first}"


def to_standard_error() -> None:
    """Log as JSON, in a process that does not load Django's settings."""
    handler = logging.StreamHandler()
    handler.setFormatter(Json())
    logging.basicConfig(handlers=[handler])
