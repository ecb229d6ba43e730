"""Writes what a command has made: a file, bytes on standard output, or a report's outline."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from django.core.management.base import OutputWrapper
from pydantic import BaseModel


def write_file(pieces: Iterable[bytes], path: Path) -> None:
    """Write a file whole or not at all, so that a failed export cannot pass for a short one."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            file.writelines(pieces)
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(pieces)
        partial.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_out(pieces: Iterable[bytes], stdout: OutputWrapper) -> None:
    """Write bytes, whatever the locale. A reader that stops early, such as `head`, is no error."""
    binary = getattr(stdout, "buffer", None)
    if binary is None:
        for piece in pieces:
            stdout.write(piece.decode(), ending="")
        return
    try:
        binary.writelines(pieces)
        binary.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def outline(report: BaseModel, *, without: set[str]) -> str:
    """Render a report as indented text, with the same names and order as its JSON."""

    def pruned(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: pruned(each) for name, each in value.items() if name not in without}
        return [*map(pruned, value)] if isinstance(value, list) else value

    return yaml.safe_dump(
        pruned(report.model_dump(mode="json")), sort_keys=False, allow_unicode=True
    )
