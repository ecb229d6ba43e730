"""Validates against the providers' generated SDKs what a cut-down spec leaves out."""

import inspect
import json
import re
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from pydantic import TypeAdapter, ValidationError

from benchmarks.providers.openapi import without_names
from sandbox.common import Reply, Request

_SQUARE_CLIENTS = (
    *("payments", "locations", "o_auth", "webhooks.subscriptions"),
    *("disputes", "disputes.evidence"),
)
_SEARCH = "GET /v1/reporting/transactions"


class SquareSdk:
    """Reads a method's route and reply type from its source, and its input from its signature."""

    def __init__(self) -> None:
        self._methods: dict[str, tuple[Any, Any]] = {}
        for name in _SQUARE_CLIENTS:
            module = import_module(f"square.{name}.raw_client")
            client = next(value for key, value in vars(module).items() if key.startswith("Raw"))
            for _, method in inspect.getmembers(client, inspect.isfunction):
                pattern = r'request\(\s*f?"(.*?)",\s*method="(\w+)".*?type_=(\w+)'
                if found := re.search(pattern, inspect.getsource(method), re.S):
                    route = f"{found[2]} /{re.sub('{.*?}', '{}', found[1])}"
                    self._methods[route] = (method, getattr(module, found[3]))

    def knows(self, route: str) -> bool:
        return without_names(route) in self._methods

    def problems(self, request: Request, reply: Reply | None) -> Iterator[str]:
        method, answer = self._methods[without_names(request.route)]
        takes = inspect.signature(method).parameters
        if request.headers.get("content-type", "").startswith("multipart/"):
            parts = request.parts().items()
            given = {name: None if p.filename else json.loads(p.content) for name, p in parts}
        else:
            given = request.query | request.json()
        for name, value in given.items():
            if name not in takes:
                yield f"request {name} is not in the SDK"
            elif isinstance(value, dict):
                yield from _misfits(takes[name].annotation, value, f"request {name}")
        if reply:
            yield from _misfits(answer, json.loads(reply.body), str(reply.status))


def _misfits(kind: Any, value: object, at: str) -> Iterator[str]:
    try:
        TypeAdapter(kind).validate_python(value, extra="forbid")
    except ValidationError as error:
        yield from (f"{at} {found['loc']}: {found['msg']}" for found in error.errors())


class PayPalSdk:
    """Validates transaction search, the only call beyond the specs that PayPal's SDK has."""

    def __init__(self) -> None:
        module = import_module("paypalserversdk.controllers.transaction_search_controller")
        source = inspect.getsource(module.TransactionSearchController.search_transactions)
        self._takes = set(re.findall(r'\.key\("(\w+)"\)', source))
        self._answer = module.SearchResponse

    def knows(self, route: str) -> bool:
        return route == _SEARCH

    def problems(self, request: Request, reply: Reply | None) -> Iterator[str]:
        yield from (
            f"request {name} is not in the SDK" for name in request.query.keys() - self._takes
        )
        if reply and reply.status == 200:
            body = json.loads(reply.body)
            yield from _dropped(body, self._answer.from_dictionary(body), "200 $")


def _dropped(value: object, model: Any, at: str) -> Iterator[str]:
    if isinstance(value, list):
        for item, parsed in zip(value, model, strict=True):
            yield from _dropped(item, parsed, at)
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name not in model._names:
                yield f"{at}.{name} is not in the SDK"
            else:
                yield from _dropped(inner, getattr(model, name, ()), f"{at}.{name}")


def validator_for(kind: str) -> SquareSdk | PayPalSdk | None:
    if kind == "square":
        return SquareSdk() if find_spec("square") else None
    return PayPalSdk() if find_spec("paypalserversdk") else None
