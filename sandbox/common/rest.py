"""Finds a request's route, in a table whose keys look like "GET /v2/refunds/{id}"."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache

from sandbox.common.errors import Refusal, SandboxError
from sandbox.common.messages import Reply, Request
from sandbox.common.pipeline import Call

Routes = Mapping[str, Callable[[Request], Call | Reply]]
"""A route that needs no work and meets no fault can return its reply at once."""

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading a request of the wrong form can raise."""


@cache
def _pattern(route: str, id_pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\{\w+\}", f"({id_pattern})", route))


def match(routes: Iterable[str], request: Request, id_pattern: str = "[^/]+") -> Request:
    """Return the request with its `route` and `ids`. The route is empty if none fits."""
    line = f"{request.method} {request.path}"
    for route in routes:
        if found := _pattern(route, id_pattern).fullmatch(line):
            return replace(request, route=route, ids=found.groups())
    return request


def find_call(routes: Routes, request: Request, *, malformed: Reply, missing: Reply) -> Call:
    """Let the request's route make its call.

    Raises `Refusal` with `missing` if no route fits, or `malformed` if the route cannot read it.
    """
    if not (request := match(routes, request)).route:
        raise Refusal(missing)
    try:
        found = routes[request.route](request)
    except (*MALFORMED, ArithmeticError, SandboxError):
        raise Refusal(malformed) from None
    return found if isinstance(found, Call) else Call.exempt(request.route, found)


def guarded(work: Callable[[], Reply], malformed: Reply) -> Callable[[Call], Reply]:
    """Make a call's `run` from work that reads its request late, once the faults have passed."""

    def run(call: Call) -> Reply:
        try:
            return work()
        except MALFORMED:
            return malformed

    return run
