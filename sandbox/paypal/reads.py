"""Answers PayPal's GET routes."""

from math import ceil

from sandbox.common.books import Books, Dispute, Payment, Refund
from sandbox.common.messages import Json, Request, timestamp
from sandbox.paypal import schemas
from sandbox.paypal.schemas import missing, refusal

DAY = 24 * 3600


class Reads:
    def __init__(self, books: Books, account_number: int) -> None:
        self.books = books
        self.account_number = f"SB{account_number:011}"
        self.search_lag_seconds = 0.0
        self.max_results = 10_000
        self.orders_list_refunds = True
        self.views = {
            "GET /v2/payments/captures/{capture_id}": self._capture,
            "GET /v2/payments/authorizations/{authorization_id}": self._authorization,
            "GET /v2/payments/refunds/{refund_id}": self._refund,
            "GET /v2/checkout/orders/{id}": self._order,
            "GET /v1/customer/disputes": self._disputes,
            "GET /v1/customer/disputes/{id}": self._dispute,
            "GET /v1/reporting/transactions": self._search,
        }

    def payment(self, kind: str, reference: str) -> Payment:
        """Find a payment by its id of this kind. Its other ids are unknown here."""
        found = self.books.find(Payment, reference)
        if found is None or found.extra.get(kind) != reference:
            raise missing()
        return found

    def _capture(self, request: Request) -> Json:
        return schemas.capture(self.payment("capture", request.ids[0]))

    def _authorization(self, request: Request) -> Json:
        return schemas.authorization(self.payment("authorization", request.ids[0]))

    def _refund(self, request: Request) -> Json:
        if found := self.books.find(Refund, request.ids[0]):
            return schemas.refund(found)
        raise missing()

    def _order(self, request: Request) -> Json:
        first = self.books.find(Payment, request.ids[0])
        if first is None or first.parent != request.ids[0]:
            raise missing()
        payments = [first, *first.extra.get("later", ())]
        refunds = [r for p in payments for r in p.refunds if not r.extra.get("hidden")]
        return schemas.order(
            payments, self.books.listed(refunds) if self.orders_list_refunds else []
        )

    def _dispute(self, request: Request) -> Json:
        if found := self.books.find(Dispute, request.ids[0]):
            return schemas.dispute(found)
        raise missing()

    def _disputes(self, request: Request) -> Json:
        size, start = (
            request.number("page_size", 10, 50),
            int(request.query.get("next_page_token", 0)),
        )
        sale, oldest = request.query.get("disputed_transaction_id"), self.books.now() - 180 * DAY
        found = [
            dispute
            for dispute in self.books.disputes
            if dispute.updated >= oldest and sale in (None, dispute.payment.extra["capture"])
        ]
        links = [schemas.link("self", "/v1/customer/disputes")]
        if start + size < len(found):
            links.append(
                schemas.link("next", f"/v1/customer/disputes?next_page_token={start + size}")
            )
        items = [schemas.dispute_summary(dispute) for dispute in found[start : start + size]]
        return {"links": links} | ({"items": items} if items else {})

    def _search(self, request: Request) -> Json:
        """Search transactions, oldest first, which is the harder order for a reader."""
        start, end = request.moment("start_date"), request.moment("end_date")
        size, page = request.number("page_size", 100, 500), request.number("page", 1, 10**6)
        indexed = self.books.now() - self.search_lag_seconds
        if not 0 <= end - start <= 31 * DAY:
            raise ValueError("range")
        if start > indexed:
            raise refusal(404, name="INVALID_REQUEST")
        dated: list[tuple[int, Payment | Refund]] = [
            *((p.extra["captured_at"], p) for p in self.books.payments if "capture" in p.extra),
            *((refund.created, refund) for refund in self.books.listed(self.books.refunds)),
        ]
        dated.sort(key=lambda pair: pair[0])
        rows = [schemas.transaction(each) for at, each in dated if start <= at <= min(end, indexed)]
        if code := request.query.get("transaction_type"):
            rows = [r for r in rows if r["transaction_info"]["transaction_event_code"] == code]
        if len(rows) > self.max_results:
            raise refusal(400, name="RESULTSET_TOO_LARGE")
        return {
            "transaction_details": rows[(page - 1) * size : page * size],
            "account_number": self.account_number,
            "last_refreshed_datetime": timestamp(int(indexed)),
            "page": page,
            "total_items": len(rows),
            "total_pages": ceil(len(rows) / size),
        }
