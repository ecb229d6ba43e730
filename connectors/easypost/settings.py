"""An EasyPost connection's settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from connectors.carrier import Address
from connectors.connector import Setting
from connectors.http import Given, base_url_setting, pace_setting
from core.documents import about
from core.errors import Invalid
from core.money import Money

REQUESTS_PER_SECOND = 5
OUNCES = 16
MOST_OUNCES = 2400

FORM = (
    Setting(
        name="api_key",
        label="API key",
        help="From API Keys in EasyPost's account settings. A test key buys void labels, free.",
        required=True,
        secret=True,
    ),
    Setting(name="name", label="Return to", help="The name on the label.", required=True),
    Setting(name="line1", label="Street", help="Where returns go.", required=True),
    Setting(name="line2", label="Street, second line", help="A unit or a floor."),
    Setting(name="city", label="City", help="Where returns go.", required=True),
    Setting(name="region", label="State or province", help="Such as CA."),
    Setting(name="postal_code", label="Postal code", help="Such as 94104."),
    Setting(name="country", label="Country", help="Two letters, such as US.", required=True),
    Setting(name="phone", label="Phone", help="Some carriers sell no label without one."),
    Setting(
        name="weight_oz",
        label="Weight in ounces",
        help=f"Of a usual return: {OUNCES}, unless you set it. Carriers bill for any excess.",
        number=True,
    ),
    Setting(name="size_in", label="Size in inches", help="Of a usual return, such as 10x8x4."),
    Setting(name="carrier", label="Carrier", help="Such as USPS. Without it, the cheapest."),
    Setting(
        name="service", label="Service", help="Such as GroundAdvantage. Without it, the cheapest."
    ),
    Setting(
        name="max_postage",
        label="Most to pay for a label",
        help="Such as 25.00 USD. A dearer return goes to a person.",
    ),
    Setting(
        name="webhook_secret",
        label="Webhook secret",
        help="Without it, parcels are followed by polling.",
        secret=True,
    ),
    base_url_setting("another EasyPost-compatible server, such as refunddesk sandbox easypost"),
    pace_setting(REQUESTS_PER_SECOND),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    api_key: str = field(repr=False)
    warehouse: Address
    parcel: Mapping[str, int]
    carrier: str
    service: str
    max_postage: Money | None
    webhook_secret: str = field(repr=False)
    base_url: str
    requests_per_second: int


def parse_settings(values: Mapping[str, Any]) -> Settings:
    given = Given(values, FORM, title="EasyPost")
    most = given.text("max_postage")
    with about("max_postage"):
        max_postage = Money.parse(most) if most else None
    return Settings(
        api_key=given.word("api_key"),
        warehouse=_warehouse(given),
        parcel=_parcel(given),
        carrier=given.text("carrier") or "",
        service=given.text("service") or "",
        max_postage=max_postage,
        webhook_secret=given.text("webhook_secret") or "",
        base_url=(given.base_url() or "https://api.easypost.com").removesuffix("/v2"),
        requests_per_second=given.requests_per_second(default=REQUESTS_PER_SECOND),
    )


def _warehouse(given: Given) -> Address:
    parts = {s.name: given.text(s.name) or "" for s in FORM if s.name in Address.__annotations__}
    for setting in FORM:
        if setting.required and parts.get(setting.name) == "":
            raise Invalid("The address that returns go to needs this.", field=setting.name)
    if not re.fullmatch("[A-Za-z]{2}", parts["country"]):
        raise Invalid("Give the country's two letters, such as US.", field="country")
    return Address(**parts | {"country": parts["country"].upper()})


def _parcel(given: Given) -> dict[str, int]:
    ounces = given.number("weight_oz", default=OUNCES, most=MOST_OUNCES)
    if not (size := given.text("size_in")):
        return {"weight": ounces}
    if not (found := re.fullmatch(" *x *".join(["([1-9][0-9]{0,2})"] * 3), size.lower())):
        raise Invalid("Give length, width and height, such as 10x8x4.", field="size_in")
    length, width, height = map(int, found.groups())
    return {"weight": ounces, "length": length, "width": width, "height": height}
