from connectors.http import fields
from connectors.rest_desk import settings as shared
from connectors.rest_desk.webhooks import SECRET_HEADER


class Settings(shared.DeskSettings):
    title = "Freshdesk"
    domain = "freshdesk.com"

    subdomain = shared.subdomain_field(domain)
    api_key = fields.word(
        "API key",
        "An admin's, from their profile settings. Replies appear under their name.",
        required=True,
        secret=True,
    )
    tag, verifies_senders, replies = shared.rule_fields()
    order_field, items_field, reason_field = shared.ticket_fields(
        named_by="name, such as cf_order_number,"
    )
    webhook_secret = shared.webhook_secret_field(
        f"What the automation rule sends in the header {SECRET_HEADER}."
    )
    base_url = fields.base_url(shared.OTHER_SERVER)
    # The smallest paid plan allows 100 a minute, for all of an account's integrations.
    requests_per_second = fields.pace(1)
