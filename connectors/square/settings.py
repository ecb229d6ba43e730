"""A Square connection's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from connectors.connector import Setting
from connectors.http import Given, base_url_setting, pace_setting
from core.errors import Invalid

REQUESTS_PER_SECOND = 10
"""Square publishes no limit."""

FORM = (
    Setting(
        name="access_token",
        label="Access token",
        help="Your application's personal access token, from developer.squareup.com. With an"
        " application ID and secret, give an OAuth refresh token here instead.",
        required=True,
        secret=True,
    ),
    Setting(
        name="environment",
        label="Environment",
        help="production or sandbox: where the token is from. It is sandbox unless you set it.",
    ),
    Setting(
        name="application_id",
        label="Application ID",
        help="Only for OAuth, which can be limited to PAYMENTS_READ, PAYMENTS_WRITE,"
        " MERCHANT_PROFILE_READ, DISPUTES_READ and DISPUTES_WRITE.",
    ),
    Setting(
        name="application_secret",
        label="Application secret",
        help="Only for OAuth. Access tokens are then renewed with the refresh token.",
        secret=True,
    ),
    Setting(
        name="webhook_secret",
        label="Webhook signature key",
        help="Without it, refunds are followed by polling.",
        secret=True,
    ),
    Setting(
        name="webhook_url",
        label="Webhook address",
        help="Exactly as Square has it, since the signature covers it.",
    ),
    base_url_setting("another Square-compatible server, such as refunddesk sandbox square"),
    pace_setting(REQUESTS_PER_SECOND),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    token: str = field(repr=False)
    application_id: str
    application_secret: str = field(repr=False)
    live: bool
    webhook_secret: str = field(repr=False)
    webhook_url: str
    base_url: str
    requests_per_second: int


def parse_settings(values: Mapping[str, Any]) -> Settings:
    given = Given(values, FORM, title="Square")
    live = given.choice("environment", ("production", "sandbox"), default="sandbox") != "sandbox"
    settings = Settings(
        token=given.word("access_token"),
        application_id=given.word("application_id"),
        application_secret=given.word("application_secret"),
        live=live,
        webhook_secret=given.word("webhook_secret"),
        webhook_url=given.word("webhook_url", r"https?://[!-~]{1,2000}"),
        base_url=given.base_url() or f"https://connect.squareup{'' if live else 'sandbox'}.com",
        requests_per_second=given.requests_per_second(default=REQUESTS_PER_SECOND),
    )
    if bool(settings.application_id) != bool(settings.application_secret):
        missing = "application_secret" if settings.application_id else "application_id"
        raise Invalid("OAuth needs both the application's ID and its secret.", field=missing)
    if settings.webhook_secret and not settings.webhook_url:
        raise Invalid("Give the address that Square posts to, which it signs.", field="webhook_url")
    return settings
