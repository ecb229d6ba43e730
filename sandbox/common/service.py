"""The base of a stand-in that holds no payments, such as a carrier or a warehouse."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sandbox.common.courier import Courier, SignedEvent
from sandbox.common.errors import SandboxError
from sandbox.common.routed import RoutedSandbox
from sandbox.common.timeline import Timeline


@dataclass
class News:
    id: str
    type: str
    body: bytes
    payment: str = ""


class ServiceSandbox(RoutedSandbox[News]):
    """It keeps no idempotency keys: a repeated write reaches the subclass."""

    def __init__(
        self, *, host: str = "127.0.0.1", port: int = 0, webhook_url: str | None = None
    ) -> None:
        courier = Courier(self._sign)
        timeline = Timeline(lambda: datetime.now(UTC), courier.publish)
        super().__init__(timeline, courier, host=host, port=port, webhook_url=webhook_url)

    def _signature(self, body: bytes) -> dict[str, str]:
        return {}

    def _sign(self, news: News) -> SignedEvent:
        headers = {"content-type": "application/json", **self._signature(news.body)}
        return SignedEvent(id=news.id, type=news.type, payment="", body=news.body, headers=headers)

    def _payment_id(self, reference: str) -> str:
        raise SandboxError("This stand-in holds no payments.", status=404)
