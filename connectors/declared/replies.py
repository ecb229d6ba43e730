"""Parse JSON and XML replies, and follow paths into them. A number stays the text that came."""

import json
from typing import Any
from xml.parsers import expat

MAX_DEPTH = 50
TEXT = "#text"


def read_json(body: bytes | str) -> Any:
    """Parse JSON with its numbers as text, or raise `ValueError`."""
    try:
        return json.loads(body, parse_int=str, parse_float=str, parse_constant=str)
    except RecursionError:
        raise ValueError("It is nested too deeply.") from None


def read_xml(body: bytes | str) -> Any:
    """Parse XML by local names, or raise `ValueError`. A DOCTYPE is refused, to bar entities."""
    open_elements: list[dict[str, Any]] = [{TEXT: []}]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_DEPTH:
            raise ValueError("It is nested too deeply.")
        element: dict[str, Any] = {f"@{_local(key)}": value for key, value in attributes.items()}
        element[TEXT] = []
        open_elements[-1].setdefault(_local(name), []).append(element)
        open_elements.append(element)

    def end(name: str) -> None:
        element = open_elements.pop()
        element[TEXT] = "".join(element[TEXT]).strip()

    def refuse(*declaration: object) -> None:
        raise ValueError("It has a DOCTYPE.")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: open_elements[-1][TEXT].append(text)
    parser.StartDoctypeDeclHandler = refuse
    try:
        parser.Parse(body, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(str(error)) from None
    return open_elements[0] | {TEXT: ""}


def _local(name: str) -> str:
    return name.rpartition(" ")[2]


def find(node: Any, path: str) -> list[Any]:
    """Return all that a path leads to. A list is entered unnamed, and a number picks from it."""
    found = _spread([node])
    for step in filter(None, path.split(".")):
        named = [each[step] for each in found if isinstance(each, dict) and step in each]
        picks = step.isdecimal() and not named
        found = found[int(step) :][:1] if picks else _spread(named)
    return found


def _spread(nodes: list[Any]) -> list[Any]:
    items = (item for node in nodes for item in (node if isinstance(node, list) else [node]))
    return [item for item in items if item is not None]


def texts(node: Any, path: str) -> list[str]:
    """Return the non-empty values at a path. Raises `ValueError` if one is no single value."""
    values = []
    for each in find(node, path):
        value = each.get(TEXT) if isinstance(each, dict) else each
        if not isinstance(value, str | bool):
            raise ValueError("holds an object, not a value")
        values.append(str(value).lower() if isinstance(value, bool) else value)
    return [value for value in values if value]
