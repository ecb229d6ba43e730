"""Answers Square's GET routes for payments, refunds and disputes."""

import zlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from sandbox.common.books import Books, Dispute, Payment, Refund, Subject
from sandbox.common.messages import Json, Request
from sandbox.square import schemas
from sandbox.square.schemas import refusal

YEAR = 365 * 24 * 3600
CURSOR_SECONDS = 300

S = TypeVar("S", bound=Subject)


class Reads:
    def __init__(self, books: Books) -> None:
        self.books = books
        self.views: dict[str, Callable[[Request], Json]] = {
            "GET /v2/payments/{payment_id}": lambda request: {
                "payment": schemas.payment(self.one(Payment, request.ids[0]))
            },
            "GET /v2/refunds/{refund_id}": lambda request: {
                "refund": schemas.refund(self.one(Refund, request.ids[0]))
            },
            "GET /v2/disputes/{dispute_id}": lambda request: {
                "dispute": schemas.dispute(self.one(Dispute, request.ids[0]))
            },
            "GET /v2/disputes/{dispute_id}/evidence": self._evidence,
            "GET /v2/locations": self._locations,
            "GET /v2/payments": self._payments,
            "GET /v2/refunds": self._refunds,
            "GET /v2/disputes": self._disputes,
        }

    def one(self, kind: type[S], reference: object) -> S:
        if (found := self.books.find(kind, reference)) is None:
            raise refusal(404, "NOT_FOUND")
        return found

    def _evidence(self, request: Request) -> Json:
        return schemas.given(
            {"evidence": [schemas.evidence(e) for e in self.one(Dispute, request.ids[0]).evidence]}
        )

    def _locations(self, request: Request) -> Json:
        names = {schemas.MAIN_LOCATION, *map(schemas.location_of, self.books.payments)}
        return {"locations": [{"id": name, "status": "ACTIVE"} for name in sorted(names)]}

    def _payments(self, request: Request) -> Json:
        location = request.query.get("location_id", schemas.MAIN_LOCATION)
        there = [each for each in self.books.payments if schemas.location_of(each) == location]
        return self._page(request, "payments", self._dated(request, there), schemas.payment)

    def _refunds(self, request: Request) -> Json:
        listed = self._dated(request, self.books.listed(self.books.refunds))
        return self._page(request, "refunds", listed, schemas.refund)

    def _disputes(self, request: Request) -> Json:
        return self._page(request, "disputes", self.books.disputes, schemas.dispute)

    def _dated(self, request: Request, records: Sequence[S]) -> list[S]:
        now = self.books.now()
        begin, end = request.moment("begin_time", now - YEAR), request.moment("end_time", now + 1)
        found = [record for record in records if int(begin) <= record.created < end]
        found.sort(key=lambda record: record.created)
        return found if request.query.get("sort_order") == "ASC" else found[::-1]

    def _page(
        self, request: Request, name: str, records: Sequence[S], show: Callable[[S], Json]
    ) -> Json:
        """Cut out a page. A cursor fits only the query that it came from, and not for long."""
        query = request.query
        cursor, size = query.pop("cursor", None), min(request.number("limit", 100, 10**6), 100)
        now, stamp, start = self.books.now(), zlib.crc32(repr(sorted(query.items())).encode()), 0
        if cursor:
            start, made_at, made_for = map(int, cursor.split("-"))
            if made_for != stamp or now - made_at > CURSOR_SECONDS:
                raise refusal(400, "INVALID_CURSOR")
        end = start + size
        more = f"{end}-{now}-{stamp}" if end < len(records) else None
        return schemas.given({name: [*map(show, records[start:end])], "cursor": more})
