"""Square's GET routes for payments, refunds and disputes."""

import zlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from sandbox.common import Dispute, Json, Payment, Refund
from sandbox.common.money import Books
from sandbox.common.rest import Asked, read_routes
from sandbox.square import shapes
from sandbox.square.shapes import error, refusal

YEAR = 365 * 24 * 3600
CURSOR_SECONDS = 300

S = TypeVar("S", Payment, Refund, Dispute)


class Reads:
    def __init__(self, books: Books) -> None:
        self.books = books
        shown: dict[str, Callable[[Asked], Json]] = {
            "GET /v2/payments/{payment_id}": lambda asked: {
                "payment": shapes.payment(self.one(Payment, asked.ids[0]))
            },
            "GET /v2/refunds/{refund_id}": lambda asked: {
                "refund": shapes.refund(self.one(Refund, asked.ids[0]))
            },
            "GET /v2/disputes/{dispute_id}": lambda asked: {
                "dispute": shapes.dispute(self.one(Dispute, asked.ids[0]))
            },
            "GET /v2/disputes/{dispute_id}/evidence": self._evidence,
            "GET /v2/locations": self._locations,
            "GET /v2/payments": self._payments,
            "GET /v2/refunds": self._refunds,
            "GET /v2/disputes": self._disputes,
        }
        self.routes = read_routes(shown, books, malformed=error(400, "INVALID_VALUE"))

    def one(self, kind: type[S], reference: object) -> S:
        if (found := self.books.find(kind, reference)) is None:
            raise refusal(404, "NOT_FOUND")
        return found

    def _evidence(self, asked: Asked) -> Json:
        return shapes.given(
            {"evidence": [shapes.evidence(e) for e in self.one(Dispute, asked.ids[0]).evidence]}
        )

    def _locations(self, asked: Asked) -> Json:
        names = {shapes.MAIN_LOCATION, *map(shapes.location_of, self.books.payments)}
        return {"locations": [{"id": name, "status": "ACTIVE"} for name in sorted(names)]}

    def _payments(self, asked: Asked) -> Json:
        location = asked.query.get("location_id", shapes.MAIN_LOCATION)
        there = [each for each in self.books.payments if shapes.location_of(each) == location]
        found, cursor = self._page(asked, self._dated(asked, there))
        return shapes.given(
            {"payments": [shapes.payment(each) for each in found], "cursor": cursor}
        )

    def _refunds(self, asked: Asked) -> Json:
        found, cursor = self._page(asked, self._dated(asked, self.books.listed(self.books.refunds)))
        return shapes.given({"refunds": [shapes.refund(each) for each in found], "cursor": cursor})

    def _disputes(self, asked: Asked) -> Json:
        found, cursor = self._page(asked, self.books.disputes)
        return shapes.given(
            {"disputes": [shapes.dispute(each) for each in found], "cursor": cursor}
        )

    def _dated(self, asked: Asked, records: Sequence[S]) -> list[S]:
        now = self.books.now()
        begin, end = asked.moment("begin_time", now - YEAR), asked.moment("end_time", now + 1)
        found = [record for record in records if int(begin) <= record.created < end]
        found.sort(key=lambda record: record.created)
        return found if asked.query.get("sort_order") == "ASC" else found[::-1]

    def _page(self, asked: Asked, records: Sequence[S]) -> tuple[Sequence[S], str | None]:
        """A cursor fits only the query that it came from, and not for long."""
        query = asked.query
        cursor, size = query.pop("cursor", None), min(asked.number("limit", 100, 10**6), 100)
        now, stamp, start = self.books.now(), zlib.crc32(repr(sorted(query.items())).encode()), 0
        if cursor:
            start, made_at, made_for = map(int, cursor.split("-"))
            if made_for != stamp or now - made_at > CURSOR_SECONDS:
                raise refusal(400, "INVALID_CURSOR")
        more = start + size < len(records)
        return records[start : start + size], f"{start + size}-{now}-{stamp}" if more else None
