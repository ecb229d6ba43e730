import re
from dataclasses import replace

from connectors.http import fields
from connectors.http.settings import Given, pace_setting
from core.errors import Invalid

TEST_REQUESTS_PER_SECOND = 25
LIVE_REQUESTS_PER_SECOND = 50
"""Half of the account's 100. Reads spread over three endpoints, so each stays under its 25."""


def _api_key(key: str) -> str:
    if key.startswith("pk_"):
        raise Invalid("This is a publishable key. Use a restricted or secret key.")
    if not re.fullmatch(r"([sr]k_(test|live)|rkcs_test)_[A-Za-z0-9_-]{1,250}", key):
        raise Invalid("Give a restricted or secret key from Stripe's dashboard.")
    return key


def _is_live(key: str) -> bool:
    return key.split("_")[1] == "live"


def _pace(reader: Given, name: str) -> int:
    live = _is_live(reader.word("api_key"))
    usual = LIVE_REQUESTS_PER_SECOND if live else TEST_REQUESTS_PER_SECOND
    return reader.requests_per_second(default=usual)


class Settings(fields.ConnectorSettings):
    title = "Stripe"

    api_key = fields.parsed(
        "API key",
        "A restricted (rk_) or secret (sk_) key, test or live, from Stripe's dashboard."
        " A restricted key needs to write charges, refunds and payment intents, and to read"
        " disputes, customers, events and the balance.",
        parse=_api_key,
        required=True,
        secret=True,
    )
    webhook_secret = fields.word(
        "Webhook signing secret",
        "Without it, refunds are followed by polling.",
        pattern=r"(?![srp]k_|rkcs_)[!-~]{1,255}",
        advice="Give the webhook endpoint's signing secret.",
        secret=True,
    )
    store_credit = fields.choice(
        "Store credit",
        "A subscriber's goes to their balance at Stripe, which pays only invoices. For anyone"
        ' else, a person is asked to grant it. Write "on" if you bill every customer by invoice,'
        ' or "off" if your shop keeps all store credit itself.',
        choices=("auto", "on", "off"),
        default="auto",
    )
    invoices = fields.choice(
        "Invoices",
        "Paid invoices become orders, and their refunds get credit notes."
        ' Write "off" to leave Stripe Billing alone.',
        choices=("on", "off"),
        default="on",
    )
    base_url = fields.base_url("another Stripe-compatible server, such as refunddesk sandbox")
    requests_per_second = fields.Field(
        replace(
            pace_setting(TEST_REQUESTS_PER_SECOND),
            help=f"{TEST_REQUESTS_PER_SECOND} for a test key and {LIVE_REQUESTS_PER_SECOND} for a"
            " live one, unless you set it.",
        ),
        _pace,
    )

    @property
    def live(self) -> bool:
        return _is_live(self.api_key)

    @property
    def uses_invoices(self) -> bool:
        return self.invoices == "on"
