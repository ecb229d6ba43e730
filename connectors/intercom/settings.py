from connectors.http import fields
from connectors.rest_desk import settings as shared

_ID = r"[0-9]{1,20}"


class Settings(shared.DeskSettings):
    title = "Intercom"

    access_token = fields.word(
        "Access token",
        "Your app's, from the Developer Hub, under Authentication.",
        required=True,
        secret=True,
    )
    region = fields.choice(
        "Region",
        "us, eu or au: where the workspace is hosted. It is us unless you set it.",
        choices=("us", "eu", "au"),
        default="us",
    )
    admin_id = fields.word(
        "Teammate id",
        "Under whose name replies appear. It is the token's owner unless you set it.",
        pattern=_ID,
    )
    solved_state = fields.word(
        "Resolved ticket state",
        "Only if you use Intercom's tickets: the id of the state for a refunded one.",
        pattern=_ID,
    )
    open_state = fields.word(
        "Reopened ticket state", "Likewise, for one that needs a teammate again.", pattern=_ID
    )
    tag, verifies_senders, replies = shared.rule_fields()
    order_field, items_field, reason_field = shared.ticket_fields(named_by="name")
    webhook_secret = shared.webhook_secret_field(
        "The app's client secret, which signs its webhooks."
    )
    base_url = fields.base_url(shared.OTHER_SERVER)
    # An app is allowed 10,000 a minute, counted in slices of ten seconds.
    requests_per_second = fields.pace(20)

    @property
    def site(self) -> str:
        return f"https://app.{self.region}.intercom.com".replace(".us.", ".")

    @property
    def api_url(self) -> str:
        return self.base_url or f"https://api.{self.region}.intercom.io".replace(".us.", ".")
