"""Read YAML into plain values, with the line of every key and a bound on its size and depth.

The values are built from the parser's events, since PyYAML's own loaders let a repeated key win in
silence, read `010` as eight, and follow aliases without limit.
"""

from collections.abc import Sized
from pathlib import Path
from typing import Any

import yaml

from core.errors import Invalid

MAX_FILE_BYTES = 100_000

KeyPath = tuple[str | int, ...]


class MalformedYaml(Invalid):
    """The text breaks the syntax of YAML."""


class YamlLoader:
    """Loads one document as text, lists and dicts, whatever tags it has.

    A subclass can give scalars a type, refuse more, or count the size in another unit.
    """

    max_depth = 20
    max_size, size_unit = 200_000, "characters"

    def __init__(self, source: str | bytes) -> None:
        self._source = source
        self._events = yaml.parse(source, Loader=yaml.SafeLoader)
        self._anchors: dict[str | None, tuple[object, int]] = {}
        self._lines: dict[KeyPath, int] = {}
        self._line, self._size = 1, 0

    def load(self) -> object:
        """Return the document's value, or None if the text holds no document."""
        self._next()
        if isinstance(self._next(), yaml.StreamEndEvent):
            return None
        value = self._value(self._next(), ())
        self._next()
        if not isinstance(self._next(), yaml.StreamEndEvent):
            raise self.error((), "A second document starts here. Keep to one in a file.")
        return value

    def error(self, path: KeyPath, advice: str) -> Invalid:
        """Make an error that names the key and the line that is being read."""
        return Invalid(_located(self._line, path, advice))

    def error_at_key(self, path: KeyPath, advice: str) -> Invalid:
        """Make an error at the key's own line, or that of the nearest key above it."""
        known = path
        while known and known not in self._lines:
            known = known[:-1]
        return Invalid(_located(self._lines.get(known, 1), path, advice))

    def scalar(self, event: yaml.ScalarEvent, path: KeyPath) -> object:
        return event.value

    def key(self, event: yaml.Event, path: KeyPath) -> str:
        if isinstance(event, yaml.ScalarEvent):
            self._anchors[event.anchor] = event.value, len(event.value)
            self._grow(len(event.value), path)
            return event.value
        if isinstance(event, yaml.AliasEvent) and isinstance(key := self._alias(event, path), str):
            return key
        advice = "This is not valid YAML for a key. Write each key as a plain word."
        raise MalformedYaml(_located(self._line, path, advice))

    def measure(self, value: object) -> int:
        """Return what a value adds to the size, apart from the values inside it."""
        return len(value) if isinstance(value, Sized) else 1

    def check(self, event: yaml.Event, path: KeyPath) -> None:
        """Refuse a value before it is built."""
        if len(path) >= self.max_depth:
            raise self.error(path, f"Nest {self.max_depth} levels deep at most.")

    def _next(self) -> yaml.Event:
        try:
            event: yaml.Event = next(self._events)
        except yaml.reader.ReaderError as error:
            if isinstance(self._source, bytes):
                raise Invalid("This is not valid YAML in UTF-8.") from None
            self._line = self._source.count("\n", 0, error.position) + 1
            advice = f"Remove the character U+{error.character:04X}, and save the file as UTF-8."
            raise self.error((), advice) from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            start = error.context_mark.line + 1 if error.context_mark else line
            where = "here" if start == line else f"from line {start} on"
            raise MalformedYaml(
                f"Line {line}: This is not valid YAML: {error.problem}. "
                f"Check the brackets, quotes and indentation (spaces, not tabs) {where}."
            ) from None
        except (ValueError, OverflowError):  # the scanner's answer to an escape such as \UFFFFFFFF
            raise self.error((), "Remove the escape or directive that follows.") from None
        if event.start_mark:
            self._line = event.start_mark.line + 1
        return event

    def _value(self, event: yaml.Event, path: KeyPath) -> object:
        self._lines.setdefault(path, self._line)
        self.check(event, path)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, path)
        before = self._size
        if isinstance(event, yaml.ScalarEvent):
            value = self.scalar(event, path)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._list(path)
        else:
            value = self._dict(path)
        self._grow(self.measure(value), path)
        self._anchors[getattr(event, "anchor", None)] = value, self._size - before
        return value

    def _grow(self, size: int, path: KeyPath) -> None:
        self._size += size
        if self._size > self.max_size:
            limit = f"{self.max_size:,} {self.size_unit}"
            raise self.error(path, f"Keep to {limit}, counting all that aliases repeat.")

    def _alias(self, event: yaml.AliasEvent, path: KeyPath) -> object:
        if event.anchor not in self._anchors:
            raise self.error(path, f"Define &{event.anchor} in full before this alias.")
        value, size = self._anchors[event.anchor]
        self._grow(size, path)
        return value

    def _list(self, path: KeyPath) -> list[object]:
        items: list[object] = []
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            items.append(self._value(event, (*path, len(items))))
        return items

    def _dict(self, path: KeyPath) -> dict[str, object]:
        entries: dict[str, object] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            key = self.key(event, path)
            below = (*path, key)
            if key in entries:
                advice = f"This duplicate key is already on line {self._lines[below]}. Keep one."
                raise self.error(below, advice)
            self._lines[below] = self._line
            entries[key] = self._value(self._next(), below)
        return entries


class BooleanYamlLoader(YamlLoader):
    """Also reads YAML's unquoted words for true, false and null. Numbers stay text."""

    def scalar(self, event: yaml.ScalarEvent, path: KeyPath) -> object:
        word = event.value.lower() if event.implicit[0] else None
        if word in ("", "~", "null"):
            return None
        return yaml.SafeLoader.bool_values.get(word or "", event.value)


def read_yaml_file(path: Path, loader: type[YamlLoader] = YamlLoader) -> Any:
    """Load a YAML or JSON file of up to `MAX_FILE_BYTES`."""
    with path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise Invalid(f"The file is over the limit of {MAX_FILE_BYTES:,} bytes.")
    return loader(data).load()


def _located(line: int, path: KeyPath, advice: str) -> str:
    key = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:64]}" for step in path)
    place = f"Line {line}, {key.removeprefix('.')}" if path else f"Line {line}"
    return f"{place}: {advice}"
