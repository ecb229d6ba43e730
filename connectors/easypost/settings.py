import re

from connectors.carrier import Address
from connectors.http import fields
from core.errors import Invalid
from core.money import Money

OUNCES = 16


def _needed(text: str) -> str:
    if not text:
        raise Invalid("The address that returns go to needs this.")
    return text


def _country(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{2}", _needed(text)):
        raise Invalid("Give the country's two letters, such as US.")
    return text.upper()


def _size(text: str) -> dict[str, int]:
    if not text:
        return {}
    if not (found := re.fullmatch(" *x *".join(["([1-9][0-9]{0,2})"] * 3), text.lower())):
        raise Invalid("Give length, width and height, such as 10x8x4.")
    return dict(zip(("length", "width", "height"), map(int, found.groups()), strict=True))


class Settings(fields.ConnectorSettings):
    title = "EasyPost"

    api_key = fields.word(
        "API key",
        "From API Keys in EasyPost's account settings. A test key buys void labels, free.",
        required=True,
        secret=True,
    )
    name = fields.parsed("Return to", "The name on the label.", parse=_needed, required=True)
    line1 = fields.parsed("Street", "Where returns go.", parse=_needed, required=True)
    line2 = fields.text("Street, second line", "A unit or a floor.")
    city = fields.parsed("City", "Where returns go.", parse=_needed, required=True)
    region = fields.text("State or province", "Such as CA.")
    postal_code = fields.text("Postal code", "Such as 94104.")
    country = fields.parsed("Country", "Two letters, such as US.", parse=_country, required=True)
    phone = fields.text("Phone", "Some carriers sell no label without one.")
    weight_oz = fields.number(
        "Weight in ounces",
        f"Of a usual return: {OUNCES}, unless you set it. Carriers bill for any excess.",
        default=OUNCES,
        maximum=2400,
    )
    size_in = fields.parsed("Size in inches", "Of a usual return, such as 10x8x4.", parse=_size)
    carrier = fields.text("Carrier", "Such as USPS. Without it, the cheapest.")
    service = fields.text("Service", "Such as GroundAdvantage. Without it, the cheapest.")
    max_postage = fields.parsed(
        "Most to pay for a label",
        "Such as 25.00 USD. A dearer return goes to a person.",
        parse=lambda text: Money.parse(text) if text else None,
    )
    webhook_secret = fields.text(
        "Webhook secret", "Without it, parcels are followed by polling.", secret=True
    )
    base_url = fields.base_url(
        "another EasyPost-compatible server, such as refunddesk sandbox easypost"
    )
    requests_per_second = fields.pace(5)

    @property
    def warehouse(self) -> Address:
        return Address(**{n: v for n, v in self._values.items() if n in Address.__annotations__})

    @property
    def parcel(self) -> dict[str, int]:
        return {"weight": self.weight_oz, **self.size_in}

    @property
    def api_url(self) -> str:
        return (self.base_url or "https://api.easypost.com").removesuffix("/v2") + "/v2"
