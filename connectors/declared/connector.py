"""Look up orders in a merchant's own system, and report to it."""

from dataclasses import asdict
from typing import Any

from connectors.connector import Account, Unreachable, Unsupported
from connectors.declared import replies
from connectors.declared.client import Client, content_of, holds, require_success
from connectors.declared.declaration import Lookup, Write
from connectors.declared.orders import OrderReader
from connectors.declared.requests import Request
from connectors.declared.settings import REFUND_NAMES, Settings
from connectors.declared.templates import Values
from connectors.http.fields import ConfiguredConnector
from connectors.record_keeper import RecordKeeper, RefundReport, Report, Topic
from connectors.shop import MAX_ORDERS, OrderSource
from core.documents import about
from core.references import best_matches

MAX_PAGES = 5


class DeclaredConnector(ConfiguredConnector[Settings], OrderSource, RecordKeeper):
    title = "Your own system"
    purpose = "Own systems"
    settings_class = Settings

    def _build_clients(self, timeout_seconds: float) -> None:
        self._client = Client(
            self._settings.base_url.without_query.rstrip("/"),
            auth=self._settings.declaration.source.auth,
            secret=self._settings.secret,
            timeout_seconds=timeout_seconds,
            reach=lambda: self.reach,
            wait_turn=self._wait_turn,
        )

    def check(self) -> Account:
        with about("base_url"):
            self.reach.check(self._settings.base_url.without_query)
        request = self._settings.requests["check"]
        reply = self._client.send(request.fill(self._settings.secrets))
        require_success(request, reply, content_of(request, reply), needs_content=False)
        return Account(
            name=f"http:{self._settings.base_url.authority}"[:200], live=self._settings.live
        )

    def find_orders(self, *, reference: str = "", email: str = "") -> list[dict[str, Any]]:
        declared = self._settings.declaration.source
        lookup = declared.find_order if reference else declared.find_by_email
        if lookup is None or declared.order is None:
            return []
        request = self._settings.requests["find_order" if reference else "find_by_email"]
        asked = {"reference": reference, "email": email, "limit": str(MAX_ORDERS)}
        found: list[OrderReader] = []
        cursor = ""
        for _ in range(MAX_PAGES):
            content = self._page(
                request, lookup, {**self._settings.secrets, **asked, "cursor": cursor}
            )
            for node in replies.find(content, lookup.orders):
                order = OrderReader(declared.order, node, timezone=declared.timezone)
                found += [order] if order.is_for(reference=reference, email=email) else []
            cursor = _cursor(content, lookup)
            exact = reference and any(order.reference == reference for order in found)
            if not cursor or exact or len(found) >= MAX_ORDERS:
                break
        if reference:
            found = best_matches(reference, found, lambda order: order.reference)
            if len(found) > 1:
                raise Unsupported("find_order: several orders have this reference.")
        return [order.document() for order in found[:MAX_ORDERS]]

    def _page(self, request: Request, lookup: Lookup, values: Values) -> Any:
        reply = self._client.send(request.fill(values))
        content = content_of(request, reply)
        missing = reply.status == 404 and request.format in ("json", "form")
        if missing or any(holds(content, *sign) for sign in lookup.none_if.items()):
            return None
        require_success(request, reply, content, needs_content=True)
        return content

    def hears(self, topic: Topic) -> bool:
        return topic in self._settings.requests

    def tell(self, topic: Topic, report: Report) -> bool:
        request = self._settings.requests.get(topic)
        if request is None or ("order" in request.names and not report.order):
            return False
        values = {**self._settings.secrets, **_values(report)}
        restock = self._settings.declaration.source.restock if topic == "restock" else None
        wanted = [each.casefold() for each in restock.conditions or ()] if restock else []
        lines = {
            number: {name: str(value) for name, value in asdict(goods).items()}
            for number, goods in enumerate(report.lines, 1)
            if not wanted or goods.condition.casefold() in wanted
        }
        if restock and not lines:
            return False
        if restock and restock.per_line:
            for number, line in lines.items():
                self._write(request, {**values, **line, "key": f"{report.key}-{number}"}, [])
        else:
            self._write(request, values, list(lines.values()))
        return True

    def _write(self, request: Request, values: Values, lines: list[dict[str, str]]) -> None:
        reply = self._client.send(request.fill(values, lines))
        if not (isinstance(request.call, Write) and reply.status == request.call.repeat_status):
            require_success(request, reply, content_of(request, reply), needs_content=False)


def _cursor(content: Any, lookup: Lookup) -> str:
    if lookup.next_cursor is None:
        return ""
    try:
        return next(iter(replies.texts(content, lookup.next_cursor)), "")
    except ValueError as error:
        raise Unreachable(f"next_cursor: {lookup.next_cursor} {error}.") from None


def _values(report: Report) -> dict[str, str]:
    values = {name: str(getattr(report, name, "")) for name in REFUND_NAMES}
    values["at"] = report.at.isoformat(timespec="seconds")
    if isinstance(report, RefundReport):
        money = report.amount
        values |= {"amount": money.amount, "amount_minor": str(money.minor)}
        values["currency"] = money.currency
    return values
