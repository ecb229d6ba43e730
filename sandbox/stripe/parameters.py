"""Decodes Stripe's form encoding, and checks parameters before a request does any work."""

import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from sandbox.common.errors import SandboxError
from sandbox.common.messages import Part, Request

Reader = Callable[[Any, str], Any]
"""Takes a decoded value and the parameter's name, and returns the value to work with."""

_NAME = re.compile(r"([^\[\]]+)((?:\[[^\[\]]*\]){0,4})")


def decode(form: str) -> dict[str, Any]:
    """Nest `a[b]=c`. A list becomes a mapping from its indexes."""
    tree: dict[str, Any] = {}
    for name, value in parse_qsl(form, keep_blank_values=True):
        found = _NAME.fullmatch(name)
        if not found:
            raise SandboxError(f"Invalid parameter name: {name}", param=name)
        *branches, leaf = [found[1], *re.findall(r"\[(.*?)\]", found[2])]
        node = tree
        for branch in branches:
            node = node.setdefault(branch, {})
            if not isinstance(node, dict):
                raise SandboxError(f"Invalid object: {found[1]}", param=found[1])
        node[leaf or str(len(node))] = value
    return tree


def from_request(request: Request) -> dict[str, Any]:
    """Decode the query and the body. A file in a multipart body stays a `Part`."""
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        parts = request.parts().items()
        return {n: p if p.filename else p.content.decode(errors="replace") for n, p in parts}
    return decode(f"{request.query_string}&{request.body.decode(errors='replace')}")


def read(
    given: Mapping[str, Any], readers: Mapping[str, Reader], required: tuple[str, ...]
) -> dict[str, Any]:
    if unknown := next((name for name in given if name not in readers), None):
        raise SandboxError(
            f"Received unknown parameter: {unknown}", code="parameter_unknown", param=unknown
        )
    if absent := next((name for name in required if name not in given), None):
        raise SandboxError(
            f"Missing required param: {absent}.", code="parameter_missing", param=absent
        )
    return {name: readers[name](value, name) for name, value in given.items()}


def text(value: Any, name: str) -> str:
    if value == "":
        raise SandboxError(f"{name} cannot be empty.", code="parameter_invalid_empty", param=name)
    if not isinstance(value, str) or len(value) > 5000:
        raise SandboxError(f"Invalid string: {name}", param=name)
    return value


def lower_case(value: Any, name: str) -> str:
    return text(value, name).lower()


def integer(value: Any, name: str) -> int:
    if not isinstance(value, str) or not re.fullmatch("-?[0-9]{1,18}", value):
        raise SandboxError(
            f"Invalid integer: {value}", code="parameter_invalid_integer", param=name
        )
    return int(value)


def one_of(*choices: str) -> Reader:
    def reader(value: Any, name: str) -> str:
        if value not in choices:
            raise SandboxError(f"Invalid {name}: use one of {', '.join(choices)}.", param=name)
        return str(value)

    return reader


def boolean(value: Any, name: str) -> bool:
    return bool(one_of("true", "false")(lower_case(value, name), name) == "true")


def mapping(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise SandboxError(f"Invalid object: {name}", param=name)
    return value


def fields(readers: Mapping[str, Reader], *required: str) -> Reader:
    return lambda value, name: read(mapping(value, name), readers, required)


def each(reader: Reader) -> Reader:
    return lambda value, name: [reader(item, name) for item in mapping(value, name).values()]


texts = each(text)


def file(value: Any, name: str) -> Part:
    if not isinstance(value, Part):
        raise SandboxError("Send the file as multipart/form-data.", param=name)
    return value


def metadata(value: Any, name: str) -> dict[str, str]:
    pairs = {key: text(item, name) for key, item in mapping(value or {}, name).items() if item}
    if len(pairs) > 50 or any(len(key) > 40 or len(item) > 500 for key, item in pairs.items()):
        raise SandboxError(
            "Metadata takes 50 keys of 40 characters, with values of 500.", param=name
        )
    return pairs


def limit(value: Any, name: str) -> int:
    if not 1 <= (size := integer(value, name)) <= 100:
        raise SandboxError("The limit must be from 1 to 100.", param=name)
    return size


def period(value: Any, name: str) -> dict[str, int]:
    if isinstance(value, str):
        value = {"gte": value, "lte": value}
    return read(value, dict.fromkeys(("gt", "gte", "lt", "lte"), integer), ())
