"""A PayPal connection's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from connectors.connector import Setting
from connectors.http import Given, base_url_setting, pace_setting

REQUESTS_PER_SECOND = 10
"""PayPal publishes no limit."""

FORM = (
    Setting(
        name="client_id",
        label="Client ID",
        help="Of a REST app, under Apps & Credentials at developer.paypal.com. The app needs the"
        " features Customer disputes and Transaction search.",
        required=True,
    ),
    Setting(
        name="client_secret",
        label="Secret key",
        help="The same app's secret.",
        required=True,
        secret=True,
    ),
    Setting(
        name="environment",
        label="Environment",
        help="live or sandbox: where the app was made. It is sandbox unless you set it.",
    ),
    Setting(
        name="webhook_id",
        label="Webhook ID",
        help="Without it, refunds made at PayPal are noticed up to three hours late.",
    ),
    base_url_setting("another PayPal-compatible server, such as refunddesk sandbox paypal"),
    pace_setting(REQUESTS_PER_SECOND),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    client_id: str
    client_secret: str = field(repr=False)
    live: bool
    webhook_id: str
    base_url: str
    requests_per_second: int


def parse_settings(values: Mapping[str, Any]) -> Settings:
    given = Given(values, FORM, title="PayPal")
    live = given.choice("environment", ("live", "sandbox"), default="sandbox") == "live"
    return Settings(
        client_id=given.word("client_id", r"[A-Za-z0-9_-]{1,255}"),
        client_secret=given.word("client_secret"),
        live=live,
        webhook_id=given.word("webhook_id", r"[A-Za-z0-9]{1,50}"),
        base_url=given.base_url() or f"https://api-m.{'' if live else 'sandbox.'}paypal.com",
        requests_per_second=given.requests_per_second(default=REQUESTS_PER_SECOND),
    )
