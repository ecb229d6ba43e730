"""The system over REST and GraphQL, and its controls. GraphQL goes by the operation's name."""

import json
import re
import secrets
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from sandbox.common import Call, Json, Refusal, Reply, Request, ServiceSandbox, Trouble
from sandbox.common.remote import read_only
from sandbox.common.rest import MALFORMED, Asked, dispatch
from sandbox.own_system import soap
from sandbox.own_system.books import Books

PAGE = 2
_WRITES = re.compile(rb"mutation|RecordRefund|Restock")


class OwnSystemSandbox(ServiceSandbox):
    kind = "http"
    secret = "own-system-sandbox"  # noqa: S105

    def __init__(self, **where: Any) -> None:
        super().__init__(**where)
        self._books = Books()
        self._tokens: set[str] = set()

    @property
    def settings(self) -> Json:
        """All but the declaration."""
        return {"base_url": self.url, "secret": self.secret}

    # Controls

    def put_order(self, order: Json) -> None:
        with self._timeline.locked():
            self._books.orders[order["number"]] = order

    @read_only
    def refunds(self) -> list[dict[str, str]]:
        with self._timeline.locked():
            return list(self._books.refunds)

    @read_only
    def stock(self) -> dict[str, int]:
        with self._timeline.locked():
            return dict(self._books.stock)

    def expire_tokens(self) -> None:
        self._tokens.clear()

    # The API

    def _route(self, request: Request) -> Call:
        has_token = request.bearer in (self.secret, *self._tokens)
        if not (has_token or request.has_basic("refunddesk", self.secret)):
            raise Refusal(Reply.of({"error": "unauthorized"}, 401))
        routes: dict[str, Callable[[Asked], Reply]] = {
            "POST /oauth/token": self._token,
            "GET /rest/ping": lambda asked: Reply.of({}),
            "GET /rest/orders": self._search,
            "GET /rest/orders/{number}": self._order,
            "POST /rest/orders/{number}/refunds": self._refund,
            "POST /rest/refunds/{id}/reversal": self._reverse,
            "POST /rest/stock/{article}": self._restock,
            "POST /graphql": self._graphql,
            "POST /soap": lambda asked: soap.answer(self._books, asked.request.body),
        }

        def run(call: Call) -> Reply:
            try:
                return dispatch(routes, request) or Reply.of({}, 404)
            except MALFORMED:
                return Reply.of({"error": "unprocessable"}, 422)

        rest = request.path.startswith("/rest/")
        writes = request.method == "POST" if rest else _WRITES.search(request.body)
        name = f"{request.method} {request.path}"
        return Call(name=name, run=run, effect="other" if writes else "read")

    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        status = {"rate_limit": 429, "in_progress": 423, "decline": 422}.get(trouble, 500)
        return Reply.of({"error": trouble}, status)

    def _token(self, asked: Asked) -> Reply:
        self._tokens.add(token := secrets.token_hex())
        return Reply.of({"access_token": token, "expires_in": 3600})

    def _order(self, asked: Asked) -> Reply:
        order = self._books.orders.get(unquote(asked.ids[0]))
        return Reply.of({"order": order}, 200 if order else 404)

    def _search(self, asked: Asked) -> Reply:
        """By any part of the address, as search boxes do."""
        found = [
            o for o in self._books.orders.values() if asked.query["email"] in o["buyer"]["email"]
        ]
        end = int(asked.query.get("after", 0)) + PAGE
        return Reply.of({"orders": found[end - PAGE : end], "next": end if found[end:] else None})

    def _refund(self, asked: Asked) -> Reply:
        said = json.loads(asked.request.body, parse_float=str, parse_int=str)
        del said["note"]
        return _created(self._books.refund(_key(asked), order=unquote(asked.ids[0]), **said))

    def _reverse(self, asked: Asked) -> Reply:
        return _created(self._books.reverse(_key(asked), asked.ids[0]))

    def _restock(self, asked: Asked) -> Reply:
        item = (unquote(asked.ids[0]), asked.json()["add"])
        return _created(self._books.restock(_key(asked), [item]))

    def _graphql(self, asked: Asked) -> Reply:
        given, books = asked.json()["variables"], self._books
        data: Json
        match re.findall(r"\w+", asked.json()["query"])[1]:
            case "Ping":
                data = {"ping": "pong"}
            case "Order":
                data = {"order": books.orders.get(given["number"])}
            case "Refund" if given["input"]["order"] not in books.orders:
                data = {"recordRefund": {"userErrors": ["No such order"]}}
            case "Refund":
                books.refund(**given["input"])
                data = {"recordRefund": {"userErrors": []}}
            case "Restock":
                books.restock(given["key"], [(i["article"], i["add"]) for i in given["items"]])
                data = {"restock": True}
            case _:
                return Reply.of({"errors": [{"message": "No such operation"}]})
        return Reply.of({"data": data})


def _key(asked: Asked) -> str:
    return asked.request.headers["idempotency-key"]


def _created(new: bool) -> Reply:
    return Reply.of({}, 201 if new else 409)
