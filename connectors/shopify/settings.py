"""A Shopify connection's settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from connectors.connector import Setting
from connectors.http import Given, base_url_setting, pace_setting
from core.errors import Invalid

REQUESTS_PER_SECOND = 4
"""Shopify limits the cost of queries, not their number. Its own throttle is obeyed too."""
RESTOCK = "unopened, new, unused"
ITSELF = "shopify"

FORM = (
    Setting(
        name="shop",
        label="Shop",
        help="Its own address at Shopify, such as my-shop.myshopify.com.",
        required=True,
    ),
    Setting(
        name="client_id",
        label="Client ID",
        help="Of an app from Shopify's Dev Dashboard that is installed on the shop.",
    ),
    Setting(
        name="client_secret",
        label="Client secret",
        help="Of the same app. Access tokens are fetched with it, and it signs the webhooks.",
        secret=True,
    ),
    Setting(
        name="access_token",
        label="Access token",
        help="In place of the client ID, for an older app that has a token that does not expire.",
        secret=True,
    ),
    Setting(
        name="webhook_secret",
        label="Webhook signing secret",
        help="Filled in when the webhooks are registered. Without it, refunds are followed by"
        " polling, and an order is read when someone asks for it.",
        secret=True,
    ),
    Setting(
        name="executors",
        label="Who refunds which gateway",
        help="Pairs of a gateway's name in Shopify and the connection that refunds its payments,"
        " such as: paypal=shopify, manual=stripe. Shopify refunds its own checkouts unless you"
        " name another.",
    ),
    Setting(
        name="restock",
        label="Conditions that are restocked",
        help=f"{RESTOCK}, unless you list others. Write none to restock only unshipped goods.",
    ),
    Setting(
        name="location_id",
        label="Location for restocking",
        help="The number in the address of the location's page. Without it, goods go back to the"
        " location that shipped them.",
    ),
    Setting(
        name="order_prefix",
        label="Prefix for order references",
        help="Only for a second shop whose order names are the same, such as EU for EU#1001.",
    ),
    base_url_setting("another Shopify-compatible server, such as refunddesk sandbox shopify"),
    pace_setting(REQUESTS_PER_SECOND),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    handle: str
    client_id: str
    client_secret: str = field(repr=False)
    access_token: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    executors: Mapping[str, str]  # by gateway, in lower case; "" for Shopify itself
    restock: frozenset[str]
    location: str
    order_prefix: str
    base_url: str
    requests_per_second: int

    @property
    def domain(self) -> str:
        return f"{self.handle}.myshopify.com"


def parse_settings(values: Mapping[str, Any]) -> Settings:
    given = Given(values, FORM, title="Shopify")
    handle = _handle(given.text("shop") or "")
    settings = Settings(
        handle=handle,
        client_id=given.word("client_id"),
        client_secret=given.word("client_secret"),
        access_token=given.word("access_token"),
        webhook_secret=given.word("webhook_secret"),
        executors=_executors(given.text("executors") or ""),
        restock=frozenset(_items((given.text("restock") or RESTOCK).casefold())) - {"none"},
        location=given.word("location_id", r"[0-9]{1,20}"),
        order_prefix=given.word("order_prefix", r"[!-~]{1,20}"),
        base_url=given.base_url() or f"https://{handle}.myshopify.com",
        requests_per_second=given.requests_per_second(default=REQUESTS_PER_SECOND),
    )
    if bool(settings.client_id) == bool(settings.access_token):
        raise Invalid("Give either a client ID and secret, or an access token.", field="client_id")
    if settings.client_id and not settings.client_secret:
        raise Invalid("A client ID needs its secret.", field="client_secret")
    return settings


def _handle(text: str) -> str:
    """The credentials go to this host, so it can be no other than Shopify's."""
    found = re.fullmatch(
        r"(?:https://)?([a-z0-9][a-z0-9-]{0,62})(?:\.myshopify\.com/?)?", text.lower()
    )
    if not found:
        raise Invalid("Give the address that ends in .myshopify.com.", field="shop")
    return found[1]


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _executors(text: str) -> dict[str, str]:
    executors: dict[str, str] = {}
    for item in _items(text):
        pair = re.fullmatch(r"([^=]*[^=\s])\s*=\s*([\w-]{1,50})", item)
        if not pair or pair[1].lower() in executors:
            raise Invalid(
                "Name each gateway once, as in: paypal=shopify, manual=stripe.", field="executors"
            )
        executors[pair[1].lower()] = "" if pair[2] == ITSELF else pair[2]
    return executors
