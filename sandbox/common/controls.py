"""Serves the controls over HTTP: `POST /sandbox/NAME` calls the method NAME with JSON."""

import inspect
import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_json

from sandbox.common.errors import SandboxError
from sandbox.common.messages import Reply, Request

F = TypeVar("F", bound=Callable[..., object])

_READ_ONLY: set[object] = set()


class Csv(str):
    """Marks a control's result to be served as a file, not as JSON."""


def read_only(control: F) -> F:
    """Mark a control that changes nothing, so that it also answers GET."""
    _READ_ONLY.add(control)
    return control


def is_control(name: str) -> bool:
    return name[0] != "_" and name not in ("start", "stop")


@cache
def names_of(controls: type) -> tuple[str, ...]:
    members = inspect.getmembers(controls, inspect.isfunction)
    return tuple(name for name, _ in members if is_control(name))


@cache
def _arguments_of(controls: type, name: str) -> type[BaseModel]:
    _, *parameters = inspect.signature(getattr(controls, name)).parameters.values()
    fields: dict[str, Any] = {
        p.name: (p.annotation, ... if p.default is p.empty else p.default) for p in parameters
    }
    config = ConfigDict(extra="forbid", strict=True, defer_build=True)
    return create_model(name, __config__=config, **fields)


def handle(controls: object, request: Request) -> Reply:
    """Call the control that the path names, or list the controls if it names none."""
    name = request.path.removeprefix("/sandbox").strip("/")
    kind: type = type(controls)
    if not name:
        return Reply.of({"controls": names_of(kind)})
    try:
        _check(kind, name, request)
        result = getattr(controls, name)(**_read(kind, name, request))
    except SandboxError as error:
        return error.reply
    if isinstance(result, Csv):
        return Reply(200, result.encode(), content_type="text/csv")
    return Reply(200, to_json(result))


def _check(kind: type, name: str, request: Request) -> None:
    if name not in names_of(kind):
        raise SandboxError(f"There is no control named {name}. GET /sandbox lists them.", 404)
    if "origin" in request.headers:  # the controls need no key, so keep web pages away from them
        raise SandboxError("The controls do not answer web pages.", status=403)
    reads = request.method == "GET" and inspect.unwrap(getattr(kind, name)) in _READ_ONLY
    if request.method != "POST" and not reads:
        raise SandboxError(f"Use POST for {name}.", status=405)


def _read(kind: type, name: str, request: Request) -> dict[str, Any]:
    document = request.body or json.dumps(request.query)
    try:
        return dict(_arguments_of(kind, name).model_validate_json(document))
    except ValidationError as error:
        first = error.errors()[0]
        param = str(first["loc"][0]) if first["loc"] else "body"
        raise SandboxError(f"{param}: {first['msg']}.", param=param) from None
