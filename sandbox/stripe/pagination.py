"""Filters lists and pages them, newest first. Bisection makes a page cost only its length."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from operator import attrgetter
from typing import Any

from sandbox.common.errors import SandboxError
from sandbox.common.messages import Json
from sandbox.stripe.billing_records import Invoice
from sandbox.stripe.records import (
    Charge,
    Customer,
    EventRecord,
    Intent,
    Record,
    Refund,
    render_list,
)
from sandbox.stripe.store import Store, position

# Filters that name an owner's timeline, and what the id must be.
_OWNERS: dict[str, type[Record]] = {
    "charge": Charge,
    "payment_intent": Intent,
    "customer": Customer,
    "invoice": Invoice,
}
_FIELDS = {"payment_intent": "intent"}
_FILTERS = (*_OWNERS, "source", "currency", "email", "type", "status", "pending")


def page(store: Store, kind: type[Record], params: Mapping[str, Any], *, url: str) -> Json:
    if "starting_after" in params and "ending_before" in params:
        raise SandboxError(
            "Give starting_after or ending_before, not both.", code="parameters_exclusive"
        )
    owners = [store.get(_OWNERS[n], params[n], param=n).id for n in _OWNERS if n in params]
    timeline = store.timeline(kind, owners[0] if owners else params.get("source", ""))
    low, high = _created_between(timeline, params.get("created", {}))
    if "starting_after" in params:
        cursor = store.get(kind, params["starting_after"], param="starting_after")
        high = min(high, bisect_left(timeline, position(cursor), key=position))
    if backwards := "ending_before" in params:
        cursor = store.get(kind, params["ending_before"], param="ending_before")
        low = max(low, bisect_right(timeline, position(cursor), key=position))

    size = params.get("limit", 10)
    indexes = range(low, high) if backwards else reversed(range(low, high))
    matching = (timeline[i] for i in indexes if _matches(timeline[i], params))
    found = list(islice((record for record in matching if _is_listed(store, record)), size + 1))
    items = sorted(found[:size], key=position, reverse=True)
    return render_list([item.render() for item in items], url=url, has_more=len(found) > size)


def _created_between(timeline: Sequence[Record], bounds: Mapping[str, int]) -> tuple[int, int]:
    def find(bound: str, default: int) -> int:
        if bound not in bounds:
            return default
        bisect = bisect_left if bound in ("gte", "lt") else bisect_right
        return bisect(timeline, bounds[bound], key=attrgetter("created"))

    end = len(timeline)
    return max(find("gt", 0), find("gte", 0)), min(find("lt", end), find("lte", end))


def _is_listed(store: Store, record: Record) -> bool:
    if isinstance(record, Refund):
        return store.lists(record.id, payment=record.charge, created=record.created)
    return True


def _matches(record: Record, params: Mapping[str, Any]) -> bool:
    if isinstance(record, EventRecord):
        patterns = params.get("types") or [params.get("type", "*")]
        return any(fnmatchcase(record.type, pattern) for pattern in patterns)
    return all(
        getattr(record, _FIELDS.get(name, name)) == params[name]
        for name in _FILTERS
        if name in params
    )
